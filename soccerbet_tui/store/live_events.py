"""Which match each set of live prices is filed under."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.store.database import Database

WAITING = "waiting:"


class Filing(NamedTuple):
    league: str
    home: str
    away: str
    kickoff: datetime
    match_id: str


def save_filings(records: Database, filings: Iterable[Filing]) -> None:
    with records.transaction() as connection:
        connection.executemany(
            "INSERT OR REPLACE INTO live_events VALUES (?, ?, ?, ?, ?)",
            [(*filing[:3], filing.kickoff.timestamp(), filing.match_id) for filing in filings],
        )


def open_filings(records: Database, since: datetime) -> list[Filing]:
    """Those whose match is recent or yet to come, or has never been found."""
    rows = records.query(
        "SELECT * FROM live_events WHERE kickoff >= ? OR match_id LIKE ?",
        (since.timestamp(), f"{WAITING}%"),
    )
    return [Filing(league, home, away, from_epoch(at), key) for league, home, away, at, key in rows]


def refile(records: Database, moves: Sequence[tuple[Filing, str]]) -> None:
    """Give each filing's prices its new id. Two steps, since one may take the id of another."""
    steps = [(filing.match_id, f"moving:{match_id}") for filing, match_id in moves]
    steps += [(f"moving:{match_id}", match_id) for _, match_id in moves]
    with records.transaction() as connection:
        connection.executemany(
            "UPDATE OR REPLACE quotes SET match_id = ?2 WHERE match_id = ?1 AND source = 'live'",
            steps,
        )
        save_filings(records, [filing._replace(match_id=match_id) for filing, match_id in moves])
