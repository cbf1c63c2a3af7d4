"""Writing many rows quickly."""

import sqlite3
from concurrent.futures import Executor
from contextlib import closing
from typing import Any

from soccerbet_tui.core.columns import Fields
from soccerbet_tui.store.database import Database

_ROWS_A_STATEMENT = (32, 4, 1)
_LONGEST_LOG = 4_000  # Pages. The writer then checkpoints too, so that the log starts again.

# These change no value. Without them, sqlite3 searches for an adapter for each one that it binds,
# which takes a third of an insert's time.
sqlite3.register_adapter(bytes, bytes)
sqlite3.register_adapter(type(None), {None: None}.get)


def checkpoint_aside(cache: Database, thread: Executor) -> None:
    """Between commits: another thread moves the log into the file, and waits for the disk."""

    def checkpoint() -> None:
        with closing(cache):
            cache.query("PRAGMA wal_checkpoint")

    cache.query(f"PRAGMA wal_autocheckpoint = {_LONGEST_LOG}")
    thread.submit(checkpoint)


def insert_columns(connection: sqlite3.Connection, table: str, columns: Fields) -> None:
    """New rows, inside a transaction. The first column must tell them apart.

    Most of the cost is in statements and bound values. So a statement takes several rows, and a
    value that they all share is bound once. OR FAIL spares SQLite a journal for each statement.
    """
    key, *others = columns
    if not (count := len(columns[key])):
        return
    shared = {
        name: values[0]
        for name in others
        if (values := columns[name])[0] == values[-1] and values.count(values[0]) == count
    }
    varied = [name for name in columns if name not in shared]
    width = len(varied)
    cells: list[Any] = [None] * (count * width)
    for place, name in enumerate(varied):
        cells[place::width] = columns[name]
    insert = (
        f"INSERT OR FAIL INTO {table} ({', '.join([*shared, *varied])})"
        f" SELECT {'?, ' * len(shared)}* FROM"
    )
    marks, common, done = f"({', '.join('?' * width)})", [*shared.values()], 0
    for rows in _ROWS_A_STATEMENT:
        step = rows * width
        starts = range(done, len(cells) - step + 1, step)
        connection.executemany(
            f"{insert} (VALUES {', '.join([marks] * rows)})",
            (common + cells[start : start + step] for start in starts),
        )
        done += len(starts) * step
