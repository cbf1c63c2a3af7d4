"""The market, nudged by the ratings."""

import numpy as np

from soccerbet_tui.core.forecasts import Forecasts
from soccerbet_tui.core.match_table import MatchTable
from soccerbet_tui.models import outlook
from soccerbet_tui.models.market import market_forecasts
from soccerbet_tui.models.ratings import Ratings


class Blend(Ratings):
    def finish(self, fixtures: MatchTable, forecasts: Forecasts) -> Forecasts:
        if not len(fixtures):
            return forecasts
        market = market_forecasts(fixtures)
        own = forecasts.details["outlook"].T
        early = outlook.outlooks(market.result, outlook.log_total(market))
        pooled = early + 0.15 * np.nan_to_num(own - early).clip(-0.3, 0.3)
        values = outlook.to_forecasts(np.where(market.covered, pooled, own)).values
        details = {"market": market.result, "ratings": outlook.results(own)}
        blended = Forecasts(values, forecasts.notes, details)
        blended.backed[:] = market.backed
        return blended
