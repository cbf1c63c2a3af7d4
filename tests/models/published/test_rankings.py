from dataclasses import replace

import numpy as np
import pytest

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.evaluation.replay import replay
from soccerbet_tui.models.catalogue import MODELS
from soccerbet_tui.models.published.details import detail_rows
from soccerbet_tui.models.published.rankings import Rankings
from soccerbet_tui.models.published.skills import Link, Skills
from tests.models.world import FIRST_SEASON, LATER, world

TABLE, _ = world()
TOP = TABLE[TABLE.league == 0]
LINK = Link(0.4, 0.6)


def logistic(x):
    return 1 / (1 + np.exp(-x))


def test_the_link_is_the_articles():
    home, away = logistic(1 + 0.4 - 0.6), logistic(-1 - 0.4 - 0.6)
    assert LINK.chances(np.array([1.0]))[:, 0] == pytest.approx([home, 1 - home - away, away])


def test_an_update_matches_bayes_rule_on_a_fine_grid():
    match = replace(TOP[:1], goals=np.array([[0.0, 2.0]]))
    skills = Skills(len(TOP.clubs), 1.5, LINK)
    home, away = match.teams[0]
    skills.mean[home], skills.variance[away] = 0.7, 0.5
    skills.learn(match)

    x, y = np.meshgrid(*[np.linspace(-9, 9, 401)] * 2)
    weight = np.exp(-((x - 0.7) ** 2) / 4.5 - y**2) * logistic(y - x - 1.0)
    for club, skill in ((home, x), (away, y)):
        mean = np.average(skill, weights=weight)
        assert skills.mean[club] == pytest.approx(mean, abs=1e-4)
        variance = np.average((skill - mean) ** 2, weights=weight)
        assert skills.variance[club] == pytest.approx(variance, abs=1e-4)


def test_learning_a_season_at_once_is_learning_it_match_by_match():
    at_once, singly = (Skills(len(TOP.clubs), 1.5, LINK) for _ in range(2))
    at_once.learn(TOP[:90])
    for row in range(90):
        singly.learn(TOP[row : row + 1])
    np.testing.assert_allclose(at_once.mean, singly.mean, atol=1e-12)


def test_a_promoted_club_starts_from_the_prior():
    second = TOP.season == FIRST_SEASON + 1
    promoted = np.setdiff1d(TOP.teams[second], TOP.teams[TOP.season == FIRST_SEASON])[0]
    row = np.flatnonzero((TOP.teams == promoted).any(axis=1))[0]
    found = replay(Rankings, TOP, second, LATER).one(row)
    assert dict(detail_rows(found, *TOP.teams[row]))[promoted] == "skill +0.00 ± 1.50"
    assert "Thin history" in found.note


def test_the_mixture_keeps_draws_alive_in_a_mismatch():
    plain, mixed = (link.chances(np.array([4.0, -0.4])) for link in (LINK, Link(0.4, 0.6, 0.25)))
    assert plain[1, 0] < 0.02 < 0.05 < mixed[1, 0]
    assert mixed[:, 1] == pytest.approx(plain[:, 1])


def test_the_fitted_variant_learns_that_a_league_has_no_draws_and_favours_visitors():
    rng = np.random.default_rng(0)
    table = replace(TOP, goals=np.eye(2)[(rng.random(len(TOP)) < 0.7).astype(int)])
    last = table.season == FIRST_SEASON + 2
    link = Rankings("fitted").opening_skills(table[~last], FIRST_SEASON + 2).link
    assert link.home < -0.3
    assert link.draw < 0.15


@pytest.mark.parametrize("variant", ["fitted", "mixture"])
def test_a_variant_gives_one_round_what_it_gives_it_in_a_replay(variant):
    last_round = TOP.day >= TOP.day[-1] - 1
    whole, alone = (
        replay(lambda: Rankings(variant), TOP, wanted, LATER).result
        for wanted in (np.ones(len(TOP), bool), last_round)
    )
    np.testing.assert_allclose(whole[last_round], alone[last_round], atol=1e-12)
    np.testing.assert_allclose(whole.sum(axis=1), 1)


@pytest.mark.parametrize("options", [{"variant": "best"}, {"prior": "0"}, {"draw": "-1"}])
def test_senseless_options_are_refused(options):
    with pytest.raises(UserError, match=next(iter(options))):
        MODELS["rankings"].build(options)
