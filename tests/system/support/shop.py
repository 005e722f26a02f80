"""A shop's side of a sale, and its buyers'."""

import time
import uuid
from urllib.parse import urlencode

import jwt

from .captcha import solution
from .client import NETWORK_ERRORS
from .timing import eventually, from_now

ADMIN_TOKEN = "system-test-admin-token-0123456789abcdef"
BUYER_SECRET = "system-test-buyer-secret-0123456789abcdef"


def token_for(sub, secret=BUYER_SECRET, algorithm="HS256", **claims):
    """A buyer's token, good for an hour. A claim of None is left out."""
    claims = {"sub": sub, "exp": int(time.time()) + 3600} | claims
    return jwt.encode({name: value for name, value in claims.items() if value is not None}, secret, algorithm)


def item(sku="boots", stock=1, **fields):
    return {"sku": sku, "title": "Boots", "price": 250, "stock": stock} | fields


def sale_document(stock=1, **fields):
    return {"id": f"sale-{uuid.uuid4().hex[:12]}", "title": "Winter boots", "currency": "EUR",
            "starts_at": from_now(-60), "ends_at": from_now(7200), "items": [item(stock=stock)]} | fields


def _target(path, **query):
    given = {name: value for name, value in query.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given else path


class Sale:
    """Methods that stand for one request return its Reply unjudged."""

    def __init__(self, service, sale_id):
        self.service, self.id = service, sale_id
        self.url = f"/v1/sales/{sale_id}"

    def on(self, node):
        """The same sale, with every request sent to this node."""
        return Sale(node, self.id)

    def admin(self, method, route="", body=None, *, key=None, **query):
        return self.service.admin(method, _target(f"/sales/{self.id}{route}", **query), body, key=key)

    def show(self):
        return self.admin("GET").expect(200)

    def patch(self, **fields):
        return self.admin("PATCH", "", fields)

    def command(self, verb):
        return self.admin("POST", "/" + verb)

    def add_stock(self, delta, key=None, **body):
        return self.admin("POST", "/stock", {"delta": delta} | body, key=key or uuid.uuid4().hex)

    def signal(self, wait=None):
        return self.service.public("GET", _target(self.url + "/signal", wait=wait))

    def page(self, **options):
        return self.service.public("GET", f"/s/{self.id}", **options)

    def guest_solution(self):
        return solution(self.service.public("GET", self.url + "/captcha").expect(200)["challenge"])

    def ask_guest(self, body=None, **options):
        return self.service.public("POST", self.url + "/guest", body or self.guest_solution(), **options)

    def buyer(self, sub="ann", **claims):
        return Buyer(self, token_for(sub, **claims))

    def order(self, name="ann", **body):
        """Has this buyer win an order."""
        return self.buyer(name).order(**body)

    def orders(self, **filters):
        orders, page = [], {"next": None}
        while True:
            page = self.admin("GET", "/orders", limit=1000, after=page["next"], **filters).expect(200)
            orders += page["orders"]
            if page["next"] is None:
                return orders

    def ledger(self, kind=None):
        entries = []
        while page := self.admin("GET", "/ledger", limit=1000, after=len(entries)).expect(200)["entries"]:
            entries += page
        assert [entry["seq"] for entry in entries] == list(range(1, len(entries) + 1)), "a gap in the ledger"
        return [entry for entry in entries if kind in (None, entry["type"])]

    def counts(self):
        """Available, held and sold, over all items."""
        items = self.show()["items"]
        assert all(each["total"] == each["available"] + each["held"] + each["sold"] for each in items)
        return tuple(sum(each[state] for each in items) for state in ("available", "held", "sold"))

    def expect_counts(self, available=0, held=0, sold=0):
        """Also audits the sale."""
        assert self.counts() == (available, held, sold)
        audit = self.admin("GET", "/audit").expect(200)
        assert (audit["ok"], audit["problems"]) == (True, [])

    def await_public(self, condition, what):
        """Waits until what every node shows without a token meets the condition."""
        def holds(node):
            reply = node.buyer_port.call("GET", self.url)
            return reply.status == 200 and condition(reply)

        eventually(lambda: all(map(holds, self.service.nodes)), what)

    def await_phase(self, phase):
        self.await_public(lambda shown: shown["phase"] == phase, f"the phase {phase}")

    def await_status(self, *statuses):
        self.await_public(lambda shown: tuple(each["status"] for each in shown["items"]) == statuses,
                          f"the statuses {statuses}")

    def settle(self):
        """Ends the sale and has it settle as soon as its last hold is gone."""
        self.patch(settle_after_seconds=0).expect(200)
        self.command("end").expect(200)
        eventually(lambda: self.show()["settled_at"], "the settlement")


class Buyer:
    def __init__(self, sale, token, captcha_pass=None):
        self.sale, self.token, self.captcha_pass = sale, token, captcha_pass
        self._path, self._path_given_at = None, 0

    def call(self, method, target, body=None, **options):
        return self.sale.service.public(method, target, body, token=self.token, **options)

    def ask_captcha(self):
        return self.call("GET", self.sale.url + "/captcha")

    def solution(self):
        return solution(self.ask_captcha().expect(200)["challenge"])

    def ask_pass(self, body=None):
        """Keeps a pass that is given, and shows it from then on."""
        reply = self.call("POST", self.sale.url + "/pass", self.solution() if body is None else body)
        if reply.status == 200:
            self.captcha_pass = reply["pass"]
        return reply

    def ask_path(self, wait=None):
        headers = self.captcha_pass and {"Doorbuster-Pass": self.captcha_pass}
        reply = self.call("POST", _target(self.sale.url + "/path", wait=wait), headers=headers)
        if reply.status == 200:
            self._path, self._path_given_at = reply["path"], time.monotonic()
        return reply

    def path(self):
        """The path given last, or a new one if that is getting old."""
        if self._path is None or time.monotonic() - self._path_given_at > 45:
            self.ask_path().expect(200)
        return self._path

    def buy(self, key=None, wait=30, **body):
        return self.call("POST", _target(self.path(), wait=wait), body, key=key or uuid.uuid4().hex)

    def order(self, key=None, **body):
        return Order(self.sale.service, self.buy(key, **body).expect(201).body)

    def buy_until_decided(self, key):
        """Repeats one purchase through any outage, as a careful client does."""
        def decision():
            try:
                reply = self.ask_path()
                if reply.status == 200:
                    reply = self.buy(key)
            except NETWORK_ERRORS:
                return None
            return None if reply.status in (202, 503) else reply

        return eventually(decision, "a decision")

    def attempt(self, key, wait=None):
        return self.call("GET", _target(self.sale.url + "/attempt", key=key, wait=wait))

    def orders(self):
        return self.call("GET", self.sale.url + "/orders")

    def cancel(self, order):
        return self.call("POST", f"/v1/orders/{order['id']}/cancel")


class Order(dict):
    """An order as its buyer was first told it, with what the shop can do to it."""

    def __init__(self, service, fields):
        super().__init__(fields)
        self._service = service

    def on(self, node):
        return Order(node, self)

    def admin(self, method, route="", body=None):
        return self._service.admin(method, f"/orders/{self['id']}{route}", body)

    def show(self):
        return self.admin("GET").expect(200)

    def pay(self, ref="first"):
        return self.admin("POST", "/pay", {"payment_ref": ref})

    def refund(self, ref="first", **body):
        return self.admin("POST", "/refund", {"payment_ref": ref} | body)

    def cancel(self):
        return self.admin("POST", "/cancel")

    def extend(self, expires_at):
        return self.admin("POST", "/extend", {"expires_at": expires_at})

    def await_expiry(self):
        eventually(lambda: self.show()["status"] == "expired", "the hold to expire")
        return self
