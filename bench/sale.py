"""The sale that every scenario uses: one hot item."""

import time
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta, timezone

from .doorbuster import Doorbuster, get_status
from .run import require

ID = "winter-boots"
SKU = "size-42"
PUBLIC_PATH = f"/v1/sales/{ID}"
PLENTY = 1_000_000_000


def document(stock: int) -> dict[str, object]:
    now = datetime.now(timezone.utc)
    return {"id": ID, "title": "Winter boots", "currency": "CNY",
            "starts_at": (now + timedelta(hours=1)).isoformat(timespec="seconds"),
            "ends_at": (now + timedelta(hours=2)).isoformat(timespec="seconds"),
            "items": [{"sku": SKU, "title": "Size 42", "price": 9900, "stock": stock}]}


def create(nodes: Sequence[Doorbuster], stock: int, limit_per_buyer: int = 1, opened: bool = True,
           buckets: int = 1) -> None:
    """Returns once every node shows the sale."""
    nodes[0].admin("POST", "/sales",
                   document(stock) | {"limit_per_buyer": limit_per_buyer, "buckets": buckets})
    if opened:
        nodes[0].admin("POST", f"/sales/{ID}/start")
    wait_until(lambda: all(get_status(node.port, PUBLIC_PATH) == 200 for node in nodes),
               "a node does not show the new sale")


def wait_until(condition: Callable[[], bool], otherwise: str) -> None:
    deadline = time.monotonic() + 10
    while not condition():
        require(time.monotonic() < deadline, otherwise)
        time.sleep(0.02)


def held_units(node: Doorbuster) -> int:
    return int(node.admin("GET", f"/sales/{ID}")["items"][0]["held"])
