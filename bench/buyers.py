"""Buyers with real tokens and the requests they send. Ids and keys have the form of UUIDs."""

import base64
import hmac
import json
import os
import time
from collections.abc import Sequence

from . import sale, wire, wrk
from .doorbuster import BUYER_SECRET, Doorbuster

CROWD = 50_000  # at the default 20 requests a second each, none is rate limited below a million a second
PURCHASE_BODY = json.dumps({"sku": sale.SKU, "quantity": 1})


def _base64url(data: bytes) -> bytes:
    return base64.urlsafe_b64encode(data).rstrip(b"=")


def _random_id() -> str:
    digits = os.urandom(16).hex()  # several times faster than the uuid module
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"


def new_tokens(count: int) -> list[str]:
    """The JWTs of as many new buyers."""
    header = _base64url(b'{"alg":"HS256","typ":"JWT"}')
    keyed = hmac.new(BUYER_SECRET.encode(), header + b".", "sha256")
    expiry = int(time.time()) + 86_400
    tokens = []
    for _ in range(count):
        claims = _base64url(f'{{"sub":"{_random_id()}","aud":"doorbuster","exp":{expiry}}}'.encode())
        signature = keyed.copy()
        signature.update(claims)
        tokens.append(b".".join((header, claims, _base64url(signature.digest()))).decode())
    return tokens


def path_request(token: str, query: str = "", sale_id: str = sale.ID) -> bytes:
    return wire.request("POST", f"/v1/sales/{sale_id}/path{query}", [f"Authorization: Bearer {token}"])


def purchase_request(token: str, path: str, fresh_keys: bool = False) -> bytes:
    key = _random_id()
    if fresh_keys:
        key = key[:-len(wrk.LAP_MARK)] + wrk.LAP_MARK
    headers = [f"Authorization: Bearer {token}", f"Idempotency-Key: {key}", "Content-Type: application/json"]
    return wire.request("POST", path, headers, PURCHASE_BODY)


def purchases(node: Doorbuster, tokens: Sequence[str], fresh_keys: bool = False,
              sale_id: str = sale.ID) -> list[bytes]:
    """A purchase for each buyer, on a path that the node has just signed and that lasts 60 s.

    With `fresh_keys` they are for wrk, which ends the key differently each time it sends one.
    """
    grants = wire.exchange(node.port, [path_request(token, sale_id=sale_id) for token in tokens], 200)
    return [purchase_request(token, grant["path"], fresh_keys)
            for token, grant in zip(tokens, json.loads(b"[" + b",".join(grants) + b"]"))]


def win(node: Doorbuster, count: int) -> list[bytes]:
    """As many new buyers win a unit each. Gives their orders, as JSON."""
    return wire.exchange(node.port, purchases(node, new_tokens(count)), 201, wrk.CONNECTIONS)
