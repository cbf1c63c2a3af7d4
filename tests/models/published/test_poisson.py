import numpy as np
import pytest

from soccerbet_tui.models.published.details import detail_rows
from soccerbet_tui.models.published.poisson import Poisson
from tests.models.world import world

TABLE, _ = world(leagues=("E0",))


def forecast(past, row):
    model = Poisson()
    model.fit(past, int(TABLE.day[row]))
    fixtures = TABLE.before_kickoff()[row : row + 1]
    return model.finish(fixtures, model.predict(fixtures)).one(0)


def test_a_rate_is_the_mean_of_goals_scored_home_and_away():
    past, found = TABLE[:90], forecast(TABLE[:90], 90)
    home, away = TABLE.teams[90]
    assert found.goals.home == pytest.approx(past.goals[past.teams == home].mean(), abs=1e-12)
    assert found.goals.away == pytest.approx(past.goals[past.teams == away].mean(), abs=1e-12)
    conceded = past.goals[:, ::-1][past.teams == home].mean()
    assert found.details["averages"][:3] == pytest.approx([found.goals.home, conceded, 18])
    assert found.note == ""


def test_a_club_with_no_matches_gets_the_league_mean_and_a_warning():
    past = TABLE[:90][~(TABLE.teams[:90] == TABLE.teams[90, 0]).any(axis=1)]
    found = forecast(past, 90)
    assert found.goals.home == pytest.approx(past.goals.mean())
    assert "Thin history" in found.note


def test_its_details_give_averages_goal_distributions_and_the_likeliest_score():
    found = forecast(TABLE[:90], 90)
    rows = dict(detail_rows(found, "Ashford", "Belmont"))
    assert rows["Ashford"].startswith(f"scores {found.goals.home:.2f}, concedes")
    assert rows["Belmont goals"].startswith(f"0: {np.exp(-found.goals.away):.0%}")
    assert rows["Likeliest score"].endswith(f", {max(found.grid.cells):.1%}")
