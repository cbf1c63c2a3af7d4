"""The last step of the replay: the same models, given each match's newest prices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.consensus import read_early
from soccerbet_tui.core.forecasts import Forecasts
from soccerbet_tui.core.matches import Match
from soccerbet_tui.core.offers import PriceHistory
from soccerbet_tui.core.price_table import PriceTable
from soccerbet_tui.core.progress import Progress
from soccerbet_tui.core.sighting_screen import believed_sightings
from soccerbet_tui.services.forecasting import load_for_model, run_model
from soccerbet_tui.services.model_choice import ModelChoice
from soccerbet_tui.services.workspace import Workspace


class Entry(NamedTuple):
    """What is cached for a match."""

    forecast: list[float]
    note: str
    details: dict[str, Sequence[float]]
    market: list[float]
    believable: list[bool]  # For each sighting.


def forecast_now(
    workspace: Workspace,
    choice: ModelChoice,
    unknown: dict[Match, PriceHistory],
    progress: Progress,
) -> dict[str, Entry]:
    """By match id. A match that an import has just removed is left out."""
    dates = [match.date for match in unknown]
    table = load_for_model(workspace, choice, {m.league for m in unknown}, min(dates), max(dates))
    by_id = {match.match_id: history for match, history in unknown.items()}
    wanted = np.array([match_id in by_id for match_id in table.match_id.tolist()], bool)
    rows = np.flatnonzero(wanted)
    histories = [by_id[match_id] for match_id in table.match_id[rows]]
    believed = believed_sightings([h.sightings for h in histories], table.day[rows].tolist())
    histories = [replace(h, believed=sound) for h, sound in zip(histories, believed, strict=True)]

    references = [history.references.values() for history in histories]
    moved = [i for i, halves in enumerate(references) if not all(r.from_feed for r in halves)]
    early = Forecasts(table.early.values.copy())
    if moved:
        lines = [[s.line for half in references[i] for s in half.sightings] for i in moved]
        method = choice.margin_method or "power"
        fresh = read_early(PriceTable.from_lines(lines), table.day[rows[moved]], method, live=True)
        early.values[rows[moved]] = fresh.values
    forecasts = run_model(workspace, choice, replace(table, early=early), wanted, progress)

    entries = {}
    for row, history in zip(rows.tolist(), histories, strict=True):
        forecast = forecasts.one(row)
        entries[table.match_id[row]] = Entry(
            forecasts.values[row].tolist(),
            forecast.note if forecast else "",
            dict(forecast.details) if forecast else {},
            early.values[row].tolist(),
            list(map(set(history.believed).__contains__, history.sightings)),
        )
    return entries
