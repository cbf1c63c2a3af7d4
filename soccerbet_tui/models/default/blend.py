"""The market, moved a little towards where the ratings expect it to close."""

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.competitions.cutoff import cutoff_day as round_day
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.prices.consensus import HOURS_AHEAD
from soccerbet_tui.core.probability.forecasts import Floats, Forecasts
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.models.default import outlook, tuning
from soccerbet_tui.models.default.market import market_forecasts
from soccerbet_tui.models.default.one_scale import PricedTies
from soccerbet_tui.models.default.outlook import DRAW, LEAN, TOTAL
from soccerbet_tui.models.default.ratings import Ratings
from soccerbet_tui.models.default.reasons import REASONS
from soccerbet_tui.models.default.tracker import (
    HABIT,
    LATENESS,
    OUTLOOK,
    SHOOTING,
    VARIANCE,
    Tracker,
    detail_start,
)

# How far a history is expected to take each of `tuning.USUAL_WEIGHTS`.
_WEIGHT_SPREAD = np.array(
    [
        [0.1, 0.01, 0.002, 0.01, 0.005, 0.01, 0.001, 0.02],
        [0.1, 0.01, 0.002, 0.02, 0.003, 0.005, 0.001, 0.005],
        [0.15, 0.01, 0.002, 0.03, 0.005, 0.005, 0.001, 0.005],
    ]
)
MISS = np.array([[0.17], [0.045], [0.05]])  # The usual distance from the blend to the close.
_REFIT_DAYS = 28
# No move in the tuning seasons was greater, so one that is comes from faults in the history.
_GREATEST_MOVE = np.array([[0.3], [0.12], [0.2]])

_MISMATCH = 3.5  # A lean beyond which there were too few matches to fit.
_SAME_DAY_HOURS = 4.0  # From the feed's collection to a kick-off that evening.
_IMPLIED_TOTAL_PULL = 0.8  # Where no totals price stands behind the market's total.

# One bookmaker has nothing but the ratings to check it.
_LONE_BOOK = 0.066  # The consensus's uncertainty.
_SWAP_GAP = 1.6  # In standard deviations of the ratings.
_WILD_GAP = np.array([[0.55], [0.17], [0.12]])  # Beyond three of those.
_EVEN = np.array([[0.0], [0.009]])  # The lean and the total at which both sides have one price.
_DOUBTED = "Only one book prices this match, far enough from the ratings to be a misprint."
_STRAYED = "The past prices put this match further from the market than they can be trusted to."


class Blend(Ratings):
    _in_ties = PricedTies

    def _predict_at(self, fixtures: MatchTable, cutoffs: Ints) -> Forecasts:
        forecasts = super()._predict_at(fixtures, cutoffs)
        refits, which = np.unique(cutoffs - cutoffs % _REFIT_DAYS, return_inverse=True)
        weights = np.tile(tuning.USUAL_WEIGHTS, (len(refits), 1, 1))
        if self._tracker and len(refits):
            weights = _fitted_weights(self._tracker, detail_start(self._cutoff), refits)
        forecasts.details["weights"] = weights.reshape(-1, tuning.USUAL_WEIGHTS.size)[which]
        return forecasts

    def finish(self, fixtures: MatchTable, forecasts: Forecasts) -> Forecasts:
        if not len(fixtures):
            return forecasts
        market = fixtures.early
        view = forecasts.details["view"].T
        weights = forecasts.details["weights"].T.reshape(*tuning.USUAL_WEIGHTS.shape, -1)
        own, early, priced = _rated(view), market_numbers(market), priced_numbers(market)

        pushes = weights * move_signals(view, early, fixtures)
        move = pushes.sum(axis=1)
        pooled = np.where(priced, early + move.clip(-_GREATEST_MOVE, _GREATEST_MOVE), own)
        implied = priced[LEAN] & ~priced[TOTAL]
        pooled[TOTAL, implied] += (1 - _IMPLIED_TOTAL_PULL) * (early - own)[TOTAL, implied]
        pooled[DRAW] += outlook.USUAL_DRAW - outlook.usual_draw(pooled[LEAN], pooled[TOTAL])

        notes = forecasts.notes if forecasts.notes is not None else np.full(len(market), "", object)
        details = {
            "market": market_forecasts(fixtures).result,
            "ratings": outlook.results(view[OUTLOOK]),
            "reasons": _reasons(pushes, priced),
        }
        blended = Forecasts(outlook.to_forecasts(pooled).values, notes, details)
        blended.backed[:], blended.uncertainty[:] = market.backed, market.uncertainty
        # The market stands alone with no history, or with a handicap but no 1X2 prices to move.
        alone = np.where(priced[LEAN], np.isnan(own[LEAN]), market.backed_by(Market.HANDICAP))
        blended.values[alone] = market.values[alone]
        blended.backed[~blended.covered] = 0

        wrong = _look_wrong(early, own, np.sqrt(view[VARIANCE])) & priced
        doubted = (market.uncertainty > _LONE_BOOK) & wrong.any(axis=0)
        blended.backed[doubted], notes[doubted] = 0, _DOUBTED
        strayed = (priced & (np.abs(move) > _GREATEST_MOVE)).any(axis=0) & ~doubted
        blended.backed[strayed], notes[strayed] = 0, _STRAYED
        return blended


