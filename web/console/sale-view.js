// One sale: its heading, what can be done to it, and a tab.
import { api, path } from './api.js';
import { h, patch } from './dom.js';
import { formatDuration, formatTime } from './format.js';
import { canWrite, health, serverTime } from './health.js';
import { t } from './i18n.js';
import { saleBadges, stageOf } from './labels.js';
import { poll } from './poll.js';
import { stepButtons } from './sale-steps.js';
import { Watched } from './watched.js';
import { code, muted, toolbar } from './widgets.js';

/** @import {Content} from './dom.js' */
/** @import {Sale} from './types.js' */
/**
 * @typedef {object} TabVisit
 * @property {Watched<Sale>} sale
 * @property {(sale: Sale) => void} update
 * @property {(() => Promise<void>)[]} refreshes Run before each reading of the sale, so the figures agree.
 * @property {AbortSignal} signal
 */
/**
 * @typedef {object} Tab
 * @property {string} suffix Of its address.
 * @property {string} label
 * @property {(visit: TabVisit) => Content | Promise<Content>} content
 */

const INTERVAL_MS = 1000;

/**
 * What happens next, or happened last.
 * @param {Sale} sale
 */
function outlook(sale) {
  const when = (/** @type {string} */ time) =>
    ({ time: formatTime(time), wait: formatDuration((Date.parse(time) - serverTime()) / 1000) });
  if (sale.purged_at) return t('Purged at {time}', when(sale.purged_at));
  if (sale.settled_at) return t('Settled at {time}', when(sale.settled_at));
  if (sale.ended_at) return t('Ended at {time}, and not yet settled', when(sale.ended_at));
  if (sale.opened_at) return t('Ends in {wait}, at {time}', when(sale.ends_at));
  if (stageOf(sale) === 'drawing') return t('Opens once every entrant is served');
  if (!sale.start_jitter_seconds) return t('Opens in {wait}, at {time}', when(sale.starts_at));
  const jitter = formatDuration(sale.start_jitter_seconds);
  return t('Opens in {wait}, at {time} or up to {jitter} later', { ...when(sale.starts_at), jitter });
}

/** @param {Sale} sale @param {(sale: Sale) => void} update */
function heading(sale, update) {
  const page = `${health.value.node.buyer_url.replace(/\/$/, '')}/s/${sale.id}`;
  /** @type {(suffix: string, label: string) => Node} */
  const link = (suffix, label) => h('a', { class: 'button', href: `#/sales/${sale.id}/${suffix}` }, label);
  return [
    h('div', {},
      h('div', { class: 'headline' },
        h('h1', { tabindex: -1 }, sale.title),
        h('div', { role: 'status' }, saleBadges(sale))),
      muted(code(sale.id), ' · ', outlook(sale))),
    toolbar(
      !sale.rehearsal && h('a', { class: 'button quiet', href: page, target: '_blank' }, t('Buyers’ page')),
      canWrite() && link('copy', t('Copy')),
      canWrite() && !sale.purged_at && link('edit', t('Edit')),
      canWrite() && stepButtons(sale, update)),
  ];
}

/** @param {import('./router.js').Visit} visit @param {Tab[]} tabs @param {Tab} current */
export async function saleView({ id, signal }, tabs, current) {
  /** @returns {Promise<Sale>} */
  const read = () => api('GET', path`/sales/${id}`);
  const sale = new Watched(await read());
  // A refresh that set out before a step may come back after it.
  const update = (/** @type {Sale} */ fresh) => fresh.seq >= sale.value.seq && sale.set(fresh);

  const top = h('div', { class: 'page-heading' });
  sale.watch(signal, (value) => patch(top, heading(value, update)));
  const links = tabs.map((tab) =>
    h('a', { href: `#/sales/${id}${tab.suffix}`, 'aria-current': tab === current && 'page' }, tab.label));
  /** @type {TabVisit['refreshes']} */
  const refreshes = [];
  const content = await current.content({ sale, update, refreshes, signal });
  poll(signal, INTERVAL_MS, async () => {
    for (const refresh of refreshes) await refresh();
    update(await read());
  });
  const navigation = h('nav', { class: 'tabs', 'aria-label': t('This sale') }, links);
  return { content: [top, navigation, content].flat() };
}
