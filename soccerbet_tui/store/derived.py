"""Writing a season's matches, as derived from its reports."""

import marshal
import zlib
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.core.columns import Fields, map_distinct, take, to_columns
from soccerbet_tui.core.competitions import cutoff
from soccerbet_tui.core.competitions.matches import make_match_id
from soccerbet_tui.core.identity.meetings import Meeting
from soccerbet_tui.core.identity.reports import StoredReport
from soccerbet_tui.store.bulk import insert_columns
from soccerbet_tui.store.database import Database

# Fingerprints are summed. Bare CRCs are linear, so two swapped scores could cancel out.
_MIXER, _MODULUS = 2_654_435_761, 2**38 - 45
# The columns that show whether a match has changed.
_MARKS = ("early_id", "closing_id", "fingerprint", "unconfirmed", "neutral", "referee")


def replace_season(cache: Database, league: str, season: str, meetings: Iterable[Meeting]) -> int:
    """Write only what differs, and say how many matches are new or changed."""
    columns = _columns(league, season, meetings)
    ids, days = columns["match_id"], columns["day"]
    rows = cache.query(
        f"SELECT match_id, {', '.join(_MARKS)} FROM matches"
        " WHERE match_id > ?1 || ':' AND match_id < ?1 || ';'",
        (f"{league}:{season}",),
    )
    places = dict(zip(ids, range(len(ids)), strict=True))
    marks = [columns[name] for name in _MARKS]
    outdated = [
        match_id
        for match_id, *stored in rows
        if match_id not in places or stored != [each[places[match_id]] for each in marks]
    ]
    standing = {row[0] for row in rows}.difference(outdated)
    changed = [place for match_id, place in places.items() if match_id not in standing]
    if not changed and not outdated:
        return 0
    with cache.transaction() as connection:
        connection.executemany("DELETE FROM matches WHERE match_id = ?", zip(outdated))
        insert_columns(connection, "matches", take(columns, changed))
        connection.execute("DELETE FROM seasons WHERE league = ? AND season = ?", (league, season))
        if ids:
            connection.execute(
                "INSERT INTO seasons VALUES (?, ?, ?, ?, ?, ?)",
                (league, season, min(days), max(days), len(ids), sum(columns["fingerprint"])),
            )
    return len(changed)


def _columns(league: str, season: str, meetings: Iterable[Meeting]) -> Fields:
    met = to_columns(Meeting, meetings)
    facts = to_columns(StoredReport, met["facts"])
    numbers, days = met["number"], facts["day"]
    leagues, seasons = [league] * len(days), [season] * len(days)
    finishes = list(map(_finishes, days, facts["kickoff"]))
    called_off = zip(facts["postponed"], facts["home_goals"], met["lapsed"], finishes, strict=True)
    content: Fields = {
        "match_id": [*map(make_match_id, leagues, seasons, facts["home"], facts["away"], numbers)],
        "league": leagues,
        "season": seasons,
        **{name: facts[name] for name in ("day", "kickoff", "home", "away")},
        "meeting": numbers,
        **{name: facts[name] for name in ("home_goals", "away_goals", "looks_awarded")},
        "postponed_from": [
            0 if postponed and goals is None else end if lapsed else None
            for postponed, goals, lapsed, end in called_off
        ],
        "priced_from": map_distinct(cutoff.cutoff_day, days),
        "finishes": finishes,
        "statistics": facts["statistics"],
    }
    tie: Fields = {
        "may_include_extra_time": [1 if flag else 0 for flag in met["may_include_extra_time"]],
        "round": facts["round"],
        "leg": met["leg"],
        "ending": facts["ending"],
        "home_country": [home for home, _ in met["countries"]],
        "away_country": [away for _, away in met["countries"]],
    }
    early, closing = facts["early_checksum"], facts["closing_checksum"]
    unconfirmed = [1 if flag else 0 for flag in met["unconfirmed"]]
    neutral = [flag or 0 for flag in facts["neutral"]]
    marked = zip(zip(*content.values(), strict=True), early, closing, strict=True)
    fingerprints = _hashes(marked, tie) + np.array(unconfirmed, int) + 2 * np.array(neutral, int)
    return {
        **content,
        **tie,
        "early_id": _prices_ids(met["early_from"], early, 0),
        "closing_id": _prices_ids(met["closing_from"], closing, 1),
        "fingerprint": fingerprints.tolist(),
        "unconfirmed": unconfirmed,
        "neutral": neutral,
        "referee": facts["referee"],
    }


def _prices_ids(
    report_ids: Iterable[int], checksums: Iterable[int | None], closing: int
) -> list[int | None]:
    pairs = zip(report_ids, checksums, strict=True)
    return [None if checksum is None else 2 * report_id + closing for report_id, checksum in pairs]


def _hashes(marked: Iterable[tuple[Any, ...]], tie: Fields) -> NDArray[np.int64]:
    if any(map(any, tie.values())):
        pairs = zip(marked, zip(*tie.values(), strict=True), strict=True)
        marked = ((*marks, extras) if any(extras) else marks for marks, extras in pairs)
    # Version 2 writes equal values alike, whether or not they are the same object.
    crcs = np.fromiter(map(zlib.crc32, map(marshal.dumps, marked, repeat(2))), np.uint64)
    return (crcs * _MIXER % _MODULUS).astype(np.int64)


@lru_cache(maxsize=16_384)
def _finishes(day: int, kickoff: int | None) -> int:
    start = None if kickoff is None else from_epoch(kickoff)
    return int(cutoff.finishes_at(date.fromordinal(day), start).timestamp())
