"""A division's ratings as attack and defence, for tables and season simulations."""

from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.competitions.cutoff import cutoff_day
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.models.base import check_club_count
from soccerbet_tui.models.default import outlook
from soccerbet_tui.models.default.club_filter import signs
from soccerbet_tui.models.default.outlook import LEAN, LEAN_PER_GOAL, LOG_RATE_PER_LEAN, TOTAL
from soccerbet_tui.models.default.ratings import Ratings
from soccerbet_tui.models.default.tracker import OUTLOOK, Tracker

_WEEKS_AHEAD = 21  # Days. The rest of a season should not be priced on the next match's form.


class Strengths(NamedTuple):
    """A log goal rate is base + attack[scorer] + defence[conceder], plus `home` for the host."""

    attack: Floats
    defence: Floats  # The higher, the more a club concedes.
    covariance: Floats  # Of the attacks, then the defences.
    home: float
    base: float
    rho: float
    rating: Floats  # Goals a game better than the division's average club.
    history: list[tuple[Ints, Floats]]  # Each club's days and ratings, this season and last.


def league_strengths(
    table: MatchTable, league: str, season: int, clubs: Ints, today: int
) -> Strengths | None:
    """These clubs as they stand today in this division; None with no history to go on."""
    past = table[table.played & (table.day >= Ratings().first_day(today)) & (table.day < today)]
    clubs = np.asarray(clubs)
    if league not in table.leagues or len(clubs) < 2 or not len(past):
        return None
    check_club_count(table[table.day >= Ratings().first_day(today)])
    division = table.leagues.index(league)
    tracker, days, ratings = _follow(past, division, season, clubs)

    # Price every pairing, and take the additive part of the log rates.
    count = len(clubs)
    teams = clubs[np.indices((count, count)).reshape(2, -1).T]
    leagues = np.full(len(teams), division)
    state = tracker.filter.prepared_for(season, leagues, teams)
    later = np.full(len(teams), today + _WEEKS_AHEAD)
    design = state.design(leagues, teams, signs(np.zeros(len(teams), bool)))
    view = tracker.view_from(state, design, teams, later)
    goals = outlook.to_forecasts(view[OUTLOOK]).goals
    hosts, visitors = np.log(goals[:, :2]).T.reshape(2, count, count)
    scoring = (hosts + visitors.T) / 2
    attack, defence = (scoring.mean(axis=axis) - scoring.mean() for axis in (1, 0))

    centring = np.eye(count) - 1 / count
    covariances = centring @ state.covariance(state.club_slots(clubs)) @ centring
    covariance = np.kron([[1, -1], [-1, 1]], covariances[LEAN] * LOG_RATE_PER_LEAN**2)
    covariance += np.kron(np.ones((2, 2)), covariances[TOTAL]) + 1e-9 * np.eye(2 * count)

    rating = centring @ tracker.leans(state, clubs) / LEAN_PER_GOAL
    history = [(days[~np.isnan(each)], each[~np.isnan(each)]) for each in ratings.T]
    home, base, rho = hosts.mean() - visitors.mean(), visitors.mean(), goals[:, 2].mean()
    return Strengths(attack, defence, covariance, home, base, rho, rating, history)


def _follow(
    past: MatchTable, division: int, season: int, clubs: Ints
) -> tuple[Tracker, Ints, Floats]:
    """Learn a round at a time, noting the clubs' ratings after the division's rounds."""
    shown = np.flatnonzero((past.league == division) & (past.season >= season - 1))
    rounds = np.unique(cutoff_day(past.day[shown]))
    ends = cutoff_day(past.day).searchsorted(rounds, side="right")
    tracker, days = Tracker(past, rounds[0] if len(rounds) else past.day[-1]), past.day[ends - 1]
    ratings = np.full((len(rounds), len(clubs)), np.nan)
    for row, day in enumerate(days):
        tracker.learn(before=day + 1)
        state = tracker.filter
        members = state.members(division)
        present = np.isin(clubs, members)
        if present.any():
            level = tracker.leans(state, members).mean()
            ratings[row, present] = (tracker.leans(state, clubs[present]) - level) / LEAN_PER_GOAL
    tracker.learn(before=past.day[-1] + 1)
    return tracker, days, ratings
