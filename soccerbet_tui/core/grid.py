"""The score grid: one match's chance of every score, from which every market follows.

This is plain Python, so that settling a bet and the app's first paint do not wait for NumPy.
`core.grids` applies the same terms to many matches at once.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from soccerbet_tui.core.selections import Selection

Rate = TypeVar("Rate", bound=Any)  # A float, or an array of them.

SIZE = 16  # Scores of 0 to 15: at five goals a game, under 0.01% lies beyond.


class Goals(NamedTuple):
    """Two Poisson rates, and Dixon and Coles's dependence between low scores."""

    home: float
    away: float
    rho: float = 0.0


class Chances(NamedTuple):
    """The shares of a stake that are expected to win and to lose. The rest is pushed."""

    win: float
    lose: float

    @property
    def probability(self) -> float:
        """The chance of winning, pushes aside: one over the fair odds."""
        decided = self.win + self.lose
        return self.win / decided if decided else 0.0

    def edge(self, odds: float) -> float:
        """Expected profit per unit staked, counting pushes and half results."""
        return self.win * (odds - 1) - self.lose

    def odds_for(self, edge: float = 0.0) -> float:
        """The price with this edge: the fair odds at zero."""
        return 1 + (self.lose + edge) / self.win if self.win else math.inf


def poisson_terms(rate: Rate, size: int = SIZE) -> list[Rate]:
    terms = [math.e**-rate]
    for goals in range(1, size):
        terms.append(terms[-1] * rate / goals)
    return terms


def low_score_factors(home: Rate, away: Rate, rho: Rate) -> dict[tuple[int, int], Rate]:
    return {
        (0, 0): 1 - home * away * rho,
        (0, 1): 1 + home * rho,
        (1, 0): 1 + away * rho,
        (1, 1): 1 - rho,
    }


@cache
def payoff_shares(selection: Selection, size: int = SIZE) -> tuple[Sequence[float], ...]:
    """The winning and the losing share of a stake at each score, row by row."""
    scores = (divmod(cell, size) for cell in range(size * size))
    return tuple(zip(*(selection.outcome(*score).shares for score in scores), strict=True))


class ScoreGrid:
    def __init__(self, goals: Goals, max_goals: int | None = None) -> None:
        """`max_goals` cuts the grid short and lets the tail go missing, as textbooks do."""
        self.size = SIZE if max_goals is None else max_goals + 1
        away_terms = poisson_terms(goals.away, self.size)
        cells = [
            home * away for home in poisson_terms(goals.home, self.size) for away in away_terms
        ]
        for (home, away), factor in low_score_factors(*goals).items():
            if max(home, away) < self.size:
                cells[home * self.size + away] *= max(factor, 0.0)
        total = sum(cells) if max_goals is None else 1.0
        self.cells = [cell / total for cell in cells]

    def probability(self, home_goals: int, away_goals: int) -> float:
        return self.cells[home_goals * self.size + away_goals]

    def chances(self, selection: Selection) -> Chances:
        win, lose = (
            sum(map(float.__mul__, shares, self.cells))
            for shares in payoff_shares(selection, self.size)
        )
        return Chances(win, lose)

    def likeliest(self) -> tuple[int, int]:
        return divmod(self.cells.index(max(self.cells)), self.size)
