from dataclasses import replace

import numpy as np
import pytest

from soccerbet_tui.evaluation.replay import replay
from soccerbet_tui.models.published.ddr import Ddr
from soccerbet_tui.models.published.details import detail_rows
from soccerbet_tui.models.published.difference_grid import (
    DifferenceGrid,
    pre_match_records,
    published_records,
)
from soccerbet_tui.models.published.kolmogorov_arnold import Ensemble, fit_ensemble
from tests.models.world import FIRST_SEASON, LATER, world

TABLE, _ = world()
TOP = TABLE[TABLE.league == 0]
LAST = TOP.season == FIRST_SEASON + 2
EARLIER = range(FIRST_SEASON, FIRST_SEASON + 2)


def test_inputs_summarise_the_home_row_and_the_away_column():
    teams = np.array([(0, 1), (0, 2), (1, 2), (0, 1)])
    played = replace(TOP[:4], teams=teams, goals=np.array([(5.0, 0), (0, 1), (3, 0), (2, 0)]))
    grid = DifferenceGrid(np.arange(3), played)
    assert grid.cells[0].tolist() == [0, 2, -1]
    assert grid.inputs(np.array([(0, 2)])).tolist() == [[1, 2, 1, 1, 3, 1]]


def test_published_training_takes_every_cell_among_the_clubs_that_stayed():
    assert [len(part) for part in published_records(TOP[~LAST], EARLIER)] == [81, 81]


def test_pre_match_inputs_do_not_hold_their_own_result():
    past = TOP[~LAST]
    goals = past.goals.copy()
    goals[-5:, 0] += 7
    before, after = (
        np.vstack(list(pre_match_records(each, EARLIER)))
        for each in (past, replace(past, goals=goals))
    )
    assert len(before) == 72
    np.testing.assert_array_equal(before[:, :-1], after[:, :-1])
    assert (after[-4:, -1] == before[-4:, -1] + 7).all()


def test_a_member_learns_a_curved_function():
    rng = np.random.default_rng(0)
    inputs = rng.uniform(-1, 1, (400, 2))
    targets = 3 * np.abs(inputs[:, 0]) - inputs[:, 1]
    member = Ensemble.random(1, inputs, targets, rng)
    member.train(inputs[None], targets[None], np.ones((1, 400), bool), 100)
    assert (member.outputs(inputs)[:, 0] - targets).std() < 0.25 * targets.std()


def test_resorting_recovers_a_spread_that_the_inputs_cannot_explain():
    rng = np.random.default_rng(0)
    inputs = rng.uniform(-1, 1, (1150, 6))
    targets = inputs[:, 0] + rng.choice([-2, 2], len(inputs), p=[0.25, 0.75])
    outputs = fit_ensemble(inputs, targets, seed=0).outputs(inputs[:50]) - inputs[:50, :1]
    assert (outputs > 0).mean() == pytest.approx(0.75, abs=0.1)
    assert outputs.std(axis=1).mean() == pytest.approx(3**0.5, rel=0.2)


def test_it_covers_the_clubs_that_stayed_and_fits_once_a_season():
    fits = []

    def build():
        model = Ddr()
        model.recall = lambda slot, inputs, compute: fits.append(slot) or compute()
        return model

    forecasts = replay(build, TOP, LAST, LATER)
    assert forecasts.covered.sum() == 9 * 8
    assert len(fits) == 1

    found = forecasts.one(np.flatnonzero(forecasts.covered)[0])
    spread = found.details["goal_differences"]
    assert sum(spread) == pytest.approx(1)
    assert found.result[0] == pytest.approx((23 * sum(spread[5:]) + 0.5) / 24.5)
    assert dict(detail_rows(found, "Ashford", "Belmont"))["Level"].split()[0] == f"{spread[4]:.0%}"


def test_the_seed_decides_the_forecasts():
    first, again, other = (
        replay(lambda seed=seed: Ddr("pre-match", seed=seed), TOP, LAST, LATER).result
        for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other, equal_nan=True)
