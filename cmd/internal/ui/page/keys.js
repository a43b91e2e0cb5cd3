// The keyboard.

import {button, h, openDialog} from './dom.js';

/**
 * Gives keys their actions until signal ends, except in a field or a dialog.
 * @param {Record<string, () => void>} actions
 * @param {AbortSignal} [signal]
 */
export function bindKeys(actions, signal) {
  document.addEventListener('keydown', event => {
    const typing = document.activeElement?.matches('textarea, input:not([type=checkbox])');
    if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]') || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  }, {signal});
}

/**
 * Moves the focus to the next or the previous of some elements, in the order of the page.
 * @param {ParentNode} within
 * @param {string} selector
 * @param {1 | -1} direction
 */
export function moveFocus(within, selector, direction) {
  const from = document.activeElement ?? document.body;
  const wanted = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = [...within.querySelectorAll(selector)].filter(element => from.compareDocumentPosition(element) & wanted);
  const next = beyond.at(direction > 0 ? 0 : -1);
  if (!(next instanceof HTMLElement)) return undefined;
  next.focus();
  return next;
}

export function showKeys() {
  const keys = [
    ['j k', 'Next and previous run, or file'], ['/', 'Find a run'], ['u', 'Back to the inbox'], ['1 2 3', 'Review, timeline, graph'],
    ['n p', 'Next and previous changed line'], ['↑ ↓', 'From a line, the next or previous'], ['Enter', 'Open the run, or comment on the line'],
    ['Esc', 'Leave a comment or a dialog'], ['v', 'Mark the file as viewed'], ['s', 'Unified or side by side'],
    ['a r', 'Approve, reject; both ask first'], ['Ctrl+Enter', 'Send the decision'],
  ];
  const dialog = openDialog('Keys',
    h('dl', 'keys', keys.flatMap(([names, action]) => [h('dt', '', names.split(' ').map(name => h('kbd', '', name))), h('dd', '', action)])),
    h('div', 'actions', button('Close', () => dialog.close())));
}
