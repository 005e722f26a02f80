// Shows the view that the address's fragment names.
import { asApiError } from './api.js';
import { h } from './dom.js';
import { ask, closeDialogs } from './form.js';
import { t } from './i18n.js';
import { button, muted, pageHeading, refusal } from './widgets.js';

/** @typedef {{id: string, query: URLSearchParams, signal: AbortSignal}} Visit `signal` aborts on leaving. */
/** @typedef {{content: import('./dom.js').Content, hasChanges?: () => boolean}} View */
/** @typedef {{pattern: RegExp, section: string, view: (visit: Visit) => View | Promise<View>}} Route */

/**
 * Goes to an address, and reads it afresh if it is the present one.
 * @param {string} hash
 */
export function go(hash) {
  if (new URL(hash, location.href).hash === location.hash) dispatchEvent(new Event('hashchange'));
  else location.hash = hash;
}

/**
 * Reads the present view afresh if the operator takes the step.
 * @param {Promise<boolean>} step
 */
export const thenReload = async (step) => (await step) && go(location.hash);

/** @param {Route | undefined} route @param {Visit} visit @returns {Promise<View>} */
async function viewOf(route, visit) {
  if (!route) return { content: [pageHeading(t('No such page')), muted(t('Check the address.'))] };
  try {
    return await route.view(visit);
  } catch (error) {
    const again = button(t('Try again'), () => go(location.hash));
    return { content: [pageHeading(t('This could not be shown'), again), refusal(asApiError(error))] };
  }
}

const askToDiscard = () => ask({
  title: t('Leave without saving?'),
  content: h('p', {}, t('What you changed in this form will be lost.')),
  action: t('Leave'),
  danger: true,
});

/**
 * @param {Route[]} routes
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 * @param {(section?: string) => void} markSection
 * @returns {() => void} Draws the present view again, unless that would lose changes.
 */
export function startRouter(routes, main, signal, markSection) {
  let visiting = new AbortController();
  /** @type {View & {hash?: string}} */
  let shown = { content: null };

  async function show({ takesFocus = true } = {}) {
    visiting.abort();
    const visit = (visiting = new AbortController());
    const { hash } = location;
    const [, place = '/', search] = /^#([^?]+)(.*)/.exec(hash) ?? [];
    const route = routes.find(({ pattern }) => pattern.test(place));
    closeDialogs();
    markSection(route?.section);
    shown = { content: null };
    // The old view no longer refreshes, so it must not look as if it did.
    main.ariaBusy = 'true';

    const id = route?.pattern.exec(place)?.[1] ?? '';
    const view = await viewOf(route, { id, query: new URLSearchParams(search), signal: visit.signal });
    if (visit.signal.aborted) return;
    shown = { ...view, hash };
    main.replaceChildren(h('div', { class: 'stack' }, view.content));
    main.ariaBusy = null;
    const heading = main.querySelector('h1');
    document.title = `${heading?.textContent} · Doorbuster`;
    if (takesFocus) /** @type {HTMLElement | null} */ (main.querySelector('[autofocus]') ?? heading)?.focus();
  }

  async function leave() {
    if (shown.hasChanges?.()) {
      const wanted = location.href;
      history.replaceState(null, '', shown.hash);
      if (!(await askToDiscard())) return;
      history.replaceState(null, '', wanted);
    }
    show();
  }

  addEventListener('hashchange', leave, { signal });
  addEventListener('beforeunload', (event) => shown.hasChanges?.() && event.preventDefault(), { signal });
  signal.addEventListener('abort', () => visiting.abort());
  show();
  return () => shown.hasChanges?.() || show({ takesFocus: false });
}
