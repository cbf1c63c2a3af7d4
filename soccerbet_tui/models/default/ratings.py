"""Club strengths, read from what the market made of their past matches and how those went."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.cutoff import cutoff_day as round_day
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.probability.forecasts import Forecasts
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.models.base import THIN_HISTORY, Model, season_start, thin_history_notes
from soccerbet_tui.models.default import outlook
from soccerbet_tui.models.default.one_scale import OneScale, constants_for
from soccerbet_tui.models.default.tracker import OUTLOOK, VIEW_ROWS, Tracker, detail_start


class Ratings(Model):
    scope = "country"
    _in_ties: ClassVar[type[OneScale]] = OneScale

    def __init__(self) -> None:
        self._tracker: Tracker | None = None
        self._cutoff = 0

    def for_competition(self, code: str) -> Model:
        return self if competition(code).is_league else self._in_ties(constants_for(code))

    def first_day(self, cutoff_day: int) -> int:
        return season_start(cutoff_day, seasons_back=2)

    def walk(
        self, past: MatchTable, fixtures: MatchTable, cutoffs: Ints
    ) -> Iterator[tuple[slice, Forecasts]]:
        """In one pass, since the tracker takes a view of each round before it learns from it."""
        self.fit(past, cutoffs[-1])
        yield slice(0, len(fixtures)), self._predict_at(fixtures, cutoffs)

    def fit(self, past: MatchTable, cutoff_day: int) -> None:
        self._cutoff = cutoff_day
        self._tracker = Tracker(past, detail_start(cutoff_day)) if len(past) else None

    def predict(self, fixtures: MatchTable) -> Forecasts:
        return self._predict_at(fixtures, np.full(len(fixtures), self._cutoff))

    def _predict_at(self, fixtures: MatchTable, cutoffs: Ints) -> Forecasts:
        """Blank rows, with the tracker's view in their details for `finish` to price."""
        view = np.full((VIEW_ROWS, len(fixtures)), np.nan)
        played = np.full_like(fixtures.teams, THIN_HISTORY)
        if tracker := self._tracker:
            rows = _rows_seen_at_cutoff(tracker, fixtures, cutoffs)
            unseen = (rows < 0) & (cutoffs > tracker.past.day[0])
            for day in sorted({*cutoffs[unseen].tolist(), self._cutoff}):
                tracker.learn(before=day)
                due = unseen & (cutoffs == day)
                view[:, due], played[due] = tracker.view(fixtures[due])
            seen = rows >= 0
            view[:, seen], played[seen] = tracker.views[:, rows[seen]], tracker.played[rows[seen]]
        values = Forecasts.blank(len(fixtures)).values
        return Forecasts(values, thin_history_notes(fixtures, played), {"view": view.T})

    def finish(self, fixtures: MatchTable, forecasts: Forecasts) -> Forecasts:
        numbers = np.ascontiguousarray(forecasts.details["view"].T[OUTLOOK])
        return Forecasts(outlook.to_forecasts(numbers).values, forecasts.notes)


def _rows_seen_at_cutoff(tracker: Tracker, fixtures: MatchTable, cutoffs: Ints) -> Ints:
    """Each fixture's row in the history if the view of it there is the one wanted, or else -1."""
    seen = np.flatnonzero(tracker.seen_at_cutoff)
    rows = dict(zip(tracker.past.match_id[seen].tolist(), seen.tolist(), strict=True))
    found = np.array([rows.get(match_id, -1) for match_id in fixtures.match_id.tolist()], np.intp)
    return np.where(round_day(tracker.past.day[found]) == cutoffs, found, -1)
