"""The rows of a table of matches as reports: league, date, kick-off, clubs and score."""

import re
import statistics
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, tzinfo
from functools import lru_cache
from itertools import compress, count, repeat
from operator import eq, is_
from zoneinfo import ZoneInfo

from soccerbet_tui.core.clock import MATCH_YEARS, UK, Clock
from soccerbet_tui.core.columns import Fields, map_distinct, take
from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.ties import round_name
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.identity.club_names import name_key
from soccerbet_tui.core.identity.reports import LeftOut
from soccerbet_tui.sources.matches.layouts import WORDS, MatchLayout
from soccerbet_tui.sources.matches.leagues import read_leagues
from soccerbet_tui.sources.matches.options import MatchOptions
from soccerbet_tui.sources.matches.scores import NoScore, read_scores
from soccerbet_tui.sources.tables.cells import is_name
from soccerbet_tui.sources.tables.columns import Columns
from soccerbet_tui.sources.tables.dates import DateAndTime, DateOrder, parse_time, read_dates

_SAME_BATCH_DAYS = 14
_BETWEEN_CLUBS = (re.compile(r" (?:v|vs|versus)\.? ", re.IGNORECASE), re.compile(" [-–—x] "))


def read_reports(
    columns: Columns, layout: MatchLayout, options: MatchOptions, left_out: LeftOut
) -> Fields:
    """The fields of `MatchReport`, each `row`'s index and its clubs' keys.

    Seasons are as the file labels them. Unusable rows go to `left_out`.
    """
    table = columns.table
    leagues = read_leagues(columns, layout, options)
    zones = map_distinct(lambda code: _zone(code, layout, options), leagues)
    rounds = _rounds(columns, leagues)
    moments = _moments(columns, layout, options.dates)
    homes, aways = read_clubs(columns)
    statuses = columns["status"]
    unplayed = map_distinct(_unplayed, statuses)
    scores = [why or score for why, score in zip(unplayed, read_scores(columns), strict=True)]
    keys = {name: name_key(name) for name in {*homes, *aways} if is_name(name)}
    home_keys, away_keys = (list(map(keys.get, names)) for names in (homes, aways))
    # A row that has several faults is listed under the first.
    faults: dict[str, Iterable[int]] = {
        "the file is cut off part-way through it": [table.cut_off] if table.cut_off else [],
        "no readable date": _where(moments, None),
        "a club's name is missing or is not a name": [
            *_where(home_keys, None),
            *_where(away_keys, None),
        ],
        "a club plays itself": compress(count(), map(eq, home_keys, away_keys)),
        "no league": _where(leagues, ""),
        "the score is not two whole numbers": _where(scores, NoScore.UNREADABLE),
        "more numbers than columns, so they may have shifted": (
            () if layout.feed else table.overflowing
        ),
    }
    fields: Fields = {
        "row": range(len(table)),
        "league": leagues,
        "date": [moment and moment.date for moment in moments],
        "home": homes,
        "away": aways,
        "home_key": home_keys,
        "away_key": away_keys,
        "kickoff": list(map(_kickoff, moments, zones)),
        "season": columns["season"],
        "score": [score if isinstance(score, tuple) else None for score in scores],
        "postponed": list(map(is_, scores, repeat(NoScore.CALLED_OFF))),
        "looks_awarded": list(map(bool, _marked("irregular", statuses))),
        "neutral": _marked("yes", columns["neutral"]),
        "referee": map_distinct(lambda name: name if is_name(name) else "", columns["referee"]),
        "round": rounds,
    }
    unusable = {row: fault for fault, rows in reversed(faults.items()) for row in rows}
    for row, fault in sorted(unusable.items()):
        left_out.add(fault, table.row_numbers[row])
    return take(fields, [row for row in range(len(table)) if row not in unusable])


def read_clubs(columns: Columns) -> tuple[list[str], list[str]]:
    """Home clubs and away clubs."""
    has_sides = columns.has("home", "away")
    # Beside a column of `A v B`, Home and Away may be odds or goals.
    if not columns.has("match") or (has_sides and _names_clubs(columns)):
        return columns["home"], columns["away"]
    pairs = [_split_clubs(text) for text in columns["match"]]
    return [home for home, _ in pairs], [away for _, away in pairs]


