"""Many matches' score grids at once.

Every priced market depends only on the home side's lead or on the total of goals, so a grid is
held as the tails of those two: the chance that each is at least so much.
"""

from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.markets.payoffs import Basis
from soccerbet_tui.core.markets.registry import FEED_MARKETS, MARKET_SLOTS, Market
from soccerbet_tui.core.markets.selections import sides
from soccerbet_tui.core.probability.forecasts import Floats, Forecasts
from soccerbet_tui.core.probability.grid import (
    SIZE,
    narrowed_rate,
    rho_mass,
    share_terms,
)

Ints = NDArray[np.intp]

RESULT, TOTALS, HANDICAP = Market.RESULT.number, Market.TOTALS.number, Market.HANDICAP.number
MIN_RATE, MAX_RATE = 0.05, 7.0
BATCH = 1024  # Matches at a time, so that their tails stay in the processor's cache.

# Rows of `plain_tails`. Each of its two blocks has a spare row at either end, for derivatives.
_SPAN = 2 * SIZE - 1
LEVEL = SIZE  # The lead is at least 0.
FIRST_TOTAL = _SPAN + 3
_NO_GOALS = FIRST_TOTAL + 1  # The total is at least 0.
_FACTORIALS = np.cumprod(np.arange(float(_SPAN)).clip(1))[:, None]
_AT_LEAST = np.triu(np.ones((FIRST_TOTAL, _SPAN)), -1)  # From chances to a block of tails.
_NO_RATE = 1e-12

# For the total and for the lead: the first row of its tails, and the least that it can be.
_BLOCKS = {Basis.TOTAL: (_NO_GOALS, 0), Basis.LEAD: (1, 1 - SIZE)}

# What Dixon and Coles's correction adds to each row, in units of `rho * rho_mass`.
RHO_SIGNS = np.zeros(2 * FIRST_TOTAL)
RHO_SIGNS[[LEVEL + 1, _NO_GOALS + 1]] = 1
RHO_SIGNS[[LEVEL, _NO_GOALS + 2]] = -1


def valid_rho(home: Floats, away: Floats, rho: Floats, narrowing: Floats | float) -> Floats:
    """The nearest rho that leaves every score some chance."""
    ratio = narrowed_rate(np.maximum(home / away, away / home), np.asarray(narrowing))
    outsider = (home + away) / (1 + ratio) / (home * away)
    return rho.clip(-0.95 * outsider.clip(max=1), 0.5 / (home * away).clip(1))


@lru_cache
def _even_shares(narrowing: float) -> Floats:
    """How each total of goals is shared among the leads when the sides are equal, in proportion."""
    terms = share_terms(1.0, narrowing)
    home, away = np.indices((SIZE, SIZE))
    shares = np.zeros((_SPAN, _SPAN))
    shares[home + away, home - away + SIZE - 1] = np.outer(terms, terms)
    return shares


def _powers(bases: Floats) -> Floats:
    """Each row's powers from 0 up, as a block of rows. Doubling is far quicker than `**`."""
    powers = np.empty((len(bases), _SPAN, bases.shape[1]))
    powers[:, 0], factor = 1, bases[:, None]
    for known in (1 << doubling for doubling in range((_SPAN - 1).bit_length())):
        more = powers[:, known : 2 * known]
        np.multiply(powers[:, : more.shape[1]], factor, out=more)
        factor = factor * factor
    return powers


def plain_tails(home: Floats, away: Floats, narrowing: float) -> Floats:
    """A column for each match, before the correction for low scores."""
    if len(home) == 1:  # A lone column is rounded differently, and must not depend on its company.
        return plain_tails(home.repeat(2), away.repeat(2), narrowing)[:, :1]
    # Within one total, unequal rates tilt a score's share by a power of its lead alone.
    ratio = narrowed_rate(home.clip(_NO_RATE) / away.clip(_NO_RATE), np.asarray(narrowing))
    # Any factor that a match's leads or totals have in common is divided out at the end.
    leads, totals = chances = _powers(np.array([np.sqrt(ratio), home + away]))
    totals /= _FACTORIALS
    shares = _even_shares(narrowing)
    leads *= shares.T @ (totals / (shares @ leads))
    tails: Floats = _AT_LEAST @ chances
    tails /= tails[:, :1].copy()
    return tails.reshape(2 * FIRST_TOTAL, -1)


