"""The program under test: one node, with its default settings but for `threads` and `flags`."""

import http.client
import json
import secrets
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from scratch_servers import HOST, Server, free_port

from .run import require
from .wire import TIMEOUT_SECONDS

ADMIN_TOKEN = secrets.token_hex(32)
BUYER_SECRET = secrets.token_hex(32)


def call_admin(connection: http.client.HTTPConnection, method: str, path: str, body: object = None) -> bytes:
    """One request that must succeed."""
    connection.request(method, path, None if body is None else json.dumps(body).encode(),
                       {"Authorization": f"Bearer {ADMIN_TOKEN}", "Content-Type": "application/json"})
    reply = connection.getresponse()
    content = reply.read()
    require(reply.status in (200, 201), f"{method} {path} gave {reply.status}: {content[:300]!r}")
    return content


def get_status(port: int, path: str) -> int | None:
    """None when nothing answers."""
    with closing(http.client.HTTPConnection(HOST, port, timeout=TIMEOUT_SECONDS)) as connection:
        try:
            connection.request("GET", path)
            return connection.getresponse().status
        except ConnectionError:
            return None


class Doorbuster(Server):
    def __init__(self, binary: Path, database_url: str | None = None, redis_url: str | None = None,
                 flags: Sequence[str] = (), threads: int = 1) -> None:
        super().__init__("doorbuster")
        self.port = free_port()
        self.admin_port = free_port()
        self._binary = binary
        self._store = ["--database", database_url] if database_url else ["--data", "data"]
        self._gate = ["--redis", redis_url] if redis_url else []
        self._flags = ["--threads", str(threads), *flags]
        # The caller's own settings must not change what is measured.
        self.environment = {name: value for name, value in self.environment.items()
                            if not name.startswith(("DOORBUSTER_", "PG", "MYSQL_"))}
        self.environment.update(DOORBUSTER_ADMIN_TOKEN=ADMIN_TOKEN, DOORBUSTER_BUYER_SECRET=BUYER_SECRET)

    def command(self) -> list[str]:
        return [str(self._binary), "serve", "--listen", f"{HOST}:{self.port}",
                "--admin-listen", f"{HOST}:{self.admin_port}", *self._store, *self._gate, *self._flags]

    def is_ready(self) -> bool:
        return get_status(self.admin_port, "/readyz") == 200

    def admin_connection(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(HOST, self.admin_port, timeout=TIMEOUT_SECONDS)

    def admin(self, method: str, path: str, body: object = None) -> Any:
        with closing(self.admin_connection()) as connection:
            return json.loads(call_admin(connection, method, f"/admin/v1{path}", body))

    def kill_and_count_orders(self) -> int:
        """The orders in the SQLite file that survive kill -9."""
        self.kill()
        with closing(sqlite3.connect(self.folder / "data/doorbuster.db")) as store:
            return int(store.execute("select count(*) from doorbuster_orders").fetchone()[0])
