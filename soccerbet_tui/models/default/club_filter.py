"""A Kalman filter over one country's clubs and divisions.

Each of an outlook's three numbers has a filter of its own, and they are stepped side by side. A
match's number is its division's entry plus the home club's, and the away club's added or, for the
lean, taken away. A club's entries are relative to its present division, and start afresh in a new
one. So divisions say nothing of each other, and each has a block of slots with its own covariance.
"""

from copy import deepcopy
from typing import Any, NamedTuple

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
_MATCHES_AT_ONCE = 16  # Of each division.
_SLOTS_AT_ONCE = 4  # Added to every block when one is full.
# A block's first place is its division's. The second stands in for guests: it has no variance, so
# nothing is learned of them.
_GUEST, _FIRST_CLUB = 1, 2


class Design(NamedTuple):
    """What each match's numbers are the sums of."""

    slots: Ints  # For each match: its home club's, its away club's and its division's.
    signs: Floats  # By number, match and slot.
    block: Ints  # Each match's.
    places: Ints  # Of its slots, in that block.


def signs(neutral: NDArray[np.bool_]) -> Floats:
    each = np.ones((3, len(neutral), 3))
    each[..., 1], each[LEAN, :, 2] = AWAY_SIGN, ~neutral  # A division's lean is its home advantage.
    return each


