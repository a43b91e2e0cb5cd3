// One changed file.

import {failure, get} from './api.js';
import {button, fill, h, prose} from './dom.js';
import {readLines} from './lines.js';
import {tableView} from './table.js';
import {count, size} from './words.js';

/**
 * @import {Drafts} from './drafts.js'
 * @import {Line} from './lines.js'
 * @typedef {{drafts: Drafts, commenting: boolean, split: () => boolean}} Viewer
 */

export class FileCard {
  #query;
  #viewer;
  #body = h('div', 'file-body');
  #fold;
  #mark;
  #changed;
  #asked = false;
  /** @type {Line[][] | undefined} */
  #hunks;

  /**
   * @param {Comparison} comparison
   * @param {number} index
   * @param {string | undefined} viewed the content that the file had when it was marked
   * @param {Viewer} viewer
   */
  constructor({from, to, files}, index, viewed, viewer) {
    const file = this.file = files[index], cut = file.path.lastIndexOf('/') + 1;
    this.#query = {from, to, file: String(index)};
    this.#viewer = viewer;
    this.#fold = h('button', {type: 'button', className: 'fold', onclick: () => this.#open(Boolean(this.#body.hidden))},
      file.old_path && h('span', 'quiet', `${file.old_path} → `), h('span', 'quiet', file.path.slice(0, cut)), file.path.slice(cut));
    this.#mark = h('input', {type: 'checkbox', checked: viewed === file.content, onchange: () => this.#marked()});
    this.#changed = h('span', {className: 'pill person', hidden: !viewed || viewed === file.content}, 'changed since viewed');
    const stat = () => h('span', 'stat', file.added > 0 && h('span', 'added', `+${file.added}`), file.removed > 0 && h('span', 'removed', `−${file.removed}`));
    this.element = h('article', 'file',
      h('header', '', this.#fold, file.status !== 'modified' && h('span', 'pill', file.status), file.mode && h('span', 'pill', file.mode), this.#changed,
        h('span', 'spacer'), stat(), h('label', '', this.#mark, 'Viewed')),
      this.#body);
    this.entry = h('li', '', h('button', {type: 'button', title: file.path, onclick: () => this.#reveal()},
      h('span', `status ${file.status}`, file.status[0].toUpperCase()),
      h('span', 'name', file.path.slice(cut), h('span', 'quiet', ` ${file.path.slice(0, Math.max(0, cut - 1))}`)), stat()));
    this.#show(!this.#mark.checked);
    if (file.large) {
      this.#note(`This is large: ${file.added + file.removed ? `${count(file.added + file.removed, 'changed line')}, in ` : ''}${size(file.size)}.`,
        button('Show it', () => this.load(true)));
    } else {
      this.#body.style.minHeight = `${(file.added + file.removed + 2) * 20}px`;
    }
  }

  /**
   * @param {string} text
   * @param {HTMLElement} [action]
   */
  #note(text, action) {
    fill(this.#body, h('p', 'folded', h('span', '', prose(text)), action));
  }

  /** @param {boolean} open */
  #show(open) {
    this.#body.hidden = !open;
    this.#fold.ariaExpanded = String(open);
    this.entry.className = this.#mark.checked ? 'viewed' : '';
  }

  /** @param {boolean} open */
  #open(open) {
    this.#show(open);
    if (this.element.getBoundingClientRect().top < 0) this.element.scrollIntoView();
    this.load();
  }

  #reveal() {
    this.#open(true);
    this.#fold.focus({preventScroll: true});
    this.element.scrollIntoView();
  }

  #marked() {
    this.#viewer.drafts.mark(this.file, this.#mark.checked);
    this.#changed.hidden = true;
    this.#open(!this.#mark.checked);
  }

  toggleViewed() {
    this.#mark.click();
    this.#fold.focus();
  }

  /** @param {boolean} [evenIfLarge] */
  async load(evenIfLarge) {
    if (this.#asked || this.#body.hidden || this.file.large && !evenIfLarge) return;
    this.#asked = true;
    try {
      const patch = await get('patch', this.#query);
      if (patch.omitted === 'binary') this.#note(`A binary file of ${size(this.file.size)}.`);
      else if (patch.omitted) this.#note(`At ${size(this.file.size)}, this is too large for the page. \`machine diff\` shows it.`);
      else if (!patch.hunks.length) this.#note(this.file.size ? 'Its content is the same.' : 'It is empty.');
      else this.#hunks = await readLines(this.file, patch);
      this.draw();
    } catch (error) {
      this.#asked = false;
      fill(this.#body, failure(error), h('p', 'folded', button('Try again', () => this.load(true))));
    }
    this.#body.style.minHeight = '';
  }

  draw() {
    if (this.#hunks) fill(this.#body, tableView(this.file, this.#hunks, this.#viewer));
  }
}
