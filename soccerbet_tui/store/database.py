"""A SQLite file with versioned migrations and one connection for each thread."""

import os
import sqlite3
import stat
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import quoted
from soccerbet_tui.store.backups import DailyBackup, backup_name, copy_database

Parameters = Sequence[Any] | Mapping[str, Any]

_MIGRATIONS = Path(__file__).with_name("migrations")
_BUSY_SECONDS = 30
_OLDEST_SQLITE = (3, 37)  # The first with STRICT tables.
_NO_PERMISSION = " You may lack permission to write to it or its folder."
# The errors of a file that cannot be written, with the usual cause where SQLite's words hide it.
_CANNOT_WRITE = {
    "SQLITE_FULL": "",
    "SQLITE_IOERR": " The disk may be full.",
    "SQLITE_READONLY": _NO_PERMISSION,
    "SQLITE_CANTOPEN": _NO_PERMISSION,
}
_CURES = {
    "records": "Use `restore`",
    "cache": "Delete it and import again",
    "prices": "Move it away. It holds only past live prices and tips, and your bets do not need it",
}


class UnusableFile(UserError):
    """The file is missing, damaged or too new, as opposed to busy or on a full disk."""


def check_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise UserError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and soccerbet-tui needs 3.37 or "
            "newer. Your files are untouched. Install a newer Python, as from python.org or uv."
        )


