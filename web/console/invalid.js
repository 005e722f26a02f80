/**
 * @typedef {object} Finding Something to tell the operator about their input. `explain` puts it in words.
 * @property {keyof typeof import('./explain.js').WORDING} reason
 * @property {Record<string, string | number>} [details]
 */

/** Thrown by whatever reads a cell or a field, and caught by whoever knows where it stands. */
export class Invalid extends Error {
  /**
   * @param {Finding['reason']} reason
   * @param {Finding['details']} [details]
   */
  constructor(reason, details = {}) {
    super(reason);
    /** @type {Finding} */
    this.finding = { reason, details };
  }
}

/**
 * Returns what `read` does, or nothing once `report` has heard why the input is invalid.
 * @template T
 * @param {() => T} read
 * @param {(finding: Finding) => void} report
 */
export function attempt(read, report) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Invalid)) throw error;
    report(error.finding);
    return undefined;
  }
}
