"""`ratings` and `blend` in cups and internationals, where sides of different leagues meet.

A club's strength is its rating in its league, plus its division's and its country's levels, plus
what its own ties add. Only ties teach those three, and nothing here flows back to a league.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.competitions.catalogue import EUROPE, CompetitionKind, competition
from soccerbet_tui.core.competitions.cutoff import cutoff_day as round_day
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.probability.forecasts import Floats, Forecasts
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.models.base import THIN_HISTORY, Model, check_club_count, season_start
from soccerbet_tui.models.default import outlook
from soccerbet_tui.models.default.league_ratings import LeagueRating, LeagueRatings
from soccerbet_tui.models.default.level_filter import Effect, LevelFilter, Prior, Term
from soccerbet_tui.models.default.market import market_forecasts
from soccerbet_tui.models.default.outlook import LEAN, LOG_RATE_PER_LEAN, TOTAL
from soccerbet_tui.models.default.tracker import detail_start, learning_steps


class Constants(NamedTuple):
    seasons: int  # Of history, before the present one.
    home: float  # The lean that a home ground gives, before any is learned.
    side: Prior  # Of a side with no league rating.
    draw: float  # Against a league match's.


CLUBS = Constants(5, 0.5, Prior(0.45, 0.06, 6), -0.06)
NATIONS = Constants(12, 0.55, Prior(2.2, 0.2, 120), -0.05)
_GROUND = Prior(0.1, 0.08, 8)  # Home advantage, and goals.
_COUNTRY = Prior(0.8, 0.02, 40)
_DIVISION = Prior(0.4, 0.02, 20)
_ENTRANTS = Prior(0.7, 0.03, 20)  # A competition's clubs from outside the stored leagues.
_IN_TIES = Prior(0.2, 0.02, 3)  # What a league rating misses.
_MINNOW = Prior(0.8, 0.06, 6)  # A domestic cup's clubs from outside the stored leagues.
_TOP_GAP, _LOWER_GAP = 1.2, 0.7  # The lean between the top two tiers, and between any others.
_MINNOW_TIER = 4
_PRICE_NOISE = 0.15  # The variance of a lean read from a tie's closing prices.
_DOUBT = 0.15  # How much a lean's variance flattens it.
_ROUT = 2.5  # In standard deviations. A greater surprise counts for no more.
_GREATEST_LEAN = 8.0
_MATCHES_AT_ONCE = 48
_MOST_SIDES = 2000


class Side(NamedTuple):
    """A lean and a total that are taken as given, and the effects that add to them."""

    lean: float
    total: float
    effects: tuple[Effect, ...]


class OneScale(Model):
    scope = "country"
    rates_clubs = False  # `fit` applies a higher limit.

    def __init__(self, constants: Constants = CLUBS) -> None:
        self._constants = constants
        self._filter = LevelFilter()
        self._leagues: LeagueRatings | None = None
        self._learned = self._cutoff = 0
        self._entered: dict[int, str] = {}  # Each side's first competition.
        self.played: Counter[int] = Counter()

    def first_day(self, cutoff_day: int) -> int:
        return season_start(cutoff_day, self._constants.seasons)

    def walk(
        self, past: MatchTable, fixtures: MatchTable, cutoffs: Ints
    ) -> Iterator[tuple[slice, Forecasts]]:
        """The leagues' history is laid out once, and still read only up to each cut-off."""
        self._leagues = LeagueRatings(past, detail_start(cutoffs[-1]))
        return super().walk(past, fixtures, cutoffs)

    def fit(self, past: MatchTable, cutoff_day: int) -> None:
        detail_from = detail_start(cutoff_day)
        if not self._leagues or len(self._leagues.past) < len(past):
            self._leagues = LeagueRatings(past, detail_from)
        new, self._learned, self._cutoff = past[self._learned :], len(past), cutoff_day
        is_tie = ~new.in_leagues([code for code in new.leagues if competition(code).is_league])
        check_club_count(new[is_tie], _MOST_SIDES)
        steps = learning_steps(round_day(new.day), detail_from)
        for step in np.unique(steps[is_tie]):
            ties = new[is_tie & (steps == step)]
            start = new.day[steps.searchsorted(step)]
            self._learn(ties, self.league_ratings(ties.teams.ravel(), start))

    def predict(self, fixtures: MatchTable) -> Forecasts:
        """Blank rows, with each outlook in their details for `finish` to price."""
        rated = self.league_ratings(fixtures.teams.ravel())
        given, terms = self._terms(fixtures, rated)
        state = self._filter.including(terms)
        design = state.design(terms)
        lean, level = given + state.expect(design)
        lean = lean.clip(-_GREATEST_LEAN, _GREATEST_LEAN)
        total = level + np.log(np.cosh(lean * LOG_RATE_PER_LEAN))
        lean /= np.sqrt(1 + _DOUBT * state.variance(design)[LEAN])
        view = np.column_stack([lean, total, np.full(len(lean), self._constants.draw)])
        notes = np.full(len(fixtures), "", object)
        for row, pair in enumerate(fixtures.teams.tolist()):
            unrated = [club for club in pair if club not in rated]
            if thin := [fixtures.clubs[c] for c in unrated if self.played[c] < THIN_HISTORY]:
                notes[row] = f"Thin history: few matches of {' and '.join(thin)} are stored."
        if not self._learned:
            view[:], notes[:] = np.nan, ""
        return Forecasts(Forecasts.blank(len(fixtures)).values, notes, {"view": view})

    def finish(self, fixtures: MatchTable, forecasts: Forecasts) -> Forecasts:
        view = np.ascontiguousarray(forecasts.details["view"].T)
        return Forecasts(outlook.to_forecasts(view).values, forecasts.notes)

    def league_ratings(self, clubs: Iterable[int], day: int = 0) -> dict[int, LeagueRating]:
        """As they stood before this day, or else at the cut-off."""
        wanted = dict.fromkeys(map(int, clubs))
        return self._leagues.before(day or self._cutoff, wanted) if self._leagues else {}

    def strengths(self, table: MatchTable, clubs: list[int]) -> Floats:
        """Their leans on the one scale. Each must have a league rating or have played a tie."""
        rated = self.league_ratings(clubs)
        sides = [self._side(table, club, rated.get(club), "") for club in clubs]
        terms = [[(effect, 1.0, 1.0) for effect in side.effects] for side in sides]
        state = self._filter.including(terms)
        leans: Floats = state.expect(state.design(terms))[LEAN] + [side.lean for side in sides]
        return leans

    def _learn(self, ties: MatchTable, rated: dict[int, LeagueRating]) -> None:
        for club, league in zip(ties.teams.ravel().tolist(), ties.league.repeat(2), strict=True):
            self._entered.setdefault(club, ties.leagues[league])
            self.played[club] += 1
        given, terms = self._terms(ties, rated)
        self._filter = state = self._filter.including(terms)
        state.drift_to(int(ties.day[0]))
        for first in range(0, len(ties), _MATCHES_AT_ONCE):
            part = slice(first, first + _MATCHES_AT_ONCE)
            design = state.design(terms[part])
            state.update(design, *_readings(ties[part], given[:, part] + state.expect(design)))

    def _terms(
        self, ties: MatchTable, rated: dict[int, LeagueRating]
    ) -> tuple[Floats, list[list[Term]]]:
        """Each match's given lean and total, and the effects that add to them."""
        given, terms = [], []
        rows = zip(ties.league.tolist(), ties.teams.tolist(), ties.neutral.tolist(), strict=True)
        for league, pair, neutral in rows:
            code, hosted = ties.leagues[league], float(not neutral)
            home, away = (self._side(ties, club, rated.get(club), code) for club in pair)
            lean = hosted * self._constants.home + home.lean - away.lean
            given.append((lean, home.total + away.total))
            terms.append(
                [(Effect(("ground", competition(code).country), _GROUND), hosted, 1.0)]
                + [(effect, 1.0, 1.0) for effect in home.effects]
                + [(effect, -1.0, 1.0) for effect in away.effects]
            )
        return np.array(given).T, terms

    def _side(self, table: MatchTable, club: int, rating: LeagueRating | None, code: str) -> Side:
        entered = competition(self._entered.get(club, code))
        country = Effect(("country", table.country_of(club)), _COUNTRY)
        if rating:
            tier = competition(rating.league).tier
            division = [Effect(("division", rating.league), _DIVISION)] if tier > 1 else []
            lean = rating.lean + _tier_level(tier)
            return Side(lean, rating.total, (country, *division, Effect(club, _IN_TIES)))
        own = Effect(club, self._constants.side)
        if self._constants is NATIONS:
            return Side(0, 0, (own,))
        if entered.country == EUROPE:
            return Side(0, 0, (country, Effect(("entrants", entered.code), _ENTRANTS), own))
        entrants = Effect(("entrants", entered.country), _ENTRANTS)
        return Side(_tier_level(_MINNOW_TIER), 0, (country, entrants, Effect(club, _MINNOW)))


