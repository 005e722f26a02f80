"""A scratch Redis server."""

import subprocess
from collections.abc import Sequence

from .server import HOST, Server, ServerError, find_program, free_port


class Redis(Server):
    """Keeps nothing on disk, unless `options` say otherwise."""

    def __init__(self, options: Sequence[str] = ()) -> None:
        super().__init__("redis")
        self.options = list(options)
        self.port = free_port()
        self.socket = self.folder / "redis.sock"
        self.url = f"redis://{HOST}:{self.port}"

    def command(self) -> list[str]:
        return [find_program("redis-server", "redis-server"), "--bind", HOST, "--port", str(self.port),
                "--unixsocket", str(self.socket), "--save", "", *self.options]

    def call(self, *words: str) -> str:
        """Runs one command and gives its reply as text."""
        done = subprocess.run([find_program("redis-cli", "redis-tools"), "-e", "-s", self.socket, *words],
                              capture_output=True, text=True, timeout=60)
        if done.returncode != 0:
            raise ServerError(f"redis: {(done.stdout + done.stderr).strip()}")
        return done.stdout.strip()

    def is_ready(self) -> bool:
        try:
            return self.call("PING") == "PONG"
        except ServerError:
            return False
