// Turns the totals typed in the form into changes of stock, each made once however often the form is sent.
import { api, asApiError, newKey, path } from '../lib/api.js';

/** @import {ItemDocument, Sale} from '../types.js' */

/** After one of these the change may have been made, by this try or by an earlier one. */
const UNSETTLED = ['unreachable', 'outcome_unknown', 'busy'];
/** These refuse a try before its key is looked at, and so say nothing of an earlier one. */
const UNHEARD = ['unauthorized', 'forbidden'];

export class StockSaver {
  /** @type {Map<string, number>} These are the totals that the form began with, plus the changes made. */
  #totals;
  #route;
  /** @type {{key: string, body: {sku: string, delta: number}} | undefined} */
  #unsettled;
  /** Whether any change is known to have been made. */
  hasChanged = false;

  /** @param {Sale} sale */
  constructor({ id, items }) {
    this.#route = path`/sales/${id}/stock`;
    this.#totals = new Map(items.map(({ sku, total }) => [sku, total]));
  }

  /**
   * A refusal's `field` is set to the item's stock, by its index in `items`.
   * @param {ItemDocument[]} items
   */
  async save(items) {
    // A change whose reply was lost goes first, as it was, because the next delta depends on it.
    await this.#settle(items, [...UNSETTLED, ...UNHEARD]);
    for (const item of items) {
      const delta = this.#deltaOf(item);
      if (!delta) continue;
      this.#unsettled = { key: newKey(), body: { sku: item.sku, delta } };
      await this.#settle(items, UNSETTLED);
    }
  }

  /** @param {ItemDocument} item */
  #deltaOf({ sku, stock }) {
    return stock - (this.#totals.get(sku) ?? stock);
  }

  /** @param {ItemDocument[]} items @param {string[]} inDoubt the codes after which the change is kept */
  async #settle(items, inDoubt) {
    if (!this.#unsettled) return;
    const { sku, delta } = this.#unsettled.body;
    try {
      await api('POST', this.#route, this.#unsettled);
    } catch (error) {
      const refused = asApiError(error);
      if (inDoubt.includes(refused.code)) throw refused;
      this.#unsettled = undefined;
      refused.field = `items[${items.findIndex((item) => item.sku === sku)}].stock`;
      throw refused;
    }
    this.#totals.set(sku, (this.#totals.get(sku) ?? 0) + delta);
    this.#unsettled = undefined;
    this.hasChanged = true;
  }
}
