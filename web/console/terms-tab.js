// A sale's terms, for reading.
import { h, patch } from './dom.js';
import { formatDuration, formatNumber, formatTime } from './format.js';
import { t } from './i18n.js';
import { SECTIONS } from './sale-terms.js';
import { card, code, facts } from './widgets.js';

/** @param {import('./sale-terms.js').Term} term @param {any} value */
function valueText({ kind, choices }, value) {
  if (kind === 'switch') return value ? t('Yes') : t('No');
  if (value === undefined || value === null) return '—';
  switch (kind) {
    case 'time': return formatTime(value);
    case 'duration': return formatDuration(value, Infinity);
    case 'count': return formatNumber(value);
    case 'choice': return choices?.find(([choice]) => choice === value)?.[1] ?? value;
    case 'json': return code(JSON.stringify(value));
    default: return value;
  }
}

/** @param {import('./sale-view.js').TabVisit} visit */
export function termsTab({ sale, signal }) {
  const cards = h('div', { class: 'columns' });
  sale.watch(signal, (values) => patch(cards, SECTIONS.map(({ title, terms }) =>
    card(title, facts(terms.map((term) => [term.label, valueText(term, values[term.name])]))))));
  return cards;
}
