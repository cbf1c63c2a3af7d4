"""Follows one country's clubs from round to round: their lasting strength, and their form.

Whatever does not depend on the ratings is worked out for the whole history first, each match's
from that match and earlier ones alone. A step then has little left to do.
"""

from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.competitions.cutoff import cutoff_day
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.models.base import season_start
from soccerbet_tui.models.default import tuning
from soccerbet_tui.models.default.club_filter import AWAY_SIGN, ClubFilter, Design, signs
from soccerbet_tui.models.default.evidence import Evidence
from soccerbet_tui.models.default.outlook import LEAN, TOTAL
from soccerbet_tui.models.default.run_in import LATE, RunIn

# A view is what the tracker makes of matches beforehand: a column a match, with these rows.
OUTLOOK = slice(0, 3)
HABIT = slice(3, 6)  # How these clubs' prices have tended to move before the close.
SHOOTING = slice(6, 9)  # How their recent shots have compared with their prices.
VARIANCE = slice(9, 12)
LATENESS = 12  # 0 for most of a season, rising to 1 in its last round.
VIEW_ROWS = 13

# A club's fading traits are laid out like the first rows of a view, with form for the outlook.
_TRAITS = slice(0, 9)
_TRAIT_SIGNS = np.tile(np.hstack([np.ones((3, 1)), AWAY_SIGN]), (3, 1))[:, None]

_RECENT_DAYS = 90  # Before the July that starts the season: the spell that is learned in detail.
_OLD_STEP = 28  # Days. Old history in such steps is much quicker, and loses next to nothing.
_NEXT_MATCH = 18  # Days. The table as it stands says little of matches further off.


class _Occasion(NamedTuple):
    """What a view takes from each match's date and the league table."""

    fade: Floats  # The share of each trait that is left by then.
    stakes: Floats  # What the run-in adds to the outlook.
    lateness: Floats


