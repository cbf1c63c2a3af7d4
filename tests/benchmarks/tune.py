"""Fit named constants of `models/default/tuning.py` again, on the seasons allowed, and print them.

    python -m tests.benchmarks.tune --data-dir IMPORTED DRIFT NOISE
    python -m tests.benchmarks.tune --data-dir IMPORTED --without-prices SHOTS_NOISE
    python -m tests.benchmarks.tune --data-dir IMPORTED --blend USUAL_WEIGHTS NEWS_GAP

The ratings are fitted to closing probabilities; the blend to the early-to-close move, from the
full market and from thinned ones, so that it learns what a few books are worth.
"""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import click
import numpy as np
from scipy.optimize import least_squares

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.prices.books import PINNACLE
from soccerbet_tui.core.prices.consensus import read_early
from soccerbet_tui.models.default import blend, outlook, tuning
from soccerbet_tui.models.default.tracker import OUTLOOK, VIEW_ROWS, Tracker
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.matches import stored_leagues
from soccerbet_tui.store.tables import load_prices, load_table
from tests.models.world import without

WARM_UP, FIRST_SCORED, LAST_RESULTS, LAST_TOTALS = 2012, 2014, 2018, 2020
POSITIVE = re.compile("DRIFT|VARIANCE|DIVISION|DOUBT|NOISE|BOUND|DAYS|PULL|GAP")
TOTAL_SCALE = 1.35  # Squared errors in the log total, times this squared, are like distances.


def views(table):
    """Each match as the tracker saw it at its cut-off."""
    view = np.full((VIEW_ROWS, len(table)), np.nan)
    countries = np.array([competition(code).country for code in table.leagues])[table.league]
    for country in set(countries):
        rows = np.flatnonzero(countries == country)
        tracker = Tracker(table[rows], 0)
        tracker.learn(before=table.day[-1] + 1)
        view[:, rows] = tracker.views
    return view


def scored(table, last_season):
    return (table.season >= FIRST_SCORED) & (table.season <= last_season)


def ratings_errors(table, seen):
    results = scored(table, LAST_RESULTS) & table.closing.covered
    totals = scored(table, LAST_TOTALS) & table.early.backed_by(Market.TOTALS)
    early, closing = outlook.log_total(table.early), outlook.log_total(table.closing)
    total = np.where(table.closing.backed_by(Market.TOTALS), closing, early)

    def errors():
        numbers = views(seen)[OUTLOOK]
        roots = np.sqrt(outlook.results(numbers)) - np.sqrt(table.closing.result)
        misses = TOTAL_SCALE * (numbers[outlook.TOTAL] - total)
        return np.concatenate(
            [
                2 * roots[results].ravel() / results.sum() ** 0.5,
                misses[totals] / totals.sum() ** 0.5,
            ]
        )

    return errors


def blend_errors(table, prices):
    view, close = views(table), blend.market_numbers(table.closing)
    results, totals = scored(table, LAST_RESULTS), scored(table, LAST_TOTALS)
    allowed = np.array([results, totals, results]) & blend.priced_numbers(table.closing)
    everyone = set(prices.books)
    thinned = (everyone, everyone - {PINNACLE}, {"bet365", "bwin", "betvictor"}, {"bet365"})
    markets = [replace(table, early=read_early(prices[prices.at(at)], table.day)) for at in thinned]

    def errors():
        parts = []
        for market, share in zip(markets, (1, 1, 0.6, 0.3), strict=True):
            early = blend.market_numbers(market.early)
            moves = tuning.USUAL_WEIGHTS[..., None] * blend.move_signals(view, early, market)
            misses = share * (early + moves.sum(axis=1) - close) / blend.MISS
            parts.append(misses[allowed & blend.priced_numbers(market.early)])
        return np.concatenate(parts) / allowed.sum() ** 0.5

    return errors


def fit(names, errors, steps):
    starts = {name: np.array(getattr(tuning, name), float) for name in names}
    edges = np.cumsum([start.size for start in starts.values()])

    def errors_at(changes):
        for (name, start), flat in zip(starts.items(), np.split(changes, edges), strict=False):
            change = flat.reshape(start.shape)
            setattr(
                tuning, name, start * np.exp(change) if POSITIVE.search(name) else start + change
            )
        return errors()

    print(f"Before: {(errors() ** 2).sum() / 2:.6f}")
    best = least_squares(errors_at, np.zeros(edges[-1]), x_scale="jac", max_nfev=steps + 1)
    print(f"After:  {(errors_at(best.x) ** 2).sum() / 2:.6f}")
    with np.printoptions(formatter={"float": "{:.3g}".format}):
        for name in names:
            print(name, "=", np.array2string(np.array(getattr(tuning, name)), separator=", "))


@click.command(help=__doc__)
@click.argument(
    "names", nargs=-1, required=True, type=click.Choice(sorted(filter(str.isupper, dir(tuning))))
)
@click.option("--data-dir", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--blend", "for_blend", is_flag=True, help="Fit the blend, not the ratings.")
@click.option("--without-prices", is_flag=True, help="Hide every price from the ratings.")
@click.option("--steps", default=3, show_default=True)
def main(names, data_dir, for_blend, without_prices, steps):
    workspace = Workspace(data_dir)
    codes = [x for x in stored_leagues(workspace.cache) if competition(x).football_data == "main"]
    span = date(WARM_UP, 7, 1), date(LAST_TOTALS + 1, 6, 30)
    table = load_table(workspace.cache, workspace.clock, codes, *span)
    table = table[table.played]
    if for_blend:
        errors = blend_errors(table, load_prices(workspace.cache, workspace.clock, table))
    else:
        errors = ratings_errors(
            table, without(table, "early", "closing") if without_prices else table
        )
    workspace.close()
    fit(names, errors, steps)


if __name__ == "__main__":
    main()
