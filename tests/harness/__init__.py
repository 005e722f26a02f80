"""Starts Doorbuster and the servers around it on loopback, and plays its shop and its buyers.

The system tests, the chaos run and the benchmarks are all written with it. It knows nothing of pytest.

    with ScratchNode(Path("build/release/doorbuster").resolve()) as node:
        sale = node.sale(stock=2)
        sale.buyer("ann").order().pay().expect(200)
        sale.expect_counts(available=1, sold=1)

A reply or a state that is not as expected raises AssertionError.
"""

from .buyer import Buyer, Order, lines, solution
from .client import NETWORK_ERRORS, Connection, Port, Reply, Wire, request_bytes
from .databases import SQL_ERRORS, SharedDatabase, fresh_database, scratch_server, scratch_servers
from .faults import Disk, clock_moved
from .machine import HOST, REPOSITORY, find_program, free_port, is_listening, reserve_port, scratch_root
from .node import Node, Program, ScratchNode
from .process import Process, ProcessError
from .proxy import COMMIT, LOCK, STOCK_UPDATE, Proxy
from .resource import Resource
from .servers import (Database, DeployedNginx, MariaDb, MariaDbPair, MySql, Nginx, Pair, PgBouncer, Postgres,
                      PostgresPair, RabbitMq, Redis, RedisCluster, Server, SqlError)
from .service import Service
from .shop import Sale, item, product, sale_document
from .tokens import ADMIN_TOKEN, BUYER_SECRET, PROVIDER_SECRET, new_tokens, random_id, token_for
from .waiting import (PATIENCE_SECONDS, eventually, from_now, in_background, is_waiting, seconds_of, together,
                      until_decided)

__all__ = [
    "ADMIN_TOKEN", "BUYER_SECRET", "COMMIT", "HOST", "LOCK", "NETWORK_ERRORS", "PATIENCE_SECONDS",
    "PROVIDER_SECRET", "REPOSITORY", "SQL_ERRORS", "STOCK_UPDATE", "Buyer", "Connection", "Database",
    "DeployedNginx", "Disk", "MariaDb", "MariaDbPair", "MySql", "Nginx", "Node", "Order", "Pair", "PgBouncer",
    "Port", "Postgres", "PostgresPair", "Process", "ProcessError", "Program", "Proxy", "RabbitMq", "Redis",
    "RedisCluster", "Reply", "Resource", "Sale", "ScratchNode", "Server", "Service", "SharedDatabase",
    "SqlError", "Wire", "clock_moved", "eventually", "find_program", "free_port", "fresh_database",
    "from_now", "in_background", "is_listening", "is_waiting", "item", "lines", "new_tokens", "product",
    "random_id", "request_bytes", "reserve_port", "sale_document", "scratch_root", "scratch_server",
    "scratch_servers", "seconds_of", "solution", "together", "token_for", "until_decided",
]
