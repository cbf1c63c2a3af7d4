"""Past forecasts of any selections, and their record against what happened."""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial

import numpy as np

from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.competitions.statistics import match_facts
from soccerbet_tui.core.markets.facts import MatchFacts
from soccerbet_tui.core.markets.selections import USUAL_SELECTIONS, Selection, joined
from soccerbet_tui.core.probability.forecasts import Floats, Forecasts
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.evaluation import selections
from soccerbet_tui.evaluation.selections import Band, Legs
from soccerbet_tui.models.base import season_start
from soccerbet_tui.services.forecasts.counts import with_counts
from soccerbet_tui.services.forecasts.figures import past_figures
from soccerbet_tui.services.forecasts.history import matches_of
from soccerbet_tui.services.lab.trials import Trial
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.matches import match_statistics

RECORD_SEASONS = 2  # Before the present one.


def past_probabilities(
    picks: Sequence[Legs], workspace: Workspace, table: MatchTable, forecasts: Forecasts
) -> Floats:
    """By match and pick. NaN where a pick could not be priced."""
    return selections.probabilities(with_counts(workspace, table, forecasts), picks).T


def past_forecasts(
    workspace: Workspace, trial: Trial, picks: Sequence[Legs], progress: Progress = silent
) -> Iterator[tuple[Match, str, float]]:
    """Match by match, each pick that could be priced."""
    figures = past_figures(workspace, trial, partial(past_probabilities, picks), progress)
    names = list(map(joined, picks))
    return (
        (match, name, probability)
        for match, row in figures.by_match(workspace)
        for name, probability in zip(names, row, strict=True)
        if not math.isnan(probability)
    )


def past_facts(workspace: Workspace, table: MatchTable) -> list[MatchFacts]:
    known = match_statistics(workspace.cache, workspace.clock, table.match_id.tolist())
    matches = matches_of(workspace, table.match_id)
    return [match_facts(match.score, known.get(match.match_id, {})) for match in matches]


def calibrations(
    workspace: Workspace, trial: Trial, picks: Sequence[Legs], progress: Progress = silent
) -> list[list[Band]]:
    values = past_figures(workspace, trial, partial(_with_outcomes, picks), progress).values
    return [selections.calibration(pick[0], pick[1:]) for pick in values.transpose(1, 2, 0)]


def _with_outcomes(
    picks: Sequence[Legs], workspace: Workspace, table: MatchTable, forecasts: Forecasts
) -> Floats:
    """By match and pick: its probability, then the shares won and lost."""
    facts = past_facts(workspace, table)
    ended = np.stack([selections.outcomes(facts, legs).T for legs in picks], axis=1)
    return np.dstack([past_probabilities(picks, workspace, table, forecasts), ended])


def league_record(
    workspace: Workspace, league: str, model: str
) -> dict[Selection, list[tuple[float, float, int, float, float]]]:
    """Each usual selection's recent bands, as plain tuples so that reading them needs no NumPy."""
    today = workspace.clock.today()
    first = date.fromordinal(season_start(today.toordinal(), RECORD_SEASONS))
    wanted = [selection for selection in USUAL_SELECTIONS if not selection.market.in_feeds]
    picks = [(selection,) for selection in wanted]
    records = calibrations(workspace, Trial((league,), first, today, model), picks)
    return {x: [(*band,) for band in bands] for x, bands in zip(wanted, records, strict=True)}
