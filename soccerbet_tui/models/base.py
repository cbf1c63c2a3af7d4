"""The interface that every model meets."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from datetime import date
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.errors import TooManyClubsError
from soccerbet_tui.core.probability.forecasts import Forecasts

THIN_HISTORY = 8  # Matches.
MAX_RATED_CLUBS = 500  # Rating clubs against each other takes memory by the square of their number.


class Model(ABC):
    """Settings go to the constructor, and data to `fit`.

    `evaluation.replay` builds a new model for each league or country, and whenever `first_day`
    changes. `walk` then calls `fit` and `predict` for each cut-off in turn. So each `past` begins
    with the one before it, and a model may learn from the new rows alone, provided that it ends up
    exactly as it would from a single `fit`.
    """

    scope: ClassVar[Literal["league", "country"]] = "league"
    rates_clubs: ClassVar[bool] = True  # Against each other, so that `MAX_RATED_CLUBS` applies.

    # Where a slow fit is kept: given a slot, a digest of its inputs and how to compute it.
    recall: Callable[[str, str, Callable[[], bytes]], bytes] = staticmethod(
        lambda slot, inputs, compute: compute()
    )

    def for_competition(self, code: str) -> "Model":
        """The model that forecasts this competition in this one's name."""
        return self

    def first_day(self, cutoff_day: int) -> int:
        """The earliest day of history that a forecast at this cut-off reads. Never decreases."""
        return season_start(cutoff_day, seasons_back=4)

    def walk(
        self, past: MatchTable, fixtures: MatchTable, cutoffs: NDArray[np.intp]
    ) -> Iterator[tuple[slice, Forecasts]]:
        """The fixtures' forecasts in order, each from the part of `past` before its cut-off."""
        days, starts = (each.tolist() for each in np.unique(cutoffs, return_index=True))
        for day, rows in zip(days, map(slice, starts, [*starts[1:], len(cutoffs)]), strict=True):
            self.fit(past[: past.day.searchsorted(day)], day)
            yield rows, self.predict(fixtures[rows])

    @abstractmethod
    def fit(self, past: MatchTable, cutoff_day: int) -> None:
        """Learn from the played matches dated from `first_day` to before `cutoff_day`."""

    @abstractmethod
    def predict(self, fixtures: MatchTable) -> Forecasts:
        """One row for each fixture, left blank where the model does not cover it."""

    def finish(self, fixtures: MatchTable, forecasts: Forecasts) -> Forecasts:
        """Complete all rounds' rows in one batch. Each must depend on its own row alone."""
        return forecasts


def season_start(day: int, seasons_back: int = 0) -> int:
    """The 1 July on or before this day, so many years earlier."""
    when = date.fromordinal(day)
    return date(when.year - (when.month < 7) - seasons_back, 7, 1).toordinal()


def check_club_count(matches: MatchTable, limit: int = MAX_RATED_CLUBS) -> None:
    if (count := len(np.unique(matches.teams))) > limit:
        name = competition(matches.leagues[np.bincount(matches.league).argmax()]).name
        raise TooManyClubsError(
            f"{name} has {count:,} clubs to rate, and the limit is {limit}. Import its "
            "divisions as separate leagues, drop it, or use the market or poisson model."
        )


def thin_history_notes(fixtures: MatchTable, played: NDArray[np.intp]) -> NDArray[np.object_]:
    """A warning for each fixture where a club has few matches behind it. `played` is paired."""
    notes = np.full(len(fixtures), "", object)
    for row in np.flatnonzero(played.min(axis=1) < THIN_HISTORY):
        thin = (
            f"{fixtures.clubs[club]} has {count} match{'' if count == 1 else 'es'}"
            for club, count in zip(fixtures.teams[row], played[row], strict=True)
            if count < THIN_HISTORY
        )
        notes[row] = f"Thin history: {' and '.join(thin)} in this league."
    return notes
