// Highlighting. Prism only splits the text; its own HTML is never used.

/**
 * @import {Token} from './vendor/prism.js'
 * @typedef {{text: string, type: string}} Piece
 */

/** By a file's ending or name, where that is not the language's own name. */
const languages = new Map(Object.entries({
  javascript: 'mjs cjs', typescript: 'mts cts', c: 'h', cpp: 'cc cxx hpp hh', rust: 'rs', python: 'pyi', elixir: 'ex exs', bash: 'zsh bats',
  css: 'scss less', json: 'jsonc json5', markup: 'vue svelte htm', protobuf: 'proto', hcl: 'tf', makefile: 'mk', ini: 'cfg', ruby: 'gemfile rakefile',
}).flatMap(([language, endings]) => endings.split(' ').map(ending => [ending, language])));

// Regular expressions can take long over more than this.
const longestLine = 2000, longestText = 300_000;

/**
 * @param {string} path
 * @param {string[]} lines
 * @returns {Promise<Piece[][] | undefined>} each line's, if the language is known
 */
export async function colour(path, lines) {
  const {default: Prism} = await import('./vendor/prism.js');
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '', name = languages.get(ending) ?? ending, text = lines.join('\n');
  const grammar = Object.hasOwn(Prism.languages, name) && Prism.languages[name];
  if (typeof grammar !== 'object' || !lines.length || text.length > longestText || lines.some(line => line.length > longestLine)) return undefined;
  /** @type {Piece[][]} */
  const coloured = [[]];
  /** @type {(token: Token | Token[], type: string) => void} */
  const add = (token, type) => {
    if (Array.isArray(token)) return token.forEach(part => add(part, type));
    if (typeof token !== 'string') return add(token.content, [token.type, token.alias ?? []].flat().map(word => `t-${word}`).join(' '));
    token.split('\n').forEach((text, i) => {
      if (i > 0) coloured.push([]);
      coloured[coloured.length - 1].push({text, type});
    });
  };
  add(Prism.tokenize(text, grammar), '');
  // Colour must not change what a line says.
  return coloured.map(pieces => pieces.map(piece => piece.text).join('')).join('\n') === text ? coloured : undefined;
}
