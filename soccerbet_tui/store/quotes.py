"""Typed and live prices."""

import json
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from soccerbet_tui.core.clock import Clock, from_epoch
from soccerbet_tui.core.prices import Quote
from soccerbet_tui.core.selections import parse_selection
from soccerbet_tui.store.database import Database

# A week of live prices repeats a few values many thousands of times.
_selection = lru_cache(1024)(parse_selection)
_odds = lru_cache(4096)(Fraction)
_moment = lru_cache(4096)(from_epoch)


def add_quotes(records: Database, quotes: Iterable[Quote]) -> None:
    """A price given again for the same moment corrects the first."""
    with records.transaction() as connection:
        connection.executemany(
            "INSERT OR REPLACE INTO quotes (match_id, book, selection, odds, seen_at, source, lay)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (match_id, book, str(selection), str(odds), seen_at.timestamp(), source, lay)
                for match_id, book, selection, odds, seen_at, source, lay in quotes
            ),
        )


def list_quotes(
    records: Database, clock: Clock, match_ids: Sequence[str]
) -> dict[str, list[Quote]]:
    """Each match's prices as seen up to now, oldest first."""
    rows = records.query(
        "SELECT match_id, book, selection, odds, seen_at, source, lay FROM quotes"
        " WHERE match_id IN (SELECT value FROM json_each(?1)) AND (?2 IS NULL OR seen_at <= ?2)"
        " ORDER BY seen_at, id",
        (json.dumps(list(match_ids)), clock.as_of and clock.as_of.timestamp()),
    )
    quotes: dict[str, list[Quote]] = {}
    for match_id, book, selection, odds, seen_at, source, lay in rows:
        quotes.setdefault(match_id, []).append(
            Quote(
                match_id,
                book,
                _selection(selection),
                _odds(odds),
                _moment(seen_at),
                source,
                lay > 0,
            )
        )
    return quotes
