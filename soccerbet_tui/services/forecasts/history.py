"""Walk-forward forecasts of stored matches, kept for each league and season."""

import io
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.competitions.catalogue import rated_from
from soccerbet_tui.core.competitions.cutoff import cutoff_day
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.prices.consensus import read_early
from soccerbet_tui.core.probability.forecasts import Forecasts, Rows
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.evaluation.replay import replay
from soccerbet_tui.models.base import Model
from soccerbet_tui.models.imported import Imported
from soccerbet_tui.services.forecasts.model_choice import (
    ModelChoice,
    choose_model,
    inputs_fingerprint,
    with_other_divisions,
)
from soccerbet_tui.services.forecasts.spans import HistoryPart, split
from soccerbet_tui.services.worker.sharing import Part, share
from soccerbet_tui.services.worker.tasks import Result, Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.matches import matches_by_id
from soccerbet_tui.store.saved import fingerprint, read_saved, recall, save
from soccerbet_tui.store.tables import load_prices, load_table


def forecast_range(
    workspace: Workspace,
    model: str | None,
    leagues: Collection[str],
    first: date | None,
    last: date | None,
    options: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> tuple[MatchTable, Forecasts]:
    """The matches of these dates and their forecasts, each from what was known at its cut-off."""
    choice = choose_model(workspace, model, options)
    spans = spans_for(workspace, choice, leagues, first, last)
    found = share_spans(workspace, spans, lambda span: Task(forecast_span, choice, span), progress)
    return in_date_order(found)[:2]


def share_spans(
    workspace: Workspace,
    spans: Sequence[HistoryPart],
    task: Callable[[HistoryPart], Task[Result]],
    progress: Progress,
) -> list[Result]:
    """The result of each span's task, worked out on every core."""
    parts = [Part(task(span), span.matches) for span in spans]
    return share(workspace, parts, progress, "Forecasting")


def matches_of(workspace: Workspace, match_ids: Collection[str]) -> list[Match]:
    """In the same order."""
    by_id = matches_by_id(workspace.cache, workspace.clock, match_ids)
    try:
        return [by_id[match_id] for match_id in match_ids]
    except KeyError:
        raise UserError("The stored matches changed meanwhile. Run it again.") from None


def spans_for(
    workspace: Workspace,
    choice: ModelChoice,
    leagues: Collection[str],
    first: date | None,
    last: date | None,
) -> list[HistoryPart]:
    """A user's own model may exist only in this process, so it gets one span."""
    if choice.info.is_built_in:
        return split(workspace, leagues, first, last)
    return [HistoryPart(tuple(leagues), first or date.min, last or date.max)]


def in_date_order(
    spans: Sequence[tuple[MatchTable, Forecasts]],
) -> tuple[MatchTable, Forecasts, list[Ints]]:
    """Several spans' matches and forecasts as one, and where each span's rows have gone."""
    table, places = MatchTable.merged([table for table, _ in spans])
    parts = [(rows, forecasts) for rows, (_, forecasts) in zip(places, spans, strict=True)]
    return table, Forecasts.gather(len(table), parts), places


def forecast_span(
    workspace: Workspace,
    choice: ModelChoice,
    span: HistoryPart,
    progress: Progress = silent,
    with_prices: bool = True,
    only_priced: bool = False,
) -> tuple[MatchTable, Forecasts]:
    """Without `with_prices`, the table has the market's readings only if the model needs them.

    With `only_priced`, a season that has no believable early price is left blank.
    """
    table = load_for_model(workspace, choice, span.leagues, span.first, span.last, with_prices)
    wanted = table.in_leagues(span.leagues) & (table.day >= span.first.toordinal())
    wanted &= (table.season >= span.years.start) & (table.season < span.years.stop)
    parts: list[tuple[Rows, Forecasts]] = []
    missing = []
    for rows in _league_seasons(table, wanted):
        if only_priced and not table.early[rows].covered.any():
            continue
        slot, inputs = _cache_key(workspace, choice, table[rows])
        if (saved := read_saved(workspace.cache, slot, inputs)) is None:
            missing.append((rows, slot, inputs))
        else:
            parts.append((rows, _unpack(saved)))
    if missing:
        unknown = np.zeros(len(table), bool)
        unknown[np.concatenate([rows for rows, _, _ in missing])] = True
        forecasts = run_model(workspace, choice, table, unknown, progress)
        parts.append((unknown, forecasts[unknown]))
        save(workspace.cache, [(slot, key, _pack(forecasts[rows])) for rows, slot, key in missing])
    return table[wanted], Forecasts.gather(len(table), parts)[wanted]


def load_history(
    workspace: Workspace,
    leagues: Collection[str],
    first: date | None = None,
    last: date | None = None,
) -> MatchTable:
    """With the other divisions of the same countries, which clubs come from and go to."""
    return load_table(workspace.cache, workspace.clock, with_other_divisions(leagues), first, last)


def load_for_model(
    workspace: Workspace,
    choice: ModelChoice,
    leagues: Collection[str],
    first: date | None,
    last: date | None,
    with_prices: bool = True,
) -> MatchTable:
    """The matches of these dates, after all the history that the model would read for them."""
    model = choice.info.build(choice.options)
    if first and first > date.min:
        cutoff = min(cutoff_day(first.toordinal()), workspace.clock.today().toordinal())
        starts = (model.for_competition(code).first_day(cutoff) for code in leagues)
        first = date.fromordinal(min([cutoff, *starts]))
    codes = [each for code in leagues for each in rated_from(code) if model.scope == "country"]
    codes, with_prices = codes or list(leagues), with_prices or choice.info.uses_prices
    table = load_table(workspace.cache, workspace.clock, codes, first, last, with_prices)
    if choice.margin_method:
        prices = load_prices(workspace.cache, workspace.clock, table)
        table = replace(table, early=read_early(prices, table.day, choice.margin_method))
    return table


def run_model(
    workspace: Workspace,
    choice: ModelChoice,
    table: MatchTable,
    wanted: NDArray[np.bool_],
    progress: Progress = silent,
) -> Forecasts:
    if choice.info.uses_squads:
        from soccerbet_tui.services.clubs.squads import attach_squads

        table = attach_squads(workspace, table)

    @cache
    def sheet() -> Mapping[str, Sequence[float | None]]:
        from soccerbet_tui.services.forecasts.imported import forecasts_for

        return forecasts_for(workspace, choice.info.name, table[wanted])

    def build() -> Model:
        model = choice.info.build(choice.options)
        if isinstance(model, Imported):
            model.rows = sheet()
        model.recall = partial(recall, workspace.cache)
        return model

    return replay(build, table, wanted, workspace.clock.today().toordinal(), progress)


def _league_seasons(table: MatchTable, wanted: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    rows = np.flatnonzero(wanted)
    groups = table.season[rows] * len(table.leagues) + table.league[rows]
    order = np.argsort(groups, kind="stable")
    return np.split(rows[order], np.flatnonzero(np.diff(groups[order])) + 1) if len(rows) else []


def _cache_key(workspace: Workspace, choice: ModelChoice, season: MatchTable) -> tuple[str, str]:
    code, first, last = season.leagues[season.league[0]], int(season.day[0]), int(season.day[-1])
    inputs = inputs_fingerprint(workspace, choice, code, date.fromordinal(last + 1))
    known_until = min(cutoff_day(last), workspace.clock.today().toordinal())
    slot = f"season:{choice.label}:{code}:{season.season[0]}"
    return slot, fingerprint(inputs, first, known_until, season.match_id.tolist())


def _pack(forecasts: Forecasts) -> bytes:
    notes, note = np.unique(np.asarray(forecasts.notes, str), return_inverse=True)
    buffer = io.BytesIO()
    for array in (forecasts.values, notes, note, np.array(list(forecasts.details), str)):
        np.save(buffer, array)
    for detail in forecasts.details.values():
        np.save(buffer, detail)
    return buffer.getvalue()


def _unpack(saved: bytes) -> Forecasts:
    buffer = io.BytesIO(saved)
    values, notes, note, names = (np.load(buffer) for _ in range(4))
    details = {name: np.load(buffer) for name in names.tolist()}
    return Forecasts(values, notes.astype(object)[note], details)
