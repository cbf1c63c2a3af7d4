"""Club strengths, read from what the market made of their past matches and how those went."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.cutoff import cutoff_day as round_day
from soccerbet_tui.core.forecasts import Floats, Forecasts
from soccerbet_tui.core.grids import Ints
from soccerbet_tui.core.match_table import MatchTable
from soccerbet_tui.models import outlook
from soccerbet_tui.models.base import Model, season_start, thin_history_notes
from soccerbet_tui.models.club_filter import AWAY_SIGN, ClubFilter
from soccerbet_tui.models.evidence import Evidence, EvidenceReader
from soccerbet_tui.models.outlook import DRAW, LEAN, TOTAL
from soccerbet_tui.models.tuning import RatingsTuning

# Old history is taken four weeks at a step, which is much quicker and loses next to nothing.
_OLD_STEP = 28
_RECENT_DAYS = 90  # Before the July that starts the season.
_NO_READING = 1e6  # A variance.
_SIDES = np.stack([np.ones((3, 1)), AWAY_SIGN], axis=2)  # How each club counts in each number.
_VENUE_SIDES = _SIDES * (1, -1)


class View(NamedTuple):
    """What the ratings make of some matches beforehand. The last axis runs over the matches."""

    outlook: Floats
    variance: Floats
    played: Ints  # Each club's matches in its division.
    recent: Ints  # The same, this season.


class Ratings(Model):
    scope = "country"
    tuning = RatingsTuning()

    def __init__(self) -> None:
        self._learned = 0

    def first_day(self, cutoff_day: int) -> int:
        return season_start(cutoff_day, seasons_back=2)

    def fit(self, past: MatchTable, cutoff_day: int) -> None:
        self.learn(past, season_start(cutoff_day) - _RECENT_DAYS)

    def learn(self, past: MatchTable, recent_from: int) -> list[tuple[slice, View, Evidence]]:
        if not self._learned:
            self.filter = ClubFilter(past, self.tuning)
            self._reader = EvidenceReader(len(past.leagues))
            self._form, self._venue = np.zeros((2, 3, len(past.clubs)))
            self._last_day = np.zeros(len(past.clubs), np.intp)
            self._pair = np.zeros((3, len(past.clubs), len(past.clubs)))
        first, self._learned = self._learned, len(past)
        new = past[first:]
        if not len(new):
            return []
        evidence = self._reader.read(new)
        step = np.where(new.day < recent_from, new.day // _OLD_STEP, round_day(new.day))
        season = np.maximum.accumulate(new.season)
        edges = np.flatnonzero((step[1:] != step[:-1]) | (season[1:] != season[:-1])) + 1
        lessons = []
        for start, stop in pairwise([0, *edges.tolist(), len(new)]):
            part = slice(start, stop)
            seen = evidence[part]
            view = self._step(season[start], new.league[part], new.teams[part], new.day[part], seen)
            if new.day[start] >= recent_from:
                lessons.append((slice(first + start, first + stop), view, seen))
        return lessons

    def _view(self, clubs: ClubFilter, slots: Ints, teams: Ints, days: Ints) -> tuple[View, Floats]:
        tuning = self.tuning
        rest = days[:, None] - self._last_day[teams]
        form = self._form[:, teams] * np.exp(-rest / tuning.form_days[:, None, None])
        extras = form * _SIDES + self._venue[:, teams] * _VENUE_SIDES
        numbers = clubs.expect(slots) + extras[..., 0] + extras[..., 1]
        numbers += self._pair[:, teams[:, 0], teams[:, 1]]
        r = np.minimum(rest, 6)
        numbers[LEAN] += tuning.rest * (r[:, 0] - r[:, 1])
        lean = numbers[LEAN].copy()
        numbers += (
            tuning.curve[:, None] * np.array([lean**3, lean**2, lean**2])
            + tuning.tilt[:, None] * lean
        )
        numbers[LEAN] *= 1 + tuning.lean_total * numbers[TOTAL]
        view = View(
            numbers, clubs.variance(slots), clubs.played[slots[:2]], clubs.recent[slots[:2]]
        )
        return view, form

    def _step(self, season: int, leagues: Ints, teams: Ints, days: Ints, seen: Evidence) -> View:
        tuning, clubs = self.tuning, self.filter
        clubs.admit(season, leagues, teams)
        slots = clubs.slots(leagues, teams)
        view, form = self._view(clubs, slots, teams, days)
        clubs.drift_to(days[0])

        priced = ~np.isnan(seen.priced[LEAN])
        best = np.where(priced, seen.priced, view.outlook)
        surprise = best - view.outlook
        # How the play differed from the best view of the match, in units of lean and total.
        scale = np.exp(best[TOTAL] / 2)
        leads = seen.lead * outlook.LEAN_PER_GOAL / scale - best[LEAN] * tuning.lead_scale[:, None]
        totals = seen.total / (outlook.USUAL_TOTAL * scale**2) - 1
        play = np.array([leads, totals])
        play[:, 1:3] = np.where(np.isnan(play[:, 3:]), play[:, 1:3], play[:, 3:])
        has_shots = ~np.isnan(play[0, 1])
        play = np.where(np.isnan(play[:, :3]), 0, play[:, :3].clip(-tuning.cap, tuning.cap))

        reading = surprise + tuning.late_move[:, None] * seen.late_move
        reading[LEAN] += tuning.lead_gain @ play[0]
        reading[TOTAL] += tuning.total_gain @ play[1]
        noise = tuning.noise[:, None] + tuning.surprise_noise[:, None] * surprise**2
        noise[TOTAL] += tuning.implied_total_noise * seen.total_is_implied
        if not priced.all():
            mixed = np.array([tuning.lead_shares @ play[0], tuning.total_shares @ play[1]])
            reading[:DRAW, ~priced] = np.where(has_shots, mixed, play[:, 0])[:, ~priced]
            relief = np.where(has_shots, tuning.shots_relief[:, None], 1)
            noise[:DRAW, ~priced] = (tuning.play_noise[:, None] * relief)[:, ~priced]
            noise[DRAW, ~priced] = _NO_READING
        clubs.update(slots, clubs.expect(slots) + reading, noise)

        bounded = surprise / np.sqrt(
            1 + surprise**2 / (tuning.bound[:, None] * tuning.noise[:, None])
        )
        change = (
            tuning.form_surprise[:, None] * bounded + tuning.form_move[:, None] * seen.late_move
        )
        change[LEAN] += tuning.form_lead @ play[0]
        change[TOTAL] += tuning.form_total @ play[1]
        self._form[:, teams] = form + (change * priced)[..., None] * _SIDES
        self._venue[:, teams] += (tuning.venue_gain[:, None] * bounded)[..., None] * _VENUE_SIDES
        self._venue[:, teams] *= tuning.venue_keep
        self._pair[:, teams[:, 0], teams[:, 1]] += tuning.pair_same[:, None] * bounded
        self._pair[:, teams[:, 1], teams[:, 0]] += tuning.pair_back[:, None] * bounded
        self._last_day[teams] = days[:, None]
        return view

    def view_from(self, clubs: ClubFilter, leagues: Ints, teams: Ints, days: Ints) -> View:
        return self._view(clubs, clubs.slots(leagues, teams), teams, days)[0]

    def view(self, fixtures: MatchTable) -> View:
        count = len(fixtures)
        whole = View(*np.full((2, 3, count), np.nan), *np.zeros((2, 2, count), np.intp))
        for season in sorted(set(fixtures.season.tolist())) if self._learned else ():
            rows = np.flatnonzero(fixtures.season == season)
            clubs, leagues, teams = self.filter, fixtures.league[rows], fixtures.teams[rows]
            clubs = clubs.prepared_for(season, leagues, teams)
            view = self.view_from(clubs, leagues, teams, fixtures.day[rows])
            for column, part in zip(whole, view, strict=True):
                column[:, rows] = part
        return whole

    def predict(self, fixtures: MatchTable) -> Forecasts:
        view = self.view(fixtures)
        notes = thin_history_notes(fixtures, view.played.T)
        return Forecasts(Forecasts.blank(len(fixtures)).values, notes, {"outlook": view.outlook.T})

    def finish(self, fixtures: MatchTable, forecasts: Forecasts) -> Forecasts:
        if not len(fixtures):
            return forecasts
        return Forecasts(
            outlook.to_forecasts(forecasts.details["outlook"].T).values, forecasts.notes
        )
