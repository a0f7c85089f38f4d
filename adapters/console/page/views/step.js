// What one step of a run received and returned.

import { successor, watch } from '../lib/api.js';
import { h, swap } from '../lib/dom.js';
import { capital, dollars, duration, isLive, number, tokens } from '../lib/format.js';
import { failure, field, notice, status } from '../lib/parts.js';

export const isEmpty = data => data === null || data === undefined || data === '' || typeof data === 'object' && Object.keys(data).length === 0;
const literal = data => h('pre.value', { tabindex: 0 }, typeof data === 'string' ? data : JSON.stringify(data, null, 2));

/** Shows an object field by field, with its text as text and the rest as JSON. */
export function value(data) {
  if (data?.constructor !== Object) return literal(data);
  return h('dl.values', Object.entries(data).map(([name, each]) => h('div', h('dt', name), h('dd', literal(each)))));
}

const part = (title, data, none = 'Nothing') => h('section', h('h3', title), isEmpty(data) ? h('p.faint', none) : value(data));

export function stepPanel(runPath, box, withheld, signal) {
  const element = h('div');
  const nextRound = successor(signal);
  const open = round => watch(`${runPath}/steps/${encodeURIComponent(box.name)}`, {
    parameters: { round }, every: 2000, signal: nextRound(), show, fail: error => swap(element, failure(error)),
  });
  const show = step => swap(element,
    h('header', h('h2', box.title || box.name), step.status && status(step.status)),
    h('p.faint', [box.title && box.name, box.kind, ...measures(step)].filter(Boolean).join(' · ')),
    step.rounds.length > 1 && field('Round', h('select', { 'data-key': 'round', onchange: event => open(event.target.value) },
      step.rounds.map(round => h('option', { value: round.name, selected: round.name === step.name }, `${round.name} · ${round.status}`)))),
    step.status ? content(step, withheld) : notice('plain', 'skipped', 'This step has not run.'));
  open();
  return element;
}

const measures = step => [
  step.status && !isLive(step.status) && duration(step.duration_ms),
  step.retries && `${step.retries + 1} attempts`,
  tokens(step.usage) && `${number(tokens(step.usage))} tokens`,
  step.usage?.cost && dollars(step.usage.cost),
];

const content = (step, withheld) => [
  step.error_kind && notice('failed', 'alert', h('b', capital(step.error_kind)), step.error && h('p', step.error)),
  withheld ? notice('plain', 'lock', withheld) : [
    !isEmpty(step.input) && part('Input', step.input),
    part('Output', step.output, isLive(step.status) ? 'Not yet' : undefined), step.details && part('Details', step.details),
  ],
];
