"""The score grids that best reproduce given probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.probability import grids
from soccerbet_tui.core.probability.forecasts import Floats, Rows
from soccerbet_tui.core.probability.grid import rho_mass
from soccerbet_tui.core.probability.grids import Ints

# Without it, a grid that matches the 1X2 prices finds false value in every favourite's handicap.
NARROWING = 0.2

# An ordinary match. It settles only what the targets leave open.
USUAL_GOALS = (1.45, 1.15, -0.02)
_USUAL = np.array([*np.log(USUAL_GOALS[:2]), USUAL_GOALS[2]])
_PULL = 1e-10 * np.array([[10, 8, 0], [8, 10, 0], [0, 0, 400]])

_MAX_STEPS = 12
_LONGEST_STEP = 0.6


class Targets(NamedTuple):
    """Yes-or-no questions about matches, each with the log odds that its grid should give."""

    match: Ints
    steps: Ints  # Four rows of `grids.plain_tails` for each question.
    is_draw: Floats  # A draw is the gap between two tails, where a line is their mean.
    log_odds: Floats
    weight: Floats

    def where(self, keep: Rows) -> "Targets":
        match, steps, is_draw, log_odds, weight = self
        return Targets(match[keep], steps[:, keep], is_draw[keep], log_odds[keep], weight[keep])


def line_targets(
    match: Ints, market: Ints, line: Floats, log_odds: Floats, weight: Floats | float
) -> Targets:
    """Over against under, or home against away on a handicap, pushes aside."""
    information = weight / (2 + 2 * np.cosh(log_odds))
    steps = grids.line_steps(market, line)
    return Targets(match, steps, np.zeros(len(match)), log_odds, information)


def result_targets(match: Ints, result: Floats, weight: Floats | float) -> list[Targets]:
    """Home, draw and away, as two independent questions: a draw or not, and if not, who wins."""
    home, draw, away = result.T
    level = np.zeros(len(match))
    handicap = np.full(len(match), grids.HANDICAP)
    winner = line_targets(match, handicap, level, np.log(home / away), weight * (1 - draw))
    steps = np.repeat([[grids.LEVEL], [grids.LEVEL + 1]] * 2, len(match), axis=1)
    drawn = Targets(match, steps, level + 1, np.log(draw / (1 - draw)), weight * draw * (1 - draw))
    return [winner, drawn]


def fit_goals(
    count: int, parts: Sequence[Targets], start: Floats | None = None, tolerance: float = 1e-3
) -> Floats:
    """A row of `Goals` for each match, by weighted least squares; NaN with no target.

    Three targets are met exactly. A match stops after a step shorter than `tolerance`, which
    leaves a far smaller error.
    """
    targets = Targets(*(np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)))
    targets = targets.where(np.argsort(targets.match, kind="stable"))
    goals = np.tile(USUAL_GOALS, (count, 1))
    if start is not None:
        goals = np.where(np.isnan(start[:, :1]), goals, start[:, :3])
    for first in range(0, count, grids.BATCH):
        batch = targets.where(slice(*targets.match.searchsorted((first, first + grids.BATCH))))
        for _ in range(_MAX_STEPS):
            if not len(batch.match):
                break
            is_first = np.diff(batch.match, prepend=-1) > 0
            matches, place = batch.match[is_first], np.cumsum(is_first) - 1
            goals[matches], moved = _improve(goals[matches], batch, place)
            batch = batch.where((moved > tolerance)[place])
    goals = np.column_stack([goals, np.full(count, NARROWING)])
    goals[np.bincount(targets.match, minlength=count) == 0] = np.nan
    return goals


def _improve(goals: Floats, targets: Targets, place: Ints) -> tuple[Floats, Floats]:
    """One Gauss-Newton step in the log rates and rho, and how long it was."""
    log_odds, slopes = _log_odds(goals, targets, place)
    weighted, residuals = slopes * targets.weight, targets.log_odds - log_odds
    now = np.array([*np.log(goals.T[:2]), goals[:, 2]])
    # The normal equations. Their matrix is positive definite, so elimination needs no pivoting.
    system = np.zeros((3, 4, len(goals)))
    system[:, :3], system[:, 3] = _PULL[..., None], _PULL @ (_USUAL[:, None] - now)
    for i in range(3):
        for j, column in enumerate((*slopes[i:], residuals), i):
            system[i, j] += np.bincount(place, weighted[i] * column)
    for i, j in ((0, 1), (0, 2), (1, 2)):
        system[j, j:] -= system[i, j] / system[i, i] * system[i, j:]

    # Where rho would leave its range, hold it at the edge and let the rates do the rest.
    step = np.zeros_like(now)
    rho = now[2] + system[2, 3] / system[2, 2]
    step[2] = grids.valid_rho(goals[:, 0], goals[:, 1], rho, NARROWING) - now[2]
    for i in (1, 0):
        step[i] = (system[i, 3] - (system[i, :3] * step).sum(axis=0)) / system[i, i]

    length = np.abs(step).max(axis=0)
    now += step / np.maximum(length / _LONGEST_STEP, 1)
    home, away = np.exp(now[:2]).clip(grids.MIN_RATE, grids.MAX_RATE)
    return np.column_stack([home, away, grids.valid_rho(home, away, now[2], NARROWING)]), length


def _log_odds(goals: Floats, targets: Targets, place: Ints) -> tuple[Floats, Floats]:
    """The grid's answer to each question, and its slopes in the log rates and rho."""
    home, away, rho = np.ascontiguousarray(goals.T)
    tails = grids.plain_tails(home, away, NARROWING).ravel()
    cells = targets.steps * len(goals) + place
    below, at, above = (tails.take(cells + shift * len(goals)) for shift in (-1, 0, 1))

    def both_sides(values: Floats) -> Floats:
        """The winning share, and the share that does not lose."""
        first, second = values[::2], values[1::2]
        return (first + second) / 2 + targets.is_draw * (first - 3 * second) / 2

    below, at, above = both_sides(below), both_sides(at), both_sides(above)
    per_rho = both_sides(grids.RHO_SIGNS[targets.steps]) * rho_mass(home, away)[place]
    home, away, moved = home[place], away[place], per_rho * rho[place]
    win = np.maximum(at[0] + moved[0], 1e-12)
    lose = np.maximum(1 - at[1] - moved[1], 1e-12)
    # A Poisson tail's slope in its rate is the term just outside it. Narrowing changes little.
    per_away_goal = np.where(targets.steps[0] >= grids.FIRST_TOTAL, below, above) - at
    slopes = (
        home * (below - at) + moved * (1 - home),
        away * per_away_goal + moved * (1 - away),
        per_rho,
    )
    return np.log(win / lose), np.array([slope[0] / win + slope[1] / lose for slope in slopes])
