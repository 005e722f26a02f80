// Drives Debian's Firefox, over WebDriver BiDi.
import { join } from 'node:path';

import puppeteer from 'puppeteer-core';

import { PATIENCE_MS, findProgram } from '../support/index.js';

/** @type {import('./phone.js').Engine} */
export async function startFirefox({ screen, home, proxy, atEnd }) {
  const { hostname, port } = new URL(proxy);
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findProgram('firefox-esr'),
    userDataDir: join(home, 'profile'),
    env: { PATH: process.env.PATH, HOME: home },
    timeout: PATIENCE_MS,
    // `page.setViewport` would throw in Firefox 140, which cannot be told a screen's orientation.
    defaultViewport: screen,
    // Puppeteer's profile turns off updates, telemetry and the like. These stop whatever is left.
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'network.proxy.type': 1,
      'network.proxy.http': hostname,
      'network.proxy.http_port': Number(port),
      'network.proxy.ssl': hostname,
      'network.proxy.ssl_port': Number(port),
      'network.proxy.allow_bypass': false,
      'network.proxy.failover_direct': false,
      // A phone's scroll bars take no width.
      'ui.useOverlayScrollbars': 1,
    },
  });
  atEnd(() => browser.close());
  const page = await browser.newPage();
  return {
    version: await browser.version(),
    open: (url) => page.goto(url, { timeout: PATIENCE_MS }),
    evaluate: (look, ...values) => page.evaluate(look, ...values),
    click: (x, y) => page.mouse.click(x, y),
    screenshot: () => page.screenshot(),
  };
}
