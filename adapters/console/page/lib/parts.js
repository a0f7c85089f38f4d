// What the pages have in common.

import { withQuery } from './api.js';
import { h } from './dom.js';
import { capital } from './format.js';
import { icon } from './icons.js';

export const runAddress = id => `#/runs/${encodeURIComponent(id)}`;
export const workflowAddress = ({ name, project }, tab) => withQuery(`#/workflows/${encodeURIComponent(name)}`, { project, tab });

export const status = (name, label = capital(name)) => h('span.status', { 'data-status': name }, icon(name), label);
export const badge = count => count > 0 && h('span.badge', count, h('span.unseen', ' waiting'));
export const logo = () => h('img.logo', { src: 'console/page/bobbin.svg', width: 28, height: 28, 'aria-hidden': true });
export const button = (selector, onclick, ...children) => h(`button${selector}`, { type: 'button', onclick }, children);
export const notice = (tone, symbol, ...children) => h('.notice', { 'data-tone': tone }, icon(symbol), h('div', children));
export const empty = (symbol, title, ...text) => h('.empty', icon(symbol), h('h2', title), h('p', text));
export const failure = error => empty('alert', 'This cannot be shown', error.message);

export function avatar(name) {
  const hue = [...name].reduce((sum, letter) => (sum * 47 + letter.codePointAt(0)) % 360, 0);
  const element = h('span.avatar', { 'aria-hidden': true }, [...name][0].toUpperCase());
  element.style.setProperty('--hue', hue);
  return element;
}

export const heading = (title, about, ...actions) =>
  h('header.heading', h('div', h('h1', title), about && h('p', about)), h('.actions', actions));

/** Links of which one is current. Each is [address, current, ...content]. */
export const tabs = (label, links) => h('nav.tabs', { 'aria-label': label },
  links.filter(Boolean).map(([href, current, ...content]) => h('a', { href, 'data-key': href, 'aria-current': current && 'page' }, content)));

export const field = (label, control) => h('label.field', h('span', label), control);

export function toast(text) {
  const element = h('.toast', text);
  document.getElementById('toasts').replaceChildren(element);
  setTimeout(() => element.remove(), 5000);
}

export const complain = error => toast(error.message);

/** Opens a form. It closes once submit has resolved, and shows the error if that throws. */
export function dialog({ title, confirm, dismiss = 'Cancel', submit }, ...content) {
  const problem = h('p.problem', { role: 'alert' });
  const go = h('button.button.primary', confirm);
  const onsubmit = async event => {
    event.preventDefault();
    go.disabled = true;
    await submit().then(() => element.close(), error => { problem.textContent = error.message; });
    go.disabled = false;
  };
  const element = h('dialog', { 'aria-label': title, onclose: () => element.remove() },
    h('form', { onsubmit }, h('h2', title), content, problem, h('.actions', button('.button', () => element.close(), dismiss), go)));
  document.body.append(element);
  element.showModal();
}

const announceGap = 10_000;

/** A progress line. The eye gets each change, and a screen reader the latest, at most every ten seconds. */
export function progressLine(signal) {
  const seen = h('span', { 'aria-hidden': true });
  const heard = h('span.unseen', { role: 'status' });
  let pause;
  const announce = () => {
    pause = undefined;
    if (signal.aborted || heard.textContent === seen.textContent) return;
    heard.textContent = seen.textContent;
    pause = setTimeout(announce, announceGap);
  };
  const show = (line = '') => {
    seen.textContent = line;
    if (!pause) announce();
  };
  return { element: h('p.progress', seen, heard), show };
}
