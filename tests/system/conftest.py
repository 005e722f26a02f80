"""Tests of the real binary, from outside.

contract/    what holds on every store and any number of nodes; uses `service` and `start_service`
standalone/  one process on SQLite: its files, disk, sockets and commands; uses `node` and `start_node`
cluster/     what only a shared database brings, on both kinds: URLs, statements, several nodes, faults
gate/        what only --redis brings: the shared queue, buckets, and faults of a real Redis and Redis Cluster
events/      webhooks, RabbitMQ, Kafka, and RocketMQ with the Java example
sign_in/     sign-in by e-mail and by an issuer, and the notices that buyers are mailed
stripe/      checkouts, notices and refunds, against a stand-in for Stripe
examples/    the example shop, the sample sale, the package and the manual
containers/  the image, Compose and the Helm chart; only `./dev containers` runs these
fixtures/    data that released versions wrote, on each store, and the tests that open it

--store, --nodes and --redis choose what contract/ runs on.
"""

import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

pytest.register_assert_rewrite("brokers", "support", "tests.harness")

from support import Provider, Published, check_reply  # noqa: E402
from tests.harness import (REPOSITORY, Disk, Node, Program, Redis, Service, fresh_database,  # noqa: E402
                           scratch_server)


def pytest_addoption(parser):
    parser.addoption("--binary", type=Path, default=REPOSITORY / "build/release/doorbuster",
                     help="the doorbuster to test, with libfailing_disk.so beside it")
    parser.addoption("--store", choices=["sqlite", "postgres", "mysql"], default="sqlite",
                     help="the database of the contract tests")
    parser.addoption("--nodes", type=int, default=1, help="how many nodes share it")
    parser.addoption("--redis", action="store_true", help="put the Redis gate in front of it")
    parser.addoption("--mysql-bin", type=Path, metavar="DIR",
                     help="use the mysqld and mysql in this folder in place of MariaDB")


def pytest_configure(config):
    nodes = config.getoption("--nodes")
    if nodes < 1 or (nodes > 1 and config.getoption("--store") == "sqlite"):
        raise pytest.UsageError("--nodes is 1 for SQLite, and 1 or more with --store postgres or mysql")


@pytest.fixture(scope="session")
def program(request, tmp_path_factory):
    """The binary under test. Every reply of its nodes is checked against docs/openapi.json."""
    binary = request.config.getoption("--binary").resolve()
    assert binary.is_file(), f"{binary} is missing: run ./dev build"
    return Program(binary, tmp_path_factory.mktemp("cwd"), check_reply)


@pytest.fixture(scope="session")
def node(program, tmp_path_factory):
    """A node that many tests share. Each makes its own sales, and none may stop it."""
    with Node(program, tmp_path_factory.mktemp("shared")) as shared:
        yield shared


@pytest.fixture(scope="session")
def empty_store(request):
    """empty_store() gives the settings that point nodes at a new store. Each pytest worker has one server."""
    kind = request.config.getoption("--store")
    if kind == "sqlite":
        yield lambda: {}
        return
    with scratch_server(kind, request.config.getoption("--mysql-bin")) as server:
        yield lambda: {"DOORBUSTER_DATABASE": fresh_database(server).url()}


@pytest.fixture(scope="session")
def empty_gate(request):
    """Likewise for Redis, where each service has a prefix of its own."""
    if not request.config.getoption("--redis"):
        yield lambda: {}
        return
    with Redis() as server:
        yield lambda: {"DOORBUSTER_REDIS": f"{server.url}?prefix={uuid.uuid4().hex}:"}


@pytest.fixture(scope="session")
def running_service(request, program, tmp_path_factory, empty_store, empty_gate):
    """The one place that puts a service together from the command line's options."""
    @contextmanager
    def running_service(flags=(), env=None):
        env = empty_store() | empty_gate() | (env or {})
        service = Service([Node(program, tmp_path_factory.mktemp("node"), flags, env)
                           for _ in range(request.config.getoption("--nodes"))])
        with ExitStack() as nodes:
            for node in service.nodes:
                nodes.push(node)
            service.start_nodes()
            yield service

    return running_service


@pytest.fixture(scope="session")
def service(running_service):
    """The product as a shop sees it, shared likewise."""
    with running_service() as shared:
        yield shared


@pytest.fixture
def start_node(program, tmp_path_factory):
    """start_node(*flags, env={}) gives a node on a fresh data folder, for this test alone."""
    with ExitStack() as nodes:
        yield lambda *flags, env=None: nodes.enter_context(
            Node(program, tmp_path_factory.mktemp("node"), flags, env))


@pytest.fixture
def start_service(running_service):
    """start_service(*flags, env={}) gives a service on an empty store, for this test alone."""
    with ExitStack() as services:
        yield lambda *flags, env=None: services.enter_context(running_service(flags, env))


@pytest.fixture
def provider():
    """Pass `provider.env()` to a node, and it checks CAPTCHAs with this stand-in."""
    with Provider() as stand_in:
        yield stand_in


@pytest.fixture
def published(tmp_path):
    """Pass `published.folder` as --publish-dir."""
    return Published(tmp_path / "public")


@pytest.fixture
def disk(program, tmp_path):
    """Pass `disk.env` to start_node, and the node's disk fails on demand."""
    return Disk(program.binary, tmp_path / "disk-control")
