// A run's lifecycle, with the path that it has taken.

import {get} from './api.js';
import {fill, h, toggle} from './dom.js';

/** @import {Point} from './vendor/dagre.js' */

// Of the monospaced font in .graph.
const charWidth = 7.3, lineHeight = 15;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Element | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, children);
}

/**
 * @param {string[]} lines
 * @param {number} margin
 */
const measure = (lines, margin) => ({
  width: Math.max(0, ...lines.map(line => line.length)) * charWidth + 2 * margin, height: lines.length * lineHeight + margin,
});

/**
 * @param {string[]} lines
 * @param {Point} centre
 */
const label = (lines, {x, y}) => lines.map((line, i) => svg('text', {x, y: y + (i - (lines.length - 1) / 2) * lineHeight}, line));

/**
 * Rounds each corner of a line.
 * @param {Point[]} points
 */
function curve(points) {
  return points.map(({x, y}, i) => {
    const next = points[i + 1];
    if (i === 0 || !next) return `${i ? 'L' : 'M'}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  }).join('');
}

/** @param {string} id */
const arrowhead = id => svg('marker', {id, viewBox: '0 0 8 8', refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: 'userSpaceOnUse', orient: 'auto'},
  svg('path', {d: 'M0 .5 8 4 0 7.5z'}));

/** @param {Row} run */
export async function graphView(run) {
  const [{boxes, arrows}, dagre] = await Promise.all([get('graph', {run: run.run}), import('./vendor/dagre.js')]);
  /** @param {Diagram['boxes'][number]} box */
  const linesOf = box => [box.label, ...box.notes ?? []];
  const layout = new dagre.Graph();
  layout.setGraph({nodesep: 24, ranksep: 30, edgesep: 12, marginx: 16, marginy: 16});
  for (const box of boxes) layout.setNode(box.id, measure(linesOf(box), 14));
  for (const arrow of arrows) layout.setEdge(arrow.from, arrow.to, {...measure(arrow.lines ?? [], 2), weight: arrow.taken ? 5 : 1, labelpos: 'c'});
  dagre.layout(layout);

  const {width, height} = layout.graph(), path = boxes.filter(box => box.visited).map(box => box.label).join(', ');
  const drawing = svg('svg', {viewBox: `0 0 ${width} ${height}`, width, height, role: 'img', 'aria-label': `The run has been in ${path}`},
    svg('defs', {}, arrowhead('head'), arrowhead('taken-head')),
    ...arrows.toSorted((a, b) => Number(a.taken) - Number(b.taken)).map(arrow => {
      const edge = layout.edge(arrow.from, arrow.to);
      return svg('g', {class: arrow.taken ? 'arrow taken' : 'arrow'},
        svg('path', {d: curve(edge.points), 'marker-end': `url(#${arrow.taken ? 'taken-head' : 'head'})`}), ...label(arrow.lines ?? [], edge));
    }),
    ...boxes.map(box => {
      const at = layout.node(box.id), round = box.kind === 'final' || box.kind === 'start';
      return svg('g', {class: `box is-${box.kind}${box.visited || box.kind === 'start' ? ' visited' : ''}${box.current ? ' current' : ''}`},
        svg('rect', {x: at.x - at.width / 2, y: at.y - at.height / 2, width: at.width, height: at.height, rx: round ? 14 : 5}),
        ...label(linesOf(box), at));
    }));
  const frame = h('div', {className: 'graph card', tabIndex: 0}, drawing);
  /** @param {string} size */
  const resize = size => {
    frame.classList.toggle('fit', size === 'fit');
    requestAnimationFrame(() => frame.querySelector('.current')?.scrollIntoView({block: 'nearest', inline: 'center'}));
  };
  resize('fit');
  return h('div', '', h('div', 'legend', h('span', 'now', 'now'), h('span', 'path', 'the path taken'), h('span', 'gated', 'a gate'),
    h('span', '', 'Most automatic states are folded into the arrows.'), h('i', 'spacer'),
    toggle('Size', [['fit', 'Fit'], ['full', 'Full size']], 'fit', resize)), frame);
}
