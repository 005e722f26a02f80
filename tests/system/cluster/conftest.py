"""Every test here runs on PostgreSQL and on MySQL, unless it is marked `only`.

A pytest worker has one server of each kind and runs one test at a time, so a test may kill, freeze or
reconfigure it. Each test has a database of its own.
"""

from contextlib import ExitStack, closing

import pytest

from support import Authority
from tests.harness import HOST, Node, Proxy, Service, fresh_database, scratch_server, scratch_servers


def pytest_generate_tests(metafunc):
    if "kind" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("only")
        metafunc.parametrize("kind", only.args if only else ["postgres", "mysql"])


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    """It has signed the servers' certificates."""
    return Authority(tmp_path_factory.mktemp("certificates"), "authority")


@pytest.fixture(scope="session")
def server_of(request, authority):
    def offer_tls(server):
        server.options += authority.tls_options(server, HOST)

    with scratch_servers(request.config.getoption("--mysql-bin"), offer_tls) as server_of:
        yield server_of


@pytest.fixture
def server(server_of, kind):
    server = server_of(kind)
    options = list(server.options)
    server.start()
    yield server
    if server.options != options:
        server.kill()
        server.options = options


@pytest.fixture
def own_server(request, kind):
    """Not yet started. For what would spoil the worker's server for good."""
    with closing(scratch_server(kind, request.config.getoption("--mysql-bin"))) as server:
        yield server


@pytest.fixture
def database(server):
    return fresh_database(server)


@pytest.fixture
def proxy(database):
    with Proxy(database) as proxy:
        yield proxy


@pytest.fixture
def new_node(program, tmp_path_factory, database):
    """new_node(*flags, url=the database's, env={}) gives a node that is not yet started."""
    with ExitStack() as nodes:
        def new_node(*flags, url=None, env=None):
            env = {"DOORBUSTER_DATABASE": url or database.url()} | (env or {})
            node = Node(program, tmp_path_factory.mktemp("node"), flags, env)
            nodes.push(node)
            return node

        yield new_node


@pytest.fixture
def start_node(new_node):
    """Like new_node, but started."""
    def start_node(*flags, **options):
        node = new_node(*flags, **options)
        node.start()
        return node

    return start_node


@pytest.fixture
def start_cluster(new_node):
    """start_cluster(count, ...) starts that many nodes at the same moment."""
    def start_cluster(count, *flags, **options):
        cluster = Service([new_node(*flags, **options) for _ in range(count)])
        cluster.start_nodes()
        return cluster

    return start_cluster


@pytest.fixture
def start_proxied(proxy, start_node):
    """start_proxied(*flags) gives a node that reaches the database through `proxy`."""
    return lambda *flags: start_node(*flags, url=proxy.url())
