from dataclasses import replace

import numpy as np
import pytest

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.evaluation.replay import replay
from soccerbet_tui.models.catalogue import MODELS
from soccerbet_tui.models.published.details import detail_rows
from soccerbet_tui.models.published.features import RecentMatches, feature_columns
from soccerbet_tui.models.published.regressions import Forest, Gam, Multinomial
from tests.models.world import LATER, without, world

TABLE, _ = world(leagues=("E0",))
WANTED = TABLE.day >= TABLE.day[-1] - 1
SQUADS = np.random.default_rng(0).uniform(70, 85, (10, 4))[TABLE.teams]


def last_forecast(table, **options):
    build = MODELS["multinomial"].build
    return replay(lambda: build(options), table, WANTED, LATER).one(len(table) - 1)


def test_form_weights_the_latest_match_most_and_xg_reads_only_earlier_days():
    goals = np.array([(1.0, 0), (0, 1), (0, 1), (0, 1), (1, 1), (2, 0), (9, 0)])
    xg = np.column_stack([np.arange(7.0), np.ones(7)])
    days = 800_000 + np.arange(7)
    past = replace(TABLE[:7], teams=np.tile((0, 1), (7, 1)), day=days, goals=goals, xg=xg)
    recent = RecentMatches(past, np.array([(0, 1), (0, 1)]), np.array([days[6], days[6] + 400]))
    assert recent.form()[0] == pytest.approx([(5 * 3 + 4) / 15, (4 + 3 * 6) / 15])
    assert recent.xg()[0] == pytest.approx([2.5, 1])
    assert np.isnan(recent.xg()[1]).all()


def test_the_features_are_the_reports():
    squads = np.array([[(80, 70, 90, 80), (60, 60, 50, 70)]], float)
    given = np.array([(0.5, 0.3, 0.2)]), np.array([(2.0, 0.5)]), np.array([(2.0, 1.0)]), squads
    columns = feature_columns(*given, "published")
    assert columns["odds"][0] == pytest.approx([1.8, 0.3])
    assert columns["squad"][0] == pytest.approx([2 * 0.85 * 0.75 - 0.6 * 0.6])
    opposed = feature_columns(*given, "opposed")["squad"][0]
    assert opposed == pytest.approx([2 * 85 / 60 - 60 / 75, 85 / 60, 60 / 75])


@pytest.mark.parametrize(
    ("table", "note"),
    [
        (replace(TABLE, squads=SQUADS), "Used odds, form, xG, squads."),
        (TABLE, "Used odds, form, xG; too little data for squads."),
        (without(TABLE, "xg"), "Used odds, form; too little data for xG, squads."),
        (without(TABLE, "xg", "early"), "Used form; too little data for odds, xG, squads."),
    ],
)
def test_the_note_says_which_features_were_used(table, note):
    assert last_forecast(table).note == note


def test_a_feature_that_only_the_latest_matches_have_is_left_out():
    squads = np.where((np.arange(len(TABLE)) > 240)[:, None, None], SQUADS, np.nan)
    assert last_forecast(replace(TABLE, squads=squads)).result == last_forecast(TABLE).result


def test_only_the_chosen_features_count():
    found = last_forecast(replace(TABLE, squads=SQUADS), features="squad,odds", squad="opposed")
    assert [row.label for row in detail_rows(found, "A", "B")] == ["Odds", "Squad term"]
    chosen = {"features": "form"}
    assert last_forecast(TABLE, **chosen) == last_forecast(without(TABLE, "xg", "early"), **chosen)


@pytest.mark.parametrize("features", ["", "odds,luck"])
def test_unknown_features_are_refused(features):
    with pytest.raises(UserError, match="odds, form, xg, squad"):
        MODELS["gam"].build({"features": features})


def test_the_gam_and_the_forest_follow_a_bend_that_the_multinomial_cannot():
    rng = np.random.default_rng(0)
    inputs = rng.uniform(-1, 1, (1500, 1))
    results = np.where(rng.random(1500) < np.abs(inputs[:, 0]), 0, rng.integers(1, 3, 1500))
    bends = {}
    for model in (Multinomial, Gam, Forest):
        chances = model().train(inputs, results)(np.array([[-0.9], [0.0], [0.9]]))[:, 0]
        bends[model] = chances[[0, 2]].mean() - chances[1]
    assert abs(bends[Multinomial]) < 0.05
    assert min(bends[Gam], bends[Forest]) > 0.5


@pytest.mark.parametrize("model", [Multinomial, Gam, Forest])
@pytest.mark.parametrize("results", [[0, 2], [1, 1]])
@pytest.mark.parametrize("spread", [0, 1])
def test_a_sample_without_some_result_or_any_spread_gives_valid_chances(model, results, spread):
    inputs = spread * np.random.default_rng(0).random((70, 2))
    chances = model().train(inputs, np.resize(results, 70))(inputs[:3] * 50)
    assert chances.min() > 0
    np.testing.assert_allclose(chances.sum(axis=1), 1)
