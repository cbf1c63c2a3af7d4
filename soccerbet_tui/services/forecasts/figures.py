"""A few figures for each past match, worked out a span at a time so that only they are kept."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.competitions.match_table import MatchTable, merge_order
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.probability.forecasts import Floats, Forecasts
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.services.forecasts.history import (
    forecast_span,
    matches_of,
    share_spans,
    spans_for,
)
from soccerbet_tui.services.forecasts.model_choice import ModelChoice, choose_model
from soccerbet_tui.services.forecasts.spans import HistoryPart
from soccerbet_tui.services.lab.trials import Trial
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace

# Gives a row for each match. It is sent to other processes, so it must pickle.
Measure = Callable[[Workspace, MatchTable, Forecasts], Floats]

_MATCHES_AT_ONCE = 2_000


class Figures(NamedTuple):
    """A row of values for each match, in date order."""

    match_id: NDArray[np.object_]
    day: Ints
    kickoff: Floats | None
    values: Floats

    @classmethod
    def of(cls, table: MatchTable, values: Floats) -> "Figures":
        return cls(table.match_id, table.day, table.kickoff, values)

    @classmethod
    def merged(cls, parts: Sequence["Figures"]) -> tuple["Figures", list[Ints]]:
        """As one, and where each one's rows have gone."""
        order, places = merge_order(parts)
        return cls(*(np.concatenate(column)[order] for column in zip(*parts, strict=True))), places

    def by_match(self, workspace: Workspace) -> Iterator[tuple[Match, list[float]]]:
        for first in range(0, len(self.day), _MATCHES_AT_ONCE):
            rows = slice(first, first + _MATCHES_AT_ONCE)
            matches = matches_of(workspace, self.match_id[rows])
            yield from zip(matches, self.values[rows].tolist(), strict=True)


def result_chances(workspace: Workspace, table: MatchTable, forecasts: Forecasts) -> Floats:
    return forecasts.result


def past_figures(
    workspace: Workspace, trial: Trial, measure: Measure, progress: Progress = silent
) -> Figures:
    """Of the matches that have a forecast."""
    choice = choose_model(workspace, trial.model, trial.options)
    spans = spans_for(workspace, choice, trial.leagues, trial.first, trial.last)
    found = share_spans(
        workspace, spans, lambda span: Task(_measure_span, choice, span, measure), progress
    )
    return Figures.merged(found)[0]


def _measure_span(
    workspace: Workspace,
    choice: ModelChoice,
    span: HistoryPart,
    measure: Measure,
    progress: Progress = silent,
) -> Figures:
    table, forecasts = forecast_span(workspace, choice, span, progress, with_prices=False)
    table, forecasts = table[forecasts.covered], forecasts[forecasts.covered]
    return Figures.of(table, measure(workspace, table, forecasts))
