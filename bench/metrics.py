"""The nodes' own counters, by which a flood's replies are checked without slowing wrk."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

from .doorbuster import Doorbuster, call_admin
from .run import require

SAMPLE = re.compile(r"^(\w+)(?:\{(.*)\})? (\S+)", re.MULTILINE)
LABEL = re.compile(r'(\w+)="([^"]*)"')


def samples(nodes: Sequence[Doorbuster]) -> list[tuple[str, dict[str, str], float]]:
    found = []
    for node in nodes:
        with closing(node.admin_connection()) as connection:
            text = call_admin(connection, "GET", "/metrics").decode()
        found += [(name, dict(LABEL.findall(labels)), float(value))
                  for name, labels, value in SAMPLE.findall(text)]
    return found


def total(nodes: Sequence[Doorbuster], metric: str, **labels: str) -> float:
    values = [value for name, has, value in samples(nodes)
              if name == metric and labels.items() <= has.items()]
    require(bool(values), f"there is no metric {metric}")
    return sum(values)


def buyer_replies(nodes: Sequence[Doorbuster]) -> Counter[str]:
    """Replies on the buyer's port so far: errors by their code, the others by their status."""
    replies: Counter[str] = Counter()
    for name, labels, value in samples(nodes):
        if labels.get("port") != "buyer":
            continue
        if name == "doorbuster_http_errors_total":
            replies[labels["code"]] += int(value)
        elif name == "doorbuster_http_responses_total" and int(labels["status"]) < 400:
            replies[labels["status"]] += int(value)
    return replies