class PricedTies(OneScale):
    """The market where it has prices. No cup prices were there to fit a move away from it."""

    def finish(self, fixtures: MatchTable, forecasts: Forecasts) -> Forecasts:
        rated, market = super().finish(fixtures, forecasts), fixtures.early
        priced = market.backed_by(Market.RESULT) | market.backed_by(Market.HANDICAP)
        details = {"market": market_forecasts(fixtures).result, "ratings": rated.result}
        return Forecasts(
            np.where(priced[:, None], market.values, rated.values), rated.notes, details
        )


def constants_for(code: str) -> Constants:
    return NATIONS if competition(code).kind is CompetitionKind.INTERNATIONAL else CLUBS


def _tier_level(tier: int) -> float:
    return -_TOP_GAP * (tier > 1) - _LOWER_GAP * max(tier - 2, 0)


def _readings(ties: MatchTable, expected: Floats) -> tuple[Floats, Floats]:
    """How far each match says that the filter was out, and the variance of that.

    Goals are read as two Poisson counts. Closing prices, where there are any, are read instead.
    """
    tilt = expected[LEAN].clip(-_GREATEST_LEAN, _GREATEST_LEAN) * LOG_RATE_PER_LEAN
    rates = outlook.USUAL_TOTAL / 2 * np.exp(expected[TOTAL] + np.array([tilt, -tilt]))
    bound = _ROUT * np.sqrt(rates + 0.5)
    home, away = (ties.goals.T - rates).clip(-bound, bound)
    units = np.array([[LOG_RATE_PER_LEAN], [1.0]])
    goals = rates.sum(axis=0)
    error, noise = np.array([home - away, home + away]) / goals / units, 1 / goals / units**2
    closing = ties.closing.priced_results()
    priced = ~np.isnan(closing[:, 0])
    error[LEAN, priced] = (np.log(closing[:, 0] / closing[:, 2]) - expected[LEAN])[priced]
    noise[LEAN, priced] = _PRICE_NOISE
    return error, noise
