"""Tests of the real binary, from outside.

contract/    what holds on every store and any number of nodes; uses `service` and `start_service`
standalone/  one process on SQLite: its files, disk, sockets and commands; uses `node` and `start_node`
"""

from contextlib import ExitStack
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support import REPOSITORY, Disk, Node, Program, Service  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--binary", type=Path, default=REPOSITORY / "build/release/doorbuster",
                     help="the doorbuster to test, with libfailing_disk.so beside it")


@pytest.fixture(scope="session")
def program(request, tmp_path_factory):
    binary = request.config.getoption("--binary").resolve()
    assert binary.is_file(), f"{binary} is missing: run ./dev build"
    return Program(binary, tmp_path_factory.mktemp("cwd"))


@pytest.fixture(scope="session")
def node(program, tmp_path_factory):
    """A node that many tests share. Each makes its own sales, and none may stop it."""
    with Node(program, tmp_path_factory.mktemp("shared")) as shared:
        yield shared


@pytest.fixture(scope="session")
def service(node):
    """The product as a shop sees it, shared likewise."""
    return Service([node])


@pytest.fixture
def start_node(program, tmp_path_factory):
    """start_node(*flags, env={}) gives a node on a fresh data folder, for this test alone."""
    with ExitStack() as nodes:
        yield lambda *flags, env=None: nodes.enter_context(
            Node(program, tmp_path_factory.mktemp("node"), flags, env))


@pytest.fixture
def start_service(start_node):
    """start_service(*flags, env={}) gives a service on an empty store, for this test alone."""
    return lambda *flags, env=None: Service([start_node(*flags, env=env)])


@pytest.fixture
def disk(program, tmp_path):
    """Pass `disk.env` to start_node, and the node's disk fails on demand."""
    return Disk(program.binary.with_name("libfailing_disk.so"), tmp_path / "disk-control")
