// SHA-256, spelled out because crypto.subtle is missing on plain HTTP, and too slow for a million small
// inputs.

/** @type {number[]} */
const primes = [];
for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);
export const INITIAL = Int32Array.from(primes.slice(0, 8), (prime) => (Math.sqrt(prime) % 1) * 2 ** 32);
const ROUND = Int32Array.from(primes, (prime) => (Math.cbrt(prime) % 1) * 2 ** 32);
const w = new Int32Array(64);

/** @param {number} x @param {number} by */
const rotate = (x, by) => (x >>> by) | (x << (32 - by));

/** Mixes in the block at `at`. @param {Int32Array} hash @param {DataView} input @param {number} at */
export function compress(hash, input, at) {
  let a = hash[0], b = hash[1], c = hash[2], d = hash[3], e = hash[4], f = hash[5], g = hash[6], h = hash[7];
  for (let i = 0; i < 64; i++) {
    if (i < 16) w[i] = input.getInt32(at + 4 * i);
    else {
      const x = w[i - 15], y = w[i - 2];
      w[i] = w[i - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3)) +
        w[i - 7] + (rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10));
    }
    const t = (h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
      ((e & f) ^ (~e & g)) + ROUND[i] + w[i]) | 0;
    const u = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g; g = f; f = e; e = (d + t) | 0; d = c; c = b; b = a; a = (t + u) | 0;
  }
  hash[0] += a; hash[1] += b; hash[2] += c; hash[3] += d;
  hash[4] += e; hash[5] += f; hash[6] += g; hash[7] += h;
}

const utf8 = new TextEncoder();

/** A Hash computes the SHA-256 of text that comes in pieces, as UTF-8. */
export class Hash {
  #state = INITIAL.slice();
  #length = 0;
  #block = new DataView(new ArrayBuffer(64));

  /** @param {number} byte */
  #push(byte) {
    this.#block.setUint8(this.#length++ % 64, byte);
    if (this.#length % 64 === 0) compress(this.#state, this.#block, 0);
  }

  /** @param {string} text */
  add(text) {
    for (const byte of utf8.encode(text)) this.#push(byte);
    return this;
  }

  /** Ends the text, and returns its hash in hexadecimal. */
  finish() {
    const bits = this.#length * 8;
    this.#push(128);
    while (this.#length % 64 !== 56) this.#push(0);
    for (let byte = 7; byte >= 0; byte--) this.#push(Math.floor(bits / 256 ** byte) % 256);
    return this.#state.reduce((hex, word) => hex + (word >>> 0).toString(16).padStart(8, '0'), '');
  }
}

/** @param {string} text */
export const hashOf = (text) => new Hash().add(text).finish();
