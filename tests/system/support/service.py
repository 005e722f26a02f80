"""The product from outside, whatever the number of its nodes."""

import itertools

from prometheus_client.parser import text_string_to_metric_families

from .shop import ADMIN_TOKEN, Sale, sale_document
from .timing import eventually, from_now, together


class Service:
    """Requests take turns among the nodes, as behind a load balancer."""

    def __init__(self, nodes):
        self.nodes = nodes
        self.admin_token = ADMIN_TOKEN
        self._turns = itertools.count()

    def next_node(self):
        return self.nodes[next(self._turns) % len(self.nodes)]

    def public(self, method, target, body=None, **options):
        return self.next_node().buyer_port.call(method, target, body, **options)

    def admin(self, method, target, body=None, **options):
        """`target` is under /admin/v1."""
        options.setdefault("token", self.admin_token)
        return self.next_node().admin_port.call(method, "/admin/v1" + target, body, **options)

    def sale(self, stock=1, **fields):
        """Creates a sale that is open, unless `starts_at` is given, and waits until buyers see it."""
        sale = Sale(self, self.admin("POST", "/sales", sale_document(stock, **fields)).expect(201)["id"])
        if not fields.keys() & {"visible_from", "rehearsal"}:
            sale.await_public(lambda shown: "starts_at" in fields or shown["phase"] == "open", "the sale")
        return sale

    def draw_sale(self, stock=1, **fields):
        """Creates a sale whose draw is taking entries."""
        return self.sale(stock, **{"mode": "draw", "starts_at": from_now(3600)} | fields)

    def metric_families(self):
        reply = self.next_node().admin_port.call("GET", "/metrics", token=self.admin_token).expect(200)
        return list(text_string_to_metric_families(reply.body))

    def metric(self, name, **labels):
        """The sum of a node's samples that have this name and these labels."""
        return sum(sample.value for family in self.metric_families() for sample in family.samples
                   if sample.name == name and labels.items() <= sample.labels.items())

    def await_metric(self, value, name, **labels):
        eventually(lambda: self.metric(name, **labels) == value, f"{name}{labels} to be {value}")

    def start_nodes(self, env=None):
        """All at the same moment."""
        together(lambda node: node.start(env), self.nodes)

    def restart(self, env=None):
        """Stops every node with SIGTERM and starts it again, with these changes to its environment."""
        for node in self.nodes:
            node.stop()
        self.start_nodes(env)

    def crash_and_restart(self):
        for node in self.nodes:
            node.kill()
        self.start_nodes()
