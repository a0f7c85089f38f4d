// One run, drawn on its workflow.

import { threadAddress } from '../chat/world.js';
import { graph } from '../graph/graph.js';
import { nudge, post, successor, watch } from '../lib/api.js';
import { h, swap } from '../lib/dom.js';
import { dollars, elapsed, isLive, moment, number, source, tokens } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { complain, dialog, failure, heading, notice, progressLine, status, workflowAddress } from '../lib/parts.js';
import { session } from '../session.js';
import { isEmpty, stepPanel, value } from './step.js';

export const runPath = id => `console/runs/${encodeURIComponent(id)}`;

export function runView({ path: [id], signal }) {
  const [page, top, inspector] = [h('.page.wide'), h('div'), h('section.panel.inspector', { 'aria-label': 'The selected step' })];
  const progress = progressLine(signal);
  const nextStep = successor(signal);
  let canvas, chosen, shown, withheld;

  const inspect = box => {
    if (!box || box.name === shown) return;
    canvas.select(shown = box.name);
    swap(inspector, stepPanel(runPath(id), box, withheld, nextStep()));
  };
  const choose = box => {
    inspect(chosen = box);
    if (inspector.getBoundingClientRect().top > innerHeight - 120) inspector.scrollIntoView({ block: 'start' });
  };
  const show = run => {
    canvas ??= graph(run.outline, choose);
    if (!top.isConnected) swap(page, top, progress.element, h('.split', h('.panel', canvas.element), inspector));
    withheld = run.withheld;
    swap(top, summary(run));
    progress.show(run.activity);
    canvas.light(run);
    inspect(chosen ?? mostTelling(run));
  };
  watch(runPath(id), { every: 1000, signal, show, fail: error => error.status === 404 && swap(page, failure(error)) });
  return page;
}

/** The box that is open until one is chosen: the latest that failed or is at work, or else the latest. */
function mostTelling({ outline, boxes }) {
  const begun = (outline.boxes ?? []).filter(box => Object.hasOwn(boxes, box.name)).sort((a, b) => boxes[a.name].order - boxes[b.name].order);
  const latest = fits => begun.findLast(box => fits(boxes[box.name].status));
  return latest(state => state === 'failed') ?? latest(isLive) ?? latest(state => state !== 'skipped');
}

function summary(run) {
  const steer = verb => post(`${runPath(run.id)}/${verb}`).then(nudge);
  const cancel = () => dialog({ title: 'Cancel this run?', confirm: 'Cancel the run', dismiss: 'Keep it', submit: () => steer('cancel') },
    h('p', 'Its steps stop, and its open questions and requests are withdrawn.'));
  const thread = run.thread_url || threadAddress(run.id);
  const listed = session.catalog.workflows.find(workflow => workflow.name === run.workflow);
  const given = [run.message, run.body].filter(part => !isEmpty(part));
  const facts = {
    Started: moment(run.started_at), Source: source(run.source), By: run.by, Duration: elapsed(run),
    Tokens: tokens(run.usage) ? number(tokens(run.usage)) : '–', Cost: dollars(run.usage.cost),
  };
  return [
    h('a.crumb', { href: '#/runs' }, icon('back'), 'Runs'),
    heading([listed ? h('a', { href: workflowAddress(listed) }, run.workflow) : run.workflow, status(run.status)], h('code', run.id),
      thread && h('a.button', { href: thread, 'data-key': 'thread' }, icon('chat'), 'Open the thread'),
      run.may_resume && h('button.button.primary', { 'data-key': 'steer', onclick: () => steer('resume').catch(complain) }, icon('play'), 'Resume'),
      run.may_cancel && h('button.button.danger', { 'data-key': 'steer', onclick: cancel }, 'Cancel')),
    h('dl.facts', Object.entries(facts).map(([name, fact]) => h('div', h('dt', name), h('dd', fact)))),
    given.length > 0 && h('.request', h('h2', 'Started with'), given.map(value)),
    run.error && notice('failed', 'alert', run.error),
    run.warnings?.map(warning => notice('waiting', 'alert', warning)),
  ];
}
