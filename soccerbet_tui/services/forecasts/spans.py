"""Leagues and dates cut into pieces that can be forecast apart, each in little memory."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from datetime import date
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.competitions.seasons import SeasonSpan
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.matches import seasons_of

_MATCHES_A_SPAN = 9_000  # Each span also reads the seasons before it, so smaller ones waste more.
_SEASONS_READ_BEFORE = 2  # By the default model.


class HistoryPart(NamedTuple):
    leagues: tuple[str, ...]
    first: date
    last: date
    years: range = range(date.max.year + 1)  # In which its seasons start.
    matches: int = 0  # Roughly, with those that a model reads before them.

    def holds(self, match: Match) -> bool:
        return match.league in self.leagues and int(match.season[:4]) in self.years


def split(
    workspace: Workspace, leagues: Collection[str], first: date | None, last: date | None
) -> list[HistoryPart]:
    """By rating pool, then by whole seasons. There is always at least one."""
    pools: dict[str, list[str]] = defaultdict(list)
    for code in dict.fromkeys(leagues):
        pools[competition(code).rating_pool].append(code)
    dates = first or date.min, last or date.max
    spans = [span for codes in pools.values() for span in _spans(workspace, tuple(codes), *dates)]
    return spans or [HistoryPart(tuple(leagues), *dates)]


def _spans(
    workspace: Workspace, codes: tuple[str, ...], first: date, last: date
) -> Iterator[HistoryPart]:
    by_year: dict[int, list[SeasonSpan]] = defaultdict(list)
    sizes: Counter[int] = Counter()
    for code in codes:
        for season in seasons_of(workspace.cache, code):
            sizes[int(season.season[:4])] += season.matches
            if season.first <= last and season.last >= first:
                by_year[int(season.season[:4])].append(season)
    years = sorted(by_year)
    matches = sum(sizes[year] for year in years)
    count = min(max(math.ceil(matches / _MATCHES_A_SPAN), 1), len(years))
    for piece in range(count):
        own = years[len(years) * piece // count : len(years) * (piece + 1) // count]
        seasons = [season for year in own for season in by_year[year]]
        yield HistoryPart(
            codes,
            max(first, min(season.first for season in seasons)),
            min(last, max(season.last for season in seasons)),
            range(own[0], own[-1] + 1),
            sum(sizes[year] for year in range(own[0] - _SEASONS_READ_BEFORE, own[-1] + 1)),
        )
