"""The last step of the replay: the same models, given each match's newest prices."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.competitions.cutoff import starts_at
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.prices.consensus import HOURS_AHEAD
from soccerbet_tui.core.prices.match_screen import believed_lines, pool_believed
from soccerbet_tui.core.prices.offers import PriceHistory
from soccerbet_tui.core.probability.forecasts import Forecasts
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.services.forecasts.counts import with_counts
from soccerbet_tui.services.forecasts.history import load_for_model, run_model, spans_for
from soccerbet_tui.services.forecasts.model_choice import ModelChoice
from soccerbet_tui.services.worker.sharing import Part, share
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace


class CachedForecast(NamedTuple):
    """What is cached for a match."""

    forecast: list[float]
    note: str
    details: dict[str, Sequence[float]]
    market: list[float]
    believable: list[bool]  # For each of its lines.


def forecast_now(
    workspace: Workspace,
    choice: ModelChoice,
    unknown: dict[Match, PriceHistory],
    progress: Progress,
) -> dict[str, CachedForecast]:
    """By match id. A match that an import has just removed is left out."""
    dates, leagues = [m.date for m in unknown], [m.league for m in unknown]
    parts = []
    for span in spans_for(workspace, choice, leagues, min(dates), max(dates)):
        if own := {match: prices for match, prices in unknown.items() if span.holds(match)}:
            parts.append(Part(Task(_forecast, choice, own), span.matches))
    found = share(workspace, parts, progress, "Forecasting")
    return {match_id: entry for part in found for match_id, entry in part.items()}


def _forecast(
    workspace: Workspace,
    choice: ModelChoice,
    unknown: dict[Match, PriceHistory],
    progress: Progress = silent,
) -> dict[str, CachedForecast]:
    dates = [match.date for match in unknown]
    table = load_for_model(workspace, choice, {m.league for m in unknown}, min(dates), max(dates))
    by_id = {match.match_id: match for match in unknown}
    wanted = np.array([match_id in by_id for match_id in table.match_id.tolist()], bool)
    rows = np.flatnonzero(wanted)
    matches = [by_id[match_id] for match_id in table.match_id[rows]]
    believed = believed_lines([unknown[m].lines for m in matches], table.day[rows].tolist())
    histories = [replace(unknown[m], believed=b) for m, b in zip(matches, believed, strict=True)]
    early = _newest_consensus(choice, table, zip(rows.tolist(), matches, histories, strict=True))
    forecasts = run_model(workspace, choice, replace(table, early=early), wanted, progress)
    forecasts = with_counts(workspace, table[rows], forecasts[rows])

    entries = {}
    for place, (row, history) in enumerate(zip(rows.tolist(), histories, strict=True)):
        forecast = forecasts.one(place)
        entries[table.match_id[row]] = CachedForecast(
            forecasts.values[place].tolist(),
            forecast.note if forecast else "",
            dict(forecast.details) if forecast else {},
            early.values[row].tolist(),
            list(map(set(map(id, history.believed)).__contains__, map(id, history.lines))),
        )
    return entries


def _newest_consensus(
    choice: ModelChoice, table: MatchTable, priced: Iterable[tuple[int, Match, PriceHistory]]
) -> Forecasts:
    """The table's early readings, read again for the rows that have newer prices."""
    hours = np.full((len(table), 1), np.nan)
    lines = {}
    for row, match, history in priced:
        references = history.references.values()
        if fresh := [each.seen_at for each in references if not each.from_feed]:
            lines[row] = [line for each in references for line in each.lines]
            hours[row] = (starts_at(match.date, match.kickoff) - max(fresh)) / timedelta(hours=1)
    early = Forecasts(table.early.values.copy(), details={HOURS_AHEAD: hours})
    if rows := list(lines):
        method = choice.margin_method or "power"
        early.values[rows] = pool_believed(list(lines.values()), method).values
    return early
