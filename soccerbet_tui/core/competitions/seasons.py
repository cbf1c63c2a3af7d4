"""Seasons' names, and which season a date belongs to."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from soccerbet_tui.core.clock import MATCH_YEARS
from soccerbet_tui.core.competitions.catalogue import COMPETITIONS

_FIRST_MONTH = 7
_SUMMER_BREAK = timedelta(days=25)
_LONGEST_SEASON = timedelta(days=400)
_NEXT_ROUND = timedelta(days=14)


class SeasonSpan(NamedTuple):
    season: str
    first: date
    last: date
    matches: int


@cache
def season_name(start_year: int, split: bool = True) -> str:
    return f"{start_year}-{(start_year + 1) % 100:02}" if split else str(start_year)


def parse_season(text: str) -> str:
    """`2025/2026`, `2025-26`, `25/26` or `2025` under our name for it; otherwise empty."""
    typed = re.sub(r"^(\d)[,. \xa0\u202f](?=\d{3}$)", r"\1", text.strip())  # A year shown as 2,025.
    pattern = r"(\d{4}|\d\d(?= ?[-–/]))(?:\.0| ?[-–/] ?(?:\d\d)?(\d\d))?"
    if not (parts := re.fullmatch(pattern, typed, re.ASCII)):
        return ""
    year = int(parts[1])
    if year < 100:
        year += 2000 if year < 70 else 1900
    if year not in MATCH_YEARS or (parts[2] and int(parts[2]) != (year + 1) % 100):
        return ""
    return season_name(year, split=bool(parts[2]))


def season_on(day: date, split: bool = True) -> str:
    return season_name(day.year - (split and day.month < _FIRST_MONTH), split)


def is_split(league: str, days: Iterable[date]) -> bool:
    """Whether seasons cross the new year. For a user's own league, its match days show it."""
    if league in COMPETITIONS:
        return not COMPETITIONS[league].calendar_year
    months = [day.month for day in days]
    return months.count(6) + months.count(7) <= months.count(12) + months.count(1)


def seasons_of_results(league: str, days: Iterable[date]) -> dict[date, str]:
    """Each day's season, where one that overruns into July lasts until play stops."""
    in_order = sorted(set(days))
    split = is_split(league, in_order)
    runs: list[list[date]] = []
    for day in in_order:
        if not runs or day - runs[-1][-1] >= _SUMMER_BREAK:
            runs.append([])
        runs[-1].append(day)
    seasons = {}
    for run in runs:
        overran = split and run[-1].month in (7, 8) and run[-1] - run[0] < _LONGEST_SEASON
        seasons.update({day: season_on(run[0] if overran else day, split) for day in run})
    return seasons


def labelled_seasons(
    league: str, days: Mapping[str, Sequence[date]], split: bool | None
) -> dict[tuple[str, date], str]:
    """The season of each label and day in a file. `split` is what stored seasons show, if any.

    `2021` may mean 2020-21, 2021-22 or 2021, so a label only groups matches, and their dates name
    the group. A known league's days are left out where the date alone says the same: they then
    follow whatever seasons are stored.
    """
    groups = {
        label: sorted(each)
        for label, each in days.items()
        if any(map(str.isdigit, label))
        and (max(each) - min(each) < _LONGEST_SEASON or "-" in parse_season(label))
    }
    if league in COMPETITIONS:
        split = not COMPETITIONS[league].calendar_year
    elif split is None:
        split = any(
            parse_season(label) != str(each[0].year) or each[0].year != each[-1].year
            for label, each in groups.items()
        )
    seasons = {}
    for label, each in groups.items():
        season = parse_season(label)
        if not (split and "-" in season):
            season = season_on(each[len(each) // 2], split)
        for day in each:
            if league not in COMPETITIONS or season != season_on(day, split):
                seasons[label, day] = season
    return seasons


def season_among(day: date, known: Sequence[SeasonSpan], split: bool) -> str:
    """The season of a fixture, going by those that other sources have named (oldest first)."""
    begun = [span for span in known if span.first <= day]
    if not begun:
        return season_on(day, "-" in known[0].season if known else split)
    for span in reversed(begun):
        if day <= span.last + _NEXT_ROUND:
            return span.season
    return season_on(day, "-" in begun[-1].season)
