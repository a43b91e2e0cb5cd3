// The frame of the page, and which view is in it.

import {enter, failure, Refusal} from './api.js';
import {button, empty, fill, h, notice, prose, visible} from './dom.js';
import {sweepDrafts} from './drafts.js';
import {feed, follow, startFeed} from './feed.js';
import {inboxView} from './inbox.js';
import {bindKeys, showKeys} from './keys.js';
import {runView} from './run.js';
import {sentence} from './words.js';

const newLink = 'Start `machine ui` again for a new link. Your drafts are kept.';

function themeButton() {
  const themes = ['auto', 'light', 'dark'];
  const current = () => localStorage.getItem('theme') ?? 'auto';
  const apply = () => {
    document.documentElement.style.colorScheme = current() === 'auto' ? '' : current();
    fill(control, `Theme: ${current()}`);
  };
  const control = button('', () => {
    localStorage.setItem('theme', themes[(themes.indexOf(current()) + 1) % themes.length]);
    apply();
  }, 'plain');
  apply();
  return control;
}

/** @param {Refusal} fault */
function outage(fault) {
  if (fault.status === 401) return notice('bad', prose(`This page's key no longer counts. ${newLink}`));
  return failure(fault);
}

/** @param {Session} session */
function show(session) {
  const name = session.root.split('/').at(-1) ?? '';
  const banner = h('div', 'outage'), main = h('main', '');
  fill(document.body,
    h('header', 'top',
      h('a', {href: '#/', className: 'brand'}, h('img', {src: 'icon.svg', alt: ''}), 'machine'),
      h('span', {className: 'repository', title: session.root}, name),
      !session.decides && h('span', 'pill', 'read-only'),
      h('span', 'spacer'), theme, button('Keys', showKeys, 'plain')),
    banner, main);

  let leaving = new AbortController(), run = '';
  const retitle = () => {
    const waiting = feed.inbox.rows.filter(row => row.tray === 'person').length;
    document.title = visible(`${waiting ? `(${waiting}) ` : ''}${run && `${run} · `}${name} · machine`);
  };
  const route = () => {
    if (location.hash.startsWith('#token=')) return location.reload();
    const [, kind, id = '', tab = ''] = location.hash.split('/');
    leaving.abort();
    leaving = new AbortController();
    run = kind === 'run' ? id : '';
    document.querySelector('dialog')?.close();
    fill(main, run ? runView(session, run, tab, leaving.signal) : inboxView(leaving.signal));
    scrollTo(0, 0);
    retitle();
  };
  follow(() => {
    fill(banner, feed.fault && outage(feed.fault));
    retitle();
  });
  addEventListener('hashchange', route);
  bindKeys({'?': showKeys, u: () => location.hash = '#/'});
  route();
}

const theme = themeButton();
try {
  const session = await enter();
  await startFeed();
  sweepDrafts(session.root, feed.inbox.rows);
  show(session);
} catch (error) {
  addEventListener('hashchange', () => location.reload());
  const locked = error instanceof Refusal && error.status === 401;
  fill(document.body, h('main', '', locked ? empty('This page is locked', prose(`${sentence(error.message)}. ${newLink}`)) : failure(error)));
}
