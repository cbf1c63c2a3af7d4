"""Which prices can be believed. A bad one must never become a tip or move the consensus.

A book's market must be sound in itself, and must agree with the other books. Its handicap must
also agree with the 1X2 prices, since a feed gives every book the same line, right or wrong.
"""

from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.markets.registry import MARKET_SLOTS, Market
from soccerbet_tui.core.prices import books, pooling
from soccerbet_tui.core.prices.margins import booksum, remove_margin
from soccerbet_tui.core.prices.price_table import PriceTable, by_market
from soccerbet_tui.core.prices.swaps import CrossCheck, swapped
from soccerbet_tui.core.probability import grids
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.probability.grid_fit import fit_goals
from soccerbet_tui.core.probability.grids import HANDICAP, RESULT, Ints

Mask = NDArray[np.bool_]

PINNACLE_STALE_FROM = date(2025, 7, 23).toordinal()  # In football-data.co.uk's files.

_LEAST_BOOKSUM = 0.90
_MOST_BOOKSUM = by_market(lambda market: market.feed.most_booksum)
_LONGEST_ODDS = by_market(lambda market: market.feed.longest_odds)
_WIDEST_LINE = 10
_EVEN_BOOK = 3.0  # Stands in for unsound prices, whose margin cannot be removed.

# How far a book may stand from the others, in log odds at an even match.
_RESULT_GAP = 0.45
_DRAW_GAP = 0.18
_LINE_GAP = 0.30
_HANDICAP_GAP = 0.20  # From the 1X2 prices. A line that is a quarter out moves it by about 0.3.
_SWAP_GAP = 0.08  # Any nearer, and a swap is lost among the books' ordinary differences.
# How far sound books usually stand from the others: a standard deviation, in log odds.
_LEAN_SPREAD, _LEVEL_SPREAD, _LINE_SPREAD = 0.05, 0.033, 0.03
# How many books the handicap is worth as a witness to the 1X2, and the 1X2 to the handicap.
_HINT_VOTES, _GRID_VOTES = 0.5, 1.0
_THIN_MARGIN = 0.02  # Less than any ordinary bookmaker sets.
# The lines are not yet screened, so they only fill gaps.
_ROUGH_TRUST = by_market(lambda market: {Market.RESULT: 1.0, Market.TOTALS: 0.1}.get(market, 1e-4))


class Screened(NamedTuple):
    believable: Mask
    fair: Floats  # By the power method; NaN for an entry that is unsound in itself.
    booksum: Floats  # Infinite for an entry that is not believable.
    goals: Floats  # A rough grid for each match that has totals or handicap prices.


def believable(prices: PriceTable, days: Ints | None = None) -> Mask:
    """Which entries may be bet on. Give a feed's `days` to rule out its stale Pinnacle too."""
    count = int(prices.row.max(initial=-1)) + 1
    return screen(prices, count, None if days is None else stale(prices, days)).believable


def stale(prices: PriceTable, days: Ints) -> Mask:
    """The feed's Pinnacle prices, from when it stopped collecting them on time."""
    return prices.at({books.PINNACLE}) & (days[prices.row] >= PINNACLE_STALE_FROM)


def screen(
    prices: PriceTable, count: int, ignored: Mask | None = None, swap_gap: float = _SWAP_GAP
) -> Screened:
    total = booksum(prices.odds.clip(1))  # A price under 1 is unsound anyway.
    sound = _sound(prices, total) if ignored is None else _sound(prices, total) & ~ignored
    fair = remove_margin(np.where(sound[:, None], prices.odds, _EVEN_BOOK))
    fair[~sound] = np.nan
    results, lines = (
        np.flatnonzero(sound & kind) for kind in (prices.market == RESULT, prices.market != RESULT)
    )
    two_way = prices[lines]
    log_odds = np.log(fair[lines, 0] / fair[lines, 1])

    good = sound.copy()
    swap_gaps = np.where(_margin_given_away(prices, sound, total - 1), np.inf, swap_gap)
    hint = _lean_from_handicaps(two_way, log_odds, count)
    chances = fair.T.take(results, axis=1)
    good[results] = _results_agree(prices[results], chances, hint, swap_gaps[results])

    has_lines = np.bincount(two_way.row, minlength=count) > 0
    weight = np.where(good & has_lines[prices.row], np.where(_votes(prices), 1.0, 1e-6), 0.0)
    result = pooling.pool_results(prices, fair, weight, count)
    trust = np.broadcast_to(_ROUGH_TRUST, (count, MARKET_SLOTS))
    targets = pooling.pooled_targets(prices, fair, weight, result, trust)
    goals = fit_goals(count, targets, pooling.rough_goals(result), tolerance=0.1)

    place = has_lines.cumsum()[two_way.row] - 1
    win, lose = grids.two_way(goals[has_lines], two_way.market, two_way.line, place)
    expected = np.log(win.clip(1e-9) / lose.clip(1e-9))
    # Where a match has 1X2 prices, some must be believable, and must vouch for its handicap.
    checked = np.bincount(prices.row[results], minlength=count)[two_way.row] > 0
    fits = (two_way.market != HANDICAP) | (np.abs(log_odds - expected) < _HANDICAP_GAP)
    vouched = ~np.isnan(result[two_way.row, 0]) & fits
    good[lines] = _lines_agree(two_way, log_odds, expected, vouched | ~checked, swap_gaps[lines])
    return Screened(good, fair, np.where(good, total, np.inf), goals)


