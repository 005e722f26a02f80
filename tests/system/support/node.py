"""Runs the binary: as a command, and as a server."""

import json
import os
import re
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

from .captcha import PROVIDER_SECRET
from .client import NETWORK_ERRORS, Port
from .service import Service
from .shop import ADMIN_TOKEN, BUYER_SECRET
from .timing import PATIENCE_SECONDS, eventually


def _environment(changes):
    """Ours without Doorbuster's or a database's settings, in a zone far from UTC. None unsets a name."""
    inherited = {name: value for name, value in os.environ.items()
                 if not name.startswith(("DOORBUSTER_", "PG", "MYSQL_"))}
    merged = inherited | {"TZ": "XST-5:45"} | (changes or {})
    return {name: str(value) for name, value in merged.items() if value is not None}


def _check_output(text):
    assert not re.search(r"Sanitizer|runtime error:", text), f"a sanitizer's report:\n{text[-8000:]}"
    for secret in ADMIN_TOKEN, BUYER_SECRET, PROVIDER_SECRET:
        assert secret not in text, "a secret was printed"


class Program:
    def __init__(self, binary, cwd):
        self.binary, self.cwd = binary, cwd

    def run(self, *arguments, env=None, stdin=b"", exits=0):
        """Runs a command to its end and checks its exit code. The result's output is text."""
        done = subprocess.run([self.binary, *map(str, arguments)], env=_environment(env), cwd=self.cwd,
                              input=stdin, capture_output=True, timeout=PATIENCE_SECONDS)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        _check_output(done.stdout + done.stderr)
        assert done.returncode == exits, f"{arguments} printed:\n{done.stdout}{done.stderr}"
        return done


class Node(Service):
    """One `doorbuster serve`, which is also a service of one node. Leaving its `with` stops it."""

    def __init__(self, program, folder, flags=(), env=None):
        super().__init__([self])
        self.program, self.flags = program, [str(flag) for flag in flags]
        self.data = folder / "data"
        # Variables, so that a test's flags outrank them.
        self.env = {"DOORBUSTER_LISTEN": "127.0.0.1:0", "DOORBUSTER_ADMIN_LISTEN": "127.0.0.1:0",
                    "DOORBUSTER_DATA": self.data, "DOORBUSTER_THREADS": 2, "DOORBUSTER_BUYER_RATE": 0,
                    "DOORBUSTER_GUEST_LIMIT": 0, "DOORBUSTER_CAPTCHA_WORK": 200,
                    "DOORBUSTER_ADMIN_TOKEN": ADMIN_TOKEN, "DOORBUSTER_BUYER_SECRET": BUYER_SECRET}
        self.env |= env or {}
        self.process = self.buyer_port = self.admin_port = None
        self._log_file = folder / "log"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        if self.process:
            self.stop()

    @property
    def log(self):
        return self._log_file.read_text(errors="replace")

    def start(self, env=None, under=()):
        """Returns once it is ready. `under` is a command that execs it, such as prlimit."""
        self.env |= env or {}
        (self.data / "addresses.json").unlink(missing_ok=True)
        with self._log_file.open("ab") as log:
            self.process = subprocess.Popen(
                [*under, self.program.binary, "serve", *self.flags], env=_environment(self.env),
                cwd=self.program.cwd, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            self._find_ports()
            self.await_ready()
        except BaseException:
            self.kill()
            raise

    def _is_alive(self):
        assert self.process.poll() is None, f"exit code {self.process.returncode}:\n{self.log[-8000:]}"
        return True

    def _find_ports(self):
        file = self.data / "addresses.json"
        eventually(lambda: self._is_alive() and file.exists(), "the node's addresses")
        addresses = json.loads(file.read_text())

        def port(name, address):
            host, number = address.rsplit(":", 1)
            return Port(name, host, int(number))

        self.buyer_port = port("buyer", addresses["listen"])
        self.admin_port = port("admin", addresses["admin_listen"])

    def await_ready(self):
        def is_ready():
            try:
                return self._is_alive() and self.admin_port.call("GET", "/readyz").status == 200
            except NETWORK_ERRORS:
                return False

        eventually(is_ready, "the node to be ready")

    def await_unready(self):
        """Returns what /readyz then says."""
        return eventually(lambda: (reply := self.admin_port.call("GET", "/readyz")).status == 503 and reply,
                          "the node to be unready")

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            os.waitid(os.P_PID, self.process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.await_exit()

    def await_exit(self):
        """It must exit with 0."""
        try:
            code = self.process.wait(PATIENCE_SECONDS)
        finally:
            self.kill()
        assert code == 0, self.log[-8000:]

    def kill(self):
        process, self.process = self.process, None
        process.kill()
        process.wait()
        _check_output(self.log)

    def run(self, *arguments, **options):
        """Runs a command as an operator on this machine would: told only where the data folder is."""
        secrets = {name: self.env[name] for name in ("DOORBUSTER_ADMIN_TOKEN", "DOORBUSTER_BUYER_SECRET")}
        return self.program.run(*arguments, "--data", self.data, env=secrets, **options)

    def fail_to_start(self, exits):
        """Runs `serve` with this node's settings, and returns its complaint."""
        return self.program.run("serve", *self.flags, env=self.env, exits=exits).stderr

    @contextmanager
    def database(self):
        """The SQLite file, in a transaction. Write only while the node is stopped."""
        with closing(sqlite3.connect(self.data / "doorbuster.db")) as connection, connection:
            yield connection

    def thread_count(self):
        return len(os.listdir(f"/proc/{self.process.pid}/task"))

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
