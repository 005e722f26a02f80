"""A shop's webhook endpoint, and the feeds as an operator sees them."""

import base64
import json
import os
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scratch_servers import HOST, reserve_port

from .timing import PATIENCE_SECONDS, eventually


def new_secret(size=32):
    return "whsec_" + base64.b64encode(os.urandom(size)).decode()


def webhook_table(**keys):
    """One [[webhook]] of a settings file. A key of None is left out."""
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items() if value is not None]
    return "\n".join(["[[webhook]]", *lines, ""])


def settings_file(folder, *receivers):
    """The environment of a node that sends its events to these receivers."""
    file = folder / "doorbuster.toml"
    file.write_text("".join(receiver.table for receiver in receivers))
    return {"DOORBUSTER_CONFIG": file}


def without_repeats(entries):
    """What a receiver that remembers what it has handled makes of at-least-once delivery."""
    return list({entry["seq"]: entry for entry in entries}.values())


@contextmanager
def serving(handler, port=0):
    """Serves HTTP on loopback, and gives the URL."""
    with ThreadingHTTPServer((HOST, port), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}"
        finally:
            server.shutdown()


class Delivery:
    """One request to a receiver."""

    def __init__(self, target, headers, raw):
        self.target, self.headers, self.raw = target, headers, raw
        self.id, self.event = headers["webhook-id"], json.loads(raw)
        self.entry = self.event["data"]


class Receiver:
    """Refuses connections except while `listening`.

    `answer(entry)` gives the status of the reply, or None to hang up without one.
    """

    def __init__(self, name="shop", path="/events", **keys):
        self.name, self.secret = name, new_secret()
        self.answer = lambda entry: 204
        self.deliveries, self._accepted = [], []
        self._released = threading.Event()
        self._reservation = reserve_port()
        self._port = self._reservation.getsockname()[1]
        self.url = f"http://{HOST}:{self._port}"
        self.table = webhook_table(**{"name": name, "url": self.url + path, "secret": self.secret} | keys)

    def close(self):
        self.release()
        self._reservation.close()

    def listening(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                receiver._receive(self)

            def log_message(self, *arguments):
                pass

        return serving(Handler, self._port)

    def _receive(self, request):
        size = int(request.headers["Content-Length"])
        if len(raw := request.rfile.read(size)) < size:
            return  # the node was killed in mid-request
        delivery = Delivery(request.path, request.headers, raw)
        self.deliveries.append(delivery)
        if (status := self.answer(delivery.entry)) is None:
            return
        if 200 <= status < 300:
            self._accepted.append(delivery.entry)
        request.send_response(status)
        if 300 <= status < 400:
            request.send_header("Location", self.url + "/elsewhere")
        request.end_headers()

    def answer_seq(self, seq, status):
        """Accepts every other entry."""
        self.answer = lambda entry: status if entry["seq"] == seq else 204

    def hang_on(self, is_chosen):
        """Leaves the chosen entries unanswered, and hangs up on them at `release`."""
        def answer(entry):
            if self._released.is_set() or not is_chosen(entry):
                return 204
            self._released.wait(2 * PATIENCE_SECONDS)
            return None

        self.answer = answer

    def release(self):
        self._released.set()

    def accepted(self, sale):
        return [entry for entry in self._accepted if entry["sale"] == sale.id]

    def attempts(self, sale, seq):
        return [each for each in self.deliveries if (each.entry["sale"], each.entry["seq"]) == (sale.id, seq)]

    def await_attempts(self, sale, seq, count=1):
        eventually(lambda: len(self.attempts(sale, seq)) >= count, f"{count} attempts at entry {seq}")
        return self.attempts(sale, seq)

    def await_ledger(self, sale):
        """Waits until the whole ledger has come, in order. Returns it as it came, with any repeats."""
        ledger = sale.ledger()
        eventually(lambda: ledger[-1] in self.accepted(sale), f"entry {len(ledger)} of {sale.id}")
        assert without_repeats(self.accepted(sale))[:len(ledger)] == ledger
        return self.accepted(sale)


@contextmanager
def listening_receiver():
    with closing(Receiver()) as receiver, receiver.listening():
        yield receiver


class Feed:
    def __init__(self, service, name="shop"):
        self.service, self.name = service, name

    def show(self):
        feeds = self.service.admin("GET", "/feeds").expect(200)["feeds"]
        return next(feed for feed in feeds if feed["name"] == self.name)

    def command(self, verb, sale, body=None):
        return self.service.admin("POST", f"/feeds/{self.name}/{verb}", {"sale": sale.id} | (body or {}))

    def await_no_lag(self):
        eventually(lambda: self.show()["lag"] == 0, f"{self.name} to catch up")

    def await_failures(self, sale, count=1):
        """Returns the sale's backlog."""
        def failing():
            return [each for each in self.show()["sales"]
                    if each["sale"] == sale.id and each["failures"] >= count]

        return eventually(failing, f"{count} failures of {self.name}")[0]
