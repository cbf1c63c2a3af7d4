"""Copies of the records file: on request, daily, and before a migration."""

import os
import sqlite3
import threading
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

DAYS_KEPT = 7
MONTHS_KEPT = 12


def backup_name(label: str) -> str:
    return f"{label}-{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}"[:-3] + ".sqlite"


def copy_database(source: sqlite3.Connection, target: Path) -> None:
    """Write one self-contained file. It takes the target's name only when whole and sound."""
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = target.with_name(f"{target.name}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            [(verdict,)] = copy.execute("PRAGMA quick_check(1)")
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def back_up_daily(source: sqlite3.Connection, folder: Path) -> None:
    """Keep the last few days of use, and the first day of each of the last months."""
    target = folder / f"daily-{datetime.now(UTC):%Y-%m-%d}.sqlite"
    if target.exists():
        return
    # A full disk must not stop the user from reading; a damaged file must not push out good copies.
    with suppress(OSError, sqlite3.Error):
        copy_database(source, target)
        dailies = sorted(folder.glob("daily-????-??-??.sqlite"), reverse=True)
        monthly = list({path.stem[:-3]: path for path in dailies}.values())[:MONTHS_KEPT]
        for path in set(dailies[DAYS_KEPT:]) - {target, *monthly}:
            path.unlink()
        for draft in folder.glob("*.sqlite.*.tmp*"):
            if draft.stat().st_mtime < time.time() - 3600:  # Left by a process that was killed.
                draft.unlink()
