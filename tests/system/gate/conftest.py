"""Each test has a Redis and a database of its own, on PostgreSQL unless it parametrizes `kind`."""

from contextlib import ExitStack

import pytest

from tests.harness import Node, Postgres, Proxy, Redis, Service, fresh_database, scratch_servers

pytest.register_assert_rewrite("crowd", "gate_view")


@pytest.fixture(scope="session")
def server_of(request):
    def skip_syncs(server):
        # Crash recovery would sync every earlier test's database, and no test cuts the power.
        if isinstance(server, Postgres):
            server.options += ["--fsync=off"]

    with scratch_servers(request.config.getoption("--mysql-bin"), skip_syncs) as server_of:
        yield server_of


@pytest.fixture
def kind():
    return "postgres"


@pytest.fixture
def database(server_of, kind):
    server_of(kind).start()
    return fresh_database(server_of(kind))


@pytest.fixture
def proxy(database):
    with Proxy(database) as proxy:
        yield proxy


@pytest.fixture
def second_proxy(database):
    with Proxy(database) as proxy:
        yield proxy


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def start_fleet(program, tmp_path_factory, database, redis):
    """start_fleet(count, *flags) starts that many nodes on `database` and `redis`.

    With `through` they reach the database by that proxy. With `gated=False` they know of no Redis, so a test
    can change a sale behind the gate's back.
    """
    with ExitStack() as nodes:
        def start_fleet(count, *flags, through=database, gated=True):
            env = {"DOORBUSTER_DATABASE": through.url(), "DOORBUSTER_REDIS": redis.url if gated else None}
            fleet = Service([Node(program, tmp_path_factory.mktemp("node"), flags, env)
                             for _ in range(count)])
            for node in fleet.nodes:
                nodes.push(node)
            fleet.start_nodes()
            return fleet

        yield start_fleet
