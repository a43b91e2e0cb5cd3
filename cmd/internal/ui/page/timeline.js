// What a run is doing, and each command that it has had, the latest first.

import {checkView, liveView} from './checks.js';
import {button, fill, h, notice, prose} from './dom.js';
import {age, count, sentence} from './words.js';

const fewSteps = 100;

/**
 * @param {Review} run
 * @param {Step} step
 */
function stepView(run, step) {
  const checks = run.checks?.filter(check => step.seq <= check.seq && check.seq <= step.last) ?? [];
  const tone = step.outcome ? 'refused' : step.kind === 'approve' || step.kind === 'reject' ? 'decision' : '';
  const [cause = '', ...detail] = step.outcome?.message.split('\n') ?? [];
  return h('li', tone,
    h('p', 'step', h('strong', '', step.name), step.signer && h('span', 'quiet', `signed by ${step.signer}`),
      step.where && h('span', 'quiet', `→ ${step.where}`), h('span', 'spacer'), age(step.time)),
    step.given && h('dl', 'given', step.given.flatMap(({key, value}) => [h('dt', '', key), h('dd', 'lines', value)])),
    checks.length > 0 && h('div', 'checks', checks.map(check => checkView(run, check))),
    step.says && h('p', 'lines quiet', prose(step.says.join('\n'))),
    step.outcome && h('p', 'outcome', `${sentence(step.outcome.code)}: `, prose(cause)),
    detail.length > 0 && h('pre', '', detail.join('\n')));
}

/**
 * @param {Review} run
 * @param {AbortSignal} signal
 */
export function timelineView(run, signal) {
  const steps = h('ol', 'steps'), latest = run.steps.toReversed();
  /** @param {number} n */
  const draw = n => fill(steps, latest.slice(0, n).map(step => stepView(run, step)),
    n < latest.length && h('li', '', button(`Show ${count(latest.length - n, 'earlier step')}`, () => draw(latest.length), 'plain')));
  draw(fewSteps);
  return h('div', 'timeline',
    h('div', '', run.obstacle && notice('warning', h('p', '', prose(run.obstacle))), run.phase === 'running' && liveView(run.run, signal), steps),
    h('aside', '',
      run.instruct && run.phase !== 'running' && h('section', 'card', h('h3', '', 'The worker is told'), h('p', 'lines', prose(run.instruct))),
      run.facts && h('section', 'card', h('h3', '', run.phase === 'final' ? 'Result' : 'Summary'), h('pre', 'bare', run.facts))));
}
