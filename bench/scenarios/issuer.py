"""Refusals of buyers with an issuer's RS256 tokens, beside those of buyers with the shop's HS256 ones."""

import json
import time
from functools import partial
from http.server import BaseHTTPRequestHandler
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.harness import ScratchNode, new_tokens, random_id
from tests.harness.command_line import print_table
from tests.harness.serving import serving

from .. import buyers, floods, report, sale
from ..run import Run
from .fixed_replies import HEADER, Side

TARGET_RATIO = 0.8
ISSUER = "https://shop.id.example/"
AUDIENCE = "https://sale.shop.example"
KEY_ID = "k3Tq9vXw1LbN7cRz0PmYa"


def issued_tokens(key: Any, count: int) -> list[str]:
    """With the claims that an identity provider's access tokens usually have."""
    now = int(time.time())
    claims = {"iss": ISSUER, "aud": [AUDIENCE, ISSUER + "userinfo"], "iat": now, "exp": now + 86_400,
              "scope": "openid profile email", "azp": random_id()}
    return [jwt.encode(claims | {"sub": random_id()}, key, "RS256", {"kid": KEY_ID}) for _ in range(count)]


def issuer(run: Run) -> None:
    key = rsa.generate_private_key(65537, 2048)
    modulus = key.public_key().public_numbers().n
    jwk = {"kty": "RSA", "kid": KEY_ID, "e": "AQAB", "n": jwt.utils.to_base64url_uint(modulus).decode()}

    class Keys(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"keys": [jwk]}).encode())

        def log_message(self, *arguments: Any, **keywords: Any) -> None:
            pass

    crowds = {"HS256": new_tokens(buyers.CROWD), "RS256": issued_tokens(key, buyers.CROWD)}
    with serving(Keys) as url, ScratchNode(run.binary, flags=[
            "--jwks-url", url, "--jwt-issuer", ISSUER, "--jwt-audience", AUDIENCE]) as node:
        sale.create([node], stock=0)
        sides = {name: Side(node) for name in crowds}
        for _ in range(run.rounds):
            for name, tokens in crowds.items():
                requests = buyers.purchases(node, tokens)
                sides[name].measure(partial(floods.checked, [node], requests, run.seconds, floods.SOLD_OUT))
    print_table(f"issuer: sold out, {buyers.CROWD:,} buyers who have each fetched a path", HEADER,
                [side.row(f", {name} of {len(crowds[name][0])} bytes") for name, side in sides.items()])
    report.ratio_at_least("RS256 against HS256, per CPU-second", sides["RS256"].per_cpu_second,
                          sides["HS256"].per_cpu_second, TARGET_RATIO)
