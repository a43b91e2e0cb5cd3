// The lines of a patch, with their numbers and colours.

import {colour} from './syntax.js';

/**
 * @import {Piece} from './syntax.js'
 * @typedef {object} Line
 * @property {'same' | 'added' | 'removed'} kind
 * @property {number} old 0 if it is added
 * @property {number} new 0 if it is removed
 * @property {string} text
 * @property {string} end what to say of its line end, or ""
 * @property {Piece[]} pieces
 * @property {[number, number]} [differs] where it is unlike the line that it replaces, or that replaces it
 * @property {boolean} [unfolded]
 */

/**
 * Sets each run of removed lines beside the added ones that follow it. An unchanged line stands beside itself.
 * @param {Line[]} lines
 */
export function sideBySide(lines) {
  /** @type {[Line | undefined, Line | undefined][]} */
  const rows = [];
  let unpaired = 0;
  for (const line of lines) {
    if (line.kind === 'removed') rows.push([line, undefined]);
    else if (line.kind === 'added' && unpaired < rows.length) rows[unpaired++][1] = line;
    else unpaired = rows.push([line.kind === 'same' ? line : undefined, line]);
  }
  return rows;
}

/**
 * Marks the words between what two lines start and end with alike, unless that is most of them.
 * @param {Line} before
 * @param {Line} after
 */
function markDifference(before, after) {
  const [a, b] = [before, after].map(line => line.text.match(/[\p{L}\p{N}_]+|./gsu) ?? []), shorter = Math.min(a.length, b.length);
  let head = 0, tail = 0;
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const start = a.slice(0, head).join(''), end = a.slice(a.length - tail).join('');
  if (start.trim().length + end.trim().length < 0.3 * Math.max(before.text.trim().length, after.text.trim().length)) return;
  for (const line of [before, after]) line.differs = [start.length, line.text.length - end.length];
}

/**
 * @param {ChangedFile} file
 * @param {Patch} patch
 * @returns {Promise<Line[][]>} each hunk's
 */
export async function readLines(file, patch) {
  const mixed = patch.hunks.some(hunk => hunk.lines.some(line => /(?<!\r)\n$/.test(line)));
  const hunks = patch.hunks.map(hunk => {
    let before = hunk.old, after = hunk.new;
    return hunk.lines.map(/** @returns {Line} */ line => {
      const kind = line[0] === '+' ? 'added' : line[0] === '-' ? 'removed' : 'same', text = line.slice(1).replace(/\r?\n$/, '');
      const end = !line.endsWith('\n') && !file.mode ? 'no newline' : mixed && line.endsWith('\r\n') ? 'CRLF' : '';
      return {kind, old: kind === 'added' ? 0 : before++, new: kind === 'removed' ? 0 : after++, text, end, pieces: [{text, type: ''}]};
    });
  });
  for (const lines of hunks) {
    // Each side is coloured as a whole, since a comment or a string may span lines.
    for (const kind of ['removed', 'added']) {
      if (kind === 'removed' && !lines.some(line => line.kind === kind)) continue;
      const side = lines.filter(line => line.kind === kind || line.kind === 'same');
      (await colour(file.path, side.map(line => line.text)))?.forEach((pieces, i) => side[i].pieces = pieces);
    }
    for (const [before, after] of sideBySide(lines)) if (before && after && before !== after) markDifference(before, after);
  }
  return hunks;
}
