"""Replies that write nothing, per CPU-second of the server, beside nginx's `return`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import median

from scratch_servers import Server

from .. import buyers, floods, payments, report, sale, usage, wire, wrk
from ..baselines import nginx
from ..doorbuster import Doorbuster
from ..run import Run, require

TARGET_RATIO = 1.0
HEADER = ["", "per CPU-s", "range", "per s", "p50 ms", "p99 ms"]


@dataclass
class Side:
    server: Server
    results: list[wrk.Flood] = field(default_factory=list)
    per_cpu_second: list[float] = field(default_factory=list)

    def measure(self, flood: Callable[[], wrk.Flood]) -> wrk.Flood:
        before = usage.cpu_seconds(self.server)
        result = flood()
        self.per_cpu_second.append(result.replies / (usage.cpu_seconds(self.server) - before))
        self.results.append(result)
        return result

    def row(self, suffix: str = "") -> list[str]:
        return [self.server.name + suffix, *report.rate_cells(self.per_cpu_second),
                f"{median(result.rate for result in self.results):,.0f}", *report.latency_cells(self.results)]


def compare(run: Run, title: str, node: Doorbuster, new_requests: Callable[[], Sequence[bytes]],
            http_status: int, expected: str) -> None:
    sample = new_requests()[:1]
    [body] = wire.exchange(node.port, sample, http_status)
    with nginx.fixed_reply(http_status, body) as baseline:
        require(wire.exchange(baseline.port, sample, http_status) == [body], "nginx gives another body")
        ours, theirs = Side(node), Side(baseline)
        for _ in range(run.rounds):
            requests = new_requests()
            ours.measure(partial(floods.checked, [node], requests, run.seconds, expected))
            result = theirs.measure(partial(wrk.flood, [baseline.port], requests, run.seconds))
            require(result.error_replies == (result.replies if http_status >= 400 else 0),
                    f"nginx did not always answer {http_status}")
    report.table(f"{title}, {len(body)}-byte body", HEADER, [ours.row(), theirs.row()])
    report.ratio_at_least("per CPU-second against nginx", ours.per_cpu_second, theirs.per_cpu_second,
                          TARGET_RATIO)


def refusals(run: Run) -> None:
    tokens = buyers.new_tokens(buyers.CROWD)
    with Doorbuster(run.binary) as node:
        sale.create([node], stock=payments.PER_SECOND * run.seconds)
        orders = payments.reserve(node, run.seconds)
        compare(run, f"refusals: sold out, {len(tokens):,} buyers", node,
                lambda: buyers.purchases(node, tokens), 409, floods.SOLD_OUT)
        # A round of its own: nginx has no payments to take.
        flood = partial(floods.checked, [node], buyers.purchases(node, tokens), expected=floods.SOLD_OUT)
        payments.print_verdict(payments.pay_during(flood, [node], orders))


def status(run: Run) -> None:
    with Doorbuster(run.binary) as node:
        sale.create([node], stock=1000)
        # The route takes no token, so every buyer sends the same request.
        compare(run, "status: reads of the sale", node, lambda: [wire.request("GET", sale.PUBLIC_PATH)],
                200, floods.SHOWN)
