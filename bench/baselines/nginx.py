"""One nginx worker, as Doorbuster has one HTTP thread. On 2 cores a second worker gained nothing."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from scratch_servers import HOST, Redis, Server, find_program, free_port

from ..doorbuster import get_status

HERE = Path(__file__).parent
MODULES = Path("/usr/lib/nginx/modules")


class Nginx(Server):
    def __init__(self, site: str, blanks: dict[str, str], modules: Sequence[str] = ()) -> None:
        super().__init__("nginx")
        self.port = free_port()
        self._site = site
        self._blanks = {"address": f"{HOST}:{self.port}", **blanks}
        self._modules = modules

    def prepare(self) -> None:
        site = (HERE / self._site).read_text()
        for name, value in self._blanks.items():
            site = site.replace(f"@{name}@", value)
        (self.folder / "site.conf").write_text(site)
        (self.folder / "modules.conf").write_text(
            "".join(f"load_module {MODULES / module};\n" for module in self._modules))
        shutil.copy(HERE / "nginx.conf", self.folder)

    def command(self) -> list[str]:
        # Root's worker would become nobody, who cannot reach Redis's socket.
        user = ["-g", "user root;"] if os.geteuid() == 0 else []
        return [find_program("nginx", "nginx"), "-p", str(self.folder), "-c", "nginx.conf", *user]

    def is_ready(self) -> bool:
        return get_status(self.port, "/") is not None


def fixed_reply(status: int, body: bytes) -> Nginx:
    """Answers every request with this status and body."""
    quoted = body.decode().replace("\\", "\\\\").replace("'", "\\'")
    return Nginx("fixed_reply.conf", {"status": str(status), "body": quoted})


def redis_shop(redis: Redis, stock: int, over_tcp: bool = False) -> Nginx:
    """Sells this stock out of Redis, by default over its Unix socket, which is faster than loopback TCP."""
    redis.call("SET", "stock", str(stock))
    script_sha = redis.call("SCRIPT", "LOAD", (HERE / "deduct.lua").read_text())
    blanks = {"handler": str(HERE / "purchase.lua"), "script_sha": script_sha,
              "redis_address": f'"{HOST}", {redis.port}' if over_tcp else f'"unix:{redis.socket}"'}
    return Nginx("redis_shop.conf", blanks, ["ndk_http_module.so", "ngx_http_lua_module.so"])


def redis_shop_orders(redis: Redis) -> int:
    return int(redis.call("HLEN", "orders"))
