"""The walk-forward engine. The live week is its last step."""

from collections.abc import Callable, Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.competitions.catalogue import competition, rated_from
from soccerbet_tui.core.competitions.cutoff import cutoff_day
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.probability.forecasts import Forecasts, Rows
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.models.base import MAX_RATED_CLUBS, Model, check_club_count


def replay(
    build: Callable[[], Model],
    table: MatchTable,
    wanted: NDArray[np.bool_],
    today: int,
    progress: Progress = silent,
) -> Forecasts:
    """Forecast the wanted matches, each from those dated before its cut-off and before today.

    The result has a row for every row of `table`, blank where it is not wanted or not covered.
    """
    fixtures = table.before_kickoff()
    cutoffs = np.minimum(cutoff_day(table.day), today)
    finished: list[tuple[Rows, Forecasts]] = []
    done, total = 0, int(wanted.sum())
    for code, rows, members in _groups(build(), table, wanted):
        model = build().for_competition(code)
        parts: list[tuple[Rows, Forecasts]] = []
        history = table[members & table.played]
        days = sorted(set(cutoffs[rows].tolist()))
        if model.rates_clubs and len(table.clubs) > MAX_RATED_CLUBS:
            for day in days:
                seen = members & (table.day >= model.first_day(day)) & (cutoffs <= day)
                check_club_count(table[seen & (table.played | wanted)])
        for first_day, alike in groupby(days, model.first_day):
            first, last = (own := list(alike))[0], own[-1]
            places = np.arange(*cutoffs[rows].searchsorted((first, last + 1)))
            past = history[slice(*history.day.searchsorted((first_day, last)))]
            model = build().for_competition(code)
            progress(done, total, "Forecasting")
            for part, forecasts in model.walk(past, fixtures[rows[places]], cutoffs[rows[places]]):
                parts.append((places[part], forecasts))
                progress(done := done + len(forecasts), total, "Forecasting")
        finished.append((rows, model.finish(fixtures[rows], Forecasts.gather(len(rows), parts))))
    return Forecasts.gather(len(table), finished)


def _groups(
    model: Model, table: MatchTable, wanted: NDArray[np.bool_]
) -> Iterator[tuple[str, NDArray[np.intp], NDArray[np.bool_]]]:
    """For each league or pool with matches to forecast: a code, those rows, and all it reads."""
    names = [
        competition(code).rating_pool if model.scope == "country" else code
        for code in table.leagues
    ]
    group = np.unique(names, return_inverse=True)[1][table.league]
    for each in sorted(set(group[wanted].tolist())):  # `np.unique` would load `numpy.ma`.
        rows = np.flatnonzero((group == each) & wanted)
        code = table.leagues[table.league[rows[0]]]
        yield code, rows, table.in_leagues(rated_from(code) if model.scope == "country" else [code])
