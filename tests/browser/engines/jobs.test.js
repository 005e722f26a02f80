// Tests a buyer's main jobs in the engines that the other tests do not use.
import assert from 'node:assert/strict';
import { after, afterEach, beforeEach, describe, it } from 'node:test';

import { inSeconds, signToken, startNode, startServer } from '../support/index.js';
import { startFirefox } from './firefox.js';
import { Phone } from './phone.js';
import { startWebKit } from './webkit.js';

const HELD = /You got it!/;
const LAST_PAIR = [{ sku: 'size-42', title: 'Size 42', price: 9900, stock: 1 }];

function jobs(engine) {
  const phone = new Phone();
  let started, node, checkout;

  after(() => phone.stop());

  // A node of its own is a new origin, for which the browser has stored nothing.
  beforeEach(async () => {
    node = await startNode();
    checkout = await startServer(async ({ url }) => {
      if (url.pathname !== '/pay') return { status: 404 };
      const id = url.searchParams.get('order');
      const { order } = await node.admin('POST', `/orders/${id}/pay`, { payment_ref: id });
      const body = `<!doctype html><a href="${node.url}/s/${order.sale}">Back to the sale</a>`;
      return { headers: { 'Content-Type': 'text/html' }, body };
    });
    // Were this to fail in `before`, Node 18 would hide the cause and skip `after`, and the run would hang.
    await (started ??= phone.start(engine));
  });
  afterEach(() => Promise.all([node.stop(), checkout.stop()]));

  const createSale = (fields) =>
    node.createSale({ checkout_url: `${checkout.url}/pay?order={order_id}`, ...fields });
  const visit = (sale) => phone.open(`${node.url}/s/${sale.id}#token=${signToken('alice')}`);
  const ordersOf = async (sale) => (await node.orders(sale.id)).map(({ buyer, status }) => [buyer, status]);

  it('waits for the opening, and buys', async (t) => {
    t.diagnostic(phone.version);
    const sale = await createSale({ starts_at: inSeconds(600) });
    await visit(sale);
    await phone.sees(/Starts in .*CN¥ ?99 .*It opens by itself/);
    await phone.fits('countdown');
    await node.admin('POST', `/sales/${sale.id}/start`);
    await phone.press('button', 'Buy now', HELD);
    await phone.fits('held');
    assert.deepEqual(await ordersOf(sale), [['alice', 'reserved']]);
  });

  it('fills a basket, and buys it', async () => {
    const items = [...LAST_PAIR, { sku: 'socks', title: 'Socks', price: 1050, stock: 5 }];
    const products = [{ id: 'set', title: 'Winter set' }];
    const sale = await createSale({
      products, items: items.map((item) => ({ ...item, product: 'set' })), max_lines: 2, limit_per_buyer: 3,
    });
    await visit(sale);
    await phone.press('button', 'More: Size 42', /\(Size 42\) × 1/);
    await phone.press('button', 'More: Socks', /\(Socks\) × 1/);
    await phone.press('button', 'More: Socks', /\(Socks\) × 2/);
    await phone.fits('basket');
    await phone.press('button', 'Buy now', /You got it!.* Total CN¥ ?120 /);
    await phone.fits('basket-held');
    const orders = await node.orders(sale.id);
    assert.deepEqual(orders.map(({ lines, amount }) => [lines.length, amount]), [[2, 12000]]);
  });

  it('cancels', async () => {
    const sale = await createSale();
    await node.buy(sale.id, 'alice');
    await visit(sale);
    await phone.press('button', 'Cancel order', /Give up this order\?/);
    await phone.fits('question');
    await phone.press('button', 'Yes, cancel', /Order cancelled/);
    await phone.fits('cancelled');
    assert.deepEqual(await ordersOf(sale), [['alice', 'cancelled']]);
  });

  it('pays at the shop, and comes back still signed in', async () => {
    const sale = await createSale();
    await node.buy(sale.id, 'alice');
    await visit(sale);
    await phone.press('link', 'Pay', /^Back to the sale/);
    await phone.press('link', 'Back to the sale', /Paid\. Thank you!/);
    await phone.fits('paid');
  });

  it('buys as a guest, through the CAPTCHA', async () => {
    const sale = await createSale({ guests: true, captcha: 'always' });
    await phone.open(`${node.url}/s/${sale.id}`);
    await phone.press('button', 'Buy now', HELD);
    await phone.fits('guest');
    assert.match(`${await ordersOf(sale)}`, /^guest:[^,]+,reserved$/);
  });

  it('enters a draw, hears the result, and checks it', async () => {
    const sale = await createSale({ mode: 'draw', starts_at: inSeconds(600) });
    await visit(sale);
    await phone.press('button', 'Enter the draw', /You are in the draw/);
    await phone.fits('entered');
    await node.admin('POST', `/sales/${sale.id}/start`);
    await phone.sees(/You won the draw!/);
    await phone.fits('won');
    await phone.press('button', 'Check this draw', /The draw matches/);
    await phone.fits('checked');
    assert.deepEqual(await ordersOf(sale), [['alice', 'reserved']]);
  });

  it('waits, and gets an offer', async () => {
    const sale = await createSale({ items: LAST_PAIR, waiting_list: 5 });
    const hold = await node.buy(sale.id, 'bob');
    await visit(sale);
    await phone.press('button', 'Join the waiting list', /You are on the waiting list/);
    await phone.fits('waiting');
    await node.admin('POST', `/orders/${hold.id}/cancel`);
    await phone.sees(/It is your turn!.* Pay CN¥ ?99/);
    await phone.fits('offer');
    assert.deepEqual(await ordersOf(sale), [['bob', 'cancelled'], ['alice', 'reserved']]);
  });
}

describe('a buyer in WebKit', () => jobs(startWebKit));
describe('a buyer in Firefox', () => jobs(startFirefox));
