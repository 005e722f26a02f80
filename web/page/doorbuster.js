// A buyer's side of one sale, with no DOM. The manual is docs/page.md.
/** @import {Choice, Context, Intent, Options, Problem, Sale, State, Status} from './types.js' */
import { Api, problemOf } from './api.js';
import { Buyer } from './buyer.js';
import { Clock } from './clock.js';
import { Memory } from './memory.js';
import { Orders } from './orders.js';
import { purchase } from './purchase.js';
import { watch } from './watch.js';

export { showCaptcha } from './widget.js';

/** Refusals that are no news once the state says so. */
const SILENT = ['unauthorized', 'token_expired', 'unknown_attempt', 'paused', 'ended'];

export class Session {
  #context;
  #buyer;
  #orders;
  #preparing = false;
  /** Until then a refusal knows better than a poll, which may come from a cache. */
  #refusedUntil = 0;

  /** @param {Options} options */
  constructor(options) {
    const context = /** @type {Context & {state: State}} */ ({
      options,
      route: `/v1/sales/${options.sale}`,
      clock: new Clock(),
      memory: new Memory(options.sale, options.storage),
      state: /** @type {State} */ ({ orders: [] }),
      update: (changes) => this.#update(changes),
    });
    context.api = new Api(context);
    this.#context = context;
    this.#buyer = new Buyer(context);
    this.#orders = new Orders(context, this.#buyer);
    this.now = context.clock.now;

    for (const type of ['online', 'storage', 'visibilitychange']) {
      globalThis.addEventListener?.(type, (event) => {
        const { key = context.memory.prefix } = /** @type {StorageEvent} */ (event);
        if (key?.startsWith(context.memory.prefix)) this.refresh();
      }, { signal: context.clock.signal });
    }
    this.#run(() => watch(context, (sale) => this.#show(sale)));
    this.#run(() => this.#orders.follow());
  }

  get state() {
    return this.#context.state;
  }

  /** How many more units this buyer may take. */
  get allowance() {
    const { sale, orders } = this.state;
    const taken = orders.filter(({ status }) => status === 'reserved' || status === 'paid');
    return Math.max(taken.reduce((left, { quantity }) => left - quantity, sale?.limit_per_buyer ?? 0), 0);
  }

  /** What stands between the buyer and this item. @param {string} [sku] @returns {Status} */
  status(sku) {
    const { sale, purchase, signIn } = this.state;
    if (!sale) return sale === null ? 'not_found' : 'loading';
    if (purchase) return 'queued';
    if (!this.allowance) return 'limit_reached';
    if (sale.phase === 'ended') return 'ended';
    const { status } = sale.items.find((item) => item.sku === sku) ?? sale.items[0];
    if (signIn && status !== 'sold_out') return 'sign_in';
    return sale.phase === 'open' ? status : sale.phase;
  }

  /** Resolves to the order, or to nothing if `state` says why not. @param {Partial<Choice>} choice */
  async buy({ sku = this.state.sale?.items[0].sku, quantity = 1 } = {}) {
    if (sku && this.state.sale) return this.#pursue({ sku, quantity, key: '', at: this.now() });
  }

  /** @param {string} id */
  cancel(id) {
    this.#update({ refusal: undefined });
    return this.#run(async () => this.#orders.put(await this.#buyer.call('POST', `/v1/orders/${id}/cancel`)));
  }

  /** Looks again at the token, the orders, the sale and any purchase left undecided. */
  async refresh() {
    this.#context.clock.wake();
    if (!this.state.sale || this.state.purchase) return;
    await this.#run(this.#buyer.identify);
    this.#orders.doubt();
    this.#prepare();
    const intent = this.#context.memory.get('purchase');
    if (this.state.buyer && intent?.buyer === this.state.buyer.id) await this.#pursue(intent);
  }

  stop() {
    this.#context.clock.stop();
  }

  /** @param {Partial<State>} changes */
  #update(changes) {
    const { allowance, state: { buyer } } = this;
    const { clock, options } = this.#context;
    const state = (this.#context.state = { ...this.state, ...changes });
    const another = changes.buyer && changes.buyer.id !== buyer?.id;
    if (another) state.orders = [];
    if (another || allowance !== this.allowance) state.refusal = undefined;
    // Later, so that a listener which throws cannot break a purchase.
    queueMicrotask(() => clock.signal.aborted || options.onChange?.(this.state));
  }

  /** @param {Sale | null} sale */
  #show(sale) {
    const known = this.state.sale;
    const backwards = known && (!sale || (sale.phase === 'scheduled' && known.phase !== 'scheduled'));
    if (backwards || (this.now() < this.#refusedUntil && sale?.phase !== 'ended')) return;
    this.#update({ sale });
    if (known) this.#prepare();
    else this.refresh();
  }

  /** Gets a token and a pass ahead of the press. After a refusal that is left to the press. */
  #prepare() {
    const { sale, signIn } = this.state;
    const hope = sale?.phase !== 'ended' && sale?.items.some(({ status }) => status !== 'sold_out');
    if (this.#preparing || signIn || !hope || !this.allowance) return;
    this.#preparing = true;
    this.#run(async () => {
      await this.#buyer.signIn();
      if (this.state.buyer && sale?.captcha !== 'off' && !this.#buyer.pass) await this.#buyer.earnPass();
      this.#preparing = false;
    });
  }

  /** @param {Intent} intent without a key, a new one */
  async #pursue(intent) {
    if (this.state.purchase) return;
    const { clock, memory } = this.#context;
    const { sku, quantity, key, at } = intent;
    const presser = this.state.buyer;
    this.#update({ purchase: { sku, quantity }, refusal: undefined });
    const order = await this.#run(async () => {
      await this.#buyer.signIn();
      if (!key) {
        intent = { ...intent, key: this.#orders.nextKey, buyer: (this.state.buyer ?? presser)?.id };
        memory.set('purchase', intent);
      }
      return purchase(this.#context, this.#buyer, intent, Boolean(key));
    }, sku);
    // One that is cut short, by a sign-in or by `stop`, is kept for later.
    const decided = this.state.buyer && !clock.signal.aborted;
    if (decided && memory.get('purchase')?.at === at) memory.set('purchase');
    if (order) this.#orders.put(order);
    this.#update({ purchase: undefined });
    return order;
  }

  /** Turns a refusal into state. @template T @param {() => Promise<T>} task @param {string} [sku] */
  async #run(task, sku) {
    try {
      return await task();
    } catch (error) {
      if (!this.#context.clock.signal.aborted) this.#learn(problemOf(error), sku);
    }
  }

  /** @param {Problem} problem @param {string} [sku] */
  #learn({ code, status, may_return = true }, sku) {
    let sale = /** @type {Sale} */ (this.state.sale);
    if (code === 'paused' || code === 'ended') sale = { ...sale, phase: code };
    if (code === 'sold_out') {
      const gone = may_return ? 'all_held' : code;
      sale = { ...sale, items: sale.items.map((it) => (it.sku === sku ? { ...it, status: gone } : it)) };
    }
    if (sale !== this.state.sale) this.#refusedUntil = this.now() + 1500;
    // Only a prompt refusal for the sale's own reasons says nothing about this buyer's orders.
    if (sale === this.state.sale || !status) this.#orders.doubt();
    this.#update({ sale, refusal: SILENT.includes(code) ? undefined : code });
  }
}
