// A thread's latest run, drawn beside it.

import { graph } from '../graph/graph.js';
import { successor, watch } from '../lib/api.js';
import { h, swap } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { empty, progressLine, runAddress, status } from '../lib/parts.js';
import { runPath } from '../views/run.js';

export function runBeside(channel, thread, signal) {
  const [header, body] = [h('header'), h('.drawing', empty('flow', 'No run yet', 'A run in this thread is drawn here as it goes.'))];
  const progress = progressLine(signal);
  const nextRun = successor(signal);
  let latest;
  const follow = id => {
    let canvas;
    const show = run => {
      if (!canvas) swap(body, (canvas = graph(run.outline)).element);
      swap(header, h('h2', run.workflow), status(run.status), h('a', { href: runAddress(id), 'data-key': 'run' }, 'Open the run', icon('next')));
      canvas.light(run);
      progress.show(run.activity);
    };
    watch(runPath(id), { every: 1000, signal: nextRun(), show });
  };
  const show = ({ runs: [run] }) => run && run.id !== latest && follow(latest = run.id);
  watch('console/runs', { parameters: { thread: `playground-${channel}-${thread}` }, every: 2000, signal, show });
  return h('aside.beside', { 'aria-label': 'The run in this thread' }, header, body, progress.element);
}
