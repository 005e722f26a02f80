/** @import {Call, Context, State} from './types.js' */
import { Refusal, problemOf } from './api.js';
import { earn } from './captcha.js';

/** A token's claims, unverified. @param {string} token */
function claimsOf(token) {
  try {
    const bytes = atob(token.split('.')[1].replace(/-/g, '+').replace(/_/g, '/'));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)))) ?? {};
  } catch {
    return {};
  }
}

/** Callers that overlap share one run of `task`. @param {() => Promise<void>} task */
function shared(task) {
  /** @type {Promise<void> | undefined} */
  let running;
  return () => (running ??= task().finally(() => (running = undefined)));
}

/** Who is buying: a token from the shop or a guest's, and the pass that goes with it. */
export class Buyer {
  #context;
  #token = '';
  /** @type {Map<string, State['signIn']>} */
  #refused = new Map();

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {string} [token] @returns {State['signIn']} */
  #faultOf(token = '') {
    const { exp } = claimsOf(token);
    if (!exp) return 'unauthorized';
    return exp * 1000 < this.#context.clock.now() ? 'token_expired' : this.#refused.get(token);
  }

  /** @param {string} token @param {State['signIn']} signIn */
  #become(token, signIn) {
    const { sub, doorbuster_guest } = claimsOf(token);
    this.#token = token;
    this.#context.update({ buyer: token ? { id: `${sub}`, guest: !!doorbuster_guest } : undefined, signIn });
  }

  /** Takes the shop's token, or else that of the guest whom this browser already is. */
  identify = shared(async () => {
    const { api, memory, options } = this.#context;
    const given = (await api.persist(() => options.getToken?.())) ?? '';
    const { sale } = this.#context.state;
    const fault = this.#faultOf(given);
    // A customer whose token ran out must not turn into a guest, who would not see their orders.
    if (!fault || (given && sale?.login_url)) return this.#become(fault ? '' : given, fault);
    const guest = memory.get('guest');
    if (this.#faultOf(guest)) this.#become('', sale?.guests ? undefined : fault);
    else this.#become(guest, undefined);
  });

  /** Finds a token that is good now, if need be by becoming a guest. */
  async signIn() {
    if (this.#faultOf(this.#token)) await this.identify();
    if (!this.#token && !this.#context.state.signIn) await this.#becomeGuest();
  }

  #becomeGuest = shared(async () => {
    const { api, memory } = this.#context;
    const { token, buyer, pass, pass_expires_at } = await this.#earn('guest', api.call.bind(api));
    // Another tab may have finished first, and a browser is one guest.
    if (this.#faultOf(memory.get('guest'))) {
      memory.set('pass', { buyer, pass, expires_at: pass_expires_at });
      memory.set('guest', token);
    }
    await this.identify();
  });

  /** @returns {string | undefined} */
  get pass() {
    const { clock, memory, state } = this.#context;
    const { buyer, pass, expires_at } = memory.get('pass') ?? {};
    return buyer === state.buyer?.id && Date.parse(expires_at) > clock.now() + 30_000 ? pass : undefined;
  }

  get headers() {
    return this.pass ? { 'Doorbuster-Pass': this.pass } : undefined;
  }

  earnPass = shared(async () => {
    const buyer = this.#context.state.buyer?.id;
    this.#context.memory.set('pass', { buyer, ...(await this.#earn('pass', this.call)) });
  });

  /** @param {'pass' | 'guest'} prize @param {Call} call */
  #earn(prize, call) {
    this.#context.update({ verifying: true });
    return earn(this.#context, prize, call).finally(() => this.#context.update({ verifying: false }));
  }

  /** A request with the buyer's token, which is renewed if it is refused. @type {Call} */
  call = async (method, path, request) => {
    for (let renewed = false; ; renewed = true) {
      if (this.#faultOf(this.#token)) await this.identify();
      const token = this.#token;
      if (!token) throw new Refusal({ code: this.#context.state.signIn ?? 'unauthorized' });
      try {
        return await this.#context.api.call(method, path, { ...request, token });
      } catch (error) {
        const { status, code } = problemOf(error);
        if (status !== 401) throw error;
        const fault = code === 'token_expired' ? code : 'unauthorized';
        this.#refused.set(token, fault);
        if (!renewed) continue;
        this.#become('', fault);
        throw error;
      }
    }
  };
}
