"""Many matches as columns, in date order: what models learn from and forecast."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.probability.forecasts import Floats, Forecasts, Rows

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class MatchTable:
    """Paired columns hold home then away. Whatever is unknown is NaN."""

    leagues: tuple[str, ...]
    clubs: tuple[str, ...]  # One entry for each club of each country, whatever its division.
    match_id: NDArray[np.object_]
    league: NDArray[np.intp]  # Index into `leagues`.
    season: NDArray[np.intp]  # The year in which it starts.
    day: NDArray[np.intp]  # `date.toordinal()`.
    teams: NDArray[np.intp]  # Paired indexes into `clubs`.
    early: Forecasts  # The consensus of the early prices; in the live week, of the newest.
    closing: Forecasts
    goals: Floats
    shots: Floats
    shots_on_target: Floats
    xg: Floats
    neutral: NDArray[np.bool_]  # Neither side is at home.
    squads: Floats | None = None  # Squad ratings as known at each match's cut-off.
    countries: tuple[str, ...] = ()  # Of `clubs`.
    kickoff: Floats | None = None  # In seconds since 1970.

    @classmethod
    def merged(cls, parts: Sequence["MatchTable"]) -> tuple["MatchTable", list[NDArray[np.intp]]]:
        """Stored tables as one, in the store's order, and where each one's rows have gone."""
        if len(parts) == 1:
            return parts[0], [np.arange(len(parts[0]))]

        def joined(name: str) -> NDArray[Any]:
            return np.concatenate([getattr(part, name) for part in parts])

        order, places = merge_order(parts)
        leagues: dict[str, int] = {}
        clubs: dict[tuple[str, str], int] = {}
        league = [_numbered(leagues, part.leagues)[part.league] for part in parts]
        teams = [_numbered(clubs, zip(p.countries, p.clubs, strict=True))[p.teams] for p in parts]
        plain = [
            "match_id",
            "season",
            "day",
            "goals",
            "shots",
            "shots_on_target",
            "xg",
            "neutral",
            "kickoff",
        ]
        columns: dict[str, Any] = {name: joined(name)[order] for name in plain}
        for name in ("early", "closing"):
            readings = zip(places, (getattr(part, name) for part in parts), strict=True)
            columns[name] = Forecasts.gather(len(order), list(readings))
        table = cls(
            leagues=tuple(leagues),
            clubs=tuple(club for _, club in clubs),
            countries=tuple(country for country, _ in clubs),
            league=np.concatenate(league)[order],
            teams=np.concatenate(teams)[order],
            **columns,
        )
        return table, places

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, rows: Rows) -> "MatchTable":
        return MatchTable(
            self.leagues,
            self.clubs,
            self.match_id[rows],
            self.league[rows],
            self.season[rows],
            self.day[rows],
            self.teams[rows],
            self.early[rows],
            self.closing[rows],
            self.goals[rows],
            self.shots[rows],
            self.shots_on_target[rows],
            self.xg[rows],
            self.neutral[rows],
            None if self.squads is None else self.squads[rows],
            self.countries,
            None if self.kickoff is None else self.kickoff[rows],
        )

    @property
    def played(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.goals[:, 0])

    @property
    def results(self) -> NDArray[np.intp]:
        """0, 1 or 2 for a home win, a draw or an away win. For played matches only."""
        return (1 - np.sign(self.goals[:, 0] - self.goals[:, 1])).astype(np.intp)

    def country_of(self, club: int) -> str:
        return self.countries[club] if club < len(self.countries) else ""

    def in_leagues(self, codes: tuple[str, ...] | list[str]) -> NDArray[np.bool_]:
        return np.array([code in codes for code in self.leagues], bool)[self.league]

    def with_fixture(self, league: str, day: int, home: str, away: str) -> "MatchTable":
        """A copy that ends with a match of the league's last season, of which nothing is known."""
        latest = np.flatnonzero(self.in_leagues([league]))[-1]
        clubs = (*self.clubs, *(club for club in (home, away) if club not in self.clubs))
        table = replace(self[np.append(np.arange(len(self)), latest)], clubs=clubs)
        table.match_id[-1], table.day[-1], table.neutral[-1] = "", day, False
        table.teams[-1] = clubs.index(home), clubs.index(away)
        table.early.values[-1] = table.closing.values[-1] = Forecasts.blank(1).values
        for column in (table.goals, table.shots, table.shots_on_target, table.xg):
            column[-1] = np.nan
        return table

    def before_kickoff(self) -> "MatchTable":
        """The same matches without their results, statistics or closing prices."""
        unknown = np.full_like(self.goals, np.nan)
        return replace(
            self,
            closing=Forecasts.blank(len(self)),
            goals=unknown,
            shots=unknown,
            shots_on_target=unknown,
            xg=unknown,
        )


class Dated(Protocol):
    """Columns that say when matches are played."""

    @property
    def match_id(self) -> NDArray[np.object_]: ...
    @property
    def day(self) -> NDArray[np.intp]: ...
    @property
    def kickoff(self) -> Floats | None: ...


def merge_order(parts: Sequence[Dated]) -> tuple[NDArray[np.intp], list[NDArray[np.intp]]]:
    """What puts their rows, end to end, in the store's order, and where each one's rows go."""
    columns: list[Any] = [(part.match_id, part.kickoff, part.day) for part in parts]
    match_id, kickoff, day = map(np.concatenate, zip(*columns, strict=True))
    order = np.lexsort((match_id, np.nan_to_num(kickoff), day))
    return order, np.split(np.argsort(order), np.cumsum([len(part.day) for part in parts])[:-1])


def _numbered(numbers: dict[Key, int], keys: Iterable[Key]) -> NDArray[np.intp]:
    """Each key's number. A new key takes the next."""
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
