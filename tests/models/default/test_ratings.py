from dataclasses import replace

import numpy as np
import pytest

from soccerbet_tui.core.competitions.cutoff import cutoff_day
from soccerbet_tui.core.probability import grids
from soccerbet_tui.core.probability.forecasts import Forecasts
from soccerbet_tui.evaluation.replay import replay
from soccerbet_tui.models.default.ratings import Ratings
from soccerbet_tui.models.default.run_in import ANYTHING, LATE, SURVIVAL, TITLE, RunIn
from soccerbet_tui.models.default.strengths import league_strengths
from tests.models.world import FIRST_SEASON, LATER, distance, without, world

TABLE, TRUTH = world()
LAST = FIRST_SEASON + 2
# Invented clubs try just as hard with nothing to play for, so the run-in is left out.
SCORED = (TABLE.season == LAST) & (TABLE.day < TABLE.day[TABLE.season == LAST][0] + 105)
PLAY = ("shots", "shots_on_target", "xg")


def error(model, table):
    return distance(TRUTH[SCORED], replay(model, table, SCORED, LATER)[SCORED])


def test_every_kind_of_evidence_helps():
    goals_only = error(Ratings, without(TABLE, "early", "closing", *PLAY))
    shots = error(Ratings, without(TABLE, "early", "closing", "xg"))
    xg = error(Ratings, without(TABLE, "early", "closing", "shots", "shots_on_target"))
    closing_only = error(Ratings, without(TABLE, "early", *PLAY))
    early_only = error(Ratings, without(TABLE, "closing", *PLAY))
    assert max(closing_only, early_only) < min(shots, xg)
    assert max(shots, xg) < goals_only


def test_a_match_s_own_prices_are_not_used():
    wanted = TABLE.day == TABLE.day[-1]
    blind = replace(TABLE, early=TABLE.early[np.where(wanted, 0, np.arange(len(TABLE)))])
    first, second = (replay(Ratings, table, wanted, LATER)[wanted] for table in (TABLE, blind))
    np.testing.assert_array_equal(first.values, second.values)
    assert not first.backed.any()


def test_a_promoted_club_starts_weak_and_a_relegated_one_strong():
    today = TABLE.day[TABLE.season == FIRST_SEASON + 1][0]
    top = league_strengths(TABLE, "E0", FIRST_SEASON + 1, np.array([*range(9), 10]), today)
    second = league_strengths(TABLE, "E1", FIRST_SEASON + 1, np.array([9, *range(11, 20)]), today)
    assert top.rating[-1] < 0 < second.rating[0]
    doubt = np.diag(top.covariance)
    assert doubt[9] > 2 * doubt[0]


def test_a_club_never_seen_is_covered_with_a_note():
    top = TABLE[TABLE.league == 0]
    wanted = cutoff_day(top.day) == cutoff_day(top.day[top.season > FIRST_SEASON][0])
    forecasts = replay(Ratings, top, wanted, LATER)[wanted]
    assert forecasts.covered.all()
    assert "Thin history: Club 10 has 0 matches in this league." in forecasts.notes


def test_next_season_s_fixtures_do_not_disturb_this_season_s():
    today = cutoff_day(TABLE.day[TABLE.season == LAST - 1][-1])
    this_season = (TABLE.day >= today) & (TABLE.season == LAST - 1)
    alone = replay(Ratings, TABLE, this_season, today)
    together = replay(Ratings, TABLE, TABLE.day >= today, today)
    np.testing.assert_allclose(together.values[this_season], alone.values[this_season])
    assert together.covered[TABLE.season == LAST].all()


def test_a_slump_in_a_season_s_last_prices_counts_for_less_in_the_next():
    club, opening = 3, TABLE.day[TABLE.season == LAST][0]
    side = (TABLE.teams == club) @ (1, -1)
    rested = np.flatnonzero((side != 0) & (TABLE.season == LAST - 1))[-3:]
    goals = TABLE.closing.goals[rested]
    goals[:, :2] *= np.exp(0.2 * side[rested, None] * (-1, 1))
    closing = Forecasts(TABLE.closing.values.copy())
    closing.result[rested] = grids.from_goals(goals).result
    slumped = replace(TABLE, closing=closing)

    def drop(season):
        before, after = (
            league_strengths(table, "E0", season, np.arange(9), opening).rating[club]
            for table in (TABLE, slumped)
        )
        return before - after

    assert 0 < drop(LAST) < 0.75 * drop(LAST - 1)


def test_form_does_not_reach_across_the_summer():
    wanted = cutoff_day(TABLE.day) == cutoff_day(TABLE.day[TABLE.season == LAST][0])
    later = replace(TABLE, day=TABLE.day + 28 * (TABLE.season == LAST))
    soon, late = (replay(Ratings, table, wanted, LATER)[wanted] for table in (TABLE, later))
    np.testing.assert_allclose(soon.result, late.result)


def test_strengths_give_back_the_true_rates():
    season = TABLE[(TABLE.season == LAST) & (TABLE.league == 0)]
    clubs, places = np.unique(season.teams, return_inverse=True)
    strengths = league_strengths(TABLE, "E0", LAST, clubs, cutoff_day(season.day[35]))
    logs = strengths.attack[places] + strengths.defence[places[:, ::-1]] + (strengths.home, 0)
    truth = TRUTH.goals[(TABLE.season == LAST) & (TABLE.league == 0), :2]
    assert np.abs(logs + strengths.base - np.log(truth)).mean() < 0.06
    assert np.linalg.eigvalsh(strengths.covariance).min() > 0
    days, ratings = strengths.history[0]
    assert len(days) == 18 + 7
    assert ratings[-1] == pytest.approx(strengths.rating[0])
    assert league_strengths(TABLE, "E0", FIRST_SEASON, clubs, TABLE.day[0]) is None


def test_the_run_in_knows_who_has_something_to_play_for():
    table, _ = world(seasons=1, clubs=20, leagues=("E0",))
    everyone = np.arange(20)
    # The lower-numbered club always wins, but for a draw between the top two.
    lead = np.where(table.teams.max(axis=1) > 1, np.diff(table.teams)[:, 0], 0)
    table = replace(table, goals=np.column_stack([lead.clip(0), (-lead).clip(0)]))
    run_in = RunIn(table, table.season, np.digitize(np.arange(380), (190, 370)))
    assert not run_in.stakes(everyone, FIRST_SEASON, 1).any()
    stakes = run_in.stakes(everyone, FIRST_SEASON, 2)
    assert stakes[LATE].tolist() == [1] * 20
    assert stakes[TITLE, 0] > 0.2 > stakes[SURVIVAL, 0]
    assert stakes[ANYTHING, 10] < 0.01
    assert not run_in.stakes(everyone, FIRST_SEASON + 1, 2).any()


def test_on_a_neutral_ground_it_does_not_matter_who_is_named_first():
    model = Ratings()
    model.fit(TABLE[TABLE.day < TABLE.day[SCORED][-1]], TABLE.day[SCORED][-1])
    hosted = TABLE[SCORED][-3:].before_kickoff()
    neutral = replace(hosted, neutral=~hosted.neutral)
    swapped = replace(neutral, teams=neutral.teams[:, ::-1])
    home, first, second = (
        model.finish(each, model.predict(each)).result for each in (hosted, neutral, swapped)
    )
    np.testing.assert_allclose(first, second[:, ::-1], atol=0.01)
    assert (home[:, 0] > first[:, 0] + 0.03).all()
