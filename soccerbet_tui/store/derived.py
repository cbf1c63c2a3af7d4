"""Writing a season's matches, as derived from its reports."""

import hashlib
import marshal
from collections.abc import Iterable
from datetime import date
from functools import lru_cache, reduce
from typing import Any

from soccerbet_tui.core import cutoff
from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.core.matches import make_match_id
from soccerbet_tui.core.meetings import Meeting
from soccerbet_tui.store.database import Database
from soccerbet_tui.store.packing import merge_statistics

_COLUMNS = 18
_FINGERPRINT_BYTES = 5  # Small enough for millions of them to be summed.


def replace_season(cache: Database, league: str, season: str, meetings: Iterable[Meeting]) -> int:
    """Write only what differs, and say how many matches are new or changed."""
    rows = [_row(league, season, meeting) for meeting in meetings]
    stored = {
        row[0]: row[1:]
        for row in cache.query(
            "SELECT match_id, early_id, closing_id, fingerprint FROM matches"
            " WHERE match_id > ?1 || ':' AND match_id < ?1 || ';'",
            (f"{league}:{season}",),
        )
    }
    changed = [row for row in rows if stored.get(row[0]) != row[-3:]]
    gone = stored.keys() - {row[0] for row in rows}
    if not changed and not gone:
        return 0
    days = [row[3] for row in rows]
    with cache.transaction() as connection:
        connection.executemany("DELETE FROM matches WHERE match_id = ?", zip(gone))
        connection.executemany(
            f"INSERT OR REPLACE INTO matches VALUES ({', '.join('?' * _COLUMNS)})", changed
        )
        connection.execute("DELETE FROM seasons WHERE league = ? AND season = ?", (league, season))
        if rows:
            connection.execute(
                "INSERT INTO seasons VALUES (?, ?, ?, ?, ?, ?)",
                (league, season, min(days), max(days), len(rows), sum(row[-1] for row in rows)),
            )
    return len(changed)


def _row(league: str, season: str, meeting: Meeting) -> tuple[Any, ...]:
    lead, result, kickoff = meeting.lead, meeting.result, meeting.kickoff
    early, closing = meeting.early, meeting.closing
    finishes = _finishes(lead.day, kickoff)
    postponed_from = None
    if result is None:
        postponed_from = 0 if meeting.called_off else finishes if meeting.lapsed else None
    content = (
        make_match_id(league, season, lead.home, lead.away, meeting.number),
        league,
        season,
        lead.day,
        kickoff,
        lead.home,
        lead.away,
        meeting.number,
        result and result.home_goals,
        result and result.away_goals,
        result.looks_awarded if result else 0,
        postponed_from,
        cutoff.cutoff_day(lead.day),
        finishes,
        reduce(merge_statistics, [report.statistics for report in meeting.agreeing]),
    )
    checksums = (early and early.early_checksum, closing and closing.closing_checksum)
    # Version 2 writes equal values alike, whether or not they are the same object.
    digest = hashlib.blake2b(marshal.dumps((content, checksums), 2), digest_size=_FINGERPRINT_BYTES)
    return (
        *content,
        early and 2 * early.report_id,
        closing and 2 * closing.report_id + 1,
        int.from_bytes(digest.digest()),
    )


@lru_cache(maxsize=16_384)
def _finishes(day: int, kickoff: int | None) -> int:
    start = None if kickoff is None else from_epoch(kickoff)
    return int(cutoff.finishes_at(date.fromordinal(day), start).timestamp())