def mend_years(reports: Fields) -> int:
    """A fixture list holds one batch, so a row that is whole years away from it is a slip."""
    days = reports["date"] = list(reports["date"])
    kickoffs = reports["kickoff"] = list(reports["kickoff"])
    # Where rows are years apart, the recent ones are right, however few.
    latest = max((day for day in days if day.year <= Clock().today().year), default=min(days))
    middle = statistics.median_high(day for day in days if day.year >= latest.year - 1)
    mended = 0
    for row, (written, kickoff) in enumerate(zip(days, kickoffs, strict=True)):
        if abs((written - middle).days) < 365 - _SAME_BATCH_DAYS:
            continue
        for year in (middle.year - 1, middle.year, middle.year + 1):
            day = date(year, written.month, 1) + (written - written.replace(day=1))
            if abs((day - middle).days) <= _SAME_BATCH_DAYS:
                clock = kickoff.astimezone(UK).time() if kickoff else None
                days[row], kickoffs[row] = day, _kickoff(DateAndTime(day, clock), UK)
                mended += 1
    return mended


def _where(column: Iterable[object], value: object) -> Iterator[int]:
    return compress(count(), map(eq, column, repeat(value)))


def _unplayed(status: str) -> NoScore | None:
    if status and WORDS["called_off"].fullmatch(status):
        return NoScore.CALLED_OFF
    return NoScore.TO_COME if status and WORDS["not_played"].fullmatch(status) else None


def _names_clubs(columns: Columns) -> bool:
    cells = [cell for cell in columns.peek(columns.place("home")) if cell]
    return sum(map(is_name, cells)) * 2 > len(cells)


def _split_clubs(text: str) -> tuple[str, str]:
    for between in _BETWEEN_CLUBS if text else ():
        if len(clubs := between.split(text)) == 2:
            return clubs[0], clubs[1]
    return text, ""


def _rounds(columns: Columns, leagues: list[str]) -> list[str]:
    """A league's rounds are not kept."""
    cups = {code for code in set(leagues) if not competition(code).is_league}
    if not cups:
        return columns.peek(None)
    names = map_distinct(round_name, columns["round"])
    return [name if code in cups else "" for code, name in zip(leagues, names, strict=True)]


def _marked(word: str, cells: list[str]) -> list[bool | None]:
    return map_distinct(lambda cell: bool(WORDS[word].fullmatch(cell)) if cell else None, cells)


def _zone(code: str, layout: MatchLayout, options: MatchOptions) -> tzinfo | None:
    name = competition(code).zone if layout.zone == "venue" else layout.zone
    return ZoneInfo(name) if name and (layout.feed or not options.zone_is_given) else options.zone


@lru_cache(maxsize=4096)
def _kickoff(moment: DateAndTime | None, zone: tzinfo | None) -> datetime | None:
    if moment is None or moment.time is None:
        return None
    return datetime.combine(moment.date, moment.time, moment.time.tzinfo or zone).astimezone(UTC)


def _moments(
    columns: Columns, layout: MatchLayout, order: DateOrder | None
) -> list[DateAndTime | None]:
    cells = columns["date"]
    clocks = (
        columns["time"] if columns.place("time") != columns.place("date") else columns.peek(None)
    )
    pairs = list(zip(cells, clocks, strict=True))
    distinct = dict.fromkeys(pairs)
    days = [day for day, _ in distinct]
    try:
        moments = read_dates(days, "day-first" if layout.feed else order, MATCH_YEARS)
    except UserError:
        if not layout.feed or order != "month-first":
            raise
        moments = read_dates(days, order)  # A spreadsheet has plainly rewritten them.
    # Programs write a bare date as its midnight.
    has_times = not {moment.time for moment in moments if moment} <= {None, time()}
    # FBref adds the reader's own time in brackets.
    times = {clock: parse_time(clock.partition(" (")[0]) for clock in set(clocks)}
    timed = {
        pair: at and DateAndTime(at.date, times[pair[1]] or (at.time if has_times else None))
        for pair, at in zip(distinct, moments, strict=True)
    }
    return list(map(timed.__getitem__, pairs))
