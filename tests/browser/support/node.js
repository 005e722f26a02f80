// Runs the real binary, and plays the shop's back end.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { eventually, inSeconds } from './timing.js';
import { ADMIN_TOKEN, BUYER_SECRET, signToken } from './tokens.js';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const BINARY = resolve(ROOT, process.env.DOORBUSTER_BINARY || 'build/release/doorbuster');

/** One request. Returns `{status, headers, body}`, with a JSON body parsed. */
export async function call(method, url, { token, body, headers } = {}) {
  const reply = await fetch(url, {
    method,
    headers: { ...(token && { Authorization: `Bearer ${token}` }), ...headers },
    body: body && JSON.stringify(body),
  });
  const isJson = reply.headers.get('Content-Type')?.includes('json');
  return { status: reply.status, headers: reply.headers, body: await (isJson ? reply.json() : reply.text()) };
}

function bodyOf({ status, body }) {
  assert.ok(status < 300, `refused with ${status}: ${JSON.stringify(body)}`);
  return body;
}

/** One `doorbuster serve` on SQLite. `url` is the buyer's port, and `adminUrl` the other. */
class Node {
  log = '';
  #process;
  #sales = 0;

  constructor(folder, flags, env) {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('DOORBUSTER_'));
    this.folder = folder;
    this.flags = flags.map(String);
    // Variables, so that a test's flags outrank them.
    this.env = {
      ...Object.fromEntries(inherited),
      DOORBUSTER_LISTEN: '127.0.0.1:0',
      DOORBUSTER_ADMIN_LISTEN: '127.0.0.1:0',
      DOORBUSTER_DATA: join(folder, 'data'),
      DOORBUSTER_THREADS: '1',
      DOORBUSTER_ADMIN_TOKEN: ADMIN_TOKEN,
      DOORBUSTER_BUYER_SECRET: BUYER_SECRET,
      ...env,
    };
  }

  /** Returns once it is ready. After `kill`, it comes back on the same ports and data. */
  async start() {
    const addresses = join(this.env.DOORBUSTER_DATA, 'addresses.json');
    await rm(addresses, { force: true });
    const child = spawn(BINARY, ['serve', ...this.flags], { cwd: this.folder, env: this.env });
    await once(child, 'spawn');
    this.#process = child;
    for (const output of [child.stdout, child.stderr]) output.on('data', (text) => (this.log += text));
    await eventually(async () => {
      if (!this.#isRunning()) return true;
      const { listen, admin_listen } = JSON.parse(await readFile(addresses, 'utf8'));
      Object.assign(this.env, { DOORBUSTER_LISTEN: listen, DOORBUSTER_ADMIN_LISTEN: admin_listen });
      this.url = `http://${listen}`;
      this.adminUrl = `http://${admin_listen}`;
      return (await call('GET', `${this.adminUrl}/readyz`)).status === 200;
    }, 'the node to be ready');
    assert.ok(this.#isRunning(), `the node did not start:\n${this.log}`);
  }

  #isRunning() {
    return this.#process?.exitCode === null && this.#process.signalCode === null;
  }

  async kill(signal = 'SIGKILL') {
    if (!this.#isRunning()) return;
    this.#process.kill(signal);
    await once(this.#process, 'close');
  }

  /** Ends it for good, and removes its folder. */
  async stop() {
    await this.kill();
    await rm(this.folder, { recursive: true, force: true });
    assert.doesNotMatch(this.log, /Sanitizer|runtime error:/);
  }

  /** Calls a route under /admin/v1, which must succeed, and returns the reply's body. */
  async admin(method, path, body) {
    const options = { token: ADMIN_TOKEN, body, headers: { 'Idempotency-Key': randomUUID() } };
    return bodyOf(await call(method, `${this.adminUrl}/admin/v1${path}`, options));
  }

  /** Creates a sale with an id of its own: open, with one item, unless `fields` say otherwise. */
  createSale(fields = {}) {
    return this.admin('POST', '/sales', {
      id: `sale-${++this.#sales}`,
      title: 'Winter boots',
      currency: 'CNY',
      starts_at: inSeconds(-60),
      ends_at: inSeconds(7200),
      items: [{ sku: 'size-42', title: 'Size 42', price: 9900, list_price: 59900, stock: 10 }],
      ...fields,
    });
  }

  /** Wins an order for `buyer` through the buyer's port, and returns it. */
  async buy(saleId, buyer, purchase = {}) {
    const token = signToken(buyer);
    const { path } = bodyOf(await call('POST', `${this.url}/v1/sales/${saleId}/path?wait=30`, { token }));
    const headers = { 'Idempotency-Key': randomUUID() };
    return bodyOf(await call('POST', `${this.url}${path}?wait=30`, { token, headers, body: purchase }));
  }

  /** Calls a route under a sale on the buyer's port, which must succeed, and returns the reply's body. */
  async asBuyer(buyer, method, saleId, route, body) {
    const options = { token: signToken(buyer), body };
    return bodyOf(await call(method, `${this.url}/v1/sales/${saleId}/${route}`, options));
  }

  async orders(saleId) {
    return (await this.admin('GET', `/sales/${saleId}/orders`)).orders;
  }
}

/** Starts a node on free ports. `toml` is the text of its configuration file. Call `stop` when done. */
export async function startNode({ flags = [], env = {}, toml } = {}) {
  const node = new Node(await mkdtemp(join(tmpdir(), 'doorbuster-')), flags, env);
  if (toml) {
    node.env.DOORBUSTER_CONFIG = join(node.folder, 'doorbuster.toml');
    await writeFile(node.env.DOORBUSTER_CONFIG, toml, { mode: 0o600 });
  }
  try {
    await node.start();
  } catch (error) {
    await node.stop();
    throw error;
  }
  return node;
}
