// The page of one run, and its tabs.

import {failure, get} from './api.js';
import {decisionBar, reasonField} from './decide.js';
import {button, empty, fill, h, notice, prose} from './dom.js';
import {Drafts} from './drafts.js';
import {feed, follow} from './feed.js';
import {filesView} from './files.js';
import {gateView} from './gate.js';
import {graphView} from './graph.js';
import {bindKeys} from './keys.js';
import {timelineView} from './timeline.js';
import {age, standing} from './words.js';

const tabs = ['review', 'timeline', 'graph'];

/**
 * @param {Review} run
 * @param {string} tab
 */
function heading(run, tab) {
  const names = [run.gate ? 'Review' : 'Changes', 'Timeline', 'Graph'];
  const children = feed.inbox.rows.filter(row => row.parent === run.run).reverse();
  /** @param {string} id */
  const link = id => h('a', {href: `#/run/${id}`}, id);
  return h('header', 'run-heading',
    h('nav', {className: 'crumbs', ariaLabel: 'Above this run'}, h('a', {href: '#/'}, 'Inbox'), run.parent && link(run.parent), h('span', '', run.run)),
    h('h1', '', run.title || run.run),
    h('p', 'about', standing(run), h('span', '', run.lifecycle), h('span', '', `seq ${run.seq}`), age(run.updated),
      children.length > 0 && h('span', 'children', 'started', children.map(child => link(child.run)))),
    h('nav', {className: 'tabs', ariaLabel: 'Views of this run'}, tabs.map((name, i) => h('a', {
      href: `#/run/${run.run}/${name}`, ariaCurrent: name === tab ? 'page' : null, className: i === 0 && run.gate ? 'due' : '',
    }, names[i]))));
}

/**
 * @param {string[]} says
 * @param {string} deed
 * @param {string} id
 */
function decided(says, deed, id) {
  const next = feed.inbox.rows.findLast(row => row.tray === 'person' && row.run !== id);
  return notice('good',
    h('p', 'lines', h('strong', '', `${deed}. `), prose(says.join('\n'))),
    next && h('a', {href: `#/run/${next.run}`}, `Next: ${next.run}`));
}

/**
 * The timeline and the graph follow the run. What is under review never changes unasked:
 * a decision is about what the person has read.
 * @param {Session} session
 * @param {string} id
 * @param {string} tab
 * @param {AbortSignal} signal
 */
export function runView(session, id, tab, signal) {
  const moved = h('div', 'moved'), news = h('p', ''), page = h('div', '', h('p', 'loading', 'Loading…'));
  /** @type {Review | undefined} */
  let shown;
  /** @type {HTMLElement | undefined} */
  let outcome;
  let drawn = new AbortController(), busy = false;

  async function load() {
    busy = true;
    try {
      const run = shown = await get('run', {run: id});
      drawn.abort();
      drawn = new AbortController();
      if (!tabs.includes(tab)) tab = run.gate ? 'review' : 'timeline';
      const body = await content(run, AbortSignal.any([signal, drawn.signal]));
      fill(moved);
      fill(page, heading(run, tab), outcome, run.notices?.map(text => notice('warning', h('p', 'lines', prose(text)))), body);
    } catch (error) {
      shown = undefined;
      fill(page, empty(`${id} cannot be shown`, failure(error), button('Try again', load), h('a', {href: '#/'}, 'Back to the inbox')));
    }
    busy = false;
  }

  /**
   * @param {Review} run
   * @param {AbortSignal} signal
   */
  async function content(run, signal) {
    if (tab === 'timeline') return [timelineView(run, signal)];
    if (tab === 'graph') return [await graphView(run)];
    const {gate} = run, drafts = new Drafts(session.root, run);
    const files = run.has_change && filesView(run, drafts, Boolean(gate && reasonField(gate)), signal);
    if (!gate) return [files || empty('No files to compare', 'This run has no checkout.')];
    return [gateView(run, gate), files, decisionBar(session, run, gate, drafts, signal, {
      done(deed, says) {
        tab = '';
        history.replaceState(null, '', `#/run/${id}`);
        reload(decided(says, deed, id));
      },
      reload,
    })];
  }

  /**
   * The old gate takes no input meanwhile: a decision begun there would be stale.
   * @param {HTMLElement} [said]
   */
  async function reload(said) {
    outcome = said;
    drawn.abort();
    page.inert = true;
    await load();
    page.inert = false;
    scrollTo(0, 0);
  }

  /** The inbox may be older than the page, or newer. */
  async function keepUp() {
    const row = feed.inbox.rows.find(other => other.run === id);
    if (busy || !shown || !row || signal.aborted) return;
    const behind = row.started !== shown.started || row.seq > shown.seq || row.seq === shown.seq && row.phase === 'interrupted' && shown.phase === 'running';
    if (behind && tab !== 'review') {
      await load();
      keepUp();
    } else if (behind) {
      fill(news, 'This run has moved on since it was shown here. ', standing(row));
      // The button outlasts further news, or a click or the focus on it would be lost.
      if (!news.isConnected) fill(moved, notice('info', news, button('Show it as it is now', () => reload())));
    }
  }

  load().then(() => signal.aborted || follow(keepUp, signal));
  bindKeys(Object.fromEntries(tabs.map((name, i) => [i + 1, () => location.hash = `#/run/${id}/${name}`])), signal);
  return h('div', 'run-page', moved, page);
}
