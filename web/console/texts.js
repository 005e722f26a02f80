// Reads ids, titles and the like as people type them, by the server's rules.
import { Invalid } from './invalid.js';

const FULL_WIDTH_OFFSET = 0xfee0;

/**
 * Drops what cannot be seen, and makes each run of blanks one space.
 * @param {string} text
 */
export function tidy(text) {
  return text.replace(/[\u200b\u2060\ufeff]/g, '').replace(/\s+/g, ' ').trim();
}

/**
 * Also turns the full-width forms of a Chinese keyboard into ASCII.
 * @param {string} text
 */
export function narrow(text) {
  return tidy(text)
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replaceAll('￥', '¥');
}

/** @param {string} text @param {number} max */
export function withinBytes(text, max) {
  if (new TextEncoder().encode(text).length > max) throw new Invalid('too_long', { max });
  return text;
}

/**
 * A sale's id or a SKU.
 * @param {string} text
 */
export function readId(text) {
  const value = narrow(text);
  if (!value) throw new Invalid('missing');
  if (!/^[A-Za-z0-9][\w.-]{0,63}$/.test(value)) throw new Invalid('bad_id', { value });
  return value;
}

/** @param {string} text */
export function readBuyer(text) {
  if (!text.trim()) throw new Invalid('missing');
  return withinBytes(text.trim(), 128);
}

/** @param {string} text */
export function readTitle(text) {
  const value = tidy(text);
  if (!value) throw new Invalid('missing');
  if (/[\p{Cc}\ufffd]/u.test(value)) throw new Invalid('garbled', { value });
  return withinBytes(value, 1024);
}

/** @param {string} text */
export function readCurrency(text) {
  const code = narrow(text).toUpperCase();
  if (!/^[A-Z]{3}$/.test(code)) throw new Invalid('bad_currency');
  // Three capitals, so the server would take it, but no payment provider would.
  if (code === 'RMB') throw new Invalid('rmb');
  return code;
}

/** @param {string} text */
export function readUrl(text) {
  const url = text.trim();
  if (!/^https?:\/\/[^\s/?#\\]\S*$/i.test(url)) throw new Invalid('bad_url');
  return withinBytes(url, 2048);
}

/** @param {string} text */
export function readColor(text) {
  const color = narrow(text).replace(/^#?/, '#');
  if (!/^#([0-9a-f]{3}){1,2}$/i.test(color)) throw new Invalid('bad_color');
  return color;
}

/**
 * Like `JSON.parse`, but a number that a double would alter, such as a 64-bit id, is written back as it came.
 * @param {string} text
 */
export function parseExactJson(text) {
  const { rawJSON } = /** @type {{rawJSON?: (source: string) => unknown}} */ (JSON);
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const keepSpelling = (_key, value, context) =>
    rawJSON && context && typeof value === 'number' && String(value) !== context.source
      ? rawJSON(context.source)
      : value;
  return JSON.parse(text, keepSpelling);
}

/** @param {string} text @returns {unknown} */
export function readMetadata(text) {
  if (!text.trim()) return null;
  let metadata;
  try {
    metadata = parseExactJson(text);
  } catch {
    throw new Invalid('bad_json');
  }
  withinBytes(JSON.stringify(metadata), 2048);
  return metadata;
}
