// What an operator can do to a sale as a whole. Each asks first, since the phase, and with it the button
// under the pointer, can change at any moment.
import { api, path } from './api.js';
import { h } from './dom.js';
import { field, readInput, textInput } from './fields.js';
import { ask } from './form.js';
import { t } from './i18n.js';
import { Invalid } from './invalid.js';
import { stageOf, WARNINGS } from './labels.js';
import { button } from './widgets.js';

/** @import {Sale} from './types.js' */
/**
 * @typedef {object} Step
 * @property {string[]} stages In which it is offered.
 * @property {string} [mode] If it is only for sales of one mode.
 * @property {'POST' | 'DELETE'} method
 * @property {string} route Under the sale's.
 * @property {string} label
 * @property {import('./i18n.js').Phrase} question
 * @property {string} consequence
 * @property {(sale: Sale) => (string | false | undefined)[]} [details] What else follows in this sale.
 * @property {string} done
 * @property {boolean} [isFinal] It cannot be undone, so the operator types the sale's id.
 */

/** @type {Step[]} */
const STEPS = [
  {
    stages: ['scheduled'], mode: 'first_come', method: 'POST', route: '/start',
    label: t('Start now'),
    question: 'Start “{title}” now?',
    consequence: t('It opens at once, before the time that buyers were told.'),
    done: t('The sale is open.'),
  },
  {
    stages: ['scheduled'], mode: 'draw', method: 'POST', route: '/start',
    label: t('Draw now'),
    question: 'Close entries and draw “{title}” now?',
    consequence: WARNINGS.draws,
    details: ({ draw }) => [
      t('Entrants so far: {count}. Winners’ time to pay starts now, and what is left goes on sale.',
        { count: draw?.entrants ?? 0 }),
    ],
    done: t('The draw is made.'),
  },
  {
    stages: ['open'], method: 'POST', route: '/pause',
    label: t('Pause'),
    question: 'Pause “{title}”?',
    consequence: t('Nobody can buy until you resume. Held orders can still be paid, and still expire.'),
    done: t('The sale is paused.'),
  },
  {
    stages: ['paused'], method: 'POST', route: '/resume',
    label: t('Resume'),
    question: 'Resume “{title}”?',
    consequence: t('Buyers can buy again at once.'),
    details: ({ waiting }) => [waiting > 0 && t('Free units go to waiters first.')],
    done: t('The sale is open.'),
  },
  {
    stages: ['scheduled', 'open', 'paused'], method: 'POST', route: '/end', isFinal: true,
    label: t('End sale'),
    question: 'End “{title}” for good?',
    consequence: t('It can never be opened again. Held orders can still be paid.'),
    details: ({ draw, waiting }) => [
      draw && !draw.seed && t('No draw is made, and every entry is cancelled.'),
      waiting > 0 && WARNINGS.closesList,
    ],
    done: t('The sale has ended.'),
  },
  {
    stages: ['settled'], method: 'DELETE', route: '', isFinal: true,
    label: t('Purge'),
    question: 'Purge “{title}”?',
    consequence: t('Its orders, payments and ledger are deleted for good. Export what you need first.'),
    done: t('The sale was purged.'),
  },
];

/** @param {Step} step @param {Sale} sale @param {(sale: Sale) => void} update */
function take(step, sale, update) {
  const { id, title } = sale;
  const { method, route } = step;
  const typedId = textInput({ autofocus: true });
  return ask({
    title: t(step.question, { title }),
    content: [
      ...[step.consequence, ...step.details?.(sale) ?? []].map((text) => text && h('p', {}, text)),
      step.isFinal && field(t('Type {id} to confirm', { id }), typedId),
    ],
    action: step.label,
    danger: step.isFinal,
    read: () => readInput(typedId, (text) => {
      if (step.isFinal && text.trim() !== id) throw new Invalid('mismatch', { value: id });
    }),
    run: () => api(method, path`/sales/${id}` + route, { patient: method === 'DELETE' }).then(update),
    done: step.done,
  });
}

/** @param {Sale} sale @param {(sale: Sale) => void} update */
export const stepButtons = (sale, update) => STEPS
  .filter((step) => step.stages.includes(stageOf(sale)) && (step.mode ?? sale.mode) === sale.mode)
  .map((step) =>
    button(step.label, () => take(step, sale, update), { kind: step.isFinal ? 'danger' : 'primary' }));
