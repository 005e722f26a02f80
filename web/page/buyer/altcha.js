// Solves ALTCHA's proof of work.
/** @import {Challenge} from '../types.js' */
import { INITIAL, compress } from '../lib/sha256.js';

/** Returns the solution between `from` and `to`, or -1. @param {Challenge} puzzle */
export function search({ salt, challenge, maxnumber }, from = 0, to = maxnumber) {
  const wanted = Int32Array.from(challenge.match(/.{8}/g) ?? [], (hex) => parseInt(hex, 16));
  const prefix = new TextEncoder().encode(salt);
  const bytes = new Uint8Array(prefix.length + 128);
  const input = new DataView(bytes.buffer);
  bytes.set(prefix);
  // Whole blocks of salt are hashed once.
  const salted = INITIAL.slice(), hash = INITIAL.slice(), rest = prefix.length & ~63;
  for (let at = 0; at < rest; at += 64) compress(salted, input, at);
  for (let number = from; number <= to; number++) {
    const digits = `${number}`, length = prefix.length + digits.length, end = (length + 72) & ~63;
    for (let i = 0; i < digits.length; i++) bytes[prefix.length + i] = digits.charCodeAt(i);
    bytes[length] = 128;
    for (let i = length + 1; i < end; i++) bytes[i] = 0;
    input.setInt32(end - 4, length * 8);
    hash.set(salted);
    for (let at = rest; at < end; at += 64) compress(hash, input, at);
    if (hash[0] === wanted[0] && hash.every((word, i) => word === wanted[i])) return number;
  }
  return -1;
}

/** @param {Challenge} challenge @returns {Promise<number>} */
function searchInWorker(challenge) {
  return new Promise((resolve, reject) => {
    // The build puts this code beside the worker's script.
    const url = new URL('altcha-worker.js', import.meta.url);
    // A worker must come from the page's origin, which a storefront's import does not.
    const stub = new Blob([`importScripts("${url}")`], { type: 'text/javascript' });
    const worker = new Worker(url.origin === location.origin ? url.href : URL.createObjectURL(stub));
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
    worker.postMessage(challenge);
  });
}

/** @param {Challenge} challenge */
async function searchInSlices(challenge) {
  let number = -1;
  for (let from = 0; number < 0 && from <= challenge.maxnumber; from += 20_000) {
    await new Promise((resolve) => setTimeout(resolve));
    number = search(challenge, from, from + 19_999);
  }
  return number;
}

/** Returns ALTCHA's payload. @param {Challenge} puzzle */
export async function solve(puzzle) {
  const number = await searchInWorker(puzzle).catch(() => searchInSlices(puzzle));
  const { algorithm, challenge, salt, signature } = puzzle;
  return btoa(JSON.stringify({ algorithm, challenge, number, salt, signature }));
}
