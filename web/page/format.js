/** @import {Choice, Sale} from './types.js' */
import { language } from './text.js';

// Some systems report tags that Intl throws on, like en-US@posix.
const locales = navigator.languages.map((tag) => tag.split('@')[0]);

/** @param {any} value @param {object} [options] */
export const number = (value, options) => new Intl.NumberFormat(locales, options).format(value);

/** By way of a string, as dividing rounds large amounts. @param {Sale} sale @param {number} amount */
export const money = ({ currency, currency_digits }, amount) =>
  number(`${amount}e-${currency_digits}`, {
    style: 'currency',
    currency,
    minimumFractionDigits: currency_digits,
    maximumFractionDigits: currency_digits,
    trailingZeroDisplay: 'stripIfInteger',
  });

/** @param {Sale} sale @param {Choice} choice */
export const describe = ({ items }, { sku, quantity }) =>
  `${items.find((item) => item.sku === sku)?.title} × ${quantity}`;

/** @param {string} time */
export const dateTime = (time) =>
  new Date(time).toLocaleString(locales, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {number} time */
export const timeOfDay = (time) => new Date(time).toLocaleTimeString(locales);

/** In the largest unit that is exact. @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, size]) => seconds % size === 0) ?? ['second', 1];
  return (seconds / size).toLocaleString(language, { style: 'unit', unit, unitDisplay: 'long' });
}

/** Days, hours, minutes and seconds, in two digits or more. @param {number} ms */
export function countdown(ms) {
  const seconds = Math.max(Math.ceil(ms / 1000), 0);
  return [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60]
    .map((part) => `${Math.floor(part)}`.padStart(2, '0'));
}
