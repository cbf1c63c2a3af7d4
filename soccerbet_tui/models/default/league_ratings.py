"""Each club's rating within its own league, for the model of matches between leagues."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.models.base import check_club_count
from soccerbet_tui.models.default.outlook import TOTAL
from soccerbet_tui.models.default.tracker import Tracker


class LeagueRating(NamedTuple):
    league: str
    lean: float  # Against its division's average club.
    total: float  # With half of its division's.


class LeagueRatings:
    """Reads league matches alone, and a country's only once one of its clubs is asked about."""

    def __init__(self, past: MatchTable, detail_from: int) -> None:
        self.past, self._detail_from = past, detail_from
        self._trackers: dict[str, Tracker | None] = {}

    def before(self, day: int, clubs: Iterable[int]) -> dict[int, LeagueRating]:
        """Of those that play in a stored league. The day must never go back."""
        by_country = defaultdict(list)
        for club in clubs:
            by_country[self.past.country_of(club)].append(club)
        ratings = {}
        for country, members in by_country.items():
            if country not in self._trackers:
                self._trackers[country] = self._tracker(country)
            if not (tracker := self._trackers[country]):
                continue
            tracker.learn(before=day)
            state = tracker.filter
            rated = np.array(members)[state.club_slots(np.array(members)) >= 0]
            slots = state.club_slots(rated)
            divisions = state.division[slots]
            totals = state.mean[TOTAL, slots] + state.mean[TOTAL, state.league_slots(divisions)] / 2
            leans = tracker.leans(state, rated)
            for club, division, lean, total in zip(rated, divisions, leans, totals, strict=True):
                ratings[int(club)] = LeagueRating(self.past.leagues[division], lean, total)
        return ratings

    def _tracker(self, country: str) -> Tracker | None:
        codes = [code for code in self.past.leagues if competition(code).rating_pool == country]
        if not len(history := self.past[self.past.in_leagues(codes)]):
            return None
        check_club_count(history)
        return Tracker(history, self._detail_from)
