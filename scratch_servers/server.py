"""The life of one server process: a scratch folder, start, crash, restart and removal."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

HOST = "127.0.0.1"
START_TIMEOUT_SECONDS = 120
STOP_TIMEOUT_SECONDS = 20

_ports_given: set[int] = set()


class ServerError(Exception):
    """A server could not be found, set up or started."""


def free_port() -> int:
    """An unused loopback port, never the same twice: a killed server will want its own back."""
    while True:
        with socket.socket() as probe:
            probe.bind((HOST, 0))
            port: int = probe.getsockname()[1]
        if port not in _ports_given:
            _ports_given.add(port)
            return port


def reserve_port() -> socket.socket:
    """Bound but never listening, this keeps other processes off the port while its server is down."""
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind((HOST, 0))
    return reservation


def find_program(name: str, package: str) -> str:
    """Looks in /usr/sbin too, which is not on a normal user's PATH."""
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if found is None:
        raise ServerError(f"{name} is not installed (Debian package {package})")
    return found


def scratch_root() -> Path:
    """Not /tmp unless asked: that is often in memory, where a sync costs nothing."""
    return Path(os.environ.get("TMPDIR") or "/var/tmp")


def _children_of(parent: int) -> list[int]:
    children = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1]) == parent:
                children.append(int(pid))
    return children


class Server(ABC):
    """Use it in a `with` block, or call `start` and later `close`."""

    crash_signal = signal.SIGKILL

    def __init__(self, name: str, user: str | None = None) -> None:
        self.name = name
        self.environment = dict(os.environ)
        self.folder = Path(tempfile.mkdtemp(prefix=f"scratch-{name}-", dir=scratch_root()))
        self.user = user
        self._child: subprocess.Popen[bytes] | None = None
        self._prepared = False

    def prepare(self) -> None:
        """Fills the folder, before the first start only."""

    @abstractmethod
    def command(self) -> list[str]:
        """The command line, which must keep the server in the foreground."""

    @abstractmethod
    def is_ready(self) -> bool:
        """Whether it answers its clients."""

    @property
    def pid(self) -> int:
        if self._child is None:
            raise ServerError(f"{self.name} is not running")
        return self._child.pid

    def log(self) -> str:
        return (self.folder / "server.log").read_text(errors="replace")

    def start(self) -> None:
        """Returns once the server is ready. Does nothing if it was started and not killed."""
        if self._child is not None:
            return
        if not self._prepared:
            if self.user is not None:
                shutil.chown(self.folder, self.user)
            self.prepare()
            self._prepared = True
        with (self.folder / "server.log").open("ab") as log:
            self._child = subprocess.Popen(
                self.command(), stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=self.folder,
                env=self.environment, user=self.user, start_new_session=True)
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while not self.is_ready():
            if self._child.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise ServerError(f"{self.name} did not start: {self.log()[-1000:].strip()}")
            time.sleep(0.02)

    def kill(self) -> None:
        """Ends the server as a crash would, and keeps its files."""
        child, self._child = self._child, None
        if child is None or child.poll() is not None:
            return
        os.killpg(child.pid, self.crash_signal)
        try:
            child.wait(STOP_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()

    def restart(self) -> None:
        self.kill()
        self.start()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Connections stay open and new ones are accepted, but nothing answers."""
        os.kill(self.pid, signal.SIGSTOP)
        # PostgreSQL's back ends leave the process group. None can be reaped while their parent is stopped.
        children = _children_of(self.pid)
        try:
            for pid in children:
                os.kill(pid, signal.SIGSTOP)
            yield
        finally:
            for pid in *children, self.pid:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGCONT)

    def close(self) -> None:
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run_setup(self, command: Sequence[str]) -> None:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, cwd=self.folder,
            env=self.environment, user=self.user, timeout=START_TIMEOUT_SECONDS)
        if done.returncode != 0:
            raise ServerError(f"{command[0]} failed: {(done.stdout + done.stderr)[-1000:].strip()}")
