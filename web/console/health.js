// What every view may know of the answering node: its state, its clock, its feeds and the token's role.
import { api, asApiError } from './api.js';
import { Watched } from './watched.js';

/** @import {Feed, NodeStatus} from './types.js' */
/** @typedef {{node: NodeStatus, feeds: Feed[] | null}} Health `feeds` is null if they cannot be read. */

/** Signing in fills it, before any view is shown. */
export const health = new Watched(/** @type {Health} */ ({}));

let clockErrorMs = 0;

export async function refreshHealth() {
  /** @type {NodeStatus} */
  const node = await api('GET', '/node');
  clockErrorMs = Date.parse(node.now) - Date.now();
  // Feeds are read from the store. When that is down, the node's own word matters all the more.
  const { feeds = null } = node.ready ? await api('GET', '/feeds').catch(asApiError) : {};
  health.set({ node, feeds });
}

/** @param {number} [deviceTime] */
export const serverTime = (deviceTime = Date.now()) => deviceTime + clockErrorMs;

export const canWrite = () => health.value.node.role === 'admin';

/** @param {string} code @returns {import('./numbers.js').Currency} */
export const currencyOf = (code) => ({ code, digits: health.value.node.currency_digits[code] ?? 2 });

/** @param {Feed} feed */
export const isFailing = (feed) => feed.sales.some((backlog) => backlog.failures > 0);
