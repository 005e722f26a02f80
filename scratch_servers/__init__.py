"""Real servers for tests and benchmarks, each on a free loopback port and in a folder of its own.

    with Postgres(["-c", "max_connections=20"]) as database:
        database.sql("create table t (n integer)")
        database.restart()  # a crash and a recovery; database.url stays the same
"""

from .database import Database, SqlError
from .mysql import MariaDb, MySql
from .postgres import Postgres
from .redis import Redis
from .redis_cluster import RedisCluster
from .server import HOST, Server, ServerError, find_program, free_port, scratch_root

__all__ = [
    "HOST", "Database", "MariaDb", "MySql", "Postgres", "Redis", "RedisCluster", "Server", "ServerError",
    "SqlError", "find_program", "free_port", "scratch_root",
]
