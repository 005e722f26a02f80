// The live view's four charts, and the same figures as a table.
import { plot } from './chart.js';
import { h } from './dom.js';
import { formatClock, formatNumber } from './format.js';
import { t } from './i18n.js';
import { STOCK_LABELS } from './labels.js';
import { STOCK_STATES } from './stock.js';
import { peak } from './timeline.js';
import { muted, table } from './widgets.js';

/** @import {Figure, Second} from './types.js' */
/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} scope Whose figures they are.
 * @property {Figure[]} figures
 * @property {boolean} [isLogarithmic]
 * @property {boolean} [isLevel] Its legend has the last value rather than the peak.
 */

const TABLE_ROWS = 120;

/** @type {Record<Figure, string>} */
export const FIGURE_LABELS = {
  requests: t('Requests'),
  limited: t('Limited'),
  queued: t('Queued'),
  won: t('Won'),
  paid: t('Paid'),
  ...STOCK_LABELS,
  p50_ms: t('Median'),
  p99_ms: t('99th percentile'),
  queue_depth: t('Undecided'),
};

/** @type {Chart[]} */
const CHARTS = [
  { title: t('Stock'), scope: t('Units, on all nodes'), figures: STOCK_STATES, isLevel: true },
  {
    title: t('Funnel'),
    scope: t('Per second. Won and paid on all nodes, the rest on this node'),
    figures: ['requests', 'limited', 'queued', 'won', 'paid'],
    isLogarithmic: true,
  },
  {
    title: t('Latency'),
    scope: t('Milliseconds to decide a purchase, on this node'),
    figures: ['p50_ms', 'p99_ms'],
  },
  { title: t('Queue depth'), scope: t('Purchases waiting, on this node'), figures: ['queue_depth'] },
];

/** @param {number | null} value */
const figureText = (value) => (value === null ? '—' : formatNumber(value));

/** @param {Second[]} points @param {number} [cursor] The index of the point whose values the legends give. */
export function charts(points, cursor) {
  return CHARTS.map((chart) => {
    const point = chart.isLevel ? points.at(cursor ?? -1) : points[cursor ?? NaN];
    const legend = chart.figures.map((figure) => h('li', { class: figure },
      FIGURE_LABELS[figure], ' ', h('b', {}, figureText(point ? point[figure] : peak(points, figure)))));
    const moment = point ? formatClock(point.second * 1000) : t('Peak');
    const label = `${chart.title}: ${chart.scope}`;
    return h('section', { class: 'card chart' },
      h('header', {}, h('h2', {}, chart.title), muted(chart.scope)),
      h('div', { class: 'plot-area' }, plot({ ...chart, label, points, cursor })),
      h('ul', { class: 'legend' }, h('li', { class: 'moment' }, moment), legend));
  });
}

/**
 * The newest of the seconds in which something changed.
 * @param {Second[]} seconds
 */
export function secondsTable(seconds) {
  if (!seconds.length) return muted(t('Nothing happened in this time.'));
  /** @type {import('./widgets.js').Column<Second>[]} */
  const figures = CHARTS.flatMap((chart) => chart.figures).map((figure) =>
    ({ label: FIGURE_LABELS[figure], kind: 'number', cell: (row) => figureText(row[figure]) }));
  return table(t('The figures, second by second'), [
    { label: t('Time'), kind: 'time', cell: (row) => formatClock(row.second * 1000) },
    ...figures,
  ], seconds.slice(-TABLE_ROWS).reverse());
}
