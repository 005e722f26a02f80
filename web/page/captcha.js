/** @import {Call, Context} from './types.js' */
import { solve } from './altcha.js';
import { problemOf } from './api.js';
import { backoff } from './clock.js';

/**
 * Solves a CAPTCHA and trades it for a pass or a guest's token.
 * @param {Context} context @param {'pass' | 'guest'} prize @param {Call} call
 */
export async function earn({ clock, options, route }, prize, call) {
  let fallback;
  for (let failures = 0; ; failures++) {
    /** @type {any} */
    const captcha = fallback ? { challenge: fallback } : await call('GET', `${route}/captcha`);
    // A widget that will not load is reported too: if its provider is down, the reply has a fallback.
    const body = captcha.challenge
      ? { altcha: await solve(captcha.challenge) }
      : { response: (await options.showCaptcha?.(captcha).catch(() => '')) || 'unavailable' };
    try {
      return await call('POST', `${route}/${prize}`, { body });
    } catch (error) {
      const { code, challenge } = problemOf(error);
      if (code !== 'captcha_required' || failures === 2) throw error;
      fallback = challenge;
      await clock.sleep(backoff(failures));
    }
  }
}
