// A form for a decision's data, made from its JSON Schema.

import {h} from './dom.js';
import {sentence} from './words.js';

/**
 * @import {Drafts} from './drafts.js'
 * @typedef {{element: HTMLElement, value: () => Json | undefined}} Field a value that is left out is undefined
 * @typedef {{name: string, path: string, required: boolean, drafts: Drafts}} Place
 */

/**
 * @param {Schema} schema
 * @param {Place} place
 */
function caption({description}, {name, required}) {
  return h('span', 'caption', h('span', 'name', sentence(name.replaceAll('_', ' ')), required && h('span', 'quiet', ' (required)')),
    description && h('span', 'quiet', description));
}

/**
 * @param {Schema} schema
 * @param {Place} place
 * @returns {Field}
 */
function choice(schema, place) {
  const {path, drafts, required} = place, chosen = drafts.typed.get(path) ?? schema.default;
  const inputs = (schema.enum ?? []).map(value => h('input', {
    type: 'radio', name: path, value, required, checked: value === chosen, onchange: () => drafts.type(path, value),
  }));
  return {
    element: h('fieldset', '', h('legend', '', caption(schema, place)), h('div', 'choices', inputs.map(input => h('label', '', input, input.value)))),
    value: () => inputs.find(input => input.checked)?.value,
  };
}

/**
 * @param {Schema} schema
 * @param {Place} place
 * @returns {Field}
 */
function tick(schema, place) {
  const {path, drafts, required} = place, usual = schema.default === true;
  const input = h('input', {
    type: 'checkbox', name: path, checked: (drafts.typed.get(path) ?? String(usual)) === 'true', onchange: () => drafts.type(path, String(input.checked)),
  });
  return {
    element: h('label', 'tick', input, caption(schema, {...place, required: false})),
    value: () => required || input.checked !== usual ? input.checked : undefined,
  };
}

/**
 * The server reads a number from its text, and says if it is none.
 * @param {Schema} schema
 * @param {Place} place
 * @returns {Field}
 */
function typed(schema, place) {
  /** @param {Schema} [of] */
  const simple = of => [of?.type].flat().some(type => type === 'string' || type === 'integer' || type === 'number');
  const {path, drafts, required} = place, list = [schema.type].flat().includes('array') && simple(schema.items);
  const json = !list && !simple(schema) && schema.type !== undefined;
  const input = h('textarea', {
    name: path, required, rows: schema.type === 'string' || json ? 2 : 1, value: drafts.typed.get(path) ?? '',
    placeholder: list ? `One on each line${schema.items?.enum ? `: ${schema.items.enum.join(', ')}` : ''}` : json ? 'JSON' : String(schema.default ?? ''),
    oninput: () => drafts.type(path, input.value),
  });
  return {
    element: h('label', 'field', caption(schema, place), input),
    value() {
      const text = input.value.trim();
      if (!text) return undefined;
      if (list) return text.split('\n').map(line => line.trim()).filter(Boolean);
      try {
        return json ? JSON.parse(text) : text;
      } catch (error) {
        throw new Error(`${place.name} is not JSON`, {cause: error});
      }
    },
  };
}

/**
 * @param {Schema} schema
 * @param {Place} place
 * @returns {Field}
 */
function field(schema, place) {
  if (schema.enum) return choice(schema, place);
  if (schema.type === 'boolean') return tick(schema, place);
  if (!schema.properties) return typed(schema, place);
  const {elements, value} = fields(place.required ? schema : {...schema, required: []}, place.path, place.drafts);
  return {
    element: h('fieldset', 'group', h('legend', '', caption(schema, place)), elements),
    value: () => Object.keys(value()).length ? value() : undefined,
  };
}

/**
 * @param {Schema} schema of a struct
 * @param {string} path under which its drafts are kept
 * @param {Drafts} drafts
 * @param {string} [supplied] a field that gets a value even if it is left empty
 */
export function fields(schema, path, drafts, supplied) {
  const members = Object.entries(schema.properties ?? {}).map(([name, member]) => {
    const required = schema.required?.includes(name) ?? false;
    return {name, required, ...field(member, {name, path: `${path}.${name}`, required: required && name !== supplied, drafts})};
  });
  const needed = members.filter(member => member.required), others = members.filter(member => !member.required);
  const folded = needed.length > 0 && others.length > 2;
  return {
    elements: [...needed.map(member => member.element), ...folded
      ? [h('details', {open: others.some(({name}) => drafts.typed.has(`${path}.${name}`))}, h('summary', '', 'More options'), others.map(member => member.element))]
      : others.map(member => member.element)],
    /** @returns {Record<string, Json>} */
    value: () => Object.fromEntries(members.flatMap(({name, value}) => {
      const given = value();
      return given === undefined ? [] : [[name, given]];
    })),
  };
}
