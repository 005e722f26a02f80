"""Time and threads. Tests wait for conditions, so that a slow machine only makes them slow."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import datetime, timedelta, timezone

PATIENCE_SECONDS = 60


def from_now(seconds, offset_hours=0):
    """An RFC 3339 time."""
    now = datetime.now(timezone(timedelta(hours=offset_hours)))
    return (now + timedelta(seconds=seconds)).isoformat(timespec="milliseconds")


def seconds_of(text):
    """The Unix time of an RFC 3339 time."""
    return datetime.fromisoformat(text).timestamp()


def eventually(condition, what):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    pause = 0.005
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {PATIENCE_SECONDS} s in vain for {what}"
        time.sleep(pause)
        pause = min(2 * pause, 0.1)
    return value


def until_decided(request):
    """Repeats a request for as long as its reply is 503."""
    return eventually(lambda: (reply := request()).status != 503 and reply, "the store to recover")


def together(action, inputs):
    """Like map(), with many calls under way at once."""
    with ThreadPoolExecutor(32) as pool:
        return list(pool.map(action, inputs))


def in_background(action, *args, **kwargs):
    """Returns the future result of the call."""
    future = Future()

    def run():
        try:
            future.set_result(action(*args, **kwargs))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def is_waiting(*futures):
    """Whether none of them finishes within a moment."""
    return not wait(futures, timeout=0.3).done
