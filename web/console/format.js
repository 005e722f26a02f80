// Numbers, money and times for the operator to read.
import { currencyOf } from './health.js';
import { language, t } from './i18n.js';
import { decimalText } from './numbers.js';
import { savedZone } from './preferences.js';
import { offsetName, wallTime } from './zones.js';

const DEVICE_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC';
export const ZONES = [...new Set(['UTC', DEVICE_ZONE, ...Intl.supportedValuesOf('timeZone')])].sort();

export const displayZone = () => ZONES.find((zone) => zone === savedZone.get()) ?? DEVICE_ZONE;

export const formatNumber = new Intl.NumberFormat(language, { maximumFractionDigits: 2 }).format;
export const formatCompact = new Intl.NumberFormat(language, { notation: 'compact' }).format;

/** Making one takes far longer than using it. @type {Map<string, Intl.NumberFormat>} */
const moneyFormats = new Map();

/** @param {number} minor @param {string} currency */
export function formatMoney(minor, currency) {
  const { digits } = currencyOf(currency);
  const options = { currency, minimumFractionDigits: digits, maximumFractionDigits: digits };
  const format = moneyFormats.get(currency)
    ?? new Intl.NumberFormat(language, { style: 'currency', ...options });
  moneyFormats.set(currency, format);
  // Given a string, it rounds nothing.
  return format.format(/** @type {any} */ (decimalText(minor, digits)));
}

/**
 * "2027-01-05 10:00:00 UTC+8", which reads the same in any country.
 * @param {string | number} time
 */
export function formatTime(time, zone = displayZone()) {
  const instant = new Date(time).getTime();
  return `${wallTime(instant, zone).replace('T', ' ')} ${offsetName(instant, zone)}`;
}

/**
 * "10:00:00".
 * @param {string | number} time
 */
export const formatClock = (time) => wallTime(new Date(time).getTime(), displayZone()).slice(-8);

/** @type {[seconds: number, phrase: import('./i18n.js').Phrase][]} */
const UNITS = [[86_400, '{count} d'], [3600, '{count} h'], [60, '{count} min'], [1, '{count} s']];

/**
 * "1 h 30 min": the largest `units` of them.
 * @param {number} seconds
 */
export function formatDuration(seconds, units = 2) {
  const whole = Math.max(0, Math.round(seconds));
  const parts = UNITS.map(([size, phrase], index) =>
    ({ phrase, count: Math.floor((whole % (UNITS[index - 1]?.[0] ?? Infinity)) / size) }));
  const first = parts.findIndex(({ count }) => count);
  if (first < 0) return t('{count} s', { count: 0 });
  return parts.slice(first, first + units).filter(({ count }) => count)
    .map(({ phrase, count }) => t(phrase, { count })).join(' ');
}
