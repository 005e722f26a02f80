// Tests editing a sale's products and items in the console's form, and what the sale's views show of them.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { ADMIN_TOKEN, assertAccessible, inSeconds, PHONE } from '../support/index.js';
import {
  cellsOf, confirm, dialog, fieldErrorOf, fill, HOSTILE, input, itemRow, openConsole, press, see, useNode,
  visit,
} from './operator.js';

const TIMES = { Starts: '2037-01-05T10:00', Ends: '2037-01-05T10:30' };
const item = (sku, product, stock = 5) => ({ sku, product, title: `Size ${sku}`, price: 100, stock });
const SHOP = {
  limit_per_buyer: 9,
  products: [{ id: 'boots', title: 'Boots', capacity: 6, limit_per_buyer: 4 }, { id: 'hat', title: 'Hat' }],
  items: [item('41', 'boots'), item('42', 'boots'), item('S', 'hat'), item('gift')],
};

/** Saves the form, and returns the body of the PATCH that it sent. */
async function saveWith(page, answer) {
  const [request] = await Promise.all([
    page.waitForRequest((sent) => sent.method() === 'PATCH'),
    press(page, 'Save changes').then(answer),
  ]);
  return request.postDataJSON();
}

describe('products in the console', () => {
  const shared = useNode();
  const saleOf = (id) => shared.node.admin('GET', `/sales/${id}`);
  const totalsOf = async (id) => (await saleOf(id)).items.map(({ total }) => total);
  const comingSale = (fields) => shared.node.createSale({ ...SHOP, starts_at: inSeconds(3600), ...fields });

  it('creates products with their items, and copies them whole', async (t) => {
    const page = await openConsole(t, shared.node, '/new');
    assert.ok(await input(page, 'Product, item 1').isHidden());
    await press(page, 'Add a product');
    await fill(page, {
      Title: 'Phones', Id: 'phones', Currency: 'CNY', ...TIMES,
      'Title, product 1': HOSTILE, 'Limit per buyer, product 1': '1', 'Capacity, product 1': '500',
      'Picture URL, product 1': 'https://shop.test/p.png', 'Description, product 1': 'Thin.\nLight.',
      ...itemRow(1, ' 手机/黑  128Ｇ ', 'Black', '999', '300', HOSTILE),
    });
    await press(page, 'Add an item');
    await press(page, 'Add an item');
    await fill(page, {
      ...itemRow(2, '手机/黑  128Ｇ', 'White', '999', '300'),
      ...itemRow(3, '壳'.repeat(43), 'Case', '9', '1', 'None'),
    });
    await press(page, 'Create sale');
    assert.match(await fieldErrorOf(page, 'Id, product 1'), /cannot be empty/);
    assert.match(await fieldErrorOf(page, 'SKU, item 2'), /already in row 1/);
    assert.match(await fieldErrorOf(page, 'SKU, item 3'), /longer than 128 bytes/);
    await assertAccessible(page);

    await fill(page, { 'Id, product 1': 'phone', 'SKU, item 2': 'PH/white', 'SKU, item 3': 'case' });
    await press(page, 'Create sale');
    await page.getByRole('link', { name: 'Copy' }).click();
    await fill(page, { Id: 'more-phones' });
    await press(page, 'Create sale');
    await page.waitForURL(/sales\/more-phones$/);
    for (const { products, items } of [await saleOf('phones'), await saleOf('more-phones')]) {
      assert.deepEqual(products, [{
        id: 'phone', title: HOSTILE, image_url: 'https://shop.test/p.png', description: 'Thin.\nLight.',
        limit_per_buyer: 1, capacity: 500, taken: 0,
      }]);
      assert.deepEqual(items.map(({ sku, product }) => [sku, product]),
        [['手机/黑  128Ｇ', 'phone'], ['PH/white', 'phone'], ['case', undefined]]);
    }
  });

  it('adds, moves and removes products and items of a sale that exists', async (t) => {
    const { id } = await comingSale();
    const page = await openConsole(t, shared.node, `/sales/${id}/edit`);
    assert.equal(await input(page, 'SKU, item 1').isEditable(), false);
    await press(page, 'Remove, product 2');
    await confirm(page, 'Remove');
    await press(page, 'Add a product');
    await press(page, 'Add an item');
    await fill(page, {
      'Capacity, product 1': '', 'Id, product 2': 'gifts', 'Title, product 2': 'Gifts',
      'Product, item 3': { label: 'Gifts' }, ...itemRow(4, '43', 'Size 43', '2', '7', 'Boots'),
    });
    const sent = await saveWith(page, async () => {
      await see(dialog(page), 'This removes 1 item: S');
      await confirm(page, 'Save changes');
    });
    assert.deepEqual(sent.products[0], { id: 'boots', capacity: null });
    assert.deepEqual(sent.items[0], { sku: 'gift', product: 'gifts' });
    await page.waitForURL(new RegExp(`${id}$`));
    const { products, items } = await saleOf(id);
    assert.deepEqual(products.map((product) => [product.id, product.capacity]),
      [['boots', undefined], ['gifts', undefined]]);
    assert.deepEqual(items.map(({ sku, product, total }) => [sku, product, total]),
      [['41', 'boots', 5], ['42', 'boots', 5], ['gift', 'gifts', 5], ['43', 'boots', 7]]);
  });

  it('takes a corrected spreadsheet before the start', async (t) => {
    const { id } = await comingSale();
    const page = await openConsole(t, shared.node, `/sales/${id}/edit`);
    await press(page, 'Paste or upload a spreadsheet');
    await confirm(page, 'Use these items',
      { 'Paste the cells here': 'sku,title,size,price,stock\n42,Wellies,42,3,8\n43,Wellies,43,3,9' });
    await saveWith(page, async () => {
      await see(dialog(page), 'This removes 3 items: 41, S, gift');
      await confirm(page, 'Save changes');
    });
    await see(page, 'The changes were saved.');
    const { products, items } = await saleOf(id);
    assert.deepEqual(products.map(({ title }) => title), ['Wellies']);
    assert.deepEqual(items.map(({ sku, product, price, total }) => [sku, product, price, total]),
      [['42', products[0].id, 300, 8], ['43', products[0].id, 300, 9]]);
  });

  it('changes stock before the start, once, though a reply is lost and the figure is retyped', async (t) => {
    const { id } = await comingSale();
    const page = await openConsole(t, shared.node, `/sales/${id}/edit`);
    let calls = 0;
    await page.route('**/stock', (route) =>
      (++calls === 2 ? route.fetch().then(() => route.abort()) : route.continue()));
    await fill(page, { 'Stock, item 1': '2', 'Stock, item 2': '50', 'Stock, item 3': '6' });
    await fill(page, { Title: 'Restocked' });
    await press(page, 'Save changes');
    await see(page, 'No answer came');
    await see(page, 'Some stock is already changed');
    assert.deepEqual(await totalsOf(id), [2, 50, 5, 5]);

    await fill(page, { 'Stock, item 2': '40' });
    assert.deepEqual(await saveWith(page), { title: 'Restocked' });
    await page.getByRole('heading', { name: 'Restocked' }).waitFor();
    assert.deepEqual(await totalsOf(id), [2, 40, 6, 5]);
  });

  it('keeps a change of stock across a new sign-in only if it may have been made', async (t) => {
    const { id } = await comingSale();
    const page = await openConsole(t, shared.node, `/sales/${id}/edit`);
    const deltas = [];
    page.on('request', (sent) => sent.url().endsWith('/stock') && deltas.push(sent.postDataJSON().delta));
    const saveWithOldToken = async () => {
      const expired = (request) => ({ headers: { ...request.headers(), authorization: 'Bearer old' } });
      await page.route('**/stock', (route) => route.continue(expired(route.request())), { times: 1 });
      await press(page, 'Save changes');
      await fill(page, { Token: ADMIN_TOKEN });
      await press(page, 'Sign in');
    };
    await fill(page, { 'Stock, item 1': '800' });
    await saveWithOldToken();

    await fill(page, { 'Stock, item 1': '8' });
    await page.route('**/stock', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await press(page, 'Save changes');
    await see(page, 'No answer came');
    await saveWithOldToken();
    await press(page, 'Save changes');
    await see(page, 'The changes were saved.');
    assert.deepEqual(deltas, [795, 3, 3, 3]);
    assert.deepEqual(await totalsOf(id), [8, 5, 5, 5]);
  });

  it('saves a new item once, though the reply is lost', async (t) => {
    const { id } = await comingSale();
    const page = await openConsole(t, shared.node, `/sales/${id}/edit`);
    await press(page, 'Remove, item 1');
    await press(page, 'Add an item');
    await fill(page, itemRow(4, 'new', 'New', '1', '7'));
    await page.route(`**/sales/${id}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await saveWith(page, () => confirm(page, 'Save changes'));
    await see(page, 'No answer came');
    await saveWith(page, () => confirm(page, 'Save changes'));
    await see(page, 'The changes were saved.');
    assert.deepEqual(await totalsOf(id), [5, 5, 5, 7]);
  });

  it('shows the capacity taken, and keeps items that were ordered', async (t) => {
    const { id } = await shared.node.createSale(SHOP);
    await shared.node.buy(id, 'ann', { sku: '42', quantity: 4 });
    await shared.node.admin('POST', `/orders/${(await shared.node.buy(id, 'bo', { sku: 'S' })).id}/cancel`);
    const page = await openConsole(t, shared.node, `/sales/${id}`);
    assert.deepEqual(await cellsOf(page, 'Products'), [
      ['boots', 'Boots', '2', '4', '4 of 6', '2', '4', '0', ''],
      ['hat', 'Hat', '1', '—', '—', '5', '0', '0', ''],
    ]);
    assert.equal((await cellsOf(page, 'Items'))[1][1], 'Boots · Size 42');
    await page.locator('.tile', { hasText: 'Within capacity12' }).waitFor();
    await assertAccessible(page);

    await visit(page, `/sales/${id}/edit`);
    assert.equal(await input(page, 'Stock, item 1').isEditable(), false);
    await press(page, 'Remove, item 2');
    await see(page, '“42” has orders, so it cannot be removed.');
    await press(page, 'Remove, item 3');
    await saveWith(page, () => confirm(page, 'Save changes'));
    await see(page, 'That is not possible now.');
    assert.equal((await saleOf(id)).items.length, 4);
  });

  it('searches a long form, and does not let the search hide a mistake', async (t) => {
    const products = Array.from({ length: 30 }, (_, index) => ({ id: `p${index}`, title: `产品 ${index}` }));
    const items = Array.from({ length: 86 }, (_, index) => item(`s${index}`, `p${index % 30}`));
    const { id } = await comingSale({ products, items });
    const page = await openConsole(t, shared.node, `/sales/${id}/edit`, { locale: 'zh-CN', viewport: PHONE });
    await fill(page, { '第 1 个商品：价格': 'x', 搜索商品: '产品 29' });
    const shownRows = page.getByRole('table', { name: '商品' }).locator('tbody tr:visible');
    assert.equal(await shownRows.count(), 2);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await press(page, '保存修改');
    assert.match(await fieldErrorOf(page, '第 1 个商品：价格'), /不是数字/);
    assert.equal(await shownRows.count(), 86);
  });
});
