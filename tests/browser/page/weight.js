import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { ROOT, call } from '../support/index.js';
import { node } from './visit.js';

/** Fetched only when the buyer asks for the draw to be checked, and so not counted. */
const ON_DEMAND = ['draw-check.js', 'view-check.js'];

/**
 * The tab has loaded every file but those and the other language's words, so no mode can weigh more. They
 * come to at most 30,000 bytes in gzip, and the HTML asks for all at once, except for its own words.
 */
export async function assertWeight(t, tab, language) {
  const assets = [...new Set(tab.sent(/\/assets\//).map((request) => request.url()))];
  const common = (await readdir(join(ROOT, 'web/page')))
    .filter((name) => /\.(css|js|svg)$/.test(name) && !name.startsWith('text-') && !ON_DEMAND.includes(name));
  assert.deepEqual(assets.map((url) => basename(url)).sort(), [...common, `text-${language}.js`].sort());

  const paths = [tab.page.url(), ...assets].map((url) => new URL(url).pathname);
  const files = await Promise.all(paths.map(async (path) => (await call('GET', node.url + path)).body));
  assert.deepEqual(common.filter((name) => !files[0].includes(`/${name}"`)), []);
  const bytes = files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
  assert.ok(bytes <= 30_000, `${bytes} bytes`);
  t.diagnostic(`${bytes} bytes in gzip`);
}
