"""What each club still has to play for in a season's last rounds."""

from collections.abc import Iterator

import numpy as np

from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.probability.grids import Ints

LATE, TITLE, SURVIVAL, ANYTHING = STAKES = range(4)

_RUN_IN = 10  # Matches left.
_LEAST_CLUBS = 10
_POINTS_A_MATCH = 1.35
_SWING = 1.8  # In points, of the gap between two clubs over one match each.
# The last place on the good side of each line: at the top, in the chase, and above the drop.
_LINES = np.array([1, 2, 3, 4, 5, 6, -4, -3, -2, -1])


class RunIn:
    """Each league's table after every step of a history. No rule of any league is known: the
    lines are the usual ones, and a season is taken to be as long as the league's earlier ones."""

    def __init__(self, past: MatchTable, seasons: Ints, steps: Ints) -> None:
        """`seasons` and `steps` have a number for each match, and never fall."""
        self._shape = len(past.clubs), int(seasons[-1]) + 2, int(steps[-1]) + 2
        keys, stakes = [np.array([-1])], [np.zeros((len(STAKES), 1))]
        for clubs, season, after, weighed in _run_ins(past, seasons, steps):
            keys.append(self._keys(clubs, season, after))
            stakes.append(weighed)
        order = np.argsort(np.concatenate(keys), kind="stable")
        self._known, self._stakes = np.concatenate(keys)[order], np.hstack(stakes)[:, order]

    def stakes(self, clubs: Ints, season: Ints | int, step: Ints | int) -> Floats:
        """How late it is, then that times how much hangs on the title, survival and any line.

        They are as they stood before the step.
        """
        latest = self._known.searchsorted(self._keys(clubs, season, step)) - 1
        this_season = self._known[latest] >= self._keys(clubs, season, 0)
        return np.where(this_season, self._stakes[:, latest], 0.0)

    def _keys(self, clubs: Ints, season: Ints | int, step: Ints | int) -> Ints:
        _, seasons, steps = self._shape
        return (clubs * seasons + np.minimum(season, seasons - 1)) * steps + step


def _run_ins(
    past: MatchTable, seasons: Ints, steps: Ints
) -> Iterator[tuple[Ints, int, Ints, Floats]]:
    """For each league's season: clubs, the season, steps, and the club's stakes after the step."""
    leads = past.goals - past.goals[:, ::-1]
    won = 3.0 * (leads > 0) + (leads == 0)
    for league in sorted(set(past.league.tolist())):
        own = np.flatnonzero(past.league == league)
        meetings = 2.0  # With each rival, in a season.
        for rows in np.split(own, np.flatnonzero(np.diff(seasons[own])) + 1):
            clubs, columns = np.unique(past.teams[rows].ravel(), return_inverse=True)
            after, lines = np.unique(steps[rows], return_inverse=True)
            cells, shape = lines.repeat(2) * len(clubs) + columns, (len(after), len(clubs))
            played, points = (
                np.bincount(cells, each, shape[0] * shape[1]).reshape(shape).cumsum(axis=0)
                for each in (None, won[rows].ravel())
            )
            count = (played > 0).sum(axis=1)
            left = np.rint(meetings * (count - 1))[:, None] - played
            due = (count >= _LEAST_CLUBS) & (left.min(axis=1) <= _RUN_IN)
            if due.any():
                line, column = played[due].nonzero()
                stakes = _weigh(np.where(played > 0, points, np.nan)[due], left[due], count[due])
                yield clubs[column], seasons[rows[0]], after[due][line], stakes[:, line, column]
            if len(clubs) > 1:
                meetings = max(meetings, np.sort(played[-1])[len(clubs) // 2] / (len(clubs) - 1))


def _weigh(points: Floats, left: Floats, count: Ints) -> Floats:
    """By stake, table and club. A club that has yet to play has NaN points."""
    points = points + _POINTS_A_MATCH * left
    ranked, places = -np.sort(-points), _LINES[:, None] % count
    above, below = (ranked[np.arange(len(count)), at, None] for at in (places - 1, places))
    gaps = points - np.where(points >= above, below, above)
    alive = np.exp(-((gaps / _SWING) ** 2) / left.clip(1) / 2)
    late = ((left > 0) & (left <= _RUN_IN)) / left.clip(1) ** 0.7
    shares = [np.ones(left.shape), alive[:2].max(0), alive[-4:].max(0), alive.max(0)]
    stakes: Floats = late * np.array(shares)
    return stakes
