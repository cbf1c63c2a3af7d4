"""The default model on real files: a sample of what tests/benchmarks/reference.py measures."""

from datetime import date

import numpy as np

from soccerbet_tui.evaluation.backtest import place_bets
from soccerbet_tui.evaluation.strategy import Strategy
from soccerbet_tui.services.files.importing import import_paths
from soccerbet_tui.services.forecasts.history import forecast_range
from soccerbet_tui.store.tables import load_prices
from tests.models.world import distance

LEAGUES = ("E0", "E1", "E2")
SEASONS = ("2021", "2122", "2223", "2324")


def test_the_blend_s_edges_are_still_there_at_the_close(workspace, real_data):
    folder = real_data / "football-data" / "mmz4281"
    import_paths(workspace, [folder / year / f"{code}.csv" for year in SEASONS for code in LEAGUES])
    forecasts, errors = {}, {}
    for model in ("market", "blend", "ratings", "dixon-coles"):
        table, forecasts[model] = forecast_range(workspace, model, LEAGUES, date(2022, 7, 1), None)
        rows = table.closing.covered & forecasts["market"].covered
        errors[model] = distance(table.closing[rows], forecasts[model][rows])
    assert errors["blend"] < 0.95 * errors["market"]
    assert errors["ratings"] < 0.005 < errors["dixon-coles"]

    prices = load_prices(workspace.cache, workspace.clock, table)
    bets = place_bets(table, forecasts["blend"], prices, Strategy(), anchored=True)
    assert len(bets) > 300
    assert np.nanmean(bets.clv) > 0.5 * bets.edge.mean()
