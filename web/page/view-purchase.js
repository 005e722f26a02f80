// The button, the line above it that says what is going on, and a card for each order.
/** @import {Order, Sale, Session, Status} from './types.js' */
import { find, point, stamp, write } from './dom.js';
import { countdown, money, timeOfDay } from './format.js';
import { text } from './text.js';

/** @param {Session} session @param {Status} status */
function note({ state, now }, status) {
  const { delay, refusal, signIn, verifying, orders } = state;
  if (delay) return text(delay.code, timeOfDay(delay.until));
  if (status === 'sign_in') return text(`${signIn}`);
  if (verifying && ['scheduled', 'queued'].includes(status)) return text('verifying');
  if (refusal && refusal !== 'sold_out' && status !== 'ended') return text(refusal) || text('failed');
  const last = orders.at(-1);
  if (status === 'limit_reached' && last) return text(statusOf(last, now()));
  return text(`${status}_note`);
}

/** @param {Session} session @param {Status} status */
export function showAction(session, status) {
  const { sale, buyer, orders, purchase, refusal, delay } = session.state;
  const mustSignIn = status === 'sign_in' && sale?.login_url;
  const done = status === 'limit_reached';
  write(find('#note'), note(session, status));
  // With no button to explain, the order's card has said it all, except to a screen reader.
  find('#action').classList.toggle('unseen', done && !delay && !refusal);

  const button = find('#buy');
  button.hidden = !sale || done || Boolean(mustSignIn);
  button.className = `button ${status}`;
  // Unlike `disabled`, this keeps the keyboard's focus through the countdown and the queue.
  button.setAttribute('aria-disabled', `${status !== 'available'}`);
  write(button, text(status) || text('buy'));
  point(find('#must-sign-in'), mustSignIn);

  const member = buyer && !buyer.guest;
  // A guest who signs in becomes another buyer, and would lose sight of their order.
  const mayLeave = !buyer || (!member && !purchase && !orders.some(({ status }) => status === 'reserved'));
  point(find('#sign-in'), mayLeave && !mustSignIn && sale?.login_url);
  write(find('#who'), buyer ? text(member ? 'member' : 'guest') : '');
}

/** @type {Map<string, HTMLElement>} */
const cards = new Map();

/** The server keeps a hold a little past its deadline, but that is not advertised. */
const statusOf = (/** @type {Order} */ order, /** @type {number} */ now) =>
  order.status === 'reserved' && Date.parse(order.expires_at) <= now ? 'expired' : order.status;

/** @param {Session} session @param {Sale} sale */
export function showOrders(session, sale) {
  // An order that came to nothing is of interest only until the next.
  const orders = session.state.orders.filter(
    ({ status }, i, all) => i === all.length - 1 || !['cancelled', 'expired'].includes(status));
  for (const [id, card] of cards) card.hidden = !orders.some((order) => order.id === id);

  for (const order of orders) {
    const card = cards.get(order.id) ?? addCard(session, order.id);
    const status = statusOf(order, session.now());
    const held = status === 'reserved';
    const hadFocus = card.contains(document.activeElement);
    const item = sale.items.find(({ sku }) => sku === order.sku);
    const amount = money(sale, order.amount);
    const left = countdown(Date.parse(order.expires_at) - session.now());
    write(find('h2', card), text(status));
    write(find('.what', card), `${item?.title} × ${order.quantity}`);
    write(find('.amount', card), amount);
    write(find('[role=timer]', card), left.join(':').replace(/^(00:){1,2}/, ''));
    write(find('a', card), text('pay', amount));
    point(find('a', card), held && order.checkout_url);
    find('.deadline', card).hidden = !held;
    find('button', card).hidden = !held || !sale.buyer_can_cancel;
    if (card.className !== status && (hadFocus || (held && !card.className))) find('h2', card).focus();
    card.className = status;
  }
}

/** @param {Session} session @param {string} id */
function addCard(session, id) {
  const card = stamp('#order');
  const dialog = /** @type {HTMLDialogElement} */ (find('dialog'));
  write(find('small', card), text('order', id));
  find('button', card).onclick = () => {
    find('#keep').onclick = () => dialog.close();
    find('#give-up').onclick = () => {
      dialog.close();
      session.cancel(id);
    };
    dialog.showModal();
  };
  cards.set(id, card);
  find('#orders').prepend(card);
  return card;
}
