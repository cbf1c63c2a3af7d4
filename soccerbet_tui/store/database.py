"""A SQLite file with versioned migrations and one connection for each thread."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

from soccerbet_tui.core.errors import UserError

Parameters = Sequence[Any] | Mapping[str, Any]

_MIGRATIONS = Path(__file__).with_name("migrations")
_BUSY_SECONDS = 30


class Database:
    """`records` is what only the user has; `cache` is whatever can be imported again."""

    def __init__(self, folder: Path, kind: Literal["records", "cache"]) -> None:
        self.kind = kind
        self.path = folder / f"{kind}.sqlite"
        self.backups = folder / "backups"
        self._local = threading.local()

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            with self._explained():
                self._local.connection = self._open()
        connection: sqlite3.Connection = self._local.connection
        return connection

    def query(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with self._explained():
            return self.connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Takes the write lock before any read. One inside another joins it."""
        connection = self.connection
        if connection.in_transaction:
            yield connection
            return
        with self._explained(), connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        """Close this thread's connection."""
        if hasattr(self._local, "connection"):
            self._local.connection.close()
            del self._local.connection

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)
        scripts = sorted((_MIGRATIONS / self.kind).glob("*.sql"))
        version = _version(connection)
        if version > len(scripts):
            connection.close()
            raise UserError(f"{self.path} is from a newer soccerbet-tui. Upgrade to open it.")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA synchronous = {'FULL' if self.kind == 'records' else 'NORMAL'}")
        connection.execute("PRAGMA foreign_keys = ON")
        if version < len(scripts):
            if version and self.kind == "records":
                self.backups.mkdir(exist_ok=True)
                with closing(sqlite3.connect(self.backups / f"records-v{version}.sqlite")) as copy:
                    connection.backup(copy)
            _migrate(connection, scripts)
        return connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise UserError(f"Could not use {self.path}: {error}.") from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise  # A broken constraint or a bad statement is our fault, not the file's.
            cure = "Use `restore`" if self.kind == "records" else "Delete it and import again"
            raise UserError(f"{self.path} is damaged ({error}). {cure}.") from error


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _migrate(connection: sqlite3.Connection, scripts: Sequence[Path]) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Read again under the lock: another process may have just done the work.
        for script in scripts[_version(connection) :]:
            statement = ""
            for line in script.read_text("utf-8").splitlines(keepends=True):
                statement += line
                if sqlite3.complete_statement(statement):
                    connection.execute(statement)
                    statement = ""
        connection.execute(f"PRAGMA user_version = {len(scripts)}")
