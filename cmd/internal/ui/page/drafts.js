// What a person has typed or marked in a run. It stays in the browser until they decide.

/**
 * @typedef {{path: string, line: number, removed: boolean, code: string}} Anchor
 * @typedef {Anchor & {text: string}} LineComment
 * @typedef {object} Draft
 * @property {LineComment[]} comments
 * @property {[path: string, content: string][]} viewed
 * @property {[field: string, typed: string][]} typed
 */

/**
 * @param {string} root
 * @param {Row} [run]
 */
const keyOf = (root, run) => `draft ${root}\n${run ? `${run.run} ${run.started}` : ''}`;

/**
 * @param {Anchor} a
 * @param {Anchor} b
 */
export const samePlace = (a, b) => a.path === b.path && a.line === b.line && a.removed === b.removed && a.code === b.code;

/** Each method reads the storage anew, as another tab may have the same run open. */
export class Drafts extends EventTarget {
  #key;

  /**
   * @param {string} root
   * @param {Row} run
   */
  constructor(root, run) {
    super();
    this.#key = keyOf(root, run);
  }

  /** @returns {Draft} */
  #read() {
    return JSON.parse(localStorage.getItem(this.#key) ?? '{"comments": [], "viewed": [], "typed": []}');
  }

  /** @param {Partial<Draft>} change */
  #write(change) {
    localStorage.setItem(this.#key, JSON.stringify({...this.#read(), ...change}));
    this.dispatchEvent(new Event('change'));
  }

  get comments() {
    return this.#read().comments.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  }

  /**
   * @param {Anchor} anchor
   * @param {string} text a blank one removes the comment
   */
  comment(anchor, text) {
    const others = this.comments.filter(other => !samePlace(other, anchor));
    this.#write({comments: text.trim() ? [...others, {...anchor, text}] : others});
  }

  /** The content that each file had when it was marked. */
  get viewed() {
    return new Map(this.#read().viewed);
  }

  /**
   * @param {ChangedFile} file
   * @param {boolean} seen
   */
  mark(file, seen) {
    const viewed = this.viewed;
    if (seen) viewed.set(file.path, file.content);
    else viewed.delete(file.path);
    this.#write({viewed: [...viewed]});
  }

  get typed() {
    return new Map(this.#read().typed);
  }

  /**
   * @param {string} field
   * @param {string} text
   */
  type(field, text) {
    this.#write({typed: [...this.typed.set(field, text)]});
  }

  /**
   * After a decision. The marks serve the next round.
   * @param {LineComment[]} sent
   */
  clear(sent) {
    this.#write({typed: [], comments: this.comments.filter(kept => !sent.some(other => samePlace(kept, other)))});
  }
}

/**
 * Removes the drafts of runs that have ended.
 * @param {string} root
 * @param {Row[]} rows
 */
export function sweepDrafts(root, rows) {
  for (const row of rows) {
    if (row.phase === 'final') localStorage.removeItem(keyOf(root, row));
  }
}

/**
 * Comments as a worker gets them: the file and line, the text, and the line as it read.
 * @param {LineComment[]} comments
 */
export function wording(comments) {
  return comments.map(({path, line, removed, code, text}) => [
    `${/[\n\r]/.test(path) ? JSON.stringify(path) : path}:${line}${removed ? ' (removed line)' : ''}: ${text.trim().replaceAll('\n', '\n  ')}`,
    code.trim() && `  > ${code.trim()}`,
  ].filter(Boolean).join('\n')).join('\n');
}