def _votes(prices: PriceTable) -> Mask:
    """The entries that others are compared with. The market's maximum is not one of them."""
    return ~prices.at({books.MAX})


def _margin_given_away(prices: PriceTable, sound: Mask, margin: Floats) -> Mask:
    """Bookmakers with far less than the usual margin: a long price, since a swap keeps it."""
    ordinary = sound & ~prices.at({*books.EXCHANGES, books.PINNACLE, books.MAX})
    group = prices.group
    usual = _medians(group[ordinary], margin[ordinary], int(group.max(initial=-1)) + 1)[group]
    lost: Mask = ordinary & (margin < _THIN_MARGIN) & (margin < usual - _THIN_MARGIN)
    return lost


def _lean_from_handicaps(two_way: PriceTable, log_odds: Floats, count: int) -> Floats:
    """Roughly, a handicap's log odds are 1.2 times the expected lead beyond its line, and
    log(home / away) is 1.4 times that lead."""
    used = (two_way.market == HANDICAP) & _votes(two_way)
    return 1.4 * _medians(two_way.row[used], (log_odds / 1.2 - two_way.line)[used], count)


def _lines_agree(
    two_way: PriceTable, log_odds: Floats, expected: Floats, possible: Mask, swap_gap: Floats
) -> Mask:
    """Books at different lines are compared by how far each stands from the rough grid."""
    group, votes = two_way.group, _votes(two_way) & possible
    gaps = np.array([[log_odds - expected], [-log_odds - expected]])
    near: Mask = np.abs(gaps[0, 0] - _reference(group, gaps[0, 0], votes)) < _LINE_GAP
    # The grid was fitted to the totals, so only on a handicap is it another opinion.
    grid = CrossCheck(np.zeros_like(gaps[0]), _GRID_VOTES * (two_way.market == HANDICAP)[None])
    least = swap_gap / _LEAN_SPREAD
    return possible & near & ~swapped(group, gaps / _LINE_SPREAD, votes & near, grid, least)


def _sound(prices: PriceTable, total: Floats) -> Mask:
    """Whole markets at possible prices, on a real line, that add up to about 100%."""
    market, line = prices.market, prices.line
    longest = _LONGEST_ODDS[market]
    first, second, third = ((odds > 1) & (odds <= longest) for odds in prices.odds.T)
    sound: Mask = first & second & np.where(market == RESULT, third, np.isnan(prices.odds[:, 2]))
    on_a_line = (np.abs(line) <= _WIDEST_LINE) & (line * 4 == np.rint(line * 4))
    sound &= (market == RESULT) | (on_a_line & ((market == HANDICAP) | (line >= 0.5)))
    return sound & (total >= _LEAST_BOOKSUM) & (total <= _MOST_BOOKSUM[market])


def _results_agree(prices: PriceTable, chances: Floats, hint: Floats, swap_gap: Floats) -> Mask:
    row, votes = prices.row, _votes(prices)
    home, draw, away = np.log(chances)
    orders = ((home, draw, away), (away, draw, home), (draw, home, away), (home, away, draw))
    shapes = np.array([(h - a, d - (h + a) / 2) for h, d, a in orders])
    lean, level = shapes[0]
    others = _reference(row, lean, votes, hint[row])
    room = _room(others)
    agrees: Mask = np.abs(lean - others) < _RESULT_GAP * room
    agrees &= np.abs(level - _reference(row, level, votes & agrees)) < _DRAW_GAP * room
    spread = np.outer((_LEAN_SPREAD, _LEVEL_SPREAD), _room(_medians(row, lean, len(hint))[row]))
    hinted = np.outer((_HINT_VOTES, 0), ~np.isnan(hint[row]))
    handicap = CrossCheck(np.nan_to_num(hint[row]) / spread, hinted)
    return agrees & ~swapped(
        row, shapes / spread, votes & agrees, handicap, swap_gap / _LEAN_SPREAD
    )


def _room(lean: Floats) -> Floats:
    """The factor that widens the allowed gaps in uneven matches, where books differ most."""
    return 1 + 0.15 * lean**2


def _reference(group: Ints, values: Floats, votes: Mask, hint: Floats | None = None) -> Floats:
    """What each entry is judged against: the median of its group's voters.

    Two voters are judged against each other, so a quarrel condemns both, unless `hint` is there
    to side with one. An entry with no voter in its group is judged against itself.
    """
    count = int(group.max(initial=-1)) + 1
    medians = _medians(group[votes], values[votes], count)[group]
    reference = np.where(np.isnan(medians), values, medians)
    paired = votes & (np.bincount(group[votes], minlength=count)[group] == 2)
    other = 2 * reference - values
    if hint is not None:
        other = np.where(np.abs(values - hint) < np.abs(other - hint) / 2, values, other)
    return np.where(paired, other, reference)


def _medians(group: Ints, values: Floats, count: int) -> Floats:
    """Each group's median to five places, or NaN. One sort of integers does for all groups."""
    scale, span = 1e5, 1 << 24
    keys = np.sort(group * span + np.rint(values.clip(-80, 80) * scale).astype(np.intp) + span // 2)
    sizes = np.bincount(group, minlength=count)
    present = np.flatnonzero(sizes)
    ends, sizes = sizes.cumsum()[present], sizes[present]
    middle = keys[ends - 1 - sizes // 2] % span + keys[ends - 1 - (sizes - 1) // 2] % span
    medians = np.full(count, np.nan)
    medians[present] = (middle - span) / 2 / scale
    return medians
