// Everything on the page is made here, from elements and text nodes. No string becomes markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties a string is the class
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  if (typeof properties !== 'string') Object.assign(element, properties);
  else if (properties) element.className = properties;
  return fill(element, ...children);
}

/**
 * Replaces what an element holds.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) {
    if (child) parent.append(typeof child === 'string' ? visible(child) : child);
  }
  return parent;
}

/**
 * Spells out the characters that could hide or reorder text.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/[^\P{Cc}\n\t]|[\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff\u{e0000}-\u{e007f}]/gu,
    c => `⟨U+${c.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`);
}

/**
 * Sets what stands between backticks as code.
 * @param {string} text
 * @returns {Child[]}
 */
export function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, i) => i % 2 ? h('code', '', part) : part);
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {string} [className]
 */
export function button(label, action, className = '') {
  return h('button', {type: 'button', className, onclick: action}, label);
}

/**
 * Buttons of which one is pressed.
 * @template {string} Value
 * @param {string} name
 * @param {[Value, string][]} choices
 * @param {Value} chosen
 * @param {(value: Value) => void} choose
 */
export function toggle(name, choices, chosen, choose) {
  const buttons = choices.map(([value, label]) => h('button', {
    type: 'button', ariaPressed: String(value === chosen),
    onclick() {
      buttons.forEach((other, i) => other.ariaPressed = String(choices[i][0] === value));
      choose(value);
    },
  }, label));
  return h('div', {className: 'toggle', role: 'group', ariaLabel: name}, buttons);
}

/**
 * @param {'info' | 'good' | 'warning' | 'bad'} tone
 * @param {(Child | Child[])[]} children
 */
export function notice(tone, ...children) {
  return h('div', {className: `notice ${tone}`, role: tone === 'bad' ? 'alert' : 'status'}, ...children);
}

/**
 * What stands in place of a list or a page that has nothing to show.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function empty(title, ...children) {
  return h('div', 'empty', h('h2', '', title), h('div', '', ...children));
}

/**
 * Shows a dialog, which removes itself when it closes.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function openDialog(title, ...children) {
  const dialog = h('dialog', {
    ariaLabel: title,
    onclose: () => dialog.remove(),
    onkeydown() {
      if (!dialog.open) dialog.remove(); // it keeps the focus until onclose, a frame later
    },
  }, h('h2', '', title), ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
