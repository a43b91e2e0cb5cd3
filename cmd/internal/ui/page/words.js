// Numbers, times and states, as the page says them.

import {h} from './dom.js';

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
}

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1000) return count(bytes, 'byte');
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {string} time */
function since(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes > 60 * 24 * 60) return time.slice(0, 10);
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / (24 * 60))} days ago`;
}

const exactly = new Intl.DateTimeFormat(undefined, {dateStyle: 'medium', timeStyle: 'medium'});

/**
 * How long ago, kept up to date.
 * @param {string} time
 */
export function age(time) {
  return h('time', {dateTime: time, title: exactly.format(Date.parse(time))}, since(time));
}

setInterval(() => document.querySelectorAll('time').forEach(time => time.textContent = since(time.dateTime)), 15_000);

/** @param {Row} row */
export function standing(row) {
  const phases = {gate: 'gate: ', interrupted: 'interrupted in ', running: 'running ', waiting: '', awaiting: '', final: ''};
  return h('span', `pill ${row.tray}`, phases[row.phase] + row.state);
}
