// A file's lines as a table, with the comments on them.

import {button, fill, h} from './dom.js';
import {samePlace} from './drafts.js';
import {moveFocus} from './keys.js';
import {sideBySide} from './lines.js';
import {count} from './words.js';

/**
 * @import {Anchor, Drafts} from './drafts.js'
 * @import {Viewer} from './file.js'
 * @import {Line} from './lines.js'
 */

const context = 3;

/**
 * @param {Line} line
 * @param {ChangedFile} file
 * @returns {Anchor}
 */
function anchorOf(line, file) {
  const removed = line.kind === 'removed';
  return {path: removed ? file.old_path ?? file.path : file.path, line: line.new || line.old, removed, code: [...line.text].slice(0, 200).join('')};
}

/** @param {Line} line */
function codeCell(line) {
  const [from, to] = line.differs ?? [0, 0];
  let at = 0;
  return h('td', `code ${line.kind}`, line.pieces.flatMap(({text, type}) => {
    const cuts = [0, Math.max(0, from - at), Math.max(0, to - at), text.length];
    at += text.length;
    return [type, `${type} differs`, type].map((className, i) => {
      const part = text.slice(cuts[i], cuts[i + 1]);
      return part && className ? h('span', className, part) : part;
    });
  }), line.end && h('span', 'line-end', line.end));
}

/**
 * What is typed is a draft at once.
 * @param {Anchor} anchor
 * @param {string} text
 * @param {Drafts} drafts
 * @param {number} columns
 * @param {HTMLElement} back where the focus returns to
 */
function commentRow(anchor, text, drafts, columns, back) {
  const place = `${anchor.removed ? 'removed ' : ''}line ${anchor.line}`;
  const leave = () => {
    if (!input.value.trim()) row.remove();
    back.focus();
  };
  const input = h('textarea', {
    value: text, rows: 2, ariaLabel: `Comment on ${place}`, placeholder: 'What should change here?',
    oninput: () => drafts.comment(anchor, input.value),
    onkeydown: event => void ((event.key === 'Escape' || event.key === 'Enter' && (event.ctrlKey || event.metaKey)) && leave()),
  });
  const row = h('tr', 'comment', h('td', {colSpan: columns}, h('div', '', input, h('p', '',
    h('span', 'quiet', `Draft on ${place}, sent with a rejection`), button('Remove', () => {
      drafts.comment(anchor, input.value = '');
      leave();
    }, 'plain')))));
  return {row, input};
}

/**
 * Splits lines into stretches that are shown, and those far from any that matters.
 * @param {Line[]} lines
 * @param {(line: Line) => boolean} matters
 */
function stretches(lines, matters) {
  const wanted = lines.map(matters);
  /** @type {{shown: boolean, lines: Line[]}[]} */
  const all = [];
  lines.forEach((line, i) => {
    const shown = Boolean(line.unfolded) || wanted.slice(Math.max(0, i - context), i + context + 1).includes(true);
    if (all.at(-1)?.shown !== shown) all.push({shown, lines: []});
    all[all.length - 1].lines.push(line);
  });
  return all.map(({shown, lines}) => ({shown: shown || lines.length <= context, lines}));
}

/**
 * @param {ChangedFile} file
 * @param {Line[][]} hunks
 * @param {Viewer} viewer
 */
export function tableView(file, hunks, {drafts, commenting, split}) {
  const wide = split() && file.status !== 'added' && file.status !== 'deleted', columns = wide ? 4 : 3;
  const comments = commenting ? drafts.comments.filter(({path}) => path === file.path || path === file.old_path) : [];
  /** @param {Line} line */
  const commentOn = line => comments.find(comment => samePlace(comment, anchorOf(line, file)));
  /** @type {Map<Line, ReturnType<typeof commentRow>>} */
  const editors = new Map();
  let tabStop = 0, inChange = false;

  /** @param {[Line | undefined, Line | undefined]} pair the lines of a row; in a unified one, the same twice */
  function rowsOf([left, right]) {
    const row = h('tr', ''), rows = [row];
    /**
     * @param {Line | undefined} line
     * @param {number | undefined} n
     */
    const numberCell = (line, n) => {
      if (!line || !n) return h('td', `number ${line?.kind ?? 'none'}`);
      if (line.kind === 'same' && !wide && !row.firstChild) return h('td', 'number same', String(n));
      const anchor = anchorOf(line, file);
      /** @param {string} text */
      const edit = text => editors.set(line, commentRow(anchor, text, drafts, columns, number)).get(line);
      /** @type {HTMLButtonElement} */
      const number = h('button', {
        type: 'button', tabIndex: tabStop, className: line.kind !== 'same' && !inChange ? 'change-start' : '',
        ariaLabel: `${commenting ? 'Comment on ' : ''}${line.kind === 'same' ? '' : `${line.kind} `}line ${n}`,
        onclick() {
          if (!commenting) return;
          const editor = editors.get(line)?.row.isConnected ? editors.get(line) : edit('');
          if (editor) row.after(editor.row), editor.input.focus();
        },
      }, String(n));
      [tabStop, inChange] = [-1, line.kind !== 'same'];
      const saved = !editors.has(line) && commentOn(line), editor = saved && edit(saved.text);
      if (editor) rows.push(editor.row);
      return h('td', `number ${line.kind}`, number);
    };
    /** @param {Line} [line] */
    const code = line => line ? codeCell(line) : h('td', 'code none');
    row.append(numberCell(left, left?.old));
    if (wide) row.append(code(left));
    row.append(numberCell(right, right?.new), code(right));
    return rows;
  }

  /** @param {Line[]} lines */
  const shownRows = lines => (wide ? sideBySide(lines) : lines.map(/** @returns {[Line, Line]} */ line => [line, line])).flatMap(rowsOf);

  /** @param {Line[]} lines */
  const foldedRows = lines => {
    const part = h('tbody', '', h('tr', 'gap', h('td', {colSpan: columns}, button(`Show ${count(lines.length, 'unchanged line')}`, () => {
      for (const line of lines) line.unfolded = true;
      fill(part, shownRows(lines)).querySelector('button')?.focus();
    }))));
    return part;
  };

  const table = h('table', {
    className: `diff${commenting ? ' commenting' : ''}`,
    onkeydown(event) {
      const direction = event.key === 'ArrowDown' ? 1 : event.key === 'ArrowUp' ? -1 : 0;
      if (direction && event.target instanceof HTMLButtonElement && moveFocus(table, '.number button, .gap button', direction)) event.preventDefault();
    },
  }, h('colgroup', '', (wide ? ['number', '', 'number', ''] : ['number', 'number', '']).map(className => h('col', className))),
  hunks.flatMap((lines, i) => [
    (i > 0 || lines[0].old > 1) && h('tbody', '', h('tr', 'gap', h('td', {colSpan: columns}, h('span', '', `From line ${lines[0].new || lines[0].old}`)))),
    ...stretches(lines, line => line.kind !== 'same' || Boolean(commentOn(line)))
      .map(({shown, lines}) => shown ? h('tbody', '', shownRows(lines)) : foldedRows(lines)),
  ]));
  return table;
}
