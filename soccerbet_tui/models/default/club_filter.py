"""A Kalman filter over one country's clubs and divisions.

Each of an outlook's three numbers has a filter of its own, and they are stepped side by side. A
match's number is its division's entry plus the home club's, and the away club's added or, for the
lean, taken away. A club's entries are relative to its present division.
"""

from copy import deepcopy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.models.default import tuning
from soccerbet_tui.models.default.outlook import LEAN

AWAY_SIGN = np.array([[-1.0], [1.0], [1.0]])
_USUAL_DIVISION = (0.42, 0.0, 0.0)
_DIVISION_VARIANCE = (0.01, 0.01, 0.002)
_FOUNDER_VARIANCE = (0.3, 0.006, 0.0003)  # Before anything is known of a division.
_LONGEST_DRIFT = 30  # Days. The close season has its own allowance.
_MATCHES_AT_ONCE = 32


class Design(NamedTuple):
    """What each match's numbers are the sums of."""

    slots: Ints  # For each match: its home club's, its away club's and its division's.
    signs: Floats  # By number, match and slot.

    def sums(self, entries: Floats) -> Floats:
        """From a row for each slot to a row for each match, in each number's matrix."""
        sums: Floats = self.signs[:, :, None] @ entries.take(self.slots, axis=1)
        return sums[:, :, 0]


def signs(neutral: NDArray[np.bool_]) -> Floats:
    each = np.ones((3, len(neutral), 3))
    each[..., 1], each[LEAN, :, 2] = AWAY_SIGN, ~neutral  # A division's lean is its home advantage.
    return each


