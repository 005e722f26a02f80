// Recomputes a draw by the arithmetic of docs/guides/fairness.md.
/** @import {Context, Fault, Progress, Standing, Ticket, Verdict} from '../types.js' */
import { Hash, hashOf } from '../lib/sha256.js';
import { readDraw } from '../standing/draw.js';

/** This many tickets are read in one request, and shuffled before the page gets a chance to paint. */
const SLICE = 10_000;

/** @param {string} key @returns {Generator<number, never>} */
function* numbers(key) {
  for (let k = 0; ; k++) {
    const block = hashOf(`${key}:${k}`);
    for (let at = 0; at < 60; at += 12) yield parseInt(block.slice(at, at + 12), 16);
  }
}

/** Yields the public list by pages, until its numbers stop rising. @param {Context} context */
async function* pagesOf({ api, route }) {
  for (let after = 0; ; ) {
    const path = `${route}/draw/tickets?limit=${SLICE}${after ? `&after=${after}` : ''}`;
    /** @type {{tickets: Ticket[], next: string | null}} */
    const { tickets, next } = await api.call('GET', path, { cache: 'default' });
    if (tickets.some(({ ticket }, i) => !(ticket > (tickets[i - 1]?.ticket ?? after)))) return;
    yield tickets;
    if (!next || !tickets.length) return;
    after = tickets[tickets.length - 1].ticket;
  }
}

/**
 * Shuffles the list, and compares its ranks and wins with the result.
 * @param {Context} context @param {Ticket[]} list @param {string} key @param {(done: number) => void} report
 * @returns {Promise<Fault | undefined>}
 */
async function faultInOrder({ clock }, list, key, report) {
  const random = numbers(key);
  /** @type {Map<string, number>} */
  const leastLost = new Map();
  for (let i = 0; i < list.length; i++) {
    if (i % SLICE === 0) {
      report(i);
      await clock.sleep(0);
    }
    const j = i + (random.next().value % (list.length - i));
    const { sku, quantity, rank, won } = list[j];
    list[j] = list[i];
    if (rank !== i + 1) return 'order';
    const fits = quantity < (leastLost.get(sku) ?? Infinity);
    if (won && !fits) return 'wins';
    if (!won && fits) leastLost.set(sku, quantity);
  }
}

/** Tells whether a ticket is listed as told to the buyer. @param {Ticket[]} list @param {Standing} told */
function isListed(list, { status, ticket, sku, quantity, rank }) {
  const listed = list.find((other) => other.ticket === ticket);
  if (!listed || listed.sku !== sku || listed.quantity !== quantity) return false;
  // An entry that is cancelled and has a rank is a win whose turn never came.
  return !rank || (listed.rank === rank && listed.won === (status !== 'lost'));
}

/**
 * @param {Context} context @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<Verdict>}
 */
export async function checkDraw(context, onProgress) {
  const { saved, state } = context;
  /** @type {Ticket[]} */
  const list = [];
  const hash = new Hash();
  for await (const tickets of pagesOf(context)) {
    for (const { ticket, sku, quantity } of tickets) hash.add(`${ticket},${sku},${quantity}\n`);
    list.push(...tickets);
    onProgress?.({ step: 'reading', done: list.length });
  }
  const listHash = hash.finish();
  const { seed = '', seed_hash, list_hash, entrants } = await readDraw(context);
  const remembered = saved.get('seed_hash');
  const promises = [seed_hash, state.sale?.seed_hash ?? seed_hash, remembered ?? seed_hash];
  const seen = saved.get(`entry:${state.entry?.buyer ?? state.buyer?.id}`), own = state.entry ?? seen;

  /** @type {Fault[]} */
  const faults = [];
  if (promises.some((promised) => promised !== hashOf(seed))) faults.push('seed');
  if (listHash !== list_hash || list.length !== entrants) faults.push('list');
  if (own?.ticket && !isListed(list, own)) faults.push('ticket');
  const fault = await faultInOrder(context, list, hashOf(`${seed}:${listHash}`),
    (done) => onProgress?.({ step: 'shuffling', done }));
  if (fault) faults.push(fault);
  // The buyer can change an entry on any device, so only they can tell whether a change is a fault.
  const changed = seen?.ticket && seen !== own && !isListed(list, seen) && { changed: seen };
  return { faults, entrants: list.length, remembered: Boolean(remembered), ticket: own?.ticket, ...changed };
}
