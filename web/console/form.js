// Forms and dialogs: one submission at a time, with a refusal shown where it was asked for.
import { asApiError } from './api.js';
import { h, patch } from './dom.js';
import { clearComplaints, focusComplaint } from './fields.js';
import { t } from './i18n.js';
import { button, refusal, refusalText, toast, toolbar } from './widgets.js';

/** @import {Content} from './dom.js' */

/**
 * @param {object} options
 * @param {Content} options.content
 * @param {string} options.action The label of the button that submits.
 * @param {() => unknown} options.submit
 * @param {Content} [options.cancel]
 * @param {boolean} [options.danger]
 * @param {string} [options.kind]
 */
export function form({ content, action, submit, cancel, danger, kind }) {
  const failure = h('div', { role: 'alert' });
  const submitter = h('button', { class: `button primary ${danger ? 'danger' : ''}` }, action);
  const element = h('form', { class: kind, novalidate: true }, content, failure, toolbar(cancel, submitter));
  element.onsubmit = async (event) => {
    event.preventDefault();
    // Not `disabled`, which would drop the focus.
    if (submitter.ariaDisabled) return;
    submitter.ariaDisabled = 'true';
    clearComplaints(element);
    patch(failure);
    try {
      await submit();
    } catch (error) {
      patch(failure, refusal(asApiError(error)));
    } finally {
      submitter.ariaDisabled = null;
    }
    focusComplaint(element);
  };
  return element;
}

/**
 * Asks before a step is taken. The dialog stays open until the step has worked, or is given up.
 * @template T
 * @param {object} question
 * @param {string} question.title
 * @param {Content} question.content
 * @param {string} question.action
 * @param {() => T | undefined} [question.read] Reads the dialog's fields. A complaint stops the step.
 * @param {(answer: T) => unknown} [question.run]
 * @param {string | ((result: any) => string)} [question.done] What to say afterwards, given `run`'s result.
 * @param {boolean} [question.danger]
 * @param {boolean} [question.wide]
 * @returns {Promise<boolean>} Whether the step was taken.
 */
export function ask({ title, content, action, read, run, done, danger, wide }) {
  const dialog = h('dialog', { class: wide && 'wide', 'aria-label': title });
  const cancel = button(t('Go back'), () => dialog.close());
  const submit = async () => {
    const answer = /** @type {T} */ (read?.());
    if (focusComplaint(dialog)) return;
    let result;
    try {
      result = await run?.(answer);
    } catch (error) {
      if (dialog.open) throw error;
      // The operator stopped waiting, but must still hear that it failed.
      return toast(refusalText(asApiError(error)));
    }
    dialog.close('taken');
    if (done) toast(typeof done === 'string' ? done : done(result));
  };
  dialog.append(h('h2', {}, title), form({ content, action, submit, cancel, danger }));
  // Unless an input must be filled first, "Go back" gets the focus: a stray Enter never takes a step.
  cancel.autofocus = !dialog.querySelector('[autofocus]');
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener('close', () => {
    dialog.remove();
    resolve(dialog.returnValue === 'taken');
  }));
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}