class ClubFilter:
    """Divisions and clubs take a slot each as they appear."""

    def __init__(self, table: MatchTable) -> None:
        self._tiers = np.array([competition(code).tier for code in table.leagues])
        self._club_slot = np.full(len(table.clubs), -1)
        self._league_slot = np.full(len(table.leagues), -1)
        self._spread = np.full(len(table.leagues), np.nan)  # Of last season's leans.
        self.season = self.day = 0
        self.mean = np.empty((3, 0))
        self.covariance = np.empty((3, 0, 0))
        self.division = np.empty(0, np.intp)  # -1 in a division's own slot.
        self.played = np.empty(0, np.intp)  # In that division.
        self.recent = np.empty(0, np.intp)  # This season.

    def slots(self, leagues: Ints, teams: Ints) -> Ints:
        return np.concatenate([self._club_slot[teams], self._league_slot[leagues, None]], axis=1)

    def club_slots(self, clubs: Ints) -> Ints:
        """-1 for a club that has none."""
        return self._club_slot[clubs]

    def league_slots(self, divisions: Ints) -> Ints:
        return self._league_slot[divisions]

    def members(self, division: int) -> Ints:
        """The clubs that have played there this season."""
        is_member = np.append((self.division == division) & (self.recent > 0), False)
        return np.flatnonzero(is_member[self._club_slot])

    def prepared_for(self, season: int, leagues: Ints, teams: Ints) -> "ClubFilter":
        """This filter, or a copy that has admitted the matches: forecasting changes nothing."""
        if self._is_ready_for(season, leagues, teams):
            return self
        prepared = deepcopy(self)
        prepared.admit(season, leagues, teams)
        return prepared

    def _is_ready_for(self, season: int, leagues: Ints, teams: Ints) -> bool:
        slots = self._club_slot[teams]
        if season > self.season or slots.min() < 0:
            return False
        return bool((self.division[slots] == leagues[:, None]).all())

    def admit(self, season: int, leagues: Ints, teams: Ints) -> None:
        """Start the season if it is new, and seat each club in the division where it now plays."""
        if self._is_ready_for(season, leagues, teams):
            return
        if season > self.season:
            self._close_season()
            self.season = season
        for division in dict.fromkeys(leagues[self._league_slot[leagues] < 0].tolist()):
            self._league_slot[division] = slot = self._grow(1)[0]
            self._restart(slot, np.array(_USUAL_DIVISION), np.array(_DIVISION_VARIANCE))
        strangers = list(dict.fromkeys(teams[self._club_slot[teams] < 0].tolist()))
        self._club_slot[strangers] = self._grow(len(strangers))
        slots = self._club_slot[teams].ravel().tolist()
        for slot, division in zip(slots, leagues.repeat(2).tolist(), strict=True):
            if self.division.item(slot) != division:
                self._move(slot, division)

    def drift_to(self, day: int) -> None:
        days, self.day = min(day - self.day, _LONGEST_DRIFT), day
        drift = np.where(self.division < 0, tuning.DIVISION_DRIFT[:, None], tuning.DRIFT[:, None])
        self._variances()[:] += days * drift

    def expect(self, design: Design) -> Floats:
        expected: Floats = np.vecdot(design.signs, self.mean.take(design.slots, axis=1))
        return expected

    def variance(self, design: Design) -> Floats:
        """Of each match's numbers, from what is unknown about its two clubs."""
        home, away, _ = design.slots.T
        own, shared = self._variances(), self.covariance[:, home, away]
        variance: Floats = own.take(home, 1) + own.take(away, 1) + 2 * AWAY_SIGN * shared
        return variance

    def update(self, design: Design, error: Floats, noise: Floats) -> None:
        """Take in readings, each given as its distance from what is now expected."""
        readings = error + self.expect(design)
        for first in range(0, len(design.slots), _MATCHES_AT_ONCE):
            rows = slice(first, first + _MATCHES_AT_ONCE)
            part = Design(design.slots[rows], design.signs[:, rows])
            shared = part.sums(self.covariance)
            spread = part.sums(shared.mT)
            spread.reshape(3, -1)[:, :: len(part.slots) + 1] += noise[:, rows]
            gain = np.linalg.inv(spread) @ shared
            self.mean += np.vecmat(readings[:, rows] - self.expect(part), gain)
            self.covariance -= shared.mT @ gain
        appearances = np.bincount(design.slots[:, :2].ravel(), minlength=len(self.played))
        self.played += appearances
        self.recent += appearances

    def _variances(self) -> Floats:
        """A writable view of the covariances' diagonals."""
        return self.covariance.reshape(3, -1)[:, :: len(self.division) + 1]

    def _grow(self, count: int) -> Ints:
        size = len(self.division)
        if count:
            self.mean = np.hstack([self.mean, np.zeros((3, count))])
            known, self.covariance = self.covariance, np.zeros((3, size + count, size + count))
            self.covariance[:, :size, :size] = known
            self.division = np.append(self.division, [-1] * count)
            self.played = np.append(self.played, [0] * count)
            self.recent = np.append(self.recent, [0] * count)
        return np.arange(size, size + count)

    def _restart(self, slot: int, mean: Floats, variance: Floats) -> None:
        self.covariance[:, slot] = self.covariance[:, :, slot] = 0
        self.mean[:, slot], self.covariance[:, slot, slot] = mean, variance

    def _close_season(self) -> None:
        """Centre each division on its average club, and let the summer blur what was known."""
        centring = np.eye(len(self.division))[None].repeat(3, axis=0)
        for division in np.flatnonzero(self._league_slot >= 0).tolist():
            members = self._club_slot[self.members(division)]
            if len(members):
                self._spread[division] = self.mean[LEAN, members].std()
                centring[:, members[:, None], members] -= 1 / len(members)
                centring[:, self._league_slot[division], members] = (1 + AWAY_SIGN) / len(members)
        self.mean = (centring @ self.mean[..., None])[..., 0]
        self.covariance = centring @ self.covariance @ centring.mT
        is_club = self.division >= 0
        self.mean[:, is_club] *= tuning.SUMMER_CARRY[:, None]
        self._variances()[:] += np.where(
            is_club, tuning.SUMMER_VARIANCE[:, None], tuning.DIVISION_SUMMER[:, None]
        )
        # A club that has been out of sight for a season comes back as a stranger.
        self._club_slot[np.append(self.recent, 0)[self._club_slot] == 0] = -1
        self.recent[:] = 0

    def _move(self, slot: int, division: int) -> None:
        tier, spread = self._tiers[division], self._spread[division]
        mean, variance = self.mean[:, slot] * tuning.MOVE_CARRY, tuning.MOVE_VARIANCE
        if np.isnan(spread):
            mean, variance = np.zeros(3), np.array(_FOUNDER_VARIANCE)
        elif self.division[slot] >= 0:
            promoted = self._tiers[self.division[slot]] > tier
            mean[LEAN] += (tuning.PROMOTED if promoted else tuning.RELEGATED) @ (1, spread)
        else:
            # It came from whichever neighbouring division is not in the history.
            known = self._tiers[~np.isnan(self._spread)]
            if tier == 1 or tier - 1 in known:
                mean[LEAN] = min(tuning.FROM_BELOW @ (1, spread), 0)
            elif tier + 1 in known:
                mean[LEAN] = spread
            variance = variance * tuning.STRANGER_DOUBT
        self._restart(slot, mean, variance)
        self.division[slot], self.played[slot] = division, 0
