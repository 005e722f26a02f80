"""One database on a scratch PostgreSQL or MySQL server, as its administrator sees it."""

import uuid
from contextlib import closing, contextmanager
from urllib.parse import quote, urlencode

import psycopg2
import pymysql

from scratch_servers import HOST, MariaDb, MySql, Postgres

SQL_ERRORS = (psycopg2.Error, pymysql.Error)


def scratch_server(kind, mysql_bin=None):
    """Not yet started. `kind` is postgres or mysql; the latter is MariaDB unless `mysql_bin` is given."""
    if kind == "postgres":
        return Postgres(["--max-connections=200"])
    return MySql(mysql_bin) if mysql_bin else MariaDb(["--innodb-log-file-size=16M"])


def fresh_database(server, name=None, options=""):
    """`options` end the CREATE DATABASE statement."""
    dialect = PostgresDatabase if isinstance(server, Postgres) else MySqlDatabase
    database = dialect(server, name or f"shop_{uuid.uuid4().hex[:12]}")
    dialect(server, server.default_database).sql(f"CREATE DATABASE {database.quoted_name} {options}")
    return database


class SharedDatabase:
    def __init__(self, server, name):
        self.server, self.name = server, name

    def url(self, login=None, address=None, **query):
        """`login` is user:password, as it is to be written. TLS is off unless `query` says otherwise.

        A parameter of None is left out, and an underscore in a MySQL parameter stands for a hyphen.
        """
        query = {self.parameter(name): value for name, value in (self.without_tls | query).items()
                 if value is not None}
        address = address or f"{HOST}:{self.server.port}"
        url = f"{self.kind}://{login or self.administrator}@{address}/{quote(self.name, safe='')}"
        return f"{url}?{urlencode(query, quote_via=quote)}" if query else url

    @contextmanager
    def session(self):
        """Gives a function that runs one statement, always on the same connection, and returns its rows."""
        with closing(self.connect()) as connection:
            def run(statement, *values):
                with connection.cursor() as cursor:
                    cursor.execute(statement, values or None)
                    rows = cursor.fetchall() if cursor.description else []
                return [tuple(cell.decode() if isinstance(cell, bytes) else cell for cell in row)
                        for row in rows]

            yield run

    def sql(self, statement, *values):
        with self.session() as run:
            return run(statement, *values)

    def columns(self, schema=None):
        """The names of each table's columns."""
        tables = {}
        for table, column in self.sql(
                "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = %s",
                schema or self.schema):
            tables.setdefault(table, set()).add(column)
        return tables

    def contents(self):
        return {table: sorted(self.sql(f"SELECT * FROM {table}")) for table in self.columns()}

    def put_back(self, contents):
        """Returns every table to earlier `contents` in one transaction, so no connection breaks."""
        with self.session() as run:
            run("BEGIN")
            for table, rows in contents.items():
                run(f"DELETE FROM {table}")
                for row in rows:
                    run(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(row))})", *row)
            run("COMMIT")


class PostgresDatabase(SharedDatabase):
    kind, administrator, schema = "postgres", "postgres", "public"
    without_tls = {"sslmode": "disable"}

    @property
    def quoted_name(self):
        return f'"{self.name}"'

    def parameter(self, name):
        return name

    def connect(self):
        connection = psycopg2.connect(self.url(), client_encoding="UTF8")
        connection.autocommit = True
        return connection

    def add_user(self, password):
        """A user with rights in this database only."""
        user = f"user_{uuid.uuid4().hex[:12]}"
        self.sql(f"CREATE USER {user} PASSWORD %s", password)
        self.sql(f"GRANT ALL ON SCHEMA public TO {user}")
        return user

    @contextmanager
    def defaults(self, **settings):
        """What new connections begin with."""
        for name, value in settings.items():
            self.sql(f"ALTER DATABASE {self.quoted_name} SET {name} = %s", value)
        yield

    def raising(self, code):
        """A statement that fails with this SQLSTATE."""
        return f"DO $$ BEGIN RAISE 'staged failure' USING ERRCODE = '{code}'; END $$"


class MySqlDatabase(SharedDatabase):
    kind, administrator = "mysql", "root"
    without_tls = {"ssl_mode": "DISABLED"}

    @property
    def schema(self):
        return self.name

    @property
    def quoted_name(self):
        return f"`{self.name}`"

    def parameter(self, name):
        return name.replace("_", "-")

    def connect(self):
        return pymysql.connect(host=HOST, port=self.server.port, user="root", database=self.name,
                               charset="utf8mb4", autocommit=True, sql_mode="STRICT_ALL_TABLES")

    def add_user(self, password, requirement="NONE"):
        """A user with rights in this database only."""
        user = f"user_{uuid.uuid4().hex[:12]}"
        self.sql(f"CREATE USER {user} IDENTIFIED BY %s REQUIRE {requirement}", password)
        self.sql(f"GRANT ALL ON {self.quoted_name}.* TO {user}")
        return user

    @contextmanager
    def defaults(self, **settings):
        """What new connections begin with, to any database of the server."""
        before = {name: self.sql(f"SELECT @@GLOBAL.{name}")[0][0] for name in settings}
        try:
            self._set_globals(settings)
            yield
        finally:
            self._set_globals(before)

    def _set_globals(self, settings):
        for name, value in settings.items():
            self.sql(f"SET GLOBAL {name} = %s", value)

    def raising(self, code):
        """A statement that fails with this error number."""
        return f"SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = {code}, MESSAGE_TEXT = 'staged failure'"
