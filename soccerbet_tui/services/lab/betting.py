"""A backtest's bets alone, found a span at a time on every core, so that any history fits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.competitions.cutoff import cutoff_day
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.probability.forecasts import Forecasts
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.evaluation.backtest import stake_bets
from soccerbet_tui.evaluation.coverage import Coverage
from soccerbet_tui.evaluation.placed_bets import Bets, settle
from soccerbet_tui.evaluation.rules import choose
from soccerbet_tui.services.forecasts.history import forecast_span, in_date_order, share_spans
from soccerbet_tui.services.forecasts.model_choice import ModelChoice, choose_model
from soccerbet_tui.services.forecasts.spans import HistoryPart, split
from soccerbet_tui.services.lab.backtest import (
    Betting,
    Records,
    Replay,
    lay_out,
    records_for,
    run_backtest,
)
from soccerbet_tui.services.lab.trials import Trial
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.tables import load_screened


class _Picks(NamedTuple):
    """Bets of one unit, and only the matches that they are on."""

    table: MatchTable
    forecasts: Forecasts
    bets: Bets
    coverage: Coverage


def run_betting(workspace: Workspace, trial: Trial, progress: Progress = silent) -> Betting:
    """The same bets as `run_backtest`."""
    choice = choose_model(workspace, trial.model, trial.options)
    # A user's own model is also scored on every match, and a seed is spent on them all in turn.
    if not choice.info.is_built_in or trial.strategy.rule == "random":
        return run_backtest(workspace, trial, progress)
    spans = split(workspace, trial.leagues, trial.first, trial.last)
    records = records_for(workspace, trial, _cutoffs(spans), progress)
    picks = share_spans(
        workspace, spans, lambda span: Task(_pick, trial, choice, span, records), progress
    )
    table, forecasts, bets, coverage = _joined(picks)
    replay = Replay(workspace, trial, choice.info, table, forecasts)
    bets = stake_bets(bets, table, forecasts, trial.strategy, replay.settings, progress)
    return Betting(replay, bets, coverage)


def _cutoffs(spans: Sequence[HistoryPart]) -> set[int]:
    dates = {(span.first, span.last) for span in spans if span.matches}
    days = (range(first.toordinal(), last.toordinal() + 1) for first, last in dates)
    return set(map(cutoff_day, set().union(*days)))


def _pick(
    workspace: Workspace,
    trial: Trial,
    choice: ModelChoice,
    span: HistoryPart,
    records: Records,
    progress: Progress = silent,
) -> _Picks:
    # Other rules screen prices more loosely than the readings do.
    only_priced = trial.strategy.seeks_edges
    table, forecasts = forecast_span(workspace, choice, span, progress, only_priced=only_priced)
    replay = Replay(workspace, replace(trial, leagues=span.leagues), choice.info, table, forecasts)
    prices, believed = load_screened(workspace.cache, workspace.clock, table)
    board, coverage, known = lay_out(replay, prices, records, believed)
    bets = settle(board, choose(board, trial.strategy, replay.settings, known), table)
    rows, places = np.unique(bets.row, return_inverse=True)
    kept = Forecasts(forecasts.values[rows])
    return _Picks(table[rows], kept, replace(bets, row=places), coverage)


def _joined(parts: Sequence[_Picks]) -> _Picks:
    table, forecasts, places = in_date_order([(part.table, part.forecasts) for part in parts])
    bets = Bets.merged([part.bets for part in parts], places)
    coverage = Coverage.joined([part.coverage for part in parts])
    return _Picks(table, forecasts, bets, coverage)
