// Places an outline's boxes. Each nested flow is laid out by itself, and then stands in its parent as one box.

import { Graph, layout } from '../vendor/dagre.js';

const boxHeight = 56;
const terminalSize = { width: 56, height: 24 };
const groupPadding = 20;

/** As wide as its title needs, with room below that for a time and a cost. */
const widthOf = box => Math.min(Math.max(62 + 7.6 * (box.title || box.name).length, 172), 260);

/** Returns the size, nodes and edges of one level. A group's node has its own level in inner. */
export function layOut(outline, parent) {
  const graph = new Graph({ multigraph: true }).setGraph({ nodesep: 18, edgesep: 20, ranksep: 40, marginx: 4, marginy: 4 });
  for (const box of outline.boxes?.filter(each => each.parent === parent) ?? []) {
    const inner = outline.boxes.some(each => each.parent === box.name) && layOut(outline, box.name);
    const size = inner
      ? { width: Math.max(widthOf(box), inner.width + 2 * groupPadding), height: boxHeight + inner.height + 2 * groupPadding }
      : { width: widthOf(box), height: boxHeight };
    graph.setNode(`box ${box.name}`, { box, inner, ...size });
  }
  // An arrow's end that is no box is the start or the end, which a group shows only for a branch.
  const nodeFor = name => {
    if (graph.hasNode(`box ${name}`)) return `box ${name}`;
    graph.setNode(name, { terminal: name, ...terminalSize });
    return name;
  };
  for (const [index, arrow] of (outline.arrows ?? []).entries()) {
    const label = arrow.label || (['error', 'transfer', 'delegate'].includes(arrow.kind) ? arrow.kind : '');
    if (arrow.parent !== parent || parent && !label && ![arrow.from, arrow.to].every(name => graph.hasNode(`box ${name}`))) continue;
    const room = label ? { width: Math.min(label.length, 24) * 6.6 + 16, height: 20, labelpos: 'c' } : {};
    graph.setEdge(nodeFor(arrow.from), nodeFor(arrow.to), { arrow, label, ...room }, String(index));
  }
  if (graph.nodeCount() === 0) return { width: 0, height: 0, nodes: [], edges: [] };
  layout(graph);
  const { width, height } = graph.graph();
  // Dagre puts a file's first branch on the right.
  const mirror = placed => ({ ...placed, x: width - placed.x, points: placed.points?.map(mirror) });
  const nodes = graph.nodes().map(name => mirror(graph.node(name))).sort((a, b) => a.y - b.y || a.x - b.x);
  return { width, height, nodes, edges: graph.edges().map(edge => mirror(graph.edge(edge))) };
}