def _fitted_weights(tracker: Tracker, detail_from: int, refits: Ints) -> Floats:
    """A ridge regression of the early-to-close move on the signals, for each number.

    Each refit's is of the rounds from `detail_from` that began before its day.
    """
    past, edges = tracker.past, tracker.edges
    first = round_day(past.day).searchsorted(detail_from)
    stops = np.maximum(edges[past.day[edges[:-1]].searchsorted(refits)], first)
    matches, view = past[first : stops[-1]], tracker.views[:, first : stops[-1]]
    early = market_numbers(matches.early)
    known = priced_numbers(matches.early) & priced_numbers(matches.closing)
    signals = np.where(known[:, None], move_signals(view, early, matches) / MISS[:, None], 0)
    move = np.where(known, (market_numbers(matches.closing) - early) / MISS, 0).clip(-4, 4)
    parts = np.split(np.concatenate([signals, move[:, None]], axis=1), stops[:-1] - first, axis=2)
    sums = np.cumsum([part[:, :-1] @ part.mT for part in parts], axis=0)
    curvature = sums[..., :-1] + np.eye(signals.shape[1]) / _WEIGHT_SPREAD[:, None] ** 2
    slope = sums[..., -1:] + (tuning.USUAL_WEIGHTS / _WEIGHT_SPREAD**2)[..., None]
    return np.asarray(np.linalg.solve(curvature, slope)[..., 0], float)


def _reasons(pushes: Floats, priced: NDArray[np.bool_]) -> Floats:
    """From number, signal and match to a row a match, as `reasons.py` reads it."""
    pushes = np.where(priced[:, None], pushes, 0)
    parts = [number[reason.signals].sum(axis=0) for number in pushes for reason in REASONS]
    return np.where(priced[LEAN, :, None], np.column_stack(parts), np.nan)


def market_numbers(forecasts: Forecasts) -> Floats:
    return _with_whole_draw(outlook.outlooks(forecasts.result, outlook.log_total(forecasts)))


def _rated(view: Floats) -> Floats:
    return _with_whole_draw(view[OUTLOOK].copy())


def _with_whole_draw(numbers: Floats) -> Floats:
    """The numbers with the draw stated in full, so that a move in the total leaves it alone."""
    numbers[DRAW] += outlook.usual_draw(numbers[LEAN], numbers[TOTAL]) - outlook.USUAL_DRAW
    return numbers


def priced_numbers(forecasts: Forecasts) -> NDArray[np.bool_]:
    result = forecasts.backed_by(Market.RESULT)
    return np.array([result, forecasts.backed_by(Market.TOTALS), result])


def move_signals(view: Floats, early: Floats, matches: MatchTable) -> Floats:
    """What foretells the market's move to the close, by number, signal and match."""
    gap = _rated(view) - early
    share = tuning.PULL * (1 + tuning.PULL_BY_UNCERTAINTY * matches.early.uncertainty**2)
    share /= 1 + tuning.PULL_BY_VARIANCE * view[VARIANCE] + tuning.PULL_BY_LATENESS * view[LATENESS]
    pull = np.minimum(share / (1 + (gap / tuning.NEWS_GAP) ** 2), 1) * gap
    lean = early[LEAN].clip(-_MISMATCH, _MISMATCH)
    signals = np.broadcast_arrays(
        pull,
        view[HABIT],
        view[SHOOTING],
        early,  # For the lean, the favourite-longshot bias.
        1.0,
        view[LATENESS],
        np.array([lean**3, lean**2, lean**2]),
        lean * early[TOTAL],
    )
    stacked: Floats = np.stack(signals, axis=1)
    return stacked * _room_to_move(matches)


def _room_to_move(matches: MatchTable) -> Floats:
    """The share of the expected move that is still to come, which falls towards kick-off."""
    feed_hours = np.where(matches.day == round_day(matches.day), _SAME_DAY_HOURS, 24.0)
    given = matches.early.details.get(HOURS_AHEAD, np.full((len(matches), 1), np.nan))[:, 0]
    hours: Floats = np.where(np.isnan(given), feed_hours, given).clip(0, 24)
    return hours / (hours + _SAME_DAY_HOURS) * (1 + _SAME_DAY_HOURS / 24)


def _look_wrong(early: Floats, own: Floats, deviation: Floats) -> NDArray[np.bool_]:
    """Which numbers are wildly off the ratings, or would fit them with their sides swapped."""
    gap = np.abs(early - own)
    wrong: NDArray[np.bool_] = gap > _WILD_GAP + 3 * deviation
    swapped_gap = np.abs(early[:DRAW] + own[:DRAW] - 2 * _EVEN)
    wrong[:DRAW] |= (gap > _SWAP_GAP * deviation)[:DRAW] & (swapped_gap < gap[:DRAW] / 2)
    return wrong
