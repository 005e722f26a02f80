"""One database on a scratch PostgreSQL or MySQL server, as its administrator sees it."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import psycopg2
import pymysql

from .machine import HOST
from .servers import Database, MariaDb, MySql, Postgres

Rows = list[tuple[Any, ...]]

SQL_ERRORS = (psycopg2.Error, pymysql.Error)


def scratch_server(kind: str, mysql_bin: Path | None = None) -> Database:
    """Not yet started. `kind` is postgres or mysql; the latter is MariaDB unless `mysql_bin` is given."""
    if kind == "postgres":
        return Postgres(["--max-connections=200"])
    return MySql(mysql_bin) if mysql_bin else MariaDb(["--innodb-log-file-size=16M"])


@contextmanager
def scratch_servers(
        mysql_bin: Path | None, adjust: Callable[[Database], object] | None = None
) -> Iterator[Callable[[str], Database]]:
    """Gives one server of each kind, made when it is first asked for. They are not started."""
    with ExitStack() as cleanup:
        @cache
        def server_of(kind: str) -> Database:
            server = cleanup.enter_context(closing(scratch_server(kind, mysql_bin)))
            if adjust:
                adjust(server)
            return server

        yield server_of


def fresh_database(server: Database, name: str | None = None, options: str = "") -> "SharedDatabase":
    """`options` end the CREATE DATABASE statement."""
    dialect = PostgresDatabase if isinstance(server, Postgres) else MySqlDatabase
    database = dialect(server, name or f"shop_{uuid.uuid4().hex[:12]}")
    dialect(server, server.default_database).sql(f"CREATE DATABASE {database.quoted_name} {options}")
    return database


class SharedDatabase(ABC):
    kind: str
    administrator: str
    without_tls: dict[str, object]

    def __init__(self, server: Database, name: str) -> None:
        self.server, self.name = server, name

    @property
    @abstractmethod
    def schema(self) -> str:
        """Where its tables are, as information_schema has it."""

    @property
    @abstractmethod
    def quoted_name(self) -> str: ...

    @abstractmethod
    def parameter(self, name: str) -> str:
        """The URL's name for a parameter that is given as a keyword."""

    @abstractmethod
    def connect(self) -> Any:
        """A DB-API connection that commits each statement."""

    def url(self, login: str | None = None, address: str | None = None, **query: object) -> str:
        """`login` is user:password, as it is to be written. TLS is off unless `query` says otherwise.

        A parameter of None is left out, and an underscore in a MySQL parameter stands for a hyphen.
        """
        query = {self.parameter(name): value for name, value in (self.without_tls | query).items()
                 if value is not None}
        address = address or f"{HOST}:{self.server.port}"
        url = f"{self.kind}://{login or self.administrator}@{address}/{quote(self.name, safe='')}"
        return f"{url}?{urlencode(query, quote_via=quote)}" if query else url

    @contextmanager
    def session(self) -> Iterator[Callable[..., Rows]]:
        """Gives a function that runs one statement, always on the same connection, and returns its rows."""
        with closing(self.connect()) as connection:
            def run(statement: str, *values: object) -> Rows:
                with connection.cursor() as cursor:
                    cursor.execute(statement, values or None)
                    rows = cursor.fetchall() if cursor.description else []
                return [tuple(cell.decode() if isinstance(cell, bytes) else cell for cell in row)
                        for row in rows]

            yield run

    def sql(self, statement: str, *values: object) -> Rows:
        with self.session() as run:
            return run(statement, *values)

    def columns(self, schema: str | None = None) -> dict[str, set[str]]:
        """The names of each table's columns."""
        tables: dict[str, set[str]] = {}
        for table, column in self.sql(
                "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = %s",
                schema or self.schema):
            tables.setdefault(table, set()).add(column)
        return tables

    def contents(self) -> dict[str, Rows]:
        return {table: sorted(self.sql(f"SELECT * FROM {table}")) for table in self.columns()}

    def put_back(self, contents: Mapping[str, Rows]) -> None:
        """Returns every table to earlier `contents` in one transaction, so no connection breaks."""
        with self.session() as run:
            run("BEGIN")
            for table, rows in contents.items():
                run(f"DELETE FROM {table}")
                for row in rows:
                    run(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(row))})", *row)
            run("COMMIT")


class PostgresDatabase(SharedDatabase):
    kind, administrator = "postgres", "postgres"
    without_tls = {"sslmode": "disable"}

    @property
    def schema(self) -> str:
        return "public"

    @property
    def quoted_name(self) -> str:
        return f'"{self.name}"'

    def parameter(self, name: str) -> str:
        return name

    def connect(self) -> Any:
        connection = psycopg2.connect(self.url(), client_encoding="UTF8")
        connection.autocommit = True
        return connection

    def add_user(self, password: str) -> str:
        """A user with rights in this database only."""
        user = f"user_{uuid.uuid4().hex[:12]}"
        self.sql(f"CREATE USER {user} PASSWORD %s", password)
        self.sql(f"GRANT ALL ON SCHEMA public TO {user}")
        return user

    @contextmanager
    def defaults(self, **settings: object) -> Iterator[None]:
        """What new connections begin with."""
        for name, value in settings.items():
            self.sql(f"ALTER DATABASE {self.quoted_name} SET {name} = %s", value)
        yield

    def raising(self, code: str) -> str:
        """A statement that fails with this SQLSTATE."""
        return f"DO $$ BEGIN RAISE 'staged failure' USING ERRCODE = '{code}'; END $$"


class MySqlDatabase(SharedDatabase):
    kind, administrator = "mysql", "root"
    without_tls = {"ssl_mode": "DISABLED"}

    @property
    def schema(self) -> str:
        return self.name

    @property
    def quoted_name(self) -> str:
        return f"`{self.name}`"

    def parameter(self, name: str) -> str:
        return name.replace("_", "-")

    def connect(self) -> Any:
        return pymysql.connect(host=HOST, port=self.server.port, user="root", database=self.name,
                               charset="utf8mb4", autocommit=True, sql_mode="STRICT_ALL_TABLES")

    def add_user(self, password: str, requirement: str = "NONE") -> str:
        """A user with rights in this database only."""
        user = f"user_{uuid.uuid4().hex[:12]}"
        self.sql(f"CREATE USER {user} IDENTIFIED BY %s REQUIRE {requirement}", password)
        self.sql(f"GRANT ALL ON {self.quoted_name}.* TO {user}")
        return user

    @contextmanager
    def defaults(self, **settings: object) -> Iterator[None]:
        """What new connections begin with, to any database of the server."""
        before = {name: self.sql(f"SELECT @@GLOBAL.{name}")[0][0] for name in settings}
        try:
            self._set_globals(settings)
            yield
        finally:
            self._set_globals(before)

    def _set_globals(self, settings: Mapping[str, object]) -> None:
        for name, value in settings.items():
            self.sql(f"SET GLOBAL {name} = %s", value)

    def raising(self, code: int) -> str:
        """A statement that fails with this error number."""
        return f"SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = {code}, MESSAGE_TEXT = 'staged failure'"
