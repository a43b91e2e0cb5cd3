// The commands that a run has carried out, and the one that it is running.

import {failure, get} from './api.js';
import {fill, h} from './dom.js';

/** Those that are open stay so when the timeline is drawn again. */
const opened = new Set();

/** @param {string} output */
const printed = output => output.replaceAll('\r', '\n');

/**
 * @param {Row} run
 * @param {Check} check
 */
export function checkView(run, check) {
  const key = `${run.run} ${check.seq}`, output = h('div', '');
  const tally = Object.entries({passed: check.passed, failed: check.failed, skipped: check.skipped})
    .filter(([, n]) => n > 0).map(([how, n]) => `${n.toLocaleString('en')} ${how}`);
  const [tone, word] = check.control ? ['control', 'control'] : check.ok ? ['pass', 'pass'] : check.to_fail ? ['red', 'red'] : ['fail', 'fail'];
  const ending = (check.ok ? tally.length : check.failed) ? tally.join(', ') : check.ending;
  const details = h('details', {
    className: 'check', open: opened.has(key),
    async ontoggle() {
      if (!details.open) return void opened.delete(key);
      opened.add(key);
      try {
        const text = await get('output', {run: run.run, seq: String(check.seq)});
        fill(output, text ? h('pre', {tabIndex: 0}, printed(text)) : h('p', 'quiet', 'It printed nothing.'));
      } catch (error) {
        fill(output, failure(error));
      }
    },
  }, h('summary', {title: `${check.name}, in ${check.state}`},
    h('span', `result ${tone}`, word), h('code', '', check.command), h('span', 'quiet', check.control && 'with files destroyed: ', ending)), output);
  return details;
}

/**
 * Shows the end of a running command's output, until signal ends. It is empty while none runs.
 * @param {string} run
 * @param {AbortSignal} signal
 */
export function liveView(run, signal) {
  const box = h('div', 'live'), title = h('p', ''), output = h('pre', {tabIndex: 0, ariaLabel: 'Output so far'});
  let last = '';
  async function look() {
    const live = await get('running', {run}).catch(() => null); // the frame of the page reports an outage
    if (signal.aborted) return;
    setTimeout(look, 400);
    if (!live) return void fill(box);
    const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(live.started)) / 1000));
    const atEnd = output.scrollTop + output.clientHeight >= output.scrollHeight - 8;
    fill(title, h('span', 'result running', 'running'), h('code', '', live.command), h('span', 'quiet', `${seconds} s`));
    if (!box.firstChild) fill(box, title, output);
    if (live.output !== last) fill(output, printed(last = live.output));
    if (atEnd) output.scrollTop = output.scrollHeight;
  }
  look();
  return box;
}
