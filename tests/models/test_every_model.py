"""What every model in the catalogue, and every plug-in that is installed, must do."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from soccerbet_tui.core.competitions.cutoff import cutoff_day
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.markets.selections import sides
from soccerbet_tui.core.probability.forecasts import Forecasts
from soccerbet_tui.evaluation.replay import replay
from soccerbet_tui.models import catalogue
from soccerbet_tui.models.plugins import plugins
from tests.models.world import FIRST_SEASON, LATER, without, world

MODELS = catalogue.MODELS | plugins().models
pytestmark = pytest.mark.parametrize("name", MODELS)

TABLE, _ = world()
ROUNDS = cutoff_day(TABLE.day)
LAST_SEASON = np.unique(ROUNDS[TABLE.season == FIRST_SEASON + 2])
# A season's first round, with its promoted club, and two in the middle of it.
OPENING, BEFORE, CUT = LAST_SEASON[[0, 8, 9]]
WANTED = np.isin(ROUNDS, (OPENING, BEFORE, CUT)) & (TABLE.league == 0)
AT_THE_CUT = WANTED & (ROUNDS == CUT)


def forecast(name, table, wanted, today=LATER):
    return replay(MODELS[name].build, table, wanted, today)


@cache
def replayed(name):
    return forecast(name, TABLE, WANTED)


def assert_same(first, second):
    assert first.covered.any()
    np.testing.assert_allclose(first.values, second.values, atol=1e-7)
    assert list(first.notes) == list(second.notes)


def assert_valid(name, forecasts):
    for row in np.flatnonzero(forecasts.covered):
        one = forecasts.one(row)
        assert min(one.result) > 0
        assert sum(one.result) == pytest.approx(1)
        assert (one.goals is None) == MODELS[name].result_only
        if one.goals:
            on_the_grid = [one.grid.chances(side).win for side in sides(Market.RESULT)]
            assert on_the_grid == pytest.approx(one.result, abs=1e-4)
            assert min(one.grid.cells) >= 0


def test_forecasts_are_valid_and_only_for_the_matches_wanted(name):
    forecasts = replayed(name)
    assert_valid(name, forecasts)
    assert not forecasts.covered[~WANTED].any()
    assert forecasts.covered[WANTED].mean() > 0.7


def test_nothing_after_a_cut_off_changes_a_forecast_before_it(name):
    later = ROUNDS >= CUT

    def altered(column):
        return np.where(later[:, None], column[:, ::-1] + (3, 0), column)

    def reshuffled(forecasts, rows):
        return Forecasts(np.where(rows[:, None], forecasts.values[::-1], forecasts.values))

    table = replace(
        TABLE,
        **{
            key: altered(getattr(TABLE, key)) for key in ("goals", "shots", "shots_on_target", "xg")
        },
        closing=reshuffled(TABLE.closing, later),
        early=reshuffled(TABLE.early, later & ~AT_THE_CUT),
    )
    # With a later round wanted too, a model's walk is handed the altered matches.
    walked = forecast(name, table, WANTED | ((LAST_SEASON[12] == ROUNDS) & (TABLE.league == 0)))
    assert_same(walked[WANTED], replayed(name)[WANTED])


def test_the_live_week_agrees_with_the_replay(name):
    """Live, there is one fit, no later match, and perhaps only one fixture to price."""
    for cutoff in (OPENING, CUT):
        past, this_round = TABLE[cutoff >= ROUNDS], ROUNDS[cutoff >= ROUNDS] == cutoff
        live = replace(past, goals=np.where(this_round[:, None], np.nan, past.goals))
        wanted = this_round & WANTED[: len(past)]
        wanted[wanted.argmax()] = False
        expected = replayed(name)[: len(past)][wanted]
        assert_same(forecast(name, live, wanted, today=cutoff)[wanted], expected)


@pytest.mark.parametrize("rounds", [0, 1, 4])
def test_a_young_league_gets_valid_forecasts_or_none(name, rounds):
    wanted = (np.unique(ROUNDS)[rounds] == ROUNDS) & (TABLE.league == 0)
    assert_valid(name, forecast(name, TABLE, wanted))


def test_bare_results_give_valid_forecasts_or_none(name):
    table = without(TABLE, "early", "closing", "shots", "shots_on_target", "xg")
    assert_valid(name, forecast(name, table, AT_THE_CUT))


def test_with_nothing_wanted_nothing_is_forecast(name):
    assert not forecast(name, TABLE, np.zeros(len(TABLE), bool)).covered.any()
