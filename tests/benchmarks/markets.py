"""Halves, corners, cards and bet builders on the reference set, and the time to price a builder.

    python -m tests.benchmarks.markets DATA_DIR [--seed N] [--builders N] [--fit]

DATA_DIR has football-data.co.uk's season files imported. `--fit` prints the count model's weights
and shapes, fitted to the seasons before 2019-20. Paste them in and repeat until they settle.
"""

import argparse
import random
import statistics
import time
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from soccerbet_tui.core.markets.facts import Period, Statistic
from soccerbet_tui.core.markets.overlap import overlap
from soccerbet_tui.core.markets.paths import SIZES, counts, goal_paths
from soccerbet_tui.core.markets.selections import USUAL_SELECTIONS, joined, parse_selections
from soccerbet_tui.core.probability import match_grid
from soccerbet_tui.core.probability.joint import price_together
from soccerbet_tui.core.probability.match_grid import SHAPES, count_cells, lean_of, lean_terms
from soccerbet_tui.evaluation.selections import many_grids, outcomes
from soccerbet_tui.models.counts import rates
from soccerbet_tui.services.forecasts.counts import pasts, with_counts
from soccerbet_tui.services.lab.backtest import replay_model
from soccerbet_tui.services.lab.selections import past_facts, past_probabilities
from soccerbet_tui.services.lab.trials import Trial
from soccerbet_tui.services.workspace import Workspace
from tests.benchmarks.reference import FIRST, LAST, LEAGUES

TUNING = date(2010, 7, 1), date(2019, 6, 30)
MARKETS = {
    "Over 9.5 corners": ("corners over 9.5", "corners under 9.5"),
    "Over 4.5 cards": ("cards over 4.5", "cards under 4.5"),
    "Half-time result": ("ht home", "ht draw", "ht away"),
}
PAIRS = (
    "ht under 0.5",
    "home & over 2.5",
    "draw & over 2.5",
    "home & corners home over 5.5",
    "draw & cards over 4.5",
    "cards home over 1.5 & cards away over 1.5",
    "corners over 9.5 & cards over 4.5",
)
SIX = "home & over 2.5 & ht over 0.5 & corners over 9.5 & corners home -1.5 & cards over 3.5"


def random_builders(count, seed):
    draw, builders = random.Random(seed), []
    while len(builders) < count:
        legs = tuple(draw.sample(USUAL_SELECTIONS, draw.choice((3, 4))))
        if not overlap(legs).message:
            builders.append(legs)
    return builders


def chances(replay, picks):
    return past_probabilities(picks, replay.workspace, replay.table, replay.forecasts).T


def print_log_losses(replay, facts):
    print("| Market | Matches | Log loss |\n|---|--:|--:|")
    picks = [parse_selections(text) for texts in MARKETS.values() for text in texts]
    priced = iter(zip(picks, chances(replay, picks), strict=True))
    for name, texts in MARKETS.items():
        sides = [next(priced) for _ in texts]
        losses = -np.log(sum(chance * outcomes(facts, legs)[0] for legs, chance in sides))
        print(f"| {name} | {np.isfinite(losses).sum():,} | {np.nanmean(losses):.4f} |")


def print_builders(replay, facts, builders):
    print("\n| Selections | Priced | Came in | Ratio | Standard errors |\n|---|--:|--:|--:|--:|")
    picks = [*map(parse_selections, PAIRS), *builders]
    passed = []
    for legs, chance in zip(picks, chances(replay, picks), strict=True):
        won, lost = outcomes(facts, legs)
        rows = (won + lost > 0) & np.isfinite(chance)
        priced, seen = chance[rows].mean(), won[rows].mean()
        errors = (seen - priced) / np.sqrt((chance * (1 - chance))[rows].mean() / rows.sum())
        figures = f"{priced:.2%} | {seen:.2%} | {seen / priced:.3f} | {errors:+.1f}"
        print(f"| {joined(legs)} | {figures} |")
        passed.append(abs(errors) <= 2 or abs(seen / priced - 1) <= 0.05)
    within = sum(passed[len(PAIRS) :])
    print(f"\n{within} of {len(builders)} builders are within 5% or two standard errors")


def print_speed(replay):
    forecasts = with_counts(replay.workspace, replay.table[-30:], replay.forecasts[-30:])
    legs, times = parse_selections(SIX), []
    for forecast in filter(None, map(forecasts.one, range(30))):
        started = time.process_time()
        assert not price_together(replace(forecast), legs).unpriced
        assert not overlap(legs).message
        times.append(1000 * (time.process_time() - started))
    print(f"Six legs: {times[0]:.1f} ms at first, then {statistics.median(times):.1f} ms a match\n")