class ClubFilter:
    """Each division takes a new block as it appears, and its clubs take slots there."""

    def __init__(self, table: MatchTable) -> None:
        self._tiers = np.array([competition(code).tier for code in table.leagues])
        self._club_slot = np.full(len(table.clubs), -1)
        self._league_slot = np.full(len(table.leagues), -1)
        self._spread = np.full(len(table.leagues), np.nan)  # Of last season's leans.
        self.season = self.day = 0
        self._width = _FIRST_CLUB  # Of a block.
        self.mean = np.empty((3, 0))  # By number and slot.
        self._covariance = np.empty((3, 0, self._width, self._width))  # By number and block.
        self.division = np.empty(0, np.intp)  # -1 in a slot that holds no club.
        self.played = np.empty(0, np.intp)  # In that division.
        self.recent = np.empty(0, np.intp)  # This season.

    def design(self, leagues: Ints, teams: Ints, signs: Floats) -> Design:
        """Of admitted matches. A club that has since been seen in another division is a guest."""
        slots = np.concatenate([self._club_slot[teams], self._league_slot[leagues, None]], axis=1)
        blocks, places = np.divmod(slots, self._width)
        places[blocks != blocks[:, 2:]] = _GUEST
        return Design(slots, signs, blocks[:, 2], places)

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
            self._grow(blocks=1)
            self._league_slot[division] = slot = len(self.division) - self._width
            self._restart(slot, np.array(_USUAL_DIVISION), np.array(_DIVISION_VARIANCE))
        for club, division in zip(teams.ravel().tolist(), leagues.repeat(2).tolist(), strict=True):
            slot = self._club_slot.item(club)
            if slot < 0 or self.division.item(slot) != division:
                self._move(club, division)

    def drift_to(self, day: int) -> None:
        days, self.day = min(day - self.day, _LONGEST_DRIFT), day
        self._add_variance(days * tuning.DRIFT, days * tuning.DIVISION_DRIFT)

    def expect(self, design: Design) -> Floats:
        expected: Floats = np.vecdot(design.signs, self.mean.take(design.slots, axis=1))
        return expected

    def covariance(self, slots: Ints) -> Floats:
        """Each number's, among these slots of one division."""
        places = slots % self._width
        return self._covariance[:, slots[0] // self._width, places[:, None], places]

    def variance(self, design: Design) -> Floats:
        """Of each match's numbers, from what is unknown about its two clubs."""
        home, away, _ = design.slots.T
        own = _diagonals(self._covariance).reshape(3, -1)
        shared = self._covariance[:, design.block, design.places[:, 0], design.places[:, 1]]
        variance: Floats = own.take(home, 1) + own.take(away, 1) + 2 * AWAY_SIGN * shared
        return variance

    def update(self, design: Design, error: Floats, noise: Floats) -> None:
        """Take in readings, each given as its distance from what is now expected."""
        terms, errors, noises = self._by_block(design, error, noise)
        shift = np.zeros(self._covariance.shape[:-1])
        for first in range(0, errors.shape[-1], _MATCHES_AT_ONCE):
            rows = slice(first, first + _MATCHES_AT_ONCE)
            part = terms[:, :, rows]
            shared = part @ self._covariance
            spread = shared @ part.mT
            _diagonals(spread)[:] += noises[..., rows]
            gain = np.linalg.inv(spread) @ shared
            shift += np.vecmat(errors[..., rows] - np.matvec(part, shift), gain)
            self._covariance -= shared.mT @ gain
        self.mean += shift.reshape(3, -1)
        appearances = np.bincount(design.slots[:, :2].ravel(), minlength=len(self.played))
        self.played += appearances
        self.recent += appearances

    def _by_block(self, design: Design, error: Floats, noise: Floats) -> tuple[Floats, ...]:
        """The terms, errors and noises by number, block and match. Spare rows say nothing."""
        count, width = self._covariance.shape[1:3]
        is_in = design.block[:, None] == np.arange(count)
        turn = is_in.cumsum(axis=0)[is_in]
        turns = max(turn.tolist())
        rows = design.block * turns + turn - 1
        terms, errors = np.zeros((3, count * turns, width)), np.zeros((3, count * turns))
        noises = errors + 1
        terms[:, rows[:, None], design.places] = design.signs
        errors[:, rows], noises[:, rows] = error, noise
        shape = 3, count, turns
        return terms.reshape(*shape, width), errors.reshape(shape), noises.reshape(shape)

    def _add_variance(self, to_clubs: Floats, to_divisions: Floats) -> None:
        variances = _diagonals(self._covariance)
        variances[..., _FIRST_CLUB:] += to_clubs[:, None, None]
        variances[..., 0] += to_divisions[:, None]

    def _grow(self, blocks: int = 0, slots: int = 0) -> None:
        """Add blocks, or add slots to every block, which numbers them all anew."""
        count, width = self._covariance.shape[1:3]
        old = np.arange(count * width)
        new = np.append(old + old // width * slots, -1)
        self._club_slot, self._league_slot = new[self._club_slot], new[self._league_slot]
        self._width += slots

        def spaced(values: NDArray[Any], blank: int) -> NDArray[Any]:
            shape = *values.shape[:-1], (count + blocks) * self._width
            wider = np.full(shape, blank, values.dtype)
            wider[..., new[:-1]] = values
            return wider

        self.mean, self.division = spaced(self.mean, 0), spaced(self.division, -1)
        self.played, self.recent = spaced(self.played, 0), spaced(self.recent, 0)
        known = self._covariance
        self._covariance = np.zeros((3, count + blocks, self._width, self._width))
        self._covariance[:, :count, :width, :width] = known

    def _free_slot(self, division: int) -> int:
        first = int(self._league_slot[division])
        taken: list[int] = self.division[first + _FIRST_CLUB : first + self._width].tolist()
        if -1 not in taken:
            self._grow(slots=_SLOTS_AT_ONCE)
            return self._free_slot(division)
        return first + _FIRST_CLUB + taken.index(-1)

    def _restart(self, slot: int, mean: Floats, variance: Floats) -> None:
        block, place = divmod(slot, self._width)
        covariance = self._covariance[:, block]
        covariance[:, place] = covariance[:, :, place] = 0
        self.mean[:, slot], covariance[:, place, place] = mean, variance

    def _close_season(self) -> None:
        """Centre each division on its average club, and let the summer blur what was known."""
        centring = np.zeros_like(self._covariance) + np.eye(self._width)
        for division in np.flatnonzero(self._league_slot >= 0).tolist():
            members = self._club_slot[self.members(division)]
            if len(members):
                self._spread[division] = self.mean[LEAN, members].std()
                block, places = centring[:, members[0] // self._width], members % self._width
                block[:, places[:, None], places] -= 1 / len(members)
                block[:, 0, places] = (1 + AWAY_SIGN) / len(members)
        self.mean = np.matvec(centring, self.mean.reshape(centring.shape[:-1])).reshape(3, -1)
        self._covariance = centring @ self._covariance @ centring.mT
        self.mean[:, self.division >= 0] *= tuning.SUMMER_CARRY[:, None]
        self._add_variance(tuning.SUMMER_VARIANCE, tuning.DIVISION_SUMMER)
        # A club that has been out of sight for a season comes back as a stranger.
        self._club_slot[np.append(self.recent, 0)[self._club_slot] == 0] = -1
        self.division[self.recent == 0] = -1
        self.recent[:] = 0

    def _move(self, club: int, division: int) -> None:
        slot, before = self._free_slot(division), self._club_slot.item(club)
        tier, spread = self._tiers[division], self._spread[division]
        mean, variance = np.zeros(3), tuning.MOVE_VARIANCE
        if np.isnan(spread):
            variance = np.array(_FOUNDER_VARIANCE)
        elif before >= 0:
            mean = self.mean[:, before] * tuning.MOVE_CARRY
            promoted = self._tiers[self.division[before]] > tier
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
        self._club_slot[club], self.division[slot] = slot, division
        self.played[slot] = self.recent[slot] = 0
        if before >= 0:
            self.recent[slot], self.recent[before] = self.recent[before], 0
            self.division[before] = -1


def _diagonals(matrices: Floats) -> Floats:
    """A writable view."""
    size = matrices.shape[-1]
    return matrices.reshape(*matrices.shape[:-2], size**2)[..., :: size + 1]
