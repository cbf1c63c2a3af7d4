"""A match from one club's side, and what a run of them averages."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import (
    EUROPE,
    competition,
    competitions_of,
)
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.competitions.standings import WIN_POINTS, result_letter

FigurePair = tuple[float, float]
Figures = dict[str, float | None]

COUNTED = ("goals", "xg", "shots", "shots_on_target", "corners", "cards")
_FEWEST = 5  # A statistic that fewer of the matches have is left unknown.
_UNKNOWN = math.nan, math.nan


class Club(NamedTuple):
    name: str
    country: str  # `EUROPE` for a club in Europe whose country is unknown.

    @property
    def competitions(self) -> list[str]:
        return list(dict.fromkeys((*competitions_of(self.country), *competitions_of(EUROPE))))

    def side_in(self, match: Match) -> int | None:
        """0 if it is the home side, 1 if the away side."""
        for side, other in enumerate(clubs_of(match)):
            countries = {self.country, other.country} - {EUROPE}
            if other.name == self.name and len(countries) < 2:
                return side
        return None


def clubs_of(match: Match) -> tuple[Club, Club]:
    usual = competition(match.league).country
    home, away = match.countries
    return Club(match.home, home or usual), Club(match.away, away or usual)


class Game(NamedTuple):
    match: Match
    side: int  # 0 if the club is the home side.
    statistics: Mapping[str, FigurePair]  # Home, then away.
    chances: Sequence[float] | None = None  # Of home, draw and away: at the close, if it is over.

    @property
    def opponent(self) -> Club:
        return clubs_of(self.match)[1 - self.side]

    @property
    def venue(self) -> str:
        return "neutral" if self.match.neutral else ("home", "away")[self.side]

    @property
    def score(self) -> tuple[int, int] | None:
        """The club's goals first."""
        score = self.match.score
        return score and (score[self.side], score[1 - self.side])

    @property
    def result(self) -> str:
        return result_letter(*self.score) if self.score else ""

    @property
    def points(self) -> int:
        return {"W": WIN_POINTS, "D": 1}.get(self.result, 0)

    @property
    def own_chances(self) -> Sequence[float] | None:
        """Of a win, a draw and a loss."""
        return self.chances and self.chances[:: 1 - 2 * self.side]

    @property
    def fair_odds(self) -> float | None:
        """On the club to win."""
        return 1 / self.own_chances[0] if self.own_chances else None

    @property
    def over_market(self) -> float | None:
        """Points won, less those that the closing prices expected."""
        if not (self.own_chances and self.score) or self.match.looks_awarded:
            return None
        win, draw, _ = self.own_chances
        return self.points - WIN_POINTS * win - draw

    def pair(self, name: str) -> FigurePair:
        """One of `COUNTED`, for and against. NaN where it is unknown."""
        known = self.statistics
        if name == "goals":
            pair: FigurePair = self.match.score or _UNKNOWN
        elif name == "cards":
            yellows, reds = known.get("yellows", _UNKNOWN), known.get("reds", _UNKNOWN)
            pair = yellows[0] + reds[0], yellows[1] + reds[1]
        else:
            pair = known.get(name, _UNKNOWN)
        return pair[self.side], pair[1 - self.side]


def averages(games: Sequence[Game]) -> Figures:
    """Each is for one game, such as `corners_for`, `points_away` or `goals_against_home`."""
    figures: Figures = {"matches": len(games), "points": _mean([game.points for game in games])}
    figures["points_over_market"] = _mean([game.over_market for game in games])
    for name in COUNTED:
        figures |= _for_and_against(games, name, "")
    for venue in ("home", "away"):
        there = [game for game in games if game.venue == venue]
        figures[f"matches_{venue}"] = len(there)
        figures[f"points_{venue}"] = _mean([game.points for game in there])
        figures |= _for_and_against(there, "goals", f"_{venue}")
    return figures


def _for_and_against(games: Iterable[Game], name: str, suffix: str) -> Figures:
    pairs = [game.pair(name) for game in games]
    return {
        f"{name}_{way}{suffix}": _mean([pair[place] for pair in pairs])
        for place, way in enumerate(("for", "against"))
    }


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None and not math.isnan(value)]
    return sum(known) / len(known) if known and len(known) >= min(_FEWEST, len(values)) else None
