// The playground: a channel, or one of its threads.

import { h, keyedList, swap } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { badge, button, empty, tabs } from '../lib/parts.js';
import { session } from '../session.js';
import { runBeside } from './beside.js';
import { composer } from './composer.js';
import { drawMessage } from './message.js';
import { start } from './start.js';
import { asksSomething, chatAddress, direct, world } from './world.js';

export function chatView({ path: [name, thread], signal }) {
  const element = h('.chat');
  let show;
  world.follow(() => {
    const channel = name === direct ? world.me.direct : name || 'general';
    show ??= build(element, { channel, thread, isDirect: name === direct }, signal);
    show();
  }, signal);
  return element;
}

/** Fills the view, and returns what brings it up to date. */
function build(element, place, signal) {
  const { channel, thread, isDirect } = place;
  const [places, intro, log] = [h('header.places'), h('div'), h('.log', { role: 'log', 'aria-label': 'Messages' })];
  const scroller = h('.scroller', h('.column', intro, log));
  const showMessages = keyedList(log, drawMessage);
  const shortcuts = !thread && !isDirect && h('.shortcuts');
  let awaited, isEmpty, answering;

  const sent = (answer, text) => {
    scroller.scrollTop = 0;
    if (thread) return;
    if (answer.thread && (isDirect || /@bobbin\b/i.test(text))) location.hash = chatAddress(channel, answer.thread);
    else if (/^\/bobbin\s+run\s/i.test(text)) awaited = new Set(world.messagesIn(channel).map(message => message.thread));
  };
  const placeholder = thread ? `Reply as ${world.me.name}` : `Write as ${world.me.name}`;
  const form = composer({ ...place, placeholder, sent });
  swap(element, h('section.conversation', h('h1.unseen', 'Playground'), places, scroller, h('.column.foot', shortcuts, form)), thread && runBeside(channel, thread, signal));

  const showIntro = catalog => {
    const workflows = catalog.workflows.toSorted((a, b) => rank(a) - rank(b));
    const welcoming = isEmpty && !thread && !isDirect;
    swap(intro, welcoming ? welcome(workflows, channel) : isEmpty && nothingYet(place));
    scroller.classList.toggle('bare', Boolean(isEmpty));
    if (shortcuts) swap(shortcuts, !welcoming && workflows.map(workflow => button('.button', () => start(workflow, channel), icon('play'), workflow.name)));
  };
  session.follow(showIntro, signal);

  return () => {
    const all = world.messagesIn(channel);
    const opened = awaited && all.find(message => message.thread && !awaited.has(message.thread));
    if (opened) location.hash = chatAddress(channel, opened.thread);
    const messages = thread ? grouped(all.filter(message => [message.id, message.thread].includes(thread))) : atTopLevel(all);
    if (isEmpty !== (isEmpty = messages.length === 0)) showIntro(session.catalog);
    swap(places, placeLinks(place));

    // An answer takes its buttons away, so the focus goes on to the next question's.
    answering ||= log.contains(document.activeElement) && document.activeElement.matches(':focus-visible');
    log.ariaBusy = messages.some(message => message.partial);
    showMessages(messages);
    answering &&= document.activeElement === document.body;
    if (answering && asksSomething(messages.at(-1) ?? {})) log.lastChild.querySelector('button, select, input').focus();
  };
}

/** Marks the messages that continue their speaker's last. One that has a thread stands by itself. */
function grouped(messages) {
  const speaker = message => message && `${message.author} ${message.only} ${message.root}`;
  return messages.map((message, i) => ({ ...message, follows: speaker(message) === speaker(messages[i - 1]) }));
}

/** A reply whose thread's first message is no longer kept stands in for it. */
function atTopLevel(all) {
  const threads = Map.groupBy(all, message => message.thread ?? message.id);
  return grouped([...threads].map(([root, [first, ...replies]]) =>
    (first.only ? first : { ...first, root, replies: replies.length, asks: replies.some(asksSomething) })));
}

function placeLinks({ channel, thread }) {
  const link = (id, ...content) => [chatAddress(id), id === channel, thread && id === channel && icon('back'), content];
  return tabs('Channels', [...world.channels.map(id => link(id, `# ${id}`)), link(world.me.direct, 'Direct messages', badge(world.waitingFor(world.me)))]);
}

const nothingYet = ({ thread }) => (thread
  ? empty('chat', 'Nothing here', 'This thread is someone else’s, or its messages ended with a restart.')
  : empty('chat', `No direct messages for ${world.me.name}`, 'Requests for approval arrive here, and so do private workflows.'));

/** An author's own workflows come first, and then the starters that are best to begin with. */
function rank({ name, traits, summary }) {
  if (!traits?.includes('starter')) return 0;
  return ['quiz', 'request'].indexOf(name) + 1 || (summary.includes('needs a model') ? 4 : 3);
}

function welcome(workflows, channel) {
  const card = workflow => h('button.card', { 'data-key': workflow.name, onclick: () => start(workflow, channel) },
    h('h3', workflow.name, h('span.go', icon('play'), 'Start')), h('p', workflow.summary));
  return h('.welcome',
    h('h2', 'Try a workflow'),
    h('p', 'It runs here as it would in Slack or Discord. Switch person to see the other side of a request.'),
    h('.cards', workflows.map(card)),
    h('p.faint', 'Save a YAML file in ', h('code', 'workflows/'), ' and it appears here at once. Type ', h('code', '/bobbin'), ' for the commands.'));
}
