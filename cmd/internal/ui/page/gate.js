// What a gate asks, and the evidence.

import {checkView} from './checks.js';
import {h, notice, prose} from './dom.js';
import {age, count} from './words.js';

const fewTests = 8;

/**
 * Of each command, its last run in a step that was not refused. Where there are checks, an exec is no evidence.
 * @param {Review} run
 */
function standingChecks(run) {
  const refused = run.steps.filter(step => step.outcome);
  const effect = run.checks?.some(check => check.effect === 'check') ? 'check' : 'exec';
  const kept = (run.checks ?? []).filter(check => check.effect === effect && !refused.some(step => step.seq <= check.seq && check.seq <= step.last));
  return [...new Map(kept.map(check => [`${check.state} ${check.name} ${check.command}`, check])).values()].sort((a, b) => a.seq - b.seq);
}

/** @param {string[]} names */
function turnedView(names) {
  /** @param {string[]} some */
  const list = some => h('ul', 'turned', some.map(name => h('li', '', h('code', '', name))));
  return h('div', '', h('h3', '', `${count(names.length, 'test')} went from red to green`), list(names.slice(0, fewTests)),
    names.length > fewTests && h('details', '', h('summary', '', `${names.length - fewTests} more`), list(names.slice(fewTests))));
}

/** @param {Review} run */
function lastRejection(run) {
  const step = run.steps.findLast(step => step.kind === 'reject' || step.kind === 'approve');
  return step?.kind === 'reject' && h('div', 'earlier', h('h3', '', 'Rejected ', age(step.time)),
    step.given?.map(({value}) => h('p', 'lines', value)));
}

/**
 * A line that starts with "! " is unusual.
 * @param {Gate} gate
 */
export function readQuestion(gate) {
  const lines = gate.question.split('\n');
  return {unusual: lines.filter(line => line.startsWith('! ')).map(line => line.slice(2)), asked: lines.filter(line => !line.startsWith('! '))};
}

/** @param {string[]} lines */
export function unusualView(lines) {
  return lines.length > 0 && notice('warning', h('div', 'unusual', h('h2', '', 'Unusual'), h('ul', '', lines.map(line => h('li', '', prose(line))))));
}

/**
 * @param {Review} run
 * @param {Gate} gate
 */
export function gateView(run, gate) {
  const {unusual, asked: [first = '', ...rest]} = readQuestion(gate);
  const checks = standingChecks(run), left = (run.checks?.length ?? 0) - checks.length;
  return h('div', 'gate-view',
    unusualView(unusual),
    h('section', 'card question',
      h('h2', '', prose(first)),
      rest.length > 0 && h('p', 'lines', prose(rest.join('\n'))),
      h('div', '', h('h3', '', gate.approve.required?.length ? 'If you answer' : 'If you approve'), h('p', 'lines', prose(gate.approving))),
      lastRejection(run),
      gate.ask !== gate.question && h('details', '', h('summary', '', 'The question as a terminal shows it'), h('pre', '', gate.ask))),
    checks.length > 0 && h('section', 'card evidence',
      h('h2', '', 'Evidence'),
      run.turned && turnedView(run.turned),
      h('div', 'checks', checks.map(check => checkView(run, check))),
      left > 0 && h('a', {className: 'quiet', href: `#/run/${run.run}/timeline`}, `${count(left, 'more command')} on the timeline`)));
}
