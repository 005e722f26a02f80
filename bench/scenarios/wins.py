"""Durable wins on one hot item in SQLite, beside nginx + Lua + Redis, which syncs nothing."""

from collections.abc import Sequence
from functools import partial

from scratch_servers import Redis

from .. import buyers, floods, payments, report, sale, wrk
from ..baselines import nginx
from ..doorbuster import Doorbuster
from ..run import Run

TARGET_RATIO = 2.5


def endless_purchases(nodes: Sequence[Doorbuster], tokens: Sequence[str]) -> list[bytes]:
    """Opens a sale in which these buyers can win again and again, and gives their requests."""
    sale.create(nodes, stock=sale.PLENTY, limit_per_buyer=sale.PLENTY)
    return buyers.purchases(nodes[0], tokens, fresh_keys=True)


def wins(run: Run) -> None:
    tokens = buyers.new_tokens(buyers.CROWD)
    our_floods, our_rates, their_floods, their_rates = [], [], [], []
    for _ in range(run.rounds):
        with Doorbuster(run.binary) as node:
            requests = endless_purchases([node], tokens)
            our_floods.append(floods.checked([node], requests, run.seconds, floods.WON))
            our_rates.append(floods.stored_rate(our_floods[-1], node.kill_and_count_orders()))
        with Redis() as redis, nginx.redis_shop(redis, sale.PLENTY) as shop:
            their_floods.append(wrk.flood([shop.port], requests, run.seconds))
            their_rates.append(floods.stored_rate(their_floods[-1], nginx.redis_shop_orders(redis)))
    report.table(
        f"wins: one hot item, {len(tokens):,} buyers, counted from the store",
        ["", "wins per s", "range", "p50 ms", "p99 ms"],
        [["doorbuster, synced", *report.rate_cells(our_rates), *report.latency_cells(our_floods)],
         ["nginx + Lua + Redis", *report.rate_cells(their_rates), *report.latency_cells(their_floods)]])
    report.ratio_at_least("against nginx + Lua + Redis", our_rates, their_rates, TARGET_RATIO)

    # A round of its own: the baseline has no payments to take.
    with Doorbuster(run.binary) as node:
        flood = partial(floods.checked, [node], endless_purchases([node], tokens), expected=floods.WON)
        payments.print_verdict(payments.pay_during(flood, [node], payments.reserve(node, run.seconds)))
