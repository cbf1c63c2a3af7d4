"""Independent Poisson goals, from the Wikibooks page "Basic Model of Sports Betting"."""

from dataclasses import replace

import numpy as np

from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.probability.forecasts import Floats, Forecasts
from soccerbet_tui.core.probability.grids import from_goals
from soccerbet_tui.models.base import Model, thin_history_notes
from soccerbet_tui.models.option_checks import within

DAYS = 365
_USUAL_GOALS = 1.35  # A side's, for a league with no history at all.


def goal_averages(played: MatchTable) -> Floats:
    """A row for each club: goals scored and conceded a game, and matches played."""
    clubs, count = played.teams.ravel(), len(played.clubs)
    matches = np.bincount(clubs, minlength=count)
    scored, conceded = (
        np.bincount(clubs, goals.ravel(), count) / matches.clip(1)
        for goals in (played.goals, played.goals[:, ::-1])
    )
    return np.column_stack([scored, conceded, matches])


class Poisson(Model):
    """A club's rate is its mean goals scored, whoever it meets and wherever."""

    rates_clubs = False

    def __init__(self, days: int = DAYS) -> None:
        self.days = within("days", days, 7, 3650)

    def first_day(self, cutoff_day: int) -> int:
        return cutoff_day - self.days

    def fit(self, past: MatchTable, cutoff_day: int) -> None:
        self._averages = goal_averages(past)
        self._league_mean = past.goals.mean() if past.goals.any() else _USUAL_GOALS

    def predict(self, fixtures: MatchTable) -> Forecasts:
        averages = self._averages[fixtures.teams]
        scored, matches = averages[..., 0], averages[..., 2]
        forecasts = Forecasts.blank(len(fixtures))
        # A club that has yet to score cannot be given a rate of zero.
        forecasts.goals[:, :2] = np.where(scored > 0, scored, self._league_mean)
        notes = thin_history_notes(fixtures, matches.astype(np.intp))
        return replace(forecasts, notes=notes, details={"averages": averages.reshape(-1, 6)})

    def finish(self, fixtures: MatchTable, forecasts: Forecasts) -> Forecasts:
        return replace(forecasts, values=from_goals(forecasts.goals[:, :2]).values)
