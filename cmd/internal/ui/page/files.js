// A run's changed files: their list, and a card for each.

import {failure, get} from './api.js';
import {empty, fill, h, toggle} from './dom.js';
import {FileCard} from './file.js';
import {bindKeys, moveFocus} from './keys.js';
import {count} from './words.js';

/**
 * @import {Drafts} from './drafts.js'
 * @import {Viewer} from './file.js'
 */

/** So many files are read ahead, for the browser's own search to find. The others are read as they come near. */
const readAhead = 300;
const narrow = matchMedia('(max-width: 860px)');
const wantsSplit = () => localStorage.getItem('layout') === 'split';

/**
 * @param {FileCard[]} cards
 * @returns {[string, FileCard[]][]}
 */
function groups(cards) {
  const tests = cards.filter(card => card.file.test), code = cards.filter(card => !card.file.test);
  if (!tests.length) return [['Files', code]];
  return code.length ? [['Production code', code], ['Tests', tests]] : [['Tests', tests]];
}

/**
 * @param {Review} run
 * @param {Drafts} drafts
 * @param {boolean} commenting
 * @param {AbortSignal} signal
 */
export function filesView(run, drafts, commenting, signal) {
  const body = h('div', ''), totals = h('span', 'quiet totals');
  /** @type {FileCard[]} */
  let cards = [];
  /** @type {Viewer} */
  const viewer = {drafts, commenting, split: () => wantsSplit() && !narrow.matches};
  const near = new IntersectionObserver(entries => {
    for (const entry of entries) if (entry.isIntersecting) cards.find(card => card.element === entry.target)?.load();
  }, {rootMargin: '800px'});
  signal.addEventListener('abort', () => near.disconnect());

  function tally() {
    const viewed = drafts.viewed, files = cards.map(card => card.file);
    /** @param {'added' | 'removed'} key */
    const sum = key => files.reduce((n, file) => n + file[key], 0).toLocaleString('en');
    fill(totals, files.length > 0 && [h('span', 'added', `+${sum('added')}`), h('span', 'removed', `−${sum('removed')}`),
      `${files.filter(file => viewed.get(file.path) === file.content).length} of ${count(files.length, 'file')} viewed`]);
  }

  let asked = 0;
  /** @param {string} since */
  async function load(since) {
    const turn = ++asked, wanted = () => turn === asked && !signal.aborted;
    fill(body, h('p', 'loading', 'Comparing…'));
    try {
      const comparison = await get('files', {run: run.run, since, ...run.gate && {seq: String(run.seq)}});
      if (!wanted()) return;
      const viewed = drafts.viewed;
      const grouped = groups(comparison.files.map((file, i) => new FileCard(comparison, i, viewed.get(file.path), viewer)));
      cards = grouped.flatMap(([, some]) => some);
      near.disconnect();
      for (const card of cards) near.observe(card.element);
      tally();
      if (!cards.length) return void fill(body, empty(since ? 'Nothing has changed since that review' : 'No file has changed'));
      fill(body, h('div', 'files',
        h('nav', {className: 'file-list', ariaLabel: 'Changed files'},
          grouped.flatMap(([name, some]) => [h('h3', '', name, h('span', 'count', String(some.length))), h('ul', '', some.map(card => card.entry))])),
        h('div', 'file-cards', grouped.flatMap(([name, some]) => [grouped.length > 1 && h('h3', '', name), ...some.map(card => card.element)]))));
      for (const card of cards.slice(0, readAhead)) if (wanted()) await card.load();
    } catch (error) {
      if (wanted()) fill(body, failure(error));
    }
  }

  const redraw = () => cards.forEach(card => card.draw());
  const layout = toggle('Layout', [['unified', 'Unified'], ['split', 'Side by side']], localStorage.getItem('layout') ?? 'unified', chosen => {
    localStorage.setItem('layout', chosen);
    redraw();
  });
  layout.classList.add('wide-only');
  narrow.addEventListener('change', () => wantsSplit() && redraw(), {signal});
  drafts.addEventListener('change', tally);

  /** @param {1 | -1} direction */
  const moveToFile = direction => moveFocus(body, '.file .fold', direction)?.closest('.file')?.scrollIntoView();
  bindKeys({
    j: () => moveToFile(1), k: () => moveToFile(-1),
    n: () => moveFocus(body, '.change-start', 1), p: () => moveFocus(body, '.change-start', -1),
    s: () => [...layout.querySelectorAll('button')].find(other => other.ariaPressed === 'false')?.click(),
    v: () => (cards.find(card => card.element.contains(document.activeElement)) ??
      cards.find(card => card.element.getBoundingClientRect().bottom > 80))?.toggleViewed(),
  }, signal);

  load('');
  return h('section', 'changes',
    h('div', 'toolbar', h('h2', '', 'Changes'), totals, h('span', 'spacer'),
      run.reviewed && toggle('Range', [['', 'All'], ['review', 'Since the last review']], '', load), layout),
    body);
}
