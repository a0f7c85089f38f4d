// What is shown to someone who is not in yet.

import { post } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { button, logo } from '../lib/parts.js';

const door = (title, ...content) => h('main.door', logo(), h('h1', title), content);
const howToGetALink = () => h('p', 'Type ', h('code', '/bobbin console'), ' in Slack or Discord, and Bobbin will send you a private link.');

export function closedDoor(error) {
  if (error.status === 401) return door('Sign in from your chat', howToGetALink());
  return door(error.status === 403 ? 'The playground is off' : 'The console cannot be opened', h('p', error.message));
}

/** The link is spent by the button and not by the visit, which a link's preview makes too. */
export function signInDoor(secret) {
  const enter = () => {
    history.replaceState(null, '', location.pathname);
    location.reload();
  };
  const refuse = error => element.replaceWith(door('You are not signed in', h('p', { role: 'alert' }, error.message), howToGetALink()));
  const element = door('Welcome to the console', h('p', 'This link works once. It signs this browser in for twelve hours.'),
    button('.button.primary', () => post('console/signin', { secret }).then(enter, refuse), 'Sign in'));
  addEventListener('hashchange', () => location.reload());
  return element;
}
