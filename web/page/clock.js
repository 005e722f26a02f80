/** The server's time, and all of a session's waiting. */
export class Clock {
  #offset = 0;
  #stop = new AbortController();
  #alarm = new EventTarget();
  signal = this.#stop.signal;

  now = () => Date.now() + this.#offset;

  /**
   * A reply proves that the server's time lies between two bounds, so move no further than that.
   * @param {number} earliest @param {number} latest
   */
  correct(earliest, latest) {
    this.#offset = Math.min(Math.max(this.now(), earliest), latest) - Date.now();
  }

  /** @param {number} ms @param {string} alarm the name by which `wake` cuts it short */
  async sleep(ms, alarm = 'network') {
    this.signal.throwIfAborted();
    const done = new AbortController();
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      done.signal.onabort = () => clearTimeout(timer);
      this.signal.addEventListener('abort', resolve, { signal: done.signal });
      this.#alarm.addEventListener(alarm, resolve, { signal: done.signal });
    });
    done.abort();
    this.signal.throwIfAborted();
  }

  wake(alarm = 'network') {
    this.#alarm.dispatchEvent(new Event(alarm));
  }

  stop() {
    this.#stop.abort();
  }
}

/** Between half of `ms` and all of it, so that a crowd does not move in step. @param {number} ms */
export const jitter = (ms) => (ms * (1 + Math.random())) / 2;

/** @param {number} failures */
export const backoff = (failures) => jitter(Math.min(250 * 2 ** failures, 8000));
