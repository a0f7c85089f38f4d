// What model calls have cost, by workflow, step and agent.

import { watch } from '../lib/api.js';
import { h, swap } from '../lib/dom.js';
import { dollars, number, tokens } from '../lib/format.js';
import { empty, failure, heading, notice, tabs } from '../lib/parts.js';

const periods = { 1: '24 hours', 7: '7 days', 30: '30 days' };

export function costView({ query: { days = '7' }, signal }) {
  const body = h('.stack');
  watch('console/cost', { parameters: { days }, every: 60_000, signal, show: cost => swap(body, report(cost)), fail: error => swap(body, failure(error)) });
  return h('.page', heading('Cost', 'The model calls of steps and agents, at the prices in bobbin.yaml.'),
    tabs('Period', Object.entries(periods).map(([count, name]) => [`#/cost?days=${count}`, count === days, name])), body);
}

function report({ total, workflows, steps, agents, partial }) {
  if (workflows.length === 0) return empty('cost', 'No model calls', 'No run that you can see has called a model in this period.');
  const totals = { Cost: dollars(total.cost), Runs: number(total.runs), 'Tokens in': number(total.input_tokens), 'Tokens out': number(total.output_tokens) };
  const share = row => (total.cost ? (row.cost ?? 0) / total.cost : tokens(row) / tokens(total));
  return [
    h('dl.totals', Object.entries(totals).map(([name, figure]) => h('.panel', h('dt', name), h('dd', figure)))),
    partial && notice('waiting', 'alert', `Only the latest ${number(total.runs)} runs are counted.`),
    !total.cost && notice('plain', 'cost', 'These models have no prices in bobbin.yaml, so the bars compare tokens.'),
    table('Workflow', workflows, share), table('Step', steps, share), table('Agent', agents, share),
  ];
}

const table = (subject, rows, share) => h('.panel', h('table.costs', { 'aria-label': `Cost by ${subject.toLowerCase()}` },
  h('thead', h('tr', h('th', subject), h('th.share', 'Share'), h('th.figure.minor', 'Runs'), h('th.figure', 'Tokens'), h('th.figure', 'Cost'))),
  h('tbody', rows.map(row => h('tr',
    h('td.name', row.workflow && h('span.faint', `${row.workflow} › `), row.name),
    h('td.share', h('span.bar', { role: 'img', 'aria-label': `${Math.round(100 * share(row))}%` }, h('span', { style: { width: `${100 * share(row)}%` } }))),
    h('td.figure.minor', number(row.runs)), h('td.figure', number(tokens(row))), h('td.figure', dollars(row.cost)))))));
