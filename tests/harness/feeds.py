"""A shop's webhook endpoint, and the feeds as an operator sees them."""

import base64
import json
import os
import ssl
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from email.message import Message
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

from .client import Reply
from .machine import HOST, reserve_port
from .service import Service
from .serving import serving
from .shop import Sale
from .waiting import PATIENCE_SECONDS, eventually

LedgerEntry = dict[str, Any]


def new_secret(size: int = 32) -> str:
    return "whsec_" + base64.b64encode(os.urandom(size)).decode()


def webhook_table(**keys: object) -> str:
    """One [[webhook]] of a settings file. A key of None is left out."""
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items() if value is not None]
    return "\n".join(["[[webhook]]", *lines, ""])


def settings_file(folder: Path, *receivers: "Receiver") -> dict[str, object]:
    """The environment of a node that sends its events to these receivers."""
    file = folder / "doorbuster.toml"
    file.write_text("".join(receiver.table for receiver in receivers))
    return {"DOORBUSTER_CONFIG": file}


def without_repeats(entries: Iterable[LedgerEntry]) -> list[LedgerEntry]:
    """What a receiver that remembers what it has handled makes of at-least-once delivery."""
    return list({entry["seq"]: entry for entry in entries}.values())


class Delivery:
    """One request to a receiver."""

    def __init__(self, target: str, headers: Message, raw: bytes) -> None:
        self.target, self.headers, self.raw = target, headers, raw
        self.id, self.event = headers["webhook-id"], json.loads(raw)
        self.entry = self.event["data"]


class Receiver:
    """Refuses connections except while `listening`.

    `answer(entry)` gives the status of the reply, or None to hang up without one.
    """

    def __init__(self, name: str = "shop", path: str = "/events", tls: ssl.SSLContext | None = None,
                 **keys: object) -> None:
        self.name, self.secret, self._tls = name, new_secret(), tls
        self.answer: Callable[[LedgerEntry], int | None] = lambda entry: 204
        self.most_bytes = 1 << 30  # it answers a longer body with 413
        self.deliveries: list[Delivery] = []
        self._accepted: list[LedgerEntry] = []
        self._released = threading.Event()
        self._reservation = reserve_port()
        self._port = self._reservation.getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://{HOST}:{self._port}"
        self.table = webhook_table(**{"name": name, "url": self.url + path, "secret": self.secret} | keys)

    def close(self) -> None:
        self.release()
        self._reservation.close()

    def listening(self) -> AbstractContextManager[str]:
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                receiver._receive(self)

            def log_message(self, *arguments: Any, **keywords: Any) -> None:
                pass

        return serving(Handler, self._port, self._tls)

    def _receive(self, request: BaseHTTPRequestHandler) -> None:
        size = int(request.headers["Content-Length"])
        if len(raw := request.rfile.read(size)) < size:
            return  # the node was killed in mid-request
        delivery = Delivery(request.path, request.headers, raw)
        self.deliveries.append(delivery)
        if (status := 413 if size > self.most_bytes else self.answer(delivery.entry)) is None:
            return
        if 200 <= status < 300:
            self._accepted.append(delivery.entry)
        request.send_response(status)
        if 300 <= status < 400:
            request.send_header("Location", self.url + "/elsewhere")
        request.end_headers()

    def answer_seq(self, seq: int, status: int | None) -> None:
        """Accepts every other entry."""
        self.answer = lambda entry: status if entry["seq"] == seq else 204

    def hang_on(self, is_chosen: Callable[[LedgerEntry], bool]) -> None:
        """Leaves the chosen entries unanswered, and hangs up on them at `release`."""
        def answer(entry: LedgerEntry) -> int | None:
            if self._released.is_set() or not is_chosen(entry):
                return 204
            self._released.wait(2 * PATIENCE_SECONDS)
            return None

        self.answer = answer

    def release(self) -> None:
        self._released.set()

    def accepted(self, sale: Sale) -> list[LedgerEntry]:
        return [entry for entry in self._accepted if entry["sale"] == sale.id]

    def attempts(self, sale: Sale, seq: int) -> list[Delivery]:
        return [each for each in self.deliveries if (each.entry["sale"], each.entry["seq"]) == (sale.id, seq)]

    def await_attempts(self, sale: Sale, seq: int, count: int = 1) -> list[Delivery]:
        eventually(lambda: len(self.attempts(sale, seq)) >= count, f"{count} attempts at entry {seq}")
        return self.attempts(sale, seq)

    def await_ledger(self, sale: Sale) -> list[LedgerEntry]:
        """Waits until the whole ledger has come, in order. Returns it as it came, with any repeats."""
        ledger = sale.ledger()
        eventually(lambda: ledger[-1] in self.accepted(sale), f"entry {len(ledger)} of {sale.id}")
        assert without_repeats(self.accepted(sale))[:len(ledger)] == ledger
        return self.accepted(sale)


@contextmanager
def listening_receiver(tls: ssl.SSLContext | None = None) -> Iterator[Receiver]:
    with closing(Receiver(tls=tls)) as receiver, receiver.listening():
        yield receiver


class Feed:
    """One feed, through the admin port."""

    def __init__(self, service: Service, name: str = "shop") -> None:
        self.service, self.name = service, name

    def show(self) -> Any:
        feeds = self.service.admin("GET", "/feeds").expect(200)["feeds"]
        return next(feed for feed in feeds if feed["name"] == self.name)

    def command(self, verb: str, sale: Sale, body: dict[str, object] | None = None) -> Reply:
        fields: dict[str, object] = {"sale": sale.id}
        return self.service.admin("POST", f"/feeds/{self.name}/{verb}", fields | (body or {}))

    def await_no_lag(self) -> None:
        eventually(lambda: bool(self.show()["lag"] == 0), f"{self.name} to catch up")

    def await_failures(self, sale: Sale, count: int = 1) -> Any:
        """Returns the sale's backlog."""
        def failing() -> list[Any]:
            return [each for each in self.show()["sales"]
                    if each["sale"] == sale.id and each["failures"] >= count]

        return eventually(failing, f"{count} failures of {self.name}")[0]