def print_fit(replay, facts):
    table, goals = replay.table, replay.forecasts.goals
    forms = [(wanted, rates.count_form(*rest)) for wanted, *rest in pasts(replay.workspace, table)]
    order = np.concatenate([wanted for wanted, _ in forms])
    columns = zip(*(form for _, form in forms), strict=True)
    form = rates.CountForm(*(np.concatenate(column, axis=-1) for column in columns))
    terms = rates.goal_terms(goals[order], table.neutral[order])
    forecasts = with_counts(replay.workspace, table, replay.forecasts)
    for statistic in rates.WEIGHTS:
        tallies = [facts[row].tally(statistic, Period.MATCH) or (np.nan,) * 2 for row in order]
        plain, ratios = form.log_rates(statistic, terms)
        seen, signals = np.ravel(tallies), ratios.reshape(-1, len(plain))
        known = np.isfinite(seen + plain)
        seen, signals, plain = seen[known], signals[:, known], plain[known]
        weights = poisson_weights(seen, plain, signals)
        print(statistic, weights.reshape(-1, 2).round(2).tolist())
        rows, seen = order[known[::2]], seen.reshape(-1, 2).astype(int)
        print(fitted_shape(statistic, forecasts[rows], seen))
        print(fitted_shifts(statistic, forecasts[rows], [facts[row] for row in rows], seen))


def poisson_weights(seen, plain, signals):
    weights, ridge = np.zeros(len(signals)), 50 * np.eye(len(signals))
    for _ in range(6):
        rate = np.exp(plain + weights @ signals)
        slope = signals @ (seen - rate) - ridge @ weights
        weights += np.linalg.solve((signals * rate) @ signals.T + ridge, slope)
    return weights


def fitted_shifts(statistic, forecasts, facts, seen):
    """A shape's last four rows, moved towards what the grids still get wrong given the goals."""
    goals, rate, seen = forecasts.goals, forecasts.details[statistic].ravel(), seen.ravel()
    half, full = (
        np.array([x.tally(Statistic.GOALS, period) or (0, 0) for x in facts])
        for period in (Period.FIRST_HALF, Period.MATCH)
    )
    means = means_given_goals(statistic, forecasts, half, full).ravel()
    lower, lean = full.min(axis=1).clip(max=2).repeat(2), lean_of(goals[:, :2], goals[:, 1::-1])
    half, full = ((x - x[:, ::-1]).clip(-cap, cap).ravel() for x, cap in ((half, 2), (full, 3)))
    by_lean = [lean.ravel() * term for term in lean_terms(half, full, lower)]
    steps = [*np.eye(5)[:, half + 2], *np.eye(7)[:, full + 3], *np.eye(3)[:, lower]]
    signals = np.array([*steps, *by_lean])
    # No shift can mend an error in the rates themselves, so that is taken out first.
    before = lean.ravel() ** np.arange(3)[:, None]
    plain = np.log(means) + poisson_weights(seen, np.log(rate), before) @ before
    weights = np.concatenate(SHAPES[statistic][-4:]) + poisson_weights(seen, plain, signals)
    return [tuple(row.tolist()) for row in np.split(weights.round(3), [5, 12, 15])]


def means_given_goals(statistic, forecasts, half, full):
    """Each side's expected count, had the match's half-time and final scores been known."""
    places = dict(zip(goal_paths(), match_grid._courses()[1], strict=True))
    paths = zip(map(tuple, half.tolist()), map(tuple, full.tolist()), strict=True)
    course = np.array([places.get(x, places[(x[1][0] // 2, x[1][1] // 2), x[1]]) for x in paths])
    means = np.empty(half.shape)
    for rows, grid in many_grids(forecasts):
        for side, values in enumerate(zip(*counts(statistic), strict=True)):
            by_course = np.array(grid._tie(statistic).given(values))
            means[rows, side] = by_course[course[rows], np.arange(len(rows))]
    return means


def fitted_shape(statistic: Statistic, forecasts, seen):
    size, shape = SIZES[statistic], SHAPES[statistic]
    cell, (home, away) = seen.clip(max=size - 1) @ [size, 1], forecasts.details[statistic].T.copy()
    scatter = forecasts.details[match_grid.SCATTERS[statistic]].T.copy()

    def loss(numbers):
        cells = count_cells(home, away, shape._make((*numbers, *shape[5:])), size, scatter)
        return -np.log(np.array(cells)[cell, np.arange(len(cell))]).mean()

    bounds = [(1, 2), (-0.8, 1), (0, 0.5), (0.5, 2), (0, 0.2)]
    return minimize(loss, shape[:5], bounds=bounds, options={"maxfun": 90}).x.round(3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--builders", type=int, default=20)
    parser.add_argument("--fit", action="store_true")
    given = parser.parse_args()
    workspace = Workspace(given.data_dir)
    dates = TUNING if given.fit else (FIRST, LAST)
    replay = replay_model(workspace, Trial(LEAGUES, *dates, "blend"))
    facts = past_facts(workspace, replay.table)
    if given.fit:
        print_fit(replay, facts)
    else:
        print_speed(replay)
        print_log_losses(replay, facts)
        print_builders(replay, facts, random_builders(given.builders, given.seed))
    workspace.close()


if __name__ == "__main__":
    main()
