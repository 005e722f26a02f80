"""A buyer's side of a sale, and the order that comes of it."""

import time
import uuid

from .captcha import solution
from .client import NETWORK_ERRORS, with_query
from .timing import eventually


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

    def post_with_pass(self, route, body=None):
        headers = self.captcha_pass and {"Doorbuster-Pass": self.captcha_pass}
        return self.call("POST", self.sale.url + route, body, headers=headers)

    def ask_path(self, wait=None):
        reply = self.post_with_pass(with_query("/path", wait=wait))
        if reply.status == 200:
            self._path, self._path_given_at = reply["path"], time.monotonic()
        return reply

    def path(self):
        """The path given last, or a new one if that is getting old."""
        if self._path is None or time.monotonic() - self._path_given_at > 45:
            self.ask_path().expect(200)
        return self._path

    def buy(self, key=None, wait=30, **body):
        return self.call("POST", with_query(self.path(), wait=wait), body, key=key or uuid.uuid4().hex)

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
        return self.call("GET", with_query(self.sale.url + "/attempt", key=key, wait=wait))

    def orders(self):
        return self.call("GET", self.sale.url + "/orders")

    def cancel(self, order):
        return self.call("POST", f"/v1/orders/{order['id']}/cancel")

    def enter(self, **wish):
        return self.post_with_pass("/entry", wish)

    def entry(self, wait=None):
        return self.call("GET", with_query(self.sale.url + "/entry", wait=wait))

    def withdraw(self):
        return self.call("POST", self.sale.url + "/entry/withdraw")

    def join(self, **wish):
        return self.post_with_pass("/waiting", wish)

    def waiting(self, wait=None):
        return self.call("GET", with_query(self.sale.url + "/waiting", wait=wait))

    def leave(self):
        return self.call("POST", self.sale.url + "/waiting/leave")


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