class Tracker:
    """Rounds from `detail_from` are a step each, and earlier ones share steps."""

    def __init__(self, past: MatchTable, detail_from: int) -> None:
        self.past, self.filter = past, ClubFilter(past)
        periods = learning_steps(cutoff_day(past.day), detail_from)
        self._seasons = np.maximum.accumulate(past.season)
        is_first = (np.diff(periods, prepend=-1) != 0) | (np.diff(self._seasons, prepend=-1) != 0)
        steps = is_first.cumsum() - 1
        self.edges = np.append(np.flatnonzero(is_first), len(past))  # Of the steps' rows.
        self._steps_taken = 0

        # For each match once it is learned: the view before its step, and `ClubFilter.played`.
        self.views = np.zeros((VIEW_ROWS, len(past)))
        self.played = np.zeros_like(past.teams)
        # Whether that view is the one that `view` gives at the match's cut-off.
        starts = self.edges[steps]
        self.seen_at_cutoff = (starts > 0) & (periods[starts - 1] != periods)
        self.seen_at_cutoff &= (periods >= detail_from) & (self._seasons == past.season)

        self._traits = np.zeros((len(_TRAIT_SIGNS), len(past.clubs)))
        self._trait_starts = np.arange(len(_TRAIT_SIGNS))[:, None, None] * len(past.clubs)
        self._fading = -1 / np.concatenate([tuning.FORM_DAYS, tuning.SIGNAL_DAYS])[:, None]
        self._season = 0
        self._run_in = RunIn(past, self._seasons, steps)
        ahead = past.day - np.append(0, past.day[self.edges[:-1]])[steps]
        self._occasion = self._occasion_of(past.teams, self._seasons, steps, ahead)
        self._signs = signs(past.neutral)
        self._seen = Evidence(past, self._occasion.lateness)

    def learn(self, before: int) -> None:
        """Take every step whose matches are all dated before this day."""
        edges = self.edges[self._steps_taken :]
        edges = edges[edges <= self.past.day.searchsorted(before)].tolist()
        for rows in map(slice, edges, edges[1:]):
            self._step(rows)
            self._steps_taken += 1

    def view(self, fixtures: MatchTable) -> tuple[Floats, Ints]:
        """The view, and how many matches each club has behind it in the fixture's division."""
        view, played = np.empty((VIEW_ROWS, len(fixtures))), np.empty_like(fixtures.teams)
        for season in set(fixtures.season.tolist()):
            rows = fixtures.season == season
            leagues, teams = fixtures.league[rows], fixtures.teams[rows]
            clubs = self.filter.prepared_for(season, leagues, teams)
            design = clubs.design(leagues, teams, signs(fixtures.neutral[rows]))
            view[:, rows] = self.view_from(clubs, design, teams, fixtures.day[rows])
            played[rows] = clubs.played[design.slots[:, :2]]
        return view, played

    def view_from(self, clubs: ClubFilter, design: Design, teams: Ints, days: Ints) -> Floats:
        """The view by this filter, which may be a copy that has admitted new clubs."""
        ahead = np.maximum(days - clubs.day, 0)
        occasion = self._occasion_of(teams, clubs.season, self._steps_taken, ahead)
        return self._view(clubs, design, teams, *occasion)

    def leans(self, clubs: ClubFilter, members: Ints) -> Floats:
        """These clubs' strength and form together, as at the last round learned."""
        form = self._traits_in(clubs.season)[LEAN, members]
        leans: Floats = clubs.mean[LEAN, clubs.club_slots(members)] + form
        return leans

    def _occasion_of(
        self, teams: Ints, season: Ints | int, step: Ints | int, ahead: Ints
    ) -> _Occasion:
        stakes = self._run_in.stakes(teams.T, season, step) * (ahead <= _NEXT_MATCH)
        pushes = tuning.STAKES @ stakes[:, 0] + AWAY_SIGN * (tuning.STAKES @ stakes[:, 1])
        return _Occasion(np.exp(self._fading * ahead), pushes, stakes[LATE].mean(axis=0))

    def _view(
        self,
        clubs: ClubFilter,
        design: Design,
        teams: Ints,
        fade: Floats,
        stakes: Floats,
        lateness: Floats,
    ) -> Floats:
        view = np.empty((VIEW_ROWS, len(teams)))
        view[_TRAITS] = np.vecdot(self._traits_in(clubs.season).take(teams, 1), _TRAIT_SIGNS) * fade
        view[VARIANCE], view[LATENESS] = clubs.variance(design), lateness
        numbers = view[OUTLOOK]
        numbers += clubs.expect(design) + stakes
        # Mismatches are not quite the sum of their parts.
        bend = tuning.CURVE[:, None] * np.minimum(numbers[LEAN] ** 2, tuning.GREATEST_BEND)
        numbers[TOTAL:] += bend[TOTAL:]
        numbers[LEAN] *= tuning.STRETCH + bend[LEAN] + tuning.LEAN_BY_TOTAL * numbers[TOTAL]
        return view

    def _traits_in(self, season: int) -> Floats:
        """Form ends with its season, whose last prices reflect rested players and dead matches."""
        if season == self._season:
            return self._traits
        traits = self._traits.copy()
        traits[OUTLOOK] = 0
        return traits

    def _step(self, rows: slice) -> None:
        clubs, leagues, teams = self.filter, self.past.league[rows], self.past.teams[rows]
        season, day = self._seasons.item(rows.start), self.past.day.item(rows.start)
        clubs.admit(season, leagues, teams)
        self._traits, self._season = self._traits_in(season), season
        design = clubs.design(leagues, teams, self._signs[:, rows])
        view = self._view(clubs, design, teams, *(each[..., rows] for each in self._occasion))
        self.views[:, rows], self.played[rows] = view, clubs.played[design.slots[:, :2]]
        self._traits *= np.exp(self._fading * (day - clubs.day))
        clubs.drift_to(day)

        error, noise, change = self._seen.against(rows, view[OUTLOOK])
        clubs.update(design, error, noise)
        cells = (self._trait_starts + teams).ravel()  # Flat ones are much quicker.
        np.add.at(self._traits.ravel(), cells, (change[..., None] * _TRAIT_SIGNS).ravel())


def detail_start(cutoff: int) -> int:
    """The `detail_from` of a forecast at this cut-off."""
    return season_start(cutoff) - _RECENT_DAYS


def learning_steps(rounds: Ints, detail_from: int) -> Ints:
    """A rising number, shared by the matches that are learned together."""
    return np.where(rounds < detail_from, rounds // _OLD_STEP, rounds)
