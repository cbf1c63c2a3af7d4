"""Models ranked on the same matches."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from soccerbet_tui.core.errors import PluginError, UserError
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.progress import Progress, silent, step_of
from soccerbet_tui.evaluation.placed_bets import Bets
from soccerbet_tui.evaluation.scores import Scores, match_scores, mean_scores, shared_rows
from soccerbet_tui.evaluation.strategy import Strategy
from soccerbet_tui.evaluation.summary import Summary, summarise
from soccerbet_tui.services.forecasts.available import all_models, plugin_faults
from soccerbet_tui.services.forecasts.figures import Figures
from soccerbet_tui.services.forecasts.history import forecast_span, share_spans, spans_for
from soccerbet_tui.services.forecasts.model_choice import ModelChoice, choose_model
from soccerbet_tui.services.forecasts.spans import HistoryPart
from soccerbet_tui.services.lab.backtest import Replay, bet_on
from soccerbet_tui.services.lab.trials import Trial
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.saved import fingerprint
from soccerbet_tui.store.tables import load_screened


class RankedModel(NamedTuple):
    model: str
    scores: Scores
    tips: Summary  # Its 1X2 value bets on those matches, at flat stakes.


class ModelComparison(NamedTuple):
    ranked: list[RankedModel]  # Lowest log loss first.
    remarks: list[str]  # On the user's own models.


class _Scored(NamedTuple):
    """All that is kept of one model's replay."""

    matches: str  # A fingerprint of which they are.
    scores: Floats
    bets: Bets
    remarks: list[str]


def compare_models(
    workspace: Workspace, trial: Trial, models: Sequence[str] = (), progress: Progress = silent
) -> ModelComparison:
    """With no models named, all but the slow ones. A plug-in that fails is reported and skipped.

    The trial's options apply to its own model, and its strategy gives the prices.
    """
    usual = (name for name, info in all_models(workspace).items() if not info.slow)
    names, remarks = list(dict.fromkeys(models or usual)), list(plugin_faults().values())
    tips = replace(trial, strategy=Strategy(markets=(Market.RESULT,), prices=trial.strategy.prices))
    scored: dict[str, _Scored] = {}
    for place, name in enumerate(names):
        choice = choose_model(workspace, name, trial.options if name == trial.model else {})
        try:
            scored[name] = _score(
                workspace, tips, choice, step_of(progress, place, len(names), name)
            )
        except PluginError as error:
            remarks.append(str(error))
    if not scored:
        raise UserError(" ".join(remarks))
    if len({each.matches for each in scored.values()}) > 1:
        raise UserError("The stored matches changed meanwhile. Run it again.")

    shared = shared_rows(each.scores for each in scored.values())
    ranked = []
    for name, each in scored.items():
        summary = summarise(each.bets[shared[each.bets.row]])
        ranked.append(RankedModel(name, mean_scores(each.scores[shared]), summary))
        remarks += each.remarks
    return ModelComparison(
        sorted(ranked, key=lambda each: each.scores.log_loss or math.inf), remarks
    )


def _score(workspace: Workspace, trial: Trial, choice: ModelChoice, progress: Progress) -> _Scored:
    spans = spans_for(workspace, choice, trial.leagues, trial.first, trial.last)
    found = share_spans(
        workspace, spans, lambda span: Task(_score_span, trial, choice, span), progress
    )
    figures, bets, remarks = zip(*found, strict=True)
    whole, places = Figures.merged(figures)
    matches = fingerprint(whole.match_id.tolist())
    return _Scored(matches, whole.values, Bets.merged(bets, places), [*chain(*remarks)])


def _score_span(
    workspace: Workspace,
    trial: Trial,
    choice: ModelChoice,
    span: HistoryPart,
    progress: Progress = silent,
) -> tuple[Figures, Bets, list[str]]:
    table, forecasts = forecast_span(workspace, choice, span, progress)
    replay = Replay(workspace, trial, choice.info, table, forecasts)
    prices, believed = load_screened(workspace.cache, workspace.clock, table)
    bets = bet_on(replay, prices, believed=believed).bets
    return Figures.of(table, match_scores(forecasts.result, table)), bets, replay.remarks()
