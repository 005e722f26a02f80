// Orders across sales: by id, by buyer, or with a refund due.
import { api, asApiError, path } from './api.js';
import { denyBuyerButton } from './denied-view.js';
import { h } from './dom.js';
import { field, readInput, textInput } from './fields.js';
import { form } from './form.js';
import { formatTime } from './format.js';
import { t } from './i18n.js';
import { refundReason } from './labels.js';
import { isRefundDue, ORDER_COLUMNS, orderList } from './order-list.js';
import { pagedTable } from './paged-table.js';
import { go } from './router.js';
import { narrow, readBuyer } from './texts.js';
import { code, muted, pageHeading } from './widgets.js';

/** @import {Visit} from './router.js' */
/** @import {Order, Payment} from './types.js' */

/**
 * Buyers read ids out over the phone, so case and blanks do not matter.
 * @param {string} text
 */
async function orderIdIn(text) {
  const id = narrow(text).replaceAll(' ', '').toUpperCase();
  if (!/^[0-9A-Z]{1,26}$/.test(id)) return undefined;
  try {
    await api('GET', path`/orders/${id}`);
    return id;
  } catch (error) {
    if (asApiError(error).code === 'not_found') return undefined;
    throw error;
  }
}

/** @param {Visit} visit */
export function searchView({ query, signal }) {
  const buyer = query.get('buyer');
  const input = textInput({ type: 'search', value: buyer, autofocus: !buyer });
  async function submit() {
    const text = readInput(input, readBuyer);
    if (!text) return;
    const id = await orderIdIn(text);
    go(id ? `#/orders/${id}` : `#/orders?buyer=${encodeURIComponent(text)}`);
  }

  const hint = t('A buyer’s id must match exactly, capitals included.');
  const content = field(t('Order id or buyer id'), input, { hint });
  const empty = t('No order has this id or this buyer.');
  return {
    content: [
      pageHeading(t('Find orders')),
      h('div', { class: 'card' }, form({ content, action: t('Find'), submit, kind: 'search' })),
      buyer && h('section', { class: 'card' },
        h('div', { class: 'spread' }, h('h2', {}, t('Buyer'), ' ', code(buyer)), denyBuyerButton(buyer)),
        orderList({ route: '/orders', query: { buyer }, without: 'buyer', empty, signal })),
    ],
  };
}

/** @param {Visit} visit */
export function refundsView({ signal }) {
  const { id, sale, buyer, amount } = ORDER_COLUMNS;
  const list = pagedTable({
    route: '/orders',
    query: { refund_due: true },
    /** @param {{orders: Order[]}} page @returns {(Order & {payment: Payment})[]} */
    rowsOf: ({ orders }) =>
      orders.flatMap((order) => order.payments.filter(isRefundDue).map((payment) => ({ ...order, payment }))),
    label: t('Refunds due'),
    columns: [
      id, sale, buyer, amount,
      { label: t('Payment'), cell: ({ payment }) => code(payment.ref) },
      { label: t('Cause'), cell: ({ payment }) => refundReason(payment.reason) },
      { label: t('Time'), kind: 'time', cell: ({ payment }) => formatTime(payment.at) },
    ],
    empty: t('No refund is due.'),
    signal,
  });
  const advice = muted(
    t('Doorbuster moves no money. Return it through your provider, then record that on the order.'));
  return { content: [pageHeading(t('Refunds due')), h('div', { class: 'card' }, advice, list)] };
}
