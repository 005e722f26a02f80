// The sale's page: a view of one Session.
/** @import {Choice, State, Store} from './types.js' */
import { find, isWebUrl, write } from './dom.js';
import { Session, showCaptcha } from './doorbuster.js';
import { Memory } from './memory.js';
import { language, text } from './text.js';
import { onChoice, showChoice, showCountdown, showOffer } from './view-offer.js';
import { onProspects, showProspects } from './view-prospects.js';
import { showAction, showOrders } from './view-purchase.js';

/** Where storage is forbidden, the tab's history entry still outlives a reload. @returns {Store} */
function openStorage() {
  try {
    localStorage.setItem('doorbuster', '');
    localStorage.removeItem('doorbuster');
    return localStorage;
  } catch {
    const setItem = (/** @type {string} */ key, value = '') =>
      history.replaceState({ ...history.state, [key]: value }, '');
    return { setItem, removeItem: setItem, getItem: (key) => history.state?.[key] };
  }
}

/** Takes the token out of the address, so that it is not shared with the link. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  history.replaceState(history.state, '', location.pathname + location.search);
  memory.set('token', token);
}

/** @param {ParentNode} root */
function translate(root) {
  for (const element of root.querySelectorAll('[data-text]')) {
    write(element, text(`${element.getAttribute('data-text')}`));
  }
  for (const template of root.querySelectorAll('template')) translate(template.content);
}

/** @param {Partial<Choice>} change */
function choose(change) {
  wish = { ...wish, ...change };
  memory.set('choice', wish);
  render();
}

function render() {
  const { sale, purchase } = session.state;
  document.body.className = sale ? '' : 'bare';
  if (sale === null) write(find('h1'), text('not_found'));
  if (sale) {
    wish = { ...wish, ...purchase };
    const item = sale.items.find(({ sku }) => sku === wish.sku) ??
      sale.items.find(({ status }) => status === 'available') ?? sale.items[0];
    // The item never changes under the buyer's finger, even when it sells out.
    wish = { sku: item.sku, quantity: Math.min(wish.quantity, session.allowance) || 1 };
    showOffer(sale, item);
    showChoice(session, sale, wish);
  }
  tick();
  if (sale) showProspects(session, sale);
}

function tick() {
  const { sale } = session.state;
  if (sale) showCountdown(sale, session.now());
  showAction(session, wish);
  if (sale) showOrders(session, sale);
}

/** @param {State} state */
function onChange(state) {
  const { sale, signIn, entry } = state;
  // The page of a sale that was not yet visible has a policy that forbids its pictures.
  if (before.sale === null && sale) location.reload();
  // The shop renews a token that runs out while it is needed. One that arrives expired must not loop.
  const needed = state.purchase || (session.allowance && sale?.phase !== 'ended');
  if (before.buyer && signIn === 'token_expired' && needed && isWebUrl(sale?.login_url)) {
    location.assign(sale.login_url);
  }
  const changed = entry?.sku !== before.entry?.sku || entry?.quantity !== before.entry?.quantity;
  if (changed) wish = { ...wish, ...entry };
  before = state;
  render();
}

const { sale = '', api, published } = document.body.dataset;
const storage = openStorage();
const memory = new Memory(sale, storage);
/** @type {Choice} */
let wish = { sku: '', quantity: 1, ...memory.get('choice') };
takeToken();

const session = new Session({
  sale,
  api,
  published: published === 'true' ? location.origin : undefined,
  storage,
  getToken: () => memory.get('token'),
  showCaptcha: (widget) => showCaptcha(find('#captcha'), widget),
  onChange,
});
let before = session.state;

document.documentElement.lang = language;
translate(document);
onChoice(choose);
onProspects(session);
find('#buy').onclick = () => {
  const action = session.action(wish);
  if (action) session[action](wish);
};
for (const image of document.images) image.onerror = () => (image.hidden = true);
onhashchange = () => {
  takeToken();
  session.refresh();
};
render();
setInterval(tick, 250);
