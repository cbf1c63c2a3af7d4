"""Finding the book that has two of its prices in each other's columns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.probability.grids import Ints

Mask = NDArray[np.bool_]

# A swapped book has opinions of its own too, so its misfit after swapping back counts for less.
_MISFIT_SHARE = 0.8
_MOST_LEFT = 0.8  # A swap must explain some of the misfit, or any generous price would be one.
_LEAST_SIZE = 1.25  # Of a swap that matters, in least gaps: 1X2 prices about 4% apart.
_CLOSE_CALL = 0.5  # A book with this share of the evidence against the likeliest goes with it.


class CrossCheck(NamedTuple):
    """What another market says, by measure and entry, and how many books that is worth."""

    values: Floats
    votes: Floats


def swapped(
    group: Ints,
    shapes: Floats,
    votes: Mask,
    cross_check: CrossCheck,
    least_gap: Floats,
) -> Mask:
    """Which entries would fit the rest of their group better with two prices exchanged.

    `shapes` goes by order, measure and entry: first as quoted, then after each possible swap.
    It and `least_gap` are in standard deviations of a sound book.
    """
    # Exchanging two nearly equal prices does no harm, and would let an outlier condemn them.
    matters = _squared(shapes[1:] - shapes[0], 1.0) > (_LEAST_SIZE * least_gap) ** 2
    evidence = _evidence(group, shapes, matters, votes, cross_check)
    suspects = votes & (evidence > least_gap**2)
    if not suspects.any():
        return evidence > least_gap**2
    # One swapped book makes the sound ones look odd, so they are judged again without it.
    strongest = np.zeros(group.max() + 1)
    np.maximum.at(strongest, group[suspects], evidence[suspects])
    culprits = suspects & (evidence >= _CLOSE_CALL * strongest[group])
    evidence = _evidence(group, shapes, matters, votes & ~culprits, cross_check)
    return culprits | (evidence > least_gap**2)


def _evidence(
    group: Ints, shapes: Floats, matters: Mask, votes: Mask, cross_check: CrossCheck
) -> Floats:
    """How much the best swap cuts each entry's squared distance from the mean of the others."""
    own = np.where(votes, shapes[0], 0)
    sums = np.array([np.bincount(group, measure)[group] for measure in own]) - own
    heads = np.bincount(group, votes)[group] - votes + cross_check.votes
    others = (sums + cross_check.values * cross_check.votes) / heads.clip(1e-9)
    misfit = _squared(shapes - others, heads / (heads + 1))
    quoted, mended = misfit[0], np.where(matters, misfit[1:], misfit[0]).min(axis=0)
    return np.where(mended < _MOST_LEFT * quoted, quoted - _MISFIT_SHARE * mended, 0.0)


def _squared(gaps: Floats, weight: Floats | float) -> Floats:
    """The weighted sum of squares over the measures. It uses up `gaps`, to save memory traffic."""
    gaps *= gaps
    gaps *= weight
    squares: Floats = gaps.sum(axis=1)
    return squares
