// Every request for data carries the key, in a header.

import {h, notice, prose} from './dom.js';

/** A failure that the server has named, or that of reaching it. */
export class Refusal extends Error {
  /**
   * @param {number} status 0 if there was no answer
   * @param {Failure} failure
   */
  constructor(status, failure) {
    super(failure.message);
    this.status = status;
    this.failure = failure;
  }
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Record<string, string>} [query]
 * @param {RequestInit} [init]
 * @returns {Promise<Answers[Name]>}
 */
export async function get(name, query = {}, init = {}) {
  const headers = {Authorization: `Bearer ${localStorage.getItem('key')}`};
  const response = await fetch(`api/${name}?${new URLSearchParams(query)}`, {...init, headers}).catch(() => {
    throw new Refusal(0, {code: 'fault', message: '`machine ui` does not answer', hint: 'see its terminal; your drafts are kept'});
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Json} data
 */
export function post(name, data) {
  return get(name, {}, {method: 'POST', body: JSON.stringify(data)});
}

/** Trades the token in the link, if there is one, and takes it out of the history. */
export async function enter() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return get('session');
  history.replaceState(null, '', '#/');
  try {
    localStorage.setItem('key', await post('key', token));
  } catch (used) {
    return get('session').catch(() => Promise.reject(used)); // this browser may be the one that used it
  }
  return get('session');
}

/** @param {unknown} error */
export function failure(error) {
  const named = error instanceof Refusal ? error.failure : {message: error instanceof Error ? error.message : String(error), faults: undefined};
  return notice('bad', (named.faults ?? [named]).map(fault => h('div', '',
    h('p', 'lines', prose(fault.message)),
    'hint' in fault && fault.hint && h('p', 'quiet', prose(fault.hint)))));
}
