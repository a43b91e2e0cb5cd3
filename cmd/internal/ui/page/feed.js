// The inbox, as it changes. A browser allows only a few connections to one server,
// so one tab waits for changes, and tells the others.

import {get, Refusal} from './api.js';

/** @typedef {{inbox: Inbox} | {status: number, failure: Failure}} News */

const channel = new BroadcastChannel('inbox');
const changes = new EventTarget();

/** @type {{inbox: Inbox, fault: Refusal | null}} */
export const feed = {inbox: {rows: []}, fault: null};

/** @param {News} news */
function hear(news) {
  if ('inbox' in news) Object.assign(feed, {inbox: news.inbox, fault: null});
  else feed.fault = new Refusal(news.status, news.failure);
  changes.dispatchEvent(new Event('change'));
}

/**
 * Calls listener now, and after each change.
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function follow(listener, signal) {
  changes.addEventListener('change', listener, {signal});
  listener();
}

/**
 * @param {string} after
 * @returns {Promise<[string, News]>} the version, or "" after a fault
 */
async function ask(after) {
  try {
    const {version, inbox} = await get('inbox', {after});
    return [version, {inbox}];
  } catch (error) {
    return ['', error instanceof Refusal
      ? {status: error.status, failure: error.failure}
      : {status: 0, failure: {code: 'fault', message: String(error)}}];
  }
}

/** Resolves once the inbox has been read for the first time. */
export async function startFeed() {
  let [version, news] = await ask('');
  hear(news);
  channel.onmessage = event => hear(event.data);
  navigator.locks.request('inbox', async () => {
    for (;;) {
      [version, news] = await ask(version);
      hear(news);
      channel.postMessage(news);
      await new Promise(resolve => setTimeout(resolve, version ? 0 : 2000));
    }
  });
}
