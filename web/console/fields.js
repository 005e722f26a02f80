// Labelled inputs, and complaints about what they hold.
import { h } from './dom.js';
import { explain } from './explain.js';
import { ZONES } from './format.js';
import { attempt } from './invalid.js';

/** @import {Attributes, Content} from './dom.js' */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Input */

let lastId = 0;

/** @param {Input} input @param {HTMLElement} description */
function describe(input, description) {
  description.id = `note-${++lastId}`;
  const ids = input.getAttribute('aria-describedby')?.split(' ') ?? [];
  input.setAttribute('aria-describedby', [...ids, description.id].join(' '));
  return description;
}

/** @param {Attributes} [attributes] */
export const textInput = (attributes) =>
  h('input', { type: 'text', autocomplete: 'off', spellcheck: 'false', ...attributes });

/** @param {Attributes} attributes @param {string} [text] */
export const codeArea = (attributes, text) =>
  h('textarea', { class: 'code', spellcheck: 'false', ...attributes }, text);

/**
 * @param {[value: string | number, label: string][]} choices
 * @param {unknown} chosen
 * @param {Attributes} [attributes]
 */
export const select = (choices, chosen, attributes) => h('select', attributes,
  choices.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));

/** @param {string} chosen @param {Attributes} [attributes] */
export const zoneSelect = (chosen, attributes) =>
  select(ZONES.map((zone) => [zone, zone.replaceAll('_', ' ')]), chosen, attributes);

/**
 * @param {string} label
 * @param {Input} input
 * @param {{hint?: Content, beside?: Content, wide?: boolean}} [options]
 */
export function field(label, input, { hint, beside, wide } = {}) {
  input.id = `field-${++lastId}`;
  const caption = h('label', { for: input.id }, label);
  const parts = input.type === 'checkbox'
    ? [h('div', { class: 'check' }, input, caption)]
    : [caption, h('div', { class: 'inputs' }, input, beside)];
  const note = hint && describe(input, h('p', { class: 'hint' }, hint));
  return h('div', { class: wide ? 'field wide' : 'field' }, parts, note);
}

/** @param {Input} input @param {Content} text */
export function complain(input, text) {
  input.setAttribute('aria-invalid', 'true');
  input.closest('.field, td')?.append(describe(input, h('p', { class: 'complaint' }, text)));
}

/** @param {Element} root */
export function clearComplaints(root) {
  for (const complaint of root.querySelectorAll('.complaint')) complaint.remove();
  for (const input of root.querySelectorAll('[aria-invalid]')) {
    const ids = input.getAttribute('aria-describedby')?.split(' ') ?? [];
    input.setAttribute('aria-describedby', ids.filter((id) => document.getElementById(id)).join(' '));
    input.removeAttribute('aria-invalid');
  }
}

/**
 * What `read` makes of the input's text; or nothing, and a complaint beside the input.
 * @template T
 * @param {Input} input
 * @param {(text: string) => T} read
 */
export function readInput(input, read) {
  return attempt(() => read(input.value), (finding) => complain(input, explain(finding)));
}

/**
 * Takes the operator to the first complaint. Returns whether there is one.
 * @param {Element} root
 */
export function focusComplaint(root) {
  const input = root.querySelector('[aria-invalid]');
  if (!(input instanceof HTMLElement)) return false;
  input.closest('details')?.setAttribute('open', '');
  input.focus();
  input.scrollIntoView({ block: 'center' });
  return true;
}
