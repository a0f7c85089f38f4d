// Runs, newest first.

import { successor, watch, withQuery } from '../lib/api.js';
import { h, swap } from '../lib/dom.js';
import { capital, dollars, elapsed, moment, source } from '../lib/format.js';
import { button, empty, failure, heading, runAddress, status, tabs } from '../lib/parts.js';

export function runsView({ query, signal }) {
  const filters = ['', 'running', 'waiting', 'succeeded', 'failed', 'cancelled'];
  return h('.page', heading('Runs', 'Newest first, from every source. A run is kept for 30 days after it ends.'),
    tabs('Status', filters.map(name => [withQuery('#/runs', { status: name }), name === (query.status ?? ''), capital(name || 'all')])),
    runTable({ status: query.status }, signal));
}

const row = run => h('tr',
  h('td.name', h('a', { href: runAddress(run.id), 'data-key': run.id }, run.workflow)),
  h('td.state', status(run.status)), h('td', moment(run.started_at)), h('td', source(run.source)), h('td.by', run.by),
  h('td.figure', elapsed(run)), h('td.figure.price', dollars(run.usage.cost)));

/** A live table of the runs that match a filter, a page at a time. */
export function runTable(filter, signal) {
  const element = h('div');
  const pages = [];
  const nextPage = successor(signal);
  const turnTo = () => watch('console/runs', {
    parameters: { ...filter, before: pages.at(-1) }, every: 3000, signal: nextPage(), show, fail: error => swap(element, failure(error)),
  });
  const show = ({ runs, more }) => swap(element,
    runs.length === 0 ? empty('runs', filter.status ? `No ${filter.status} runs` : 'No runs yet', 'A run appears here as soon as it starts.') : h('.panel', h('table.runs',
      h('thead', h('tr', ['Workflow', 'Status', 'Started', 'Source', 'By'].map(name => h('th', name)), h('th.figure', 'Duration'), h('th.figure', 'Cost'))),
      h('tbody', runs.map(row)))),
    h('.actions.pager',
      pages.length > 0 && button('.button', () => { pages.pop(); turnTo(); }, 'Newer'),
      more && button('.button', () => { pages.push(runs.at(-1).id); turnTo(); }, 'Older')));
  turnTo();
  return element;
}
