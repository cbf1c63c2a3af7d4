"""Dixon and Coles (1997): attack, defence and home advantage from time-weighted goals."""

from collections.abc import Iterator

import numpy as np

from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.probability import grids
from soccerbet_tui.core.probability.forecasts import Forecasts
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.models.base import Model, thin_history_notes
from soccerbet_tui.models.published.goal_likelihood import Prior, most_likely

_LEAST_SHRINKAGE = 1e-7  # Pins the level that attack and defence could trade between them.
_LATE_ARRIVAL = 120  # Days into the history, after which a club's first match marks a newcomer.
_PAIRINGS_AT_ONCE = 16_000  # Over the cut-offs fitted together. More would spill the CPU's cache.


class DixonColes(Model):
    """`decay` is the weight lost each day. `shrinkage` is worth about that many average goals."""

    def __init__(self, decay: float = 0.002, shrinkage: float = 4.0) -> None:
        if not (0 <= decay <= 0.1 and 0 <= shrinkage <= 1e6):
            raise UserError(
                "dixon-coles needs a decay of 0 to 0.1 and a shrinkage of 0 to 1000000."
            )
        self.decay = decay
        self.shrinkage = max(shrinkage, _LEAST_SHRINKAGE)
        self._clubs = np.empty(0, np.intp)
        self._fitted = np.empty((1, 2))  # By cut-off: attacks, defences, home advantage, rho.

    def walk(
        self, past: MatchTable, fixtures: MatchTable, cutoffs: Ints
    ) -> Iterator[tuple[slice, Forecasts]]:
        """Cut-offs that know the same clubs are fitted side by side."""
        days, which = np.unique(cutoffs, return_inverse=True)
        debuts = np.sort(past.day[np.unique(past.teams, return_index=True)[1] // 2])
        known = debuts.searchsorted(days)
        first = 0
        while first < len(days):
            most = max(_PAIRINGS_AT_ONCE // max(known[first], 1) ** 2, 1)
            stop = min(known.searchsorted(known[first], "right"), first + most)
            rows = slice(*which.searchsorted((first, stop)))
            self._fit(past[: past.day.searchsorted(days[stop - 1])], days[first:stop])
            yield rows, self._predict(fixtures[rows], which[rows] - first)
            first = stop

    def fit(self, past: MatchTable, cutoff_day: int) -> None:
        self._fit(past, np.array([cutoff_day]))

    def predict(self, fixtures: MatchTable) -> Forecasts:
        return self._predict(fixtures, np.zeros(len(fixtures), np.intp))

    def _fit(self, past: MatchTable, days: Ints) -> None:
        self._past = past
        first_fit = days[:-1].searchsorted(past.day, "right")  # That each match is part of.
        cells = (first_fit[:, None] * len(past.clubs) + past.teams).ravel()
        played = np.bincount(cells, minlength=len(days) * len(past.clubs))
        self._played = played.reshape(len(days), -1).cumsum(axis=0)
        if not len(clubs := np.flatnonzero(self._played[-1])):
            return
        self._place = np.full(len(past.clubs), -1)
        self._place[clubs] = np.arange(len(clubs))
        prior = Prior(len(clubs), self.shrinkage)
        start = prior.mean.copy()
        # The last answer is a few steps from these. Without a prior there may be no answer to
        # converge on, and then the start would show.
        if len(self._clubs) and self.shrinkage >= 0.1:
            places = self._place[self._clubs]
            start[[*places, *places + len(clubs), -2, -1]] = self._fitted[-1]
        self._clubs = clubs
        weight = np.exp(self.decay * (past.day - days[0]))
        scale = np.exp(self.decay * (days[0] - days))
        teams = self._place[past.teams]
        self._fitted = most_likely(past, teams, first_fit, weight, scale, prior, start)

    def _predict(self, fixtures: MatchTable, fit: Ints) -> Forecasts:
        """Each fixture by the fit with its number."""
        forecasts = Forecasts.blank(len(fixtures))
        if not len(self._clubs):
            return forecasts
        places, fit = self._place[fixtures.teams], fit[:, None]
        ratings = self._fitted[:, :-2].reshape(len(self._fitted), 2, -1)
        if places.min(initial=0) < 0:
            usual = ratings[..., self._newcomers()].mean(axis=2, keepdims=True)
            ratings = np.concatenate([ratings, usual], axis=2)
        venue = self._fitted[fit, -2] * np.where(fixtures.neutral[:, None], 0.5, (1, 0))
        logs = ratings[fit, 0, places] + ratings[fit, 1, places[:, ::-1]] + venue
        forecasts.goals[:] = np.hstack([np.exp(logs), self._fitted[fit, -1], 0 * fit])
        notes = thin_history_notes(fixtures, self._played[fit, fixtures.teams])
        return Forecasts(forecasts.values, notes)

    def finish(self, fixtures: MatchTable, forecasts: Forecasts) -> Forecasts:
        return Forecasts(grids.from_goals(forecasts.goals).values, forecasts.notes)

    def _newcomers(self) -> Ints:
        """A club never seen before is taken to be like the others that joined the league."""
        past = self._past
        founders = past.teams[past.day < past.day[0] + _LATE_ARRIVAL]
        joined = np.flatnonzero(~np.isin(self._clubs, founders))
        return joined if len(joined) else np.arange(len(self._clubs))
