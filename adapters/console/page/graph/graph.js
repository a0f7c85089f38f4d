// Draws a workflow, and a run's progress on it.

import { h, svg, swap } from '../lib/dom.js';
import { dollars, elapsed, isLive, plural } from '../lib/format.js';
import { icon, kindIcon } from '../lib/icons.js';
import { layOut } from './layout.js';

const leastZoom = 0.56;
const margin = 40;

/** Returns a canvas. With onSelect its boxes are buttons, which call that with their box. */
export function graph(outline, onSelect) {
  const drawn = { boxes: new Map(), arrows: new Map(), onSelect };
  const placed = layOut(outline);
  const content = drawLevel(placed, drawn);
  const element = h('.canvas', { role: 'group', 'aria-label': 'The workflow as a graph', tabindex: !onSelect && 0 }, content);
  new ResizeObserver(() => requestAnimationFrame(() => {
    content.style.zoom = Math.max(leastZoom, Math.min(1, (element.offsetWidth - margin) / placed.width));
    element.scrollLeft = (element.scrollWidth - element.clientWidth) / 2;
  })).observe(element, { box: 'border-box' });
  return {
    element,
    light: run => light(drawn, run),
    select(name) {
      for (const { box, card } of drawn.boxes.values()) card.ariaPressed = box.name === name;
    },
  };
}

const place = ({ x, y, width, height }) => ({ left: `${x - width / 2}px`, top: `${y - height / 2}px`, width: `${width}px`, height: `${height}px` });

function drawLevel({ width, height, nodes, edges }, drawn) {
  return h('.level', { style: { width: `${width}px`, height: `${height}px` } },
    svg('svg', { width, height, 'aria-hidden': true }, edges.map(edge => drawEdge(edge, drawn))),
    edges.map(edge => edge.label && h('span.branch', { style: place(edge), title: edge.label, 'aria-hidden': true }, edge.label)),
    nodes.map(node => (node.terminal ? h('span.terminal', { style: place(node) }, node.terminal) : drawBox(node, edges, drawn))));
}

function drawEdge({ arrow, points }, drawn) {
  const at = ({ x, y }) => `${x} ${y}`;
  const between = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  const [before, tip] = points.slice(-2);
  const bends = points.slice(1, -1).map((point, i) => `L${at(between(points[i], point))}Q${at(point)} ${at(between(point, points[i + 2]))}`);
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x) * 180 / Math.PI;
  const element = svg('g', { class: 'arrow', 'data-kind': arrow.kind },
    svg('path', { d: `M${at(points[0])}${bends.join('')}L${at(tip)}` }),
    svg('path', { class: 'tip', d: 'M-7-3.5 0 0-7 3.5z', transform: `translate(${at(tip)}) rotate(${angle})` }));
  drawn.arrows.set(arrow, element);
  return element;
}

function drawBox({ box, inner, ...node }, edges, drawn) {
  const [detail, mark] = [h('small', box.kind), h('span.mark')];
  const onward = edges.filter(edge => edge.arrow.from === box.name).map(({ arrow, label }) => (label ? `${arrow.to} on ${label}` : arrow.to));
  const attributes = { title: box.title ? `${box.title} (${box.name})` : box.name, 'data-box': box.name };
  const card = h(drawn.onSelect ? 'button.box' : '.box', { ...attributes, onclick: () => drawn.onSelect?.(box) },
    h('span.kind', kindIcon(box.kind)), h('span.words', h('b', box.title || box.name), detail), mark,
    onward.length > 0 && h('span.unseen', `Leads to ${onward.join(', ')}.`));
  const frame = h(inner ? '.node.group' : '.node', { style: place(node) }, card, inner && drawLevel(inner, drawn));
  drawn.boxes.set(box.name, { box, frame, card, detail, mark });
  return frame;
}

function light({ boxes, arrows }, run) {
  const idle = isLive(run.status) ? 'pending' : 'unused';
  const stateOf = name => (Object.hasOwn(run.boxes, name) ? run.boxes[name] : { status: idle });
  for (const [name, { box, frame, detail, mark }] of boxes) {
    const state = stateOf(name);
    frame.dataset.status = state.status;
    const ran = state.status !== idle && state.status !== 'skipped';
    const facts = ran ? [state.rounds > 1 ? plural(state.rounds, 'round') : elapsed(state), state.usage.cost ? dollars(state.usage.cost) : box.kind] : [box.kind];
    swap(detail, facts.flatMap(fact => [' · ', fact]).slice(1));
    swap(mark, state.count ?? (state.status !== idle && icon(state.status)), h('span.unseen', state.status === idle ? 'has not run' : state.status));
  }
  for (const [{ from, to }, element] of arrows) {
    element.classList.toggle('unused', [from, to].some(name => boxes.has(name) && ['unused', 'skipped'].includes(stateOf(name).status)));
  }
}
