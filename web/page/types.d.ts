// Types for the checker and for storefronts. This file is not served, so it costs buyers nothing.

export type ItemStatus = 'available' | 'all_held' | 'sold_out';
export type Phase = 'scheduled' | 'open' | 'paused' | 'ended';

export interface Item {
  sku: string;
  title: string;
  price: number;
  list_price?: number;
  status: ItemStatus;
}

export interface Sale {
  id: string;
  title: string;
  description?: string;
  image_url?: string;
  logo_url?: string;
  brand_color?: string;
  login_url?: string;
  currency: string;
  currency_digits: number;
  starts_at: string;
  ends_at: string;
  start_jitter_seconds: number;
  phase: Phase;
  guests: boolean;
  captcha: 'off' | 'always' | 'under_load';
  limit_per_buyer: number;
  buyer_can_cancel: boolean;
  hold_seconds: number;
  mode: 'first_come' | 'draw';
  entries_from?: string;
  seed_hash?: string;
  waiting_list: number;
  offer_seconds: number;
  items: Item[];
}

export interface Order {
  id: string;
  sku: string;
  quantity: number;
  amount: number;
  status: 'reserved' | 'paid' | 'cancelled' | 'expired' | 'refunded';
  expires_at: string;
  checkout_url?: string;
}

export interface Challenge {
  algorithm: string;
  challenge: string;
  maxnumber: number;
  salt: string;
  signature: string;
}

/** A provider's widget, as `GET /v1/sales/{sale}/captcha` describes it. */
export interface Widget {
  provider: string;
  site_key: string;
  script_url: string;
}

export interface Problem {
  code: string;
  status?: number;
  may_return?: boolean;
  challenge?: Challenge;
}

export interface Choice {
  sku: string;
  quantity: number;
}

/** A buyer's standing in the draw or on the waiting list. With `none` it has no other field. */
export interface Prospect extends Choice {
  status: 'none' | 'entered' | 'won' | 'lost' | 'cancelled' | 'waiting' | 'offered' | 'closed';
  ticket?: number;
  rank?: number;
  place?: number;
  order?: Order;
}

export interface Draw {
  seed_hash: string;
  entrants: number;
  seed?: string;
  list_hash?: string;
}

/** A line of the draw's public list. */
export interface Ticket extends Choice {
  ticket: number;
  rank: number;
  won: boolean;
}

/** How many tickets a step of the check has been through. */
export interface Progress {
  step: 'reading' | 'shuffling';
  done: number;
}

export type Fault = 'seed' | 'list' | 'ticket' | 'order' | 'wins';

export interface Verdict {
  /** Empty if the draw matches. */
  faults: Fault[];
  entrants: number;
  /** Whether this browser saw the seed's hash before the draw. */
  remembered: boolean;
  /** The buyer's own. */
  ticket?: number;
}

export interface Press extends Choice {
  /** Its route under the sale's. A purchase has none. */
  action?: 'entry' | 'entry/withdraw' | 'waiting' | 'waiting/leave';
}

/** A press of a button, stored until it is decided. */
export interface Intent extends Press {
  buyer?: string;
  key: string;
  at: number;
}

export interface Request {
  token?: string;
  headers?: Record<string, string>;
  body?: object;
  /** Seconds of long poll. */
  wait?: number;
  /** Nobody is waiting for it, so a busy server is not worth a word. */
  background?: boolean;
  cache?: RequestCache;
  /** Sets the clock by the reply's Date and Age. */
  dated?: boolean;
}

export type Call = (method: string, path: string, request?: Request) => Promise<any>;

/** Why a request is being tried again, and when. */
export interface Delay {
  code: 'offline' | 'busy' | 'rate_limited';
  until: number;
}

export type Store = Pick<Storage, 'getItem' | 'setItem' | 'removeItem'>;

export interface Options {
  sale: string;
  api?: string;
  published?: string;
  getToken?: () => string | null | undefined | Promise<string | null | undefined>;
  showCaptcha?: (widget: Widget) => Promise<string>;
  storage?: Store;
  onChange?: (state: State) => void;
}

export interface State {
  /** Undefined while it loads; null if there is no such sale. */
  sale?: Sale | null;
  buyer?: { id: string; guest: boolean };
  /** Why the buyer has to sign in. */
  signIn?: 'unauthorized' | 'token_expired';
  /** A CAPTCHA is being solved. */
  verifying?: boolean;
  /** The undecided press. */
  purchase?: Press;
  /** The choice of the last press that was decided. */
  pressed?: Choice;
  entry?: Prospect;
  waiting?: Prospect;
  orders: Order[];
  /** The code of the last refusal. */
  refusal?: string;
  delay?: Delay;
}

export type Status =
  | ItemStatus
  | Exclude<Phase, 'open'>
  | 'loading'
  | 'not_found'
  | 'queued'
  | 'sending'
  | 'entries_soon'
  | 'entries_open'
  | 'entered'
  | 'drawing'
  | 'waiting'
  | 'limit_reached'
  | 'sign_in';

/** What the parts of a session share. */
export interface Context {
  options: Options;
  /** `/v1/sales/{sale}` */
  route: string;
  clock: import('./clock.js').Clock;
  api: import('./api.js').Api;
  memory: import('./memory.js').Memory;
  readonly state: State;
  update(changes: Partial<State>): void;
}

export type Session = import('./doorbuster.js').Session;