class Database:
    """`records` is what only the user has, `cache` can be imported again, `prices` is live."""

    def __init__(self, folder: Path, kind: Literal["records", "cache", "prices"]) -> None:
        self.kind = kind
        self.path = folder / f"{kind}.sqlite"
        self.backups = folder / "backups"
        self._daily = DailyBackup(self.path, self.backups)
        self._local = threading.local()
        # Finishes an upgrade with whatever a script cannot do, such as reading the other file.
        self.after_upgrade: Callable[[], None] = lambda: None
        self._is_upgraded = False
        self.refusal = ""  # If set, why nothing may be written.

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            with self.explained():
                self._local.connection = self._open()
            if self._is_upgraded:
                self._is_upgraded = False
                self.after_upgrade()
        connection: sqlite3.Connection = self._local.connection
        return connection

    def query(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with self.explained():
            return self.connection.execute(sql, parameters).fetchall()

    def number(self, sql: str, parameters: Parameters = ()) -> int:
        """The one value that a query gives, as a whole number. NULL is 0."""
        [(value,)] = self.query(sql, parameters)
        return int(value or 0)

    def execute(self, sql: str, parameters: Parameters = ()) -> int:
        """One write, in a transaction. Returns how many rows it changed."""
        with self.transaction() as connection:
            return connection.execute(sql, parameters).rowcount

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        with self.transaction() as connection:
            connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Takes the write lock before any read. One inside another joins it."""
        if self.refusal:
            raise UserError(self.refusal)
        connection = self.connection
        if connection.in_transaction:
            yield connection
            return
        if self._local.is_copy:  # The disk may have been mended since.
            with self.explained():
                connection = self._local.connection = self._connect()
            self._local.is_copy = False
        if self.kind == "records":
            self._daily.start()  # For an app left running overnight.
        with self.explained(), connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads that see one state of the file, whatever others write meanwhile."""
        connection = self.connection
        if connection.in_transaction:
            yield
            return
        with self.explained(), connection:
            connection.execute("BEGIN")
            yield

    def close(self) -> None:
        """Close this thread's connection."""
        self._daily.wait()
        if hasattr(self._local, "connection"):
            self._local.connection.close()
            del self._local.connection

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn SQLite's complaints about the file into messages."""
        try:
            yield
        except sqlite3.OperationalError as error:
            if str(error).startswith(("unsupported file format", "Could not decode")):
                raise UnusableFile(self.damage(quoted(str(error)))) from error
            cause = _CANNOT_WRITE.get(_error_name(error), "")
            raise UserError(f"Could not use {self.path}: {error}.{cause}") from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise  # A broken constraint or a bad statement is our fault, not the file's.
            raise UnusableFile(self.damage(str(error))) from error

    def damage(self, symptom: str) -> str:
        return f"{self.path} is damaged ({symptom}). {_CURES[self.kind]}."

    def _open(self) -> sqlite3.Connection:
        check_sqlite_version()
        self._local.is_copy = False
        try:
            return self._connect()
        except (sqlite3.OperationalError, OSError) as error:
            cannot_write = isinstance(error, OSError) or _error_name(error) in _CANNOT_WRITE
            if not (cannot_write and self.kind == "records" and self.path.is_file()):
                raise
        self._local.is_copy = True
        return self._copy_in_memory()

    def _copy_in_memory(self) -> sqlite3.Connection:
        """For reading on a full or read-only disk, where SQLite cannot make its side files."""
        no_locks = "win32-none" if os.name == "nt" else "unix-none"
        has_log = Path(f"{self.path}-wal").exists()
        how = f"mode=ro&vfs={no_locks}" if has_log else "immutable=1"
        copy = sqlite3.connect(":memory:", isolation_level=None)
        with closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?{how}", uri=True)) as file:
            file.execute("PRAGMA locking_mode = EXCLUSIVE")  # The log is then indexed in memory.
            file.backup(copy)
        self._checked_version(copy)
        _migrate(copy, self._scripts())
        copy.execute("PRAGMA query_only = ON")
        return copy

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite would take a missing or emptied file for a new one, and start the ledger again.
        if self.kind == "records" and any(self.backups.glob("*.sqlite")):
            if not self.path.exists():
                raise UnusableFile(
                    f"{self.path} is missing, but it has backups. Run `soccerbet-tui restore` to "
                    f"choose one. To start an empty ledger, move {self.backups} away."
                )
            if not self.path.stat().st_size:
                raise sqlite3.DatabaseError("it is empty")
        _mend_side_files(self.path)
        connection = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)
        try:
            self._prepare(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _scripts(self) -> list[Path]:
        return sorted((_MIGRATIONS / self.kind).glob("*.sql"))

    def _checked_version(self, connection: sqlite3.Connection) -> int:
        [(version, tables)] = connection.execute(
            "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version"
        )
        if version > len(self._scripts()):
            raise UnusableFile(f"{self.path} is from a newer soccerbet-tui. Upgrade to open it.")
        if version < 0 or (tables and not version):
            raise sqlite3.DatabaseError("it belongs to another program")
        return int(version)

    def _prepare(self, connection: sqlite3.Connection) -> None:
        precious, scripts = self.kind == "records", self._scripts()
        version = self._checked_version(connection)
        if self.kind == "cache":  # It counts only in a new file, which is then quicker to fill.
            connection.execute("PRAGMA page_size = 16384")
        _use_wal(connection)
        connection.execute(f"PRAGMA synchronous = {'FULL' if precious else 'NORMAL'}")
        connection.execute(f"PRAGMA fullfsync = {precious:d}")  # Plain fsync is weaker on macOS.
        connection.execute("PRAGMA foreign_keys = ON")
        if version < len(scripts):
            if version and precious:
                copy_database(connection, self.backups / backup_name(f"version-{version}"))
            _migrate(connection, scripts)
            self._is_upgraded = version > 0
        elif precious:
            self._daily.start()


def _error_name(error: Exception) -> str:
    """SQLITE_IOERR for SQLITE_IOERR_WRITE, and so on."""
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])


def _mend_side_files(path: Path) -> None:
    """Reading a read-only file leaves read-only side files, which block writes ever after."""
    for side in (Path(f"{path}-wal"), Path(f"{path}-shm")):
        with suppress(OSError):
            if not side.stat().st_mode & stat.S_IWUSR:
                side.chmod(path.stat().st_mode)


def _use_wal(connection: sqlite3.Connection) -> None:
    # When two processes create the file at once, SQLite fails this instead of waiting.
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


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
