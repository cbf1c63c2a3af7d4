import numpy as np
import pytest

from soccerbet_tui.models.default.club_filter import ClubFilter, signs
from tests.models.world import FIRST_SEASON, world

TABLE, _ = world()


def admitted(leagues, teams):
    clubs = ClubFilter(TABLE)
    clubs.admit(FIRST_SEASON, leagues, teams)
    return clubs, clubs.design(leagues, teams, signs(np.zeros(len(leagues), bool)))


@pytest.mark.parametrize("matches", [1, 7, 60])
def test_divisions_learn_side_by_side_as_in_one_textbook_filter(matches):
    random = np.random.default_rng(matches)
    leagues = (random.random(matches) < 0.3).astype(np.intp)
    teams = np.array([random.choice(10, 2, replace=False) + 10 * league for league in leagues])
    clubs, design = admitted(leagues, teams)
    error, noise = random.normal(size=(3, matches)), random.uniform(0.01, 1, (3, matches))
    slots = np.arange(len(clubs.division))
    prior = np.hstack([clubs.covariance(slots[[slot]])[:, 0] for slot in slots])[..., None]
    terms = np.zeros((3, matches, len(slots)))
    terms[:, np.arange(matches)[:, None], design.slots] = design.signs
    shared = terms * prior.mT
    gain = np.linalg.solve(shared @ terms.mT + noise[..., None] * np.eye(matches), shared)
    mean = clubs.mean + np.vecmat(error, gain)
    covariance = prior * np.eye(len(slots)) - shared.mT @ gain

    clubs.update(design, error, noise)

    np.testing.assert_allclose(clubs.mean, mean, atol=1e-12)
    for league in set(leagues.tolist()):
        own = clubs.club_slots(clubs.members(league))
        np.testing.assert_allclose(
            clubs.covariance(own), covariance[:, own[:, None], own], atol=1e-12
        )


def test_a_club_seen_in_two_divisions_at_once_moves_no_other_club_in_its_place():
    leagues, teams = np.array([0, 0, 1]), np.array([[0, 1], [2, 3], [0, 10]])
    clubs, design = admitted(leagues, teams)
    noise = np.array([[0.05, 1e12, 1e12]] * 3)

    clubs.update(design, np.ones((3, 3)), noise)

    moved = np.abs(clubs.mean[0, clubs.club_slots(np.array([0, 1, 2, 3, 10]))]) > 1e-6
    assert moved.tolist() == [False, True, False, False, False]
    assert clubs.members(1).tolist() == [0, 10]
