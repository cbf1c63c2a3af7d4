"""What the market thinks of each match, early and at the close.

`days` holds a `date.toordinal()` for each match, and no match's reading depends on another's.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.markets.registry import MARKET_SLOTS, Market
from soccerbet_tui.core.prices import books, pooling
from soccerbet_tui.core.prices.margins import remove_margin
from soccerbet_tui.core.prices.price_table import PriceTable, by_market
from soccerbet_tui.core.prices.screening import Screened, screen, stale
from soccerbet_tui.core.probability import grids
from soccerbet_tui.core.probability.forecasts import Floats, Forecasts
from soccerbet_tui.core.probability.grid_fit import fit_goals
from soccerbet_tui.core.probability.grids import HANDICAP, RESULT, Ints
from soccerbet_tui.core.settings.settings import MarginMethod

# A detail that a reading of live or typed prices carries: the hours from then to the kick-off.
HOURS_AHEAD = "hours ahead"

# Variances of log(home / away) about the best forecast possible when the prices were collected.
_SHARP_VARIANCE = 0.002
_EXCHANGE_VARIANCE = 0.0015  # Plus the square of its overround, which measures how thin it is.
_SHARED_VARIANCE = 0.002  # Of all ordinary bookmakers.
_OWN_VARIANCE = 1.6  # Of each, for a unit of its squared margin.
_KEENEST_MARGIN, _WIDE_MARGIN = by_market(lambda market: market.feed.keenest_margin), 0.08
_HANDICAP_TRUST = 2.0  # Against the same books' 1X2 prices.
_BOOKS_IN_AVERAGE = 10

_CONFLICT = 0.025  # In probability.
_LIQUID_BOOKSUM = 1.04
_CLOSING_SWAP_GAP = 0.4  # A sharp book may well differ from the rest over who is favourite.
# The closing result is kept as it is, so the grid is there to match the totals and handicap.
_CLOSING_TRUST = by_market(lambda market: 1.0 if market is Market.RESULT else 100.0)
_MARKET_BITS = 1 << np.arange(MARKET_SLOTS)


def read_early(prices: PriceTable, days: Ints, method: MarginMethod = "power") -> Forecasts:
    """The believable books pooled, with one grid behind every market.

    A match with only totals or a handicap gets a row too, good for its `backed` markets alone.
    """
    screened = screen(prices, len(days), stale(prices, days))
    return pool_early(prices, screened, method)


def pool_early(prices: PriceTable, screened: Screened, method: MarginMethod = "power") -> Forecasts:
    """The same, for prices that are already screened."""
    count = len(screened.goals)
    weight = _early_weights(prices, screened)
    fair = screened.fair
    if method != "power":
        fair = fair.copy()
        fair[weight > 0] = remove_margin(prices.odds[weight > 0], method)
    trust = pooling.market_weights(prices, weight, count)
    precision = np.where(trust[:, RESULT] > 0, trust[:, RESULT], trust.max(axis=1))
    trust[:, HANDICAP] *= _HANDICAP_TRUST
    result = pooling.pool_results(prices, fair, weight, count)
    readings = _fit(prices, fair, weight, result, trust, screened)
    # Markets that no grid can reconcile are not all right, and the 1X2 is the best checked.
    conflict = np.abs(readings.result - result).max(axis=1) > _CONFLICT
    if conflict.any():
        weight[conflict[prices.row] & (prices.market != RESULT)] = 0
        trust[conflict, RESULT + 1 :] = 0
        doubted = np.where(conflict[:, None], result, np.nan)
        refitted = _fit(prices, fair, weight * conflict[prices.row], doubted, trust, screened)
        readings.values[conflict] = refitted.values[conflict]
    # Only a handicap has any say on the result. Without one, keep it free of the fit's rounding.
    as_pooled = (trust[:, RESULT] > 0) & (trust[:, HANDICAP] == 0)
    readings.result[as_pooled] = result[as_pooled]
    readings.uncertainty[readings.covered] = precision[readings.covered] ** -0.5
    return readings


def read_closing(prices: PriceTable, days: Ints) -> Forecasts:
    """Each market's close at the sharpest book that has one, by the power method.

    That is Pinnacle while the feed's is current, else a liquid Betfair market, else the market
    average, else the mean of the bookmakers listed. A match needs a 1X2 close to get a row.
    """
    count = len(days)
    screened = screen(prices, count, stale(prices, days), _CLOSING_SWAP_GAP)
    rank = np.select(
        [
            ~screened.believable | prices.at({books.MAX}),
            prices.at({books.PINNACLE}),
            prices.at({books.BETFAIR}) & (screened.booksum < _LIQUID_BOOKSUM),
            prices.at({books.AVERAGE}),
            ~prices.at(books.EXCHANGES),
        ],
        [0, 4, 3, 2, 1],
    )
    best = np.zeros((count, MARKET_SLOTS), np.intp)
    np.maximum.at(best, (prices.row, prices.market), rank)
    chosen = (rank == best[prices.row, prices.market]) & (rank > 0) & (best[prices.row, RESULT] > 0)
    weight = chosen.astype(float)
    result = pooling.pool_results(prices, screened.fair, weight, count)
    trust = (pooling.market_weights(prices, weight, count) > 0) * _CLOSING_TRUST
    readings = _fit(prices, screened.fair, weight, result, trust, screened)
    readings.result[:] = result
    return readings


def _early_weights(prices: PriceTable, screened: Screened) -> Floats:
    """One over each entry's variance about the truth.

    Bookmakers copy each other, so however many there are, they share one limited weight.
    """
    overround = (screened.booksum - 1).clip(0)
    is_exchange = prices.at({*books.EXCHANGES, books.POLYMARKET})
    is_pinnacle = prices.at({books.PINNACLE})
    sharp = np.where(is_exchange, _EXCHANGE_VARIANCE + overround**2, _SHARP_VARIANCE)
    # Exchanges follow each other just as closely.
    exchanges = _summed(prices, is_exchange & screened.believable).clip(1)
    sharp *= np.where(is_exchange, exchanges, 1)
    # The wider a bookmaker's margin, the looser its prices. One with no margin has slipped up.
    margin = np.where(overround > 0, overround.clip(_KEENEST_MARGIN[prices.market]), _WIDE_MARGIN)
    heads = np.select(
        [is_exchange | is_pinnacle, prices.at({books.AVERAGE}), prices.at({books.MAX})],
        [0, _BOOKS_IN_AVERAGE, 1e-6],
        1,
    )
    own = heads / (_OWN_VARIANCE * margin**2)
    crowd = own / (1 + _SHARED_VARIANCE * _summed(prices, own))
    return np.where(is_exchange | is_pinnacle, screened.believable / sharp, crowd)


def _summed(prices: PriceTable, values: NDArray[Any]) -> Floats:
    """For each entry, the sum over its match's market."""
    group = prices.group
    sums: Floats = np.bincount(group, values)[group].astype(float)
    return sums


def _fit(
    prices: PriceTable,
    fair: Floats,
    weight: Floats,
    result: Floats,
    trust: Floats,
    screened: Screened,
) -> Forecasts:
    start = np.where(
        np.isnan(screened.goals[:, :1]), pooling.rough_goals(result), screened.goals[:, :3]
    )
    targets = pooling.pooled_targets(
        prices, fair, weight, result, trust / trust.max(axis=1, keepdims=True).clip(1e-9)
    )
    readings = grids.from_goals(fit_goals(len(result), targets, start))
    readings.backed[:] = (trust > 0) @ _MARKET_BITS
    return readings