def tails_at(goals: Floats, rows: Ints, matches: Ints | None = None) -> Floats:
    """The given rows of the corrected tails, each for the match at its place in the last axis."""
    home, away, rho, narrowing = np.ascontiguousarray(goals.T)
    narrowing = np.nan_to_num(narrowing)
    order = np.argsort(narrowing, kind="stable")
    edges = {*range(0, len(order), BATCH), *np.flatnonzero(np.diff(narrowing[order])) + 1}
    tails = np.empty((2 * FIRST_TOTAL, len(order)))
    for first, stop in pairwise([*sorted(edges), len(order)]):
        alike = order[first:stop]
        tails[:, first:stop] = plain_tails(home[alike], away[alike], float(narrowing[alike[0]]))
    columns = np.arange(len(goals)) if matches is None else matches
    moved = (rho * rho_mass(home, away))[columns]
    picked: Floats = tails[rows, np.argsort(order)[columns]] + RHO_SIGNS[rows] * moved
    return picked


def from_goals(goals: Floats) -> Forecasts:
    """Forecasts from rows of `Goals`, whose last two columns are optional.

    Each is first brought within the range that a grid can hold. A row of NaN stays blank.
    """
    forecasts = Forecasts.blank(len(goals))
    home, away, rho, narrowing = forecasts.goals.T
    rho[:] = narrowing[:] = 0 * goals[:, 0]
    forecasts.goals[:, : goals.shape[1]] = goals
    forecasts.goals[:, :2] = goals[:, :2].clip(MIN_RATE, MAX_RATE)
    rho[:] = valid_rho(home, away, rho, narrowing)
    wins, unbeaten = tails_at(forecasts.goals, np.array([[LEVEL + 1], [LEVEL]]))
    forecasts.result[:] = np.column_stack([wins, unbeaten - wins, 1 - unbeaten])
    return forecasts


@cache
def _steps(market: int, line: float) -> tuple[int, ...]:
    """The rows from which over, or the home side, half wins, wins, half survives and survives."""
    selection = sides(FEED_MARKETS[market], line)[0]
    first_row, least = _BLOCKS[selection.market.rules.payoff.basis]
    shares = [selection.outcome(least + step, 0).shares for step in range(_SPAN)]
    return (
        *(first_row + sum(won < share for won, _ in shares) for share in (0.5, 1)),
        *(first_row + sum(lost >= share for _, lost in shares) for share in (1, 0.5)),
    )


def line_steps(market: Ints, line: Floats) -> Ints:
    """Four rows of the tails for each two-way market, read off the payoff function."""
    keys = np.rint(np.nan_to_num(line) * 4).astype(np.intp) * MARKET_SLOTS + market
    least = keys.min(initial=0)
    present = np.flatnonzero(np.bincount(keys - least))
    table = np.zeros((4, keys.max(initial=0) - least + 1), np.intp)
    for key in (present + least).tolist():
        table[:, key - least] = _steps(key % MARKET_SLOTS, key // MARKET_SLOTS / 4)
    return table[:, keys - least]


def two_way(
    goals: Floats, market: Ints, line: Floats, matches: Ints | None = None
) -> tuple[Floats, Floats]:
    """The winning and losing shares of a bet on over, or on the home side's handicap."""
    tails = tails_at(goals, line_steps(market, line), matches)
    return (tails[0] + tails[1]) / 2, (1 - (tails[2] + tails[3]) / 2).clip(0)


def chances(
    forecasts: Forecasts, market: Market, side: int | NDArray[Any], line: float | Floats = 0.0
) -> tuple[Floats, Floats]:
    """The shares of a stake expected to win and to lose: `Forecast.chances` for every row.

    `side` is a place in `selections.sides(market, line)`, so a handicap's `line` is the home
    side's whichever is backed. NaN where a forecast says nothing of the market, or `line` is NaN.
    """
    count = len(forecasts)
    if market is Market.RESULT:
        win = forecasts.result[np.arange(count), side]
        return win, 1 - win
    lines = np.broadcast_to(line, count)
    win, lose = two_way(forecasts.goals, np.full(count, market.number), lines)
    win[np.isnan(lines)] = lose[np.isnan(lines)] = np.nan
    return np.where(side, lose, win), np.where(side, win, lose)
