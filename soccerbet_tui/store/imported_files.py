"""Which files' contents are already in the cache, by hash."""

from collections.abc import Mapping

from soccerbet_tui.core.identity.reports import Source
from soccerbet_tui.store.database import Database


def leagues_of(cache: Database, digest: str) -> list[str]:
    """The leagues that the file held; none if it has yet to be imported."""
    rows = cache.query("SELECT DISTINCT league FROM imported_files WHERE digest = ?", (digest,))
    return [league for (league,) in rows]


def remember(
    cache: Database, digest: str, source: Source, spans: Mapping[str, tuple[int, int]]
) -> None:
    """`spans` are each league's first and last days in the file."""
    cache.execute_many(
        "INSERT INTO imported_files VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
        " first_day = min(first_day, excluded.first_day),"
        " last_day = max(last_day, excluded.last_day)",
        [(digest, league, int(source), *span) for league, span in spans.items()],
    )


def forget(cache: Database, league: str, source: Source, first_day: int, last_day: int) -> None:
    """Files that spoke of these days have been overruled, so importing one again must count."""
    cache.execute(
        "DELETE FROM imported_files WHERE digest IN (SELECT digest FROM imported_files"
        " WHERE league = ? AND source = ? AND first_day <= ? AND last_day >= ?)",
        (league, int(source), last_day, first_day),
    )
