"""How good 1X2 forecasts were. Lower is better in every score."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.probability.forecasts import Floats, Forecasts

EARLY, CLOSING = "early market", "closing line"

_LEAST = 1e-15  # Keeps the logarithm of a certain miss finite.


class Scores(NamedTuple):
    matches: int = 0
    log_loss: float | None = None
    rps: float | None = None
    brier: float | None = None  # Summed over the three outcomes.
    distance: float | None = None  # Mean KL divergence from the closing line, where there is one.


def score(probabilities: Floats, table: MatchTable) -> Scores:
    """Over the played matches whose row of probabilities is not NaN."""
    return mean_scores(match_scores(probabilities, table))


def match_scores(probabilities: Floats, table: MatchTable) -> Floats:
    """Each match's four scores. NaN if it is unplayed or not covered."""
    scores = np.full((len(table), 4), np.nan)
    rows = table.played & ~np.isnan(probabilities[:, 0])
    forecast, table = probabilities[rows], table[rows]
    logs = np.log(np.maximum(forecast, _LEAST))
    happened = np.eye(3)[table.results]
    errors = forecast - happened
    closing = table.closing.priced_results()
    terms = (
        -logs * happened,
        errors.cumsum(axis=1)[:, :2] ** 2 / 2,
        errors**2,
        closing * (np.log(np.maximum(closing, _LEAST)) - logs),
    )
    scores[rows] = np.column_stack([each.sum(axis=1) for each in terms])
    return scores


def mean_scores(by_match: Floats) -> Scores:
    known = [column[~np.isnan(column)] for column in by_match.T]
    return Scores(len(known[0]), *(float(each.mean()) if len(each) else None for each in known))


def beside_the_market(name: str, forecasts: Forecasts, table: MatchTable) -> dict[str, Floats]:
    """A model's probabilities, and those of each reading of the market that meets them."""
    found = {name: forecasts.result}
    shared = table.played & forecasts.covered
    for label, reading in ((EARLY, table.early), (CLOSING, table.closing)):
        if (priced := shared & reading.backed_by(Market.RESULT)).any():
            found[label], shared = reading.priced_results(), priced
    return found


def shared_rows(columns: Iterable[Floats]) -> NDArray[np.bool_]:
    """The rows that none leaves NaN. One that has no rows does not hold the others back."""
    covered = [~np.isnan(each[:, 0]) for each in columns]
    return np.asarray(np.all([rows for rows in covered if rows.any()] or covered, axis=0))


def shared_matches(probabilities: Mapping[str, Floats], table: MatchTable) -> NDArray[np.bool_]:
    """The played matches that all cover."""
    played = table.played[:, None]
    return shared_rows(np.where(played, each, np.nan) for each in probabilities.values())


def score_together(probabilities: Mapping[str, Floats], table: MatchTable) -> dict[str, Scores]:
    """Each one's scores on the same matches."""
    rows = shared_matches(probabilities, table)
    shared = table[rows]
    return {name: score(each[rows], shared) for name, each in probabilities.items()}
