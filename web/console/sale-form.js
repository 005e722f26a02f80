// The form that describes a sale: its inputs, and the document that they make.
import { h } from './dom.js';
import { explain } from './explain.js';
import { clearComplaints, complain, field, focusComplaint, readInput, zoneSelect } from './fields.js';
import { displayZone } from './format.js';
import { currencyOf, serverTime } from './health.js';
import { t } from './i18n.js';
import { itemsEditor } from './items-editor.js';
import { BASICS, OPTIONS, SCHEDULE, TERMS } from './sale-terms.js';
import { CONTROLS } from './term-controls.js';
import { card } from './widgets.js';

/** @import {Finding} from './invalid.js' */
/** @import {Sale} from './types.js' */
/** @typedef {Record<string, any>} Document A sale as the API takes it. An empty optional term is null. */

/** ISO 4217's code for none. With it, the items are checked even while the currency is wrong. */
const NO_CURRENCY = 'XXX';

/**
 * What is wrong between terms that are each right.
 * @param {Document} sale
 * @param {Sale} [existing]
 * @returns {Record<string, Finding['reason'] | false>}
 */
function conflicts(sale, existing) {
  // A sale that was started early may end before the start that was planned.
  const start = Math.min(Date.parse(sale.starts_at), Date.parse(existing?.opened_at ?? sale.starts_at));
  const end = Date.parse(sale.ends_at);
  const jitterFills = !existing?.opened_at && start < end && start + sale.start_jitter_seconds * 1000 >= end;
  const entriesAreLate = !existing?.opened_at && Date.parse(sale.entries_from) >= start;
  return {
    ends_at: (end <= start && 'ends_first') || (!existing && end <= serverTime() && 'ends_in_past'),
    start_jitter_seconds: jitterFills && 'jitter_too_long',
    guests: sale.guests && sale.members_only && 'guests_and_members',
    entries_from: sale.entries_from && (sale.mode === 'draw' ? entriesAreLate && 'entries_late' : 'no_draw'),
  };
}

/**
 * @param {Document} values What it starts with.
 * @param {Sale} [existing] The sale, if it is being changed.
 */
export function saleForm(values, existing) {
  const zone = zoneSelect(displayZone());
  const controls = Object.fromEntries(TERMS.map((term) => {
    const control = CONTROLS[term.kind](term, values[term.name] ?? term.initial, zone);
    if (existing && term.isFixed?.(existing)) {
      control.element.querySelectorAll('input, select').forEach((each) => each.toggleAttribute('disabled'));
    }
    return [term.name, control];
  }));

  /** @param {import('./sale-terms.js').Term} term */
  function readTerm({ name, optional }) {
    const { input, read } = controls[name];
    if (input.disabled) return values[name];
    // A date that is half typed has no value, but must not pass for none.
    return optional && !input.value.trim() && !input.validity.badInput ? null : readInput(input, read);
  }

  function askCurrency() {
    const { element, input, read } = controls.currency;
    clearComplaints(element);
    const code = readInput(input, read);
    return focusComplaint(element) ? undefined : currencyOf(String(code));
  }

  const { digits } = currencyOf(values.currency);
  const items = itemsEditor({ items: values.items, digits, exists: Boolean(existing), askCurrency });

  /** @type {(section: import('./sale-terms.js').Section, first?: Node) => Node} */
  const section = ({ title, terms, isAdvanced }, first) => {
    const fields = h('div', { class: 'fields' }, first, terms.map(({ name }) => controls[name].element));
    if (!isAdvanced) return card(title, fields);
    return h('details', { class: 'card' }, h('summary', {}, h('h2', {}, title)), fields);
  };

  return {
    content: [
      section(BASICS),
      section(SCHEDULE,
        field(t('Time zone'), zone, { hint: t('The times here are on this zone’s clocks.') })),
      card(t('Items'), items.content),
      ...OPTIONS.map((options) => section(options)),
    ],
    /** Complains beside each input that is wrong. @returns {Document} */
    read() {
      /** @type {Document} */
      const sale = Object.fromEntries(TERMS.map((term) => [term.name, readTerm(term)]));
      for (const [name, reason] of Object.entries(conflicts(sale, existing))) {
        if (reason) complain(controls[name].input, explain({ reason }));
      }
      return { ...sale, items: items.read(currencyOf(sale.currency ?? NO_CURRENCY)) };
    },
    /** @param {string} name A term's. */
    inputOf: (name) => controls[name]?.input,
  };
}
