// The catalog, and one workflow.

import { start } from '../chat/start.js';
import { graph } from '../graph/graph.js';
import { watch } from '../lib/api.js';
import { h, swap } from '../lib/dom.js';
import { plural } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { button, empty, failure, heading, tabs, workflowAddress } from '../lib/parts.js';
import { session } from '../session.js';
import { runTable } from './runs.js';

const traits = workflow => h('.traits',
  h('span', plural(workflow.steps, workflow.format === 'nodes' ? 'node' : 'step')),
  [workflow.project, ...workflow.traits ?? []].map(trait => trait && h('span.tag', trait)));

export function workflowsView({ signal }) {
  const list = h('div');
  const card = workflow => h('a.card', { href: workflowAddress(workflow), 'data-key': workflowAddress(workflow) },
    h('h2', workflow.name), h('p', workflow.summary || 'No description.'), traits(workflow));
  session.follow(({ workflows }) => swap(list, workflows.length
    ? h('.cards', workflows.map(card))
    : empty('flow', 'No workflows here', 'Those that you may use appear as soon as their files are saved in ', h('code', 'workflows/'), '.')), signal);
  return h('.page', heading('Workflows', 'What Bobbin can run for you.'), list);
}

export function workflowView({ path: [name], query: { project, tab }, signal }) {
  const page = h('.page');
  const runs = tab === 'runs' && runTable({ workflow: name }, signal);
  const show = workflow => swap(page,
    h('a.crumb', { href: '#/workflows' }, icon('back'), 'Workflows'),
    heading(workflow.name, workflow.summary, session.catalog.playground && button('.button.primary', () => start(workflow), icon('play'), 'Try it')),
    tabs('Parts of the workflow', [
      [workflowAddress(workflow), !tab, 'Graph'],
      [workflowAddress(workflow, 'runs'), tab === 'runs', 'Runs'],
      workflow.text && [workflowAddress(workflow, 'source'), tab === 'source', 'Source'],
    ]),
    runs || (tab === 'source' && workflow.text ? sourceListing(workflow.text) : h('.panel', graph(workflow.outline).element)));
  const every = session.catalog.playground ? 500 : 5000;
  watch(`console/workflows/${encodeURIComponent(name)}`, { parameters: { project }, every, signal, show, fail: error => swap(page, failure(error)) });
  return page;
}

const sourceListing = text => h('pre.panel.listing', { tabindex: 0 }, text.trimEnd().split(/\r?\n/).map(line => h('span', line, '\n')));
