// Approving and rejecting.

import {failure, post, Refusal} from './api.js';
import {liveView} from './checks.js';
import {button, fill, h, notice, openDialog, prose} from './dom.js';
import {wording} from './drafts.js';
import {fields} from './form.js';
import {readQuestion, unusualView} from './gate.js';
import {bindKeys} from './keys.js';
import {count, sentence} from './words.js';

/**
 * @import {Drafts} from './drafts.js'
 * @typedef {{done: (deed: string, says: string[]) => void, reload: () => void}} Then
 */

/** A question that is no longer is repeated in the dialog, which covers it. */
const fewLines = 6;

/** @param {Schema} [schema] */
const isText = schema => schema?.type === 'string' && !schema.enum;

/**
 * Comments go in the first text that a rejection takes, and in an approval's of the same name.
 * @param {Gate} gate
 */
export function reasonField(gate) {
  return Object.entries(gate.reject.properties ?? {}).find(([, schema]) => isText(schema))?.[0];
}

/**
 * An approval that needs data may well say no, as a verdict can.
 * @param {Gate} gate
 * @param {DecisionKind} kind
 */
const verb = (gate, kind) => kind === 'approve' && gate.approve.required?.length ? 'answer' : kind;

/** @param {string} line */
function commandView(line) {
  const copy = button('Copy', async () => {
    await navigator.clipboard.writeText(line);
    fill(copy, 'Copied');
  });
  return h('div', 'command', h('p', '', 'Run this in a terminal of your own, in the repository:'), h('pre', '', line), copy);
}

/**
 * @param {Session} session
 * @param {Review} run
 * @param {Gate} gate
 * @param {Drafts} drafts
 * @param {DecisionKind} kind
 * @param {Then} then
 */
function openDecision(session, run, gate, drafts, kind, then) {
  const reason = reasonField(gate) ?? '', schema = gate[kind], carries = isText(schema.properties?.[reason]);
  const able = session.decides && (!gate.signed || session.signs);
  const data = fields(schema, `${run.state} ${kind}`, drafts, drafts.comments.length ? reason : ''), comments = h('div', ''), result = h('div', '');
  const {unusual, asked} = readQuestion(gate);

  function listComments() {
    const all = drafts.comments;
    fill(comments, all.length > 0 && (carries
      ? [h('h3', '', `${count(all.length, 'comment')}, added to the ${reason}`), h('ul', 'sent', all.map(comment => h('li', '',
        h('pre', 'bare', wording([comment])), button('Remove', () => (drafts.comment(comment, ''), listComments()), 'plain'))))]
      : notice('warning', `This decision takes no text, so your ${count(all.length, 'comment')} will not be sent.`)));
  }

  async function send() {
    const waiting = new AbortController(), sent = carries ? drafts.comments : [];
    try {
      const given = data.value();
      if (sent.length) given[reason] = [given[reason], wording(sent)].filter(Boolean).join('\n');
      const decision = {run: run.run, kind, seq: run.seq, head: run.head, data: given};
      if (!able) return void fill(result, commandView(await post('command', decision)));
      controls.disabled = true;
      fill(result, h('p', 'loading', gate.signed ? 'Signing. The terminal may ask for a passphrase, or your key for a touch.' : 'Working…'),
        liveView(run.run, waiting.signal));
      const {says = []} = await post('decide', decision);
      drafts.clear(sent);
      dialog.close();
      then.done({approve: 'Approved', answer: 'Answered', reject: 'Rejected'}[verb(gate, kind)], says);
    } catch (error) {
      const past = error instanceof Refusal && error.failure.code !== 'invalid';
      fill(result, failure(error), past && button('Show the run as it is now', () => (dialog.close(), then.reload())));
    } finally {
      waiting.abort();
      controls.disabled = false;
    }
  }

  const controls = h('fieldset', '', data.elements, comments, result,
    h('div', 'actions', button('Cancel', () => dialog.close()),
      h('button', kind, !able ? 'Show the command' : gate.signed ? `Sign and ${verb(gate, kind)}` : sentence(verb(gate, kind)))));
  const form = h('form', {
    onsubmit: event => (event.preventDefault(), send()),
    onkeydown: event => void (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !controls.disabled && form.requestSubmit()),
  }, controls);
  listComments();
  const dialog = openDialog(`${sentence(verb(gate, kind))} ${run.run}`,
    gate.question === gate.ask && asked.length <= fewLines && h('p', 'lines earlier', prose(asked.join('\n'))),
    h('p', 'lines', prose(kind === 'approve' ? gate.approving : gate.rejecting)),
    kind === 'approve' && unusualView(unusual),
    !able && notice('info', h('p', '', prose(session.decides ? 'This lifecycle has approvers, and `machine ui` was given no `--key`.' : 'This page is read-only.'))),
    form);
  dialog.oncancel = event => void (controls.disabled && event.preventDefault());
}

/**
 * @param {Session} session
 * @param {Review} run
 * @param {Gate} gate
 * @param {Drafts} drafts
 * @param {AbortSignal} signal
 * @param {Then} then
 */
export function decisionBar(session, run, gate, drafts, signal, then) {
  const approve = () => openDecision(session, run, gate, drafts, 'approve', then);
  const reject = () => openDecision(session, run, gate, drafts, 'reject', then);
  const pending = h('span', 'quiet');
  const tally = () => fill(pending, drafts.comments.length > 0 && `${count(drafts.comments.length, 'comment')} to send`);
  drafts.addEventListener('change', tally);
  tally();
  bindKeys({a: approve, r: reject}, signal);
  return h('footer', 'decision-bar', h('span', 'subject', h('strong', '', run.run), ' waits for you'), pending, h('span', 'spacer'),
    button('Reject…', reject), button(`${sentence(verb(gate, 'approve'))}…`, approve, 'approve'));
}
