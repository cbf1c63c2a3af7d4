"""Dixon and Coles's likelihood, maximised by Newton's method for several cut-offs at once.

A fit is a row of attacks, defences, home advantage and rho. Arrays have a fit at each place of
their last axis but two, and then a square with a row for each host and a column for each visitor.
No fit depends on those after it, even in its rounding.
"""

from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.probability.grids import Ints

_USUAL_LOG_RATE, _USUAL_HOME = 0.15, 0.25
_MAX_STEPS = 60
_LAST_STEP = 1e-4  # The error after it is about its square.


class Prior:
    """Clubs are drawn towards each other, and the league towards an ordinary one."""

    def __init__(self, clubs: int, shrinkage: float) -> None:
        self.mean = np.array([*[_USUAL_LOG_RATE] * clubs, *[0] * clubs, _USUAL_HOME, 0])
        self.precision = shrinkage * np.diag([*[1.0] * 2 * clubs, 5, 20])
        self.precision[:clubs, :clubs] -= shrinkage / (clubs + 1)


class _Sums(NamedTuple):
    """All that the likelihood needs. A step then costs the same for any length of history."""

    weight: Floats
    low: Floats  # Of 0-0, 0-1 and 1-0.
    one_all: Floats
    goals: Floats  # Laid out like the fits.

    def of(self, fits: Ints) -> "_Sums":
        return _Sums(self.weight[fits], self.low[:, fits], self.one_all[fits], self.goals[fits])


def most_likely(
    past: MatchTable,
    teams: Ints,
    first_fit: Ints,
    weight: Floats,
    scale: Floats,
    prior: Prior,
    start: Floats,
) -> Floats:
    """A fit for each `scale`, which multiplies the weights. A match counts from its `first_fit`."""
    clubs = len(start) // 2 - 1
    grounds = [(_hosted, ~past.neutral), (_neutral, past.neutral)][: 1 + past.neutral.any()]
    sums = [_sums(teams, past.goals, first_fit, weight * own, scale, clubs) for _, own in grounds]
    fitted, moving = np.tile(start, (len(scale), 1)), np.arange(len(scale))
    for _ in range(_MAX_STEPS):
        now = fitted[moving]
        slope, curvature = np.matvec(prior.precision, prior.mean - now), prior.precision
        for (derivatives, _), each in zip(grounds, sums, strict=True):
            rise, bend = derivatives(each, now)
            slope, curvature = slope + rise, np.add(bend, curvature, out=bend)
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        length = np.abs(step).max(axis=1)
        now += step / np.maximum(length, 1)[:, None]
        now[:, -1] = now[:, -1].clip(-0.9, 0.9)
        fitted[moving] = now
        if not len(left := np.flatnonzero(length >= _LAST_STEP)):
            break
        if len(left) < len(moving):
            moving, sums = moving[left], [each.of(left) for each in sums]
    return fitted


def _sums(
    teams: Ints, goals: Floats, first_fit: Ints, weight: Floats, scale: Floats, clubs: int
) -> _Sums:
    def summed(cells: Ints, amounts: Floats, size: int) -> Floats:
        """A row for each fit."""
        added = np.bincount((first_fit * size + cells).ravel(), amounts.ravel(), len(scale) * size)
        sums: Floats = added.reshape(len(scale), size).cumsum(axis=0) * scale[:, None]
        return sums

    home, away = teams.T
    home_goals, away_goals = goals.T
    kind = np.where(np.maximum(home_goals, away_goals) < 2, 2 * home_goals + away_goals, 4)
    by_score = summed((kind.astype(np.intp) * clubs + home) * clubs + away, weight, 5 * clubs**2)
    by_score = by_score.reshape(-1, 5, clubs, clubs).swapaxes(0, 1)
    places = np.array([home, away, away + clubs, home + clubs, 0 * home + 2 * clubs])
    scored = summed(places, goals.T[[0, 1, 0, 1, 0]] * weight, 2 * clubs + 2)
    return _Sums(by_score.sum(axis=0), by_score[:3].copy(), _total(by_score[3:4]), scored)


def _hosted(sums: _Sums, fitted: Floats) -> tuple[Floats, Floats]:
    """The log likelihood's gradient, and minus its Hessian."""
    count, clubs, _ = sums.weight.shape
    rho, levels = fitted[:, -1], np.exp(fitted[:, :-1])
    attack, defence, rhos = levels[:, :clubs], levels[:, clubs:-1], rho[:, None, None]
    # The factors on the three low scores are 1 + rho times these.
    terms = np.empty_like(sums.low)
    np.multiply((attack * levels[:, -1:])[..., None], defence[:, None], out=terms[1])
    np.multiply(defence[..., None], attack[:, None], out=terms[2])
    np.multiply(-terms[1], terms[2], out=terms[0])
    factors = np.maximum(1 + rhos * terms, 0.02)
    first = sums.low * terms / factors
    second = first / factors
    expected = sums.weight * terms[1:]

    by_rho = second[0] + second[1:]
    own, shared = expected - rhos * by_rho, -rhos * second[0]
    slope = sums.goals + _totals(*rhos * (first[0] + first[1:]) - expected)
    slope[:, -1] = _total(first) - sums.one_all / (1 - rho)

    a, d, size = slice(clubs), slice(clubs, 2 * clubs), fitted.shape[1]
    curvature = np.empty((count, size, size))
    curvature[:, a, a] = curvature[:, d, d] = mutual = shared + shared.mT
    curvature[:, a, d] = own[0] + own[1].mT
    curvature[:, np.arange(clubs), np.arange(clubs, 2 * clubs)] += mutual @ np.ones(clubs)
    curvature[:, d, a] = curvature[:, a, d].mT
    curvature[:, -2] = curvature[..., -2] = _totals(own[0], shared)
    curvature[:, -1] = curvature[..., -1] = -_totals(*by_rho)
    curvature.reshape(count, -1)[:, :: size + 1][:, :-2] += _totals(*own)[:, :-2]
    curvature[:, -1, -1] = _total(second * terms) + sums.one_all / (1 - rho) ** 2
    return slope, curvature


def _neutral(sums: _Sums, fitted: Floats) -> tuple[Floats, Floats]:
    """On a neutral ground, each side's attack has half of the home advantage."""
    shift = np.eye(fitted.shape[1])
    shift[: sums.weight.shape[1], -2], shift[-2, -2] = 0.5, 0
    slope, curvature = _hosted(sums, np.matvec(shift, fitted))
    return np.vecmat(slope, shift), shift.T @ curvature @ shift


def _total(squares: Floats) -> Floats:
    """For each fit, over the scores and pairings."""
    totals: Floats = squares.sum(axis=0).reshape(squares.shape[1], -1).sum(axis=1)
    return totals


def _totals(hosts: Floats, visitors: Floats) -> Floats:
    """Carry amounts on the hosts' and the visitors' log rates to the parameters behind them.

    Products with ones are quicker than sums along short axes.
    """
    ones = np.ones(hosts.shape[-1])
    at_home = hosts @ ones
    attack, defence = at_home + ones @ visitors, ones @ hosts + visitors @ ones
    home = at_home.sum(axis=1, keepdims=True)
    return np.concatenate([attack, defence, home, 0 * home], axis=1)
