"""Two HTTP clients: an ordinary one, and one that sends bytes as given. Both check every reply."""

import gzip
import http.client
import json
import socket
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import urlencode

from .openapi import check_reply
from .timing import PATIENCE_SECONDS

NETWORK_ERRORS = (ConnectionError, http.client.HTTPException)


class Reply:
    """reply["field"] reads the JSON body."""

    def __init__(self, status, headers, raw):
        self.status, self.headers, self.raw = status, headers, raw
        text = (gzip.decompress(raw) if headers["Content-Encoding"] == "gzip" else raw).decode()
        self.body = json.loads(text) if text and "json" in headers.get_content_type() else text
        self.code = self.body.get("code") if isinstance(self.body, dict) else None

    def __getitem__(self, field):
        return self.body[field]

    def __repr__(self):
        return f"<{self.status} {self.raw[:400].decode(errors='replace')}>"

    def expect(self, status, code=None):
        __tracebackhide__ = True
        if (self.status, self.code if code else None) != (status, code):
            raise AssertionError(f"wanted {status} {code or ''}, got {self}")
        return self

    def expect_invalid(self, field):
        __tracebackhide__ = True
        if self.expect(422, "invalid")["field"] != field:
            raise AssertionError(f"wanted a complaint about {field}, got {self}")
        return self


@dataclass
class Port:
    name: str  # "buyer" or "admin"; None for what the OpenAPI file does not describe
    host: str
    number: int

    @property
    def url(self):
        return f"http://{self.host}:{self.number}"

    def call(self, method, target, body=None, *, token=None, key=None, headers=None, source=None):
        """One request on a connection of its own. `body` is bytes, or else is sent as JSON."""
        headers = dict(headers or {})
        if token is not None:
            headers["Authorization"] = f"Bearer {token}"
        if key is not None:
            headers["Idempotency-Key"] = key
        if body is not None:
            headers.setdefault("Content-Type", "application/json")
            body = body if isinstance(body, bytes) else json.dumps(body, ensure_ascii=False).encode()
        connection = http.client.HTTPConnection(self.host, self.number, PATIENCE_SECONDS,
                                                source and (source, 0))
        with closing(connection):
            connection.request(method, target, body, headers)
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
        if self.name:
            check_reply(self.name, method, target, reply)
        return reply


def with_query(path, **query):
    given = {name: value for name, value in query.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given else path


def request_bytes(method, target, headers=None, body=b"", version="1.1"):
    headers = {"Host": "shop.example"} | (headers or {})
    if body and "Transfer-Encoding" not in headers:
        headers.setdefault("Content-Length", len(body))
    lines = [f"{method} {target} HTTP/{version}", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode() + body


class Wire:
    """A bare connection."""

    def __init__(self, port):
        self._port = port
        self.socket = socket.create_connection((port.host, port.number), PATIENCE_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._input = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        self._input.close()
        self.socket.close()

    def send(self, data):
        self.socket.sendall(data)

    def read(self, method, target):
        """The next reply, which answers this request."""
        line = self._input.readline()
        if not line:
            raise http.client.RemoteDisconnected("closed without a reply")
        assert line.startswith(b"HTTP/1."), f"not a status line: {line[:200]}"
        status, headers = int(line.split()[1]), http.client.parse_headers(self._input)
        has_body = method != "HEAD" and status not in (100, 204, 304)
        reply = Reply(status, headers, self._input.read(int(headers["Content-Length"])) if has_body else b"")
        if status != 100:
            check_reply(self._port.name, method, target, reply, hand_made=True)
        return reply

    def ask(self, method, target, headers=None, body=b"", version="1.1"):
        self.send(request_bytes(method, target, headers, body, version))
        return self.read(method, target)

    def ask_at_once(self, requests):
        """Pipelines each (method, target, headers), so that they arrive together on any machine."""
        self.send(b"".join(request_bytes(*request) for request in requests))
        return [self.read(method, target) for method, target, _ in requests]

    def ends(self):
        """Waits for whatever comes next: true if that is the end of the connection."""
        try:
            return self._input.read(1) == b""
        except ConnectionResetError:
            return True
