"""Which match each set of live prices is filed under."""

from collections.abc import Iterable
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


def refile(records: Database, filing: Filing, match_id: str) -> None:
    with records.transaction() as connection:
        connection.execute(
            "UPDATE OR REPLACE quotes SET match_id = ? WHERE match_id = ? AND source = 'live'",
            (match_id, filing.match_id),
        )
        save_filings(records, [filing._replace(match_id=match_id)])
