// One message, with its controls.

import { post } from '../lib/api.js';
import { h, markdown } from '../lib/dom.js';
import { moment, size } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { avatar, button, complain, dialog, field, logo } from '../lib/parts.js';
import { chatAddress, world } from './world.js';

/** Draws a message. Follows is set if it continues its author's last, and replies at a channel's top level. */
export function drawMessage(message) {
  const name = message.author ? world.person(message.author)?.name ?? message.author : 'Bobbin';
  const classes = ['article.message', message.follows && 'follows', message.only && 'private', message.partial && 'partial'];
  return h(classes.filter(Boolean).join('.'), { 'aria-live': isProgress(message) && 'off' },
    !message.follows && (message.author ? avatar(name) : logo()),
    h('.body',
      h(message.follows ? 'header.unseen' : 'header', h('b', name), moment(message.sent), message.only && h('span.only', icon('lock'), 'Only you see this')),
      message.author ? h('p.words', withMentions(message.text ?? '')) : parts(message),
      message.files?.map(file => h('a.file', { href: `playground/files/${file.ref}`, download: file.name }, icon('file'), file.name, h('small', size(file.size)))),
      message.replies !== undefined && threadLink(message)));
}

// The log would read out each change to a progress line or a checklist. The line beside the thread is heard instead.
const isProgress = ({ buttons }) => buttons?.length === 1 && buttons[0].label === 'Stop';

const withMentions = text => text.split(/(\B@[\w.+-]*\w(?:@[\w.-]*\w)?)/).map((piece, i) => (i % 2 ? h('span.mention', piece) : piece));

function threadLink({ channel, root, replies, asks }) {
  const label = replies === 0 ? 'Reply in a thread' : `${replies} ${replies === 1 ? 'reply' : 'replies'}`;
  return h(replies ? 'a.replies' : 'a.replies.none', { href: chatAddress(channel, root) }, label, asks && h('span.tag', 'waiting'), icon('next'));
}

function parts(message) {
  const { label, html, quotes, notes, link, menu, buttons } = message;
  const quote = ({ title, text }) => (title || html ? h('figure.quote', title && h('figcaption', title), h('blockquote', text)) : h('p.words', text));
  return [
    label && h('p.label', label), html && markdown(html), quotes?.map(quote), notes?.map(note => h('p.note', note)),
    /^https?:/.test(link?.url) && h('p', h('a', { href: link.url, target: '_blank', rel: 'noreferrer' }, link.text)),
    menu && drawMenu(message),
    buttons && h('.actions', buttons.map(({ label, action, style }) =>
      h(style ? `button.button.${style}` : 'button.button', { 'data-key': action, onclick: () => press(message, action) }, label))),
  ];
}

function drawMenu(message) {
  const { action, options, multi } = message.menu;
  const boxes = multi && options.map(() => h('input', { type: 'checkbox' }));
  const list = !multi && h('select', { required: true, 'aria-label': 'Your answer' },
    h('option', { disabled: true, selected: true, hidden: true }, 'Choose one…'), options.map(option => h('option', option)));
  const selected = () => (multi ? [...boxes.keys()].filter(i => boxes[i].checked) : [list.selectedIndex - 1].filter(i => i >= 0));
  return h(multi ? '.menu.multi' : '.menu', list || options.map((option, i) => h('label', boxes[i], option)),
    button('.button.primary', () => (multi || selected().length ? press(message, action, selected()) : list.focus()), 'Submit'));
}

const click = (message, details) => post('playground/clicks', { message: message.id, ...details });

function press(message, action, selected) {
  click(message, { action, selected }).then(({ form }) => form && openForm(message, form), complain);
}

function openForm(message, form) {
  const boxes = form.Fields.map(each => h('textarea', { rows: each.Optional ? 2 : 4, required: !each.Optional }, each.Value));
  const submit = async () => {
    const { problem } = await click(message, { action: form.Action, fields: boxes.map(box => box.value) });
    if (problem) throw new Error(problem);
  };
  dialog({ title: form.Title, confirm: form.Submit, submit },
    form.Prompt && h('p.words', form.Prompt), form.Fields.map((each, i) => field(each.Optional ? `${each.Label} (optional)` : each.Label, boxes[i])));
}
