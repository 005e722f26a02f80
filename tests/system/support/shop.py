"""A shop's side of a sale."""

import time
import uuid

import jwt

from .buyer import Buyer
from .captcha import solution
from .client import with_query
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


class Sale:
    """Methods that stand for one request return its Reply unjudged."""

    def __init__(self, service, sale_id):
        self.service, self.id = service, sale_id
        self.url = f"/v1/sales/{sale_id}"

    def on(self, node):
        """The same sale, with every request sent to this node."""
        return Sale(node, self.id)

    def admin(self, method, route="", body=None, *, key=None, **query):
        return self.service.admin(method, with_query(f"/sales/{self.id}{route}", **query), body, key=key)

    def show(self):
        return self.admin("GET").expect(200)

    def patch(self, **fields):
        return self.admin("PATCH", "", fields)

    def command(self, verb):
        return self.admin("POST", "/" + verb)

    def add_stock(self, delta, key=None, **body):
        return self.admin("POST", "/stock", {"delta": delta} | body, key=key or uuid.uuid4().hex)

    def signal(self, wait=None):
        return self.service.public("GET", with_query(self.url + "/signal", wait=wait))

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

    def draw(self):
        return self.service.public("GET", self.url + "/draw")

    def run_draw(self):
        """Returns the draw once everyone is served."""
        self.command("start").expect(200)
        self.await_phase("open")
        return self.draw().expect(200)

    def ask_tickets(self, **query):
        return self.service.public("GET", with_query(self.url + "/draw/tickets", **query))

    def tickets(self, limit=10_000):
        tickets, page = [], {"next": 0}
        while page["next"] is not None:
            page = self.ask_tickets(limit=limit, after=page["next"]).expect(200)
            tickets += page["tickets"]
        return tickets

    def settle(self):
        """Ends the sale and has it settle as soon as its last hold is gone."""
        self.patch(settle_after_seconds=0).expect(200)
        self.command("end").expect(200)
        eventually(lambda: self.show()["settled_at"], "the settlement")
