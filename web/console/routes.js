// Every address of the console.
import { deniedView } from './denied-view.js';
import { healthView } from './health-view.js';
import { t } from './i18n.js';
import { liveTab } from './live-tab.js';
import { orderView } from './order-view.js';
import { ordersTab } from './orders-tab.js';
import { copySaleView, editSaleView, newSaleView } from './sale-form-views.js';
import { saleView } from './sale-view.js';
import { salesView } from './sales-view.js';
import { refundsView, searchView } from './support-views.js';
import { termsTab } from './terms-tab.js';

export const SECTIONS = [
  { href: '#/', label: t('Sales') },
  { href: '#/orders', label: t('Find orders') },
  { href: '#/refunds', label: t('Refunds due') },
  { href: '#/denied', label: t('Deny list') },
  { href: '#/health', label: t('Health') },
];

/** @type {import('./sale-view.js').Tab[]} */
const SALE_TABS = [
  { suffix: '', label: t('Live'), content: liveTab },
  { suffix: '/orders', label: t('Orders'), content: ordersTab },
  { suffix: '/terms', label: t('Terms'), content: termsTab },
];

/** @typedef {import('./router.js').Route} Route */

/** @type {(section: string, place: string, view: Route['view']) => Route} */
const route = (section, place, view) =>
  ({ section, pattern: new RegExp(`^${place.replace('{id}', '([A-Za-z0-9][\\w.-]*)')}$`), view });

export const ROUTES = [
  route('#/', '/', salesView),
  route('#/', '/new', newSaleView),
  route('#/', '/sales/{id}/copy', copySaleView),
  route('#/', '/sales/{id}/edit', editSaleView),
  ...SALE_TABS.map((tab) =>
    route('#/', `/sales/{id}${tab.suffix}`, (visit) => saleView(visit, SALE_TABS, tab))),
  route('#/orders', '/orders', searchView),
  route('#/orders', '/orders/{id}', orderView),
  route('#/refunds', '/refunds', refundsView),
  route('#/denied', '/denied', deniedView),
  route('#/health', '/health', healthView),
];
