"""Keys, key sets and tokens made by hand, for what no real issuer would publish or sign."""

import base64
import hashlib
import json
import math
import time
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from tests.harness.serving import serving

ISSUER = "https://issuer.example/"
AUDIENCE = "https://api.shop.example"

_SHA256_IN_DER = bytes.fromhex("3031300d060960864801650304020105000420")


def base64url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def _number(value, size=None):
    return base64url(value.to_bytes(size or (value.bit_length() + 7) // 8))


def good_claims(**changes):
    """A claim of None is left out."""
    claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "ann", "exp": int(time.time()) + 3600} | changes
    return {name: value for name, value in claims.items() if value is not None}


class Key:
    """Subclasses give `algorithm`, `members` and `sign`."""

    def jwk(self, kid, **changes):
        """A member of None is left out."""
        members = self.members | {"kid": kid} | changes
        return {name: value for name, value in members.items() if value is not None}

    def token(self, kid, header=None, **claims):
        """The header may lie: the signature is this key's own kind whatever it says."""
        header = {"alg": self.algorithm} | ({} if kid is None else {"kid": kid}) | (header or {})
        message = ".".join(base64url(json.dumps(part).encode()) for part in (header, good_claims(**claims)))
        return f"{message}.{base64url(self.sign(message.encode()))}"


class RsaKey(Key):
    algorithm = "RS256"

    def __init__(self, bits=2048):
        self.private = rsa.generate_private_key(65537, bits)
        self.members = {"kty": "RSA", "n": _number(self.private.public_key().public_numbers().n), "e": "AQAB"}

    def sign(self, message):
        return jwt.algorithms.get_default_algorithms()["RS256"].sign(message, self.private)


class EcKey(Key):
    algorithm = "ES256"

    def __init__(self, curve=ec.SECP256R1, name="P-256"):
        self.private = ec.generate_private_key(curve())
        point, size = self.private.public_key().public_numbers(), curve.key_size // 8
        self.members = {"kty": "EC", "crv": name, "x": _number(point.x, size), "y": _number(point.y, size)}

    def sign(self, message):
        return jwt.algorithms.get_default_algorithms()["ES256"].sign(message, self.private)


@cache
def _prime(_index):
    return rsa.generate_private_key(65537, 1024).private_numbers().p


class ManyPrimesKey(Key):
    """RSA of a little under 512 bits for each prime. Two primes for so large a key take long to find."""

    algorithm = "RS256"

    def __init__(self, count, exponent=65537):
        self._primes, self._exponent = [_prime(index) for index in range(count)], exponent
        self._modulus = math.prod(self._primes)
        self.members = {"kty": "RSA", "n": _number(self._modulus), "e": _number(exponent)}

    def sign(self, message):
        size = (self._modulus.bit_length() + 7) // 8
        digest = b"\0" + _SHA256_IN_DER + hashlib.sha256(message).digest()
        padded = int.from_bytes(b"\0\1" + digest.rjust(size - 2, b"\xff"))
        signature = 0
        for prime in self._primes:  # by the Chinese remainder theorem
            rest = self._modulus // prime
            signature += pow(padded, pow(self._exponent, -1, prime - 1), prime) * rest * pow(rest, -1, prime)
        return (signature % self._modulus).to_bytes(size)


class KeyServer:
    """`reply` is the status and the body of every answer, or None to hang up. `asked` has the targets."""

    def __init__(self):
        self.url, self.reply, self.asked = None, None, []
        self.before_reply = lambda: None

    @property
    def env(self):
        return {"DOORBUSTER_JWKS_URL": self.url + "/jwks", "DOORBUSTER_JWT_ISSUER": ISSUER,
                "DOORBUSTER_JWT_AUDIENCE": AUDIENCE}

    def publish(self, *jwks):
        self.reply = 200, key_set(*jwks)


def key_set(*jwks):
    return json.dumps({"keys": jwks}).encode()


@contextmanager
def serving_keys(*jwks, tls=None):
    server = KeyServer()
    server.publish(*jwks)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            server.before_reply()
            if server.reply is not None:
                status, body = server.reply
                self.send_response(status)
                self.send_header("Content-Length", len(body))
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with serving(Handler, tls=tls) as server.url:
        yield server


def ask(sale, token):
    """Any route that needs a buyer."""
    return sale.service.public("GET", sale.url + "/orders", token=token)
