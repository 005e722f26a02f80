"""A scratch MariaDB server."""

import os
from collections.abc import Sequence

from .database import Database
from .server import HOST, find_program


class MariaDb(Database):
    default_database = "scratch"

    def __init__(self, options: Sequence[str] = ()) -> None:
        super().__init__("mariadb", options)
        self.socket = self.folder / "mariadb.sock"
        # The clients would send a MYSQL_PWD that is meant for another server.
        self.environment.pop("MYSQL_PWD", None)

    def prepare(self) -> None:
        self._run_setup([find_program("mariadb-install-db", "mariadb-server"), *self._folder_options(),
                         "--auth-root-authentication-method=normal", "--skip-test-db"])
        (self.folder / "init.sql").write_text(f"create database if not exists {self.default_database};\n")

    def command(self) -> list[str]:
        return [
            find_program("mariadbd", "mariadb-server"), *self._folder_options(),
            f"--bind-address={HOST}", f"--port={self.port}", f"--socket={self.socket}",
            f"--init-file={self.folder}/init.sql",
            # Without a synced binary log, other connections see a commit before it is on disk.
            "--log-bin=binlog", "--sync-binlog=1", "--innodb-flush-log-at-trx-commit=1",
            *self.options]

    def url_of(self, database: str) -> str:
        return f"mysql://root@{HOST}:{self.port}/{database}"

    def connection_options(self) -> list[str]:
        """The first arguments of any of MariaDB's client programs."""
        return ["--no-defaults", "--protocol=tcp", f"--host={HOST}", f"--port={self.port}", "--user=root",
                "--skip-ssl"]

    def client_command(self, database: str) -> list[str]:
        return [find_program("mariadb", "mariadb-client"), *self.connection_options(), "--batch",
                "--skip-column-names", "--default-character-set=utf8mb4", database]

    def _folder_options(self) -> list[str]:
        # A starting server deletes the temporary tables it finds, so two must not share a tmpdir.
        options = ["--no-defaults", f"--datadir={self.folder}/data", f"--tmpdir={self.folder}"]
        return [*options, "--user=root"] if os.geteuid() == 0 else options
