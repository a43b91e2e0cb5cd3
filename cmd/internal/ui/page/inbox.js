// The inbox. A run is listed under the one that started it, in the tray of whichever needs most attention.

import {button, empty, fill, h, notice, prose} from './dom.js';
import {feed, follow} from './feed.js';
import {bindKeys, moveFocus} from './keys.js';
import {age, count, standing} from './words.js';

/** @typedef {{row: Row, children: Family[], urgent: Row}} Family */

/** @type {[Tray, string][]} */
const trays = [['person', 'Waiting for you'], ['stuck', 'Stuck'], ['working', 'Working'], ['finished', 'Finished']];
const firstShown = {person: 200, stuck: 200, working: 50, finished: 10};

/** The trays, and the runs whose finished children, a person has asked to see in full. */
const unfolded = new Set();

/** @param {Row} row */
const rank = row => trays.findIndex(([tray]) => tray === row.tray);

/**
 * Those that wait come longest first; the others, latest first.
 * @param {Row} a
 * @param {Row} b
 */
function byUrgency(a, b) {
  const older = Date.parse(a.updated) - Date.parse(b.updated);
  return rank(a) - rank(b) || (a.tray === 'person' || a.tray === 'stuck' ? older : -older);
}

/**
 * @param {Row[]} rows
 * @returns {Family[]}
 */
function families(rows) {
  const ids = new Set(rows.map(row => row.run));
  const under = Map.groupBy(rows, row => row.parent && ids.has(row.parent) ? row.parent : '');
  /** @type {(parent: string) => Family[]} */
  const gather = parent => (under.get(parent) ?? []).map(row => {
    const children = gather(row.run);
    return {row, children, urgent: children.length && rank(children[0].urgent) < rank(row) ? children[0].urgent : row};
  }).sort((a, b) => byUrgency(a.urgent, b.urgent));
  return gather('');
}

/** @param {AbortSignal} signal */
export function inboxView(signal) {
  const list = h('div', '');
  const search = h('input', {
    type: 'search', placeholder: 'Find a run', ariaLabel: 'Find a run', oninput: () => draw(),
    onkeydown(event) {
      if (event.key === 'Enter' || event.key === 'ArrowDown') moveFocus(list, 'a.run', 1), event.preventDefault();
      else if (event.key === 'Escape') search.blur();
    },
  });

  /**
   * @param {string} key
   * @param {string} label
   */
  const more = (key, label) => h('li', 'more', button(label, () => {
    unfolded.add(key);
    draw();
  }, 'plain'));

  /** @type {(family: Family) => HTMLElement} */
  const item = ({row, children}) => {
    const shown = unfolded.has(row.run) ? children : children.filter(child => child.urgent.tray !== 'finished');
    const note = row.obstacle ?? (row.waiting_for?.length ? `waits for ${row.waiting_for.join(', ')}` : '');
    return h('li', '',
      h('a', {className: `run ${row.tray}`, href: `#/run/${row.run}`, id: `run-${row.run}`},
        h('span', 'id', row.run),
        h('span', 'what', h('span', 'title', row.title || row.lifecycle), note && h('span', 'note', prose(note))),
        h('span', 'lifecycle', row.lifecycle), h('span', 'standing', standing(row)), age(row.updated)),
      children.length > 0 && h('ul', '', shown.map(item),
        shown.length < children.length && more(row.run, `Show ${count(children.length - shown.length, 'finished run')}`)));
  };

  function draw() {
    const focused = document.activeElement?.id, words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const {rows, damaged} = feed.inbox;
    const found = rows.filter(row => words.every(word => `${row.run} ${row.title} ${row.lifecycle} ${row.state}`.toLowerCase().includes(word)));
    const inTray = Map.groupBy(families(found), family => family.urgent.tray);
    fill(list,
      damaged && notice('warning', prose(`These runs are damaged, and cannot be shown: ${damaged.join(', ')}. \`machine log RUN\` tells what each did.`)),
      trays.map(([tray, name]) => {
        const all = inTray.get(tray) ?? [], shown = unfolded.has(` ${tray}`) ? all : all.slice(0, firstShown[tray]);
        const n = tray === 'person' || tray === 'stuck' ? found.filter(row => row.tray === tray).length : all.length;
        if (!all.length && (tray !== 'person' || words.length || !rows.length)) return null;
        return h('section', `tray ${tray}`,
          h('h2', '', name, n > 0 && h('span', 'count', n.toLocaleString('en'))),
          h('ul', 'card', shown.map(item),
            !all.length && h('li', 'nothing', 'Nothing waits for you.'),
            shown.length < all.length && more(` ${tray}`, `Show ${(all.length - shown.length).toLocaleString('en')} more`)));
      }),
      !rows.length && !feed.fault && empty('No runs yet', prose('Start one with `machine start task`, or ask your agent to. It shows here at once.')),
      rows.length > 0 && !found.length && empty('No run matches', 'Runs are found by their id, title, lifecycle and state.'));
    if (focused) document.getElementById(focused)?.focus({preventScroll: true});
  }

  follow(draw, signal);
  bindKeys({j: () => moveFocus(list, 'a.run', 1), k: () => moveFocus(list, 'a.run', -1), '/': () => search.focus()}, signal);
  return h('div', 'inbox', h('div', 'heading', h('h1', '', 'Inbox'), search), list);
}
