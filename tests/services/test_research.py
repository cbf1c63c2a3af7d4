"""Two clubs side by side, a club's page, and why a model differs from the market."""

import math
from dataclasses import replace

import pytest

from soccerbet_tui.core.competitions.games import Club
from soccerbet_tui.core.probability.forecast import Forecast
from soccerbet_tui.core.probability.grid import Goals
from soccerbet_tui.models.catalogue import MODELS
from soccerbet_tui.models.default.reasons import REASONS
from soccerbet_tui.services.clubs.disagreement import why_it_differs
from soccerbet_tui.services.clubs.form import form_before
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.clubs.page import club_results
from soccerbet_tui.services.clubs.research import research
from soccerbet_tui.services.week.rounds import load_fixture, upcoming
from tests.listings import store_matches
from tests.tui.weekend import ASHFORD, FRIDAY, replaying, store_weekend

HEADER = "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,HC,AC,HY,AY,HR,AR,Ref,B365CH,B365CD,B365CA\n"
# Closing prices of 1.95, 3.88 and 3.9 are near 50%, 25% and 25%.
SEASON = f"""{HEADER}E0,17/01/2026,15:00,Belmont,Ashford,0,2,4,6,1,2,1,0,A Ref,1.95,3.88,3.9
E0,24/01/2026,15:00,Ashford,Corby,1,1,8,2,3,3,0,0,A Ref,1.95,3.88,3.9
E0,03/02/2026,19:45,Corby,Belmont,0,3,5,5,0,0,0,0,B Ref,,,
E0,07/02/2026,12:30,Ashford,Belmont,5,0,9,9,7,7,0,0,A Ref,1.95,3.88,3.9
E0,14/02/2026,15:00,Corby,Ashford,4,0,1,1,1,1,0,0,A Ref,1.95,3.88,3.9
"""
EARLIER = f"{HEADER}E1,04/03/2017,15:00,Ashford,Belmont,1,2,,,,,,,,1.95,3.88,3.9\n"
ABROAD = f"{HEADER}SC0,31/01/2026,15:00,Ashford,Belmont,9,0,,,,,,,,,,\n"


@pytest.fixture
def season(workspace):
    for text in (SEASON, EARLIER, ABROAD):
        store_matches(workspace, text)
    workspace.update_settings(leagues=("E0",))
    return workspace


def test_figures_come_from_the_matches_before_it_in_the_clubs_own_country(season):
    match = find_match(season, ASHFORD)
    found = research(season, match, compute=True)
    home, away = (form.figures for form in found.clubs)
    expected = {
        "rest_days": 14,
        "matches": 2,
        "points": 2,
        "points_home": 1,
        "points_away": 3,
        "goals_for": 1.5,
        "goals_against_away": 0,
        "corners_for": 7,
        "corners_against": 3,
        "cards_against": 2.5,
        "xg_for": None,
    }
    assert {name: home[name] for name in expected} == expected
    assert home["points_over_market"] == pytest.approx((3 - 1 + 1 - 1.75) / 2, abs=0.01)
    assert (away["rest_days"], away["goals_for"], away["cards_for"]) == (4, 1.5, 1)
    assert found.usual["goals_for"] == pytest.approx(7 / 6)
    assert found.referee == ("A Ref", 2, 5, 1)
    assert [(game.match.league, game.score) for game in found.meetings] == [
        ("E0", (2, 0)),
        ("E1", (1, 2)),
    ]
    assert [game.fair_odds for game in found.meetings] == pytest.approx([4, 2], abs=0.1)
    assert form_before(season, match) == ["WD", "LW"]


def test_what_is_slow_is_pending_only_until_it_is_saved(season):
    match = find_match(season, ASHFORD)
    assert research(season, match).pending
    whole = research(season, match, compute=True)
    again = research(season, match)
    assert not again.pending and again.usual == whole.usual
    store_matches(season, SEASON.replace("Corby,Belmont,0,3", "Corby,Belmont,0,8"))
    assert research(season, match, compute=True).usual["goals_for"] == 2


def test_a_replay_sees_no_later_result(season):
    research(season, find_match(season, ASHFORD), compute=True)
    then = replaying(season, "2026-01-24T16:00")
    found = research(then, find_match(then, ASHFORD), compute=True)
    assert [[game.score for game in form.recent] for form in found.clubs] == [[(2, 0)], [(0, 2)]]
    assert (found.usual["goals_for"], found.referee) == (1, None)
    games = club_results(then, Club("Ashford", "England"))
    assert [game.score for game in games] == [(2, 0)]


def test_the_commands(season, run, rows):
    friday = "--as-of", FRIDAY
    figures = {row["figure"]: row for row in rows(*friday, "research", ASHFORD)}
    assert list(figures["corners_for"].values()) == ["corners_for", "7.0", "4.5", "5.0"]
    assert "A Ref: 5.0 cards a match in 2 matches" in run(*friday, "research", ASHFORD).stderr
    assert len(rows(*friday, "research", ASHFORD, "--show", "results")) == 4
    results = rows(*friday, "club", "ashford", "--from", "2017-01-01")
    assert [(x["venue"], x["opponent"], x["result"]) for x in results] == [
        ("home", "Corby", "D"),
        ("away", "Belmont", "W"),
        ("home", "Belmont", "L"),
    ]
    home, away = rows(*friday, "club", "Ashford", "--show", "fixtures", "--model", "poisson")
    priced = rows(*friday, "price", "--match", away["match_id"], "--model", "poisson")
    assert (home["opponent"], away["venue"]) == ("Belmont", "away")
    assert float(away["p_win"]) == pytest.approx(float(priced[2]["probability"]))
    assert rows(*friday, "club", "Ashford", "--show", "rating")[-1]["date"] == "2026-02-03"
    both = "--league", "E0", "--league", "SC0"
    assert "Ashford (Scotland)" in run("club", "Ashford", *both, fails=True).stderr
    assert "no club" in run("club", "Nowhere", fails=True).stderr
    season.update_settings(leagues=("D1",))
    assert rows(*friday, "club", "Corby")[0]["result"] == "L"


def test_a_clubs_bets_are_those_on_its_matches_or_its_season(season, run, rows):
    later, friday = "E0:2025-26:corby:ashford:1", ("--as-of", FRIDAY)
    terms = "--stake", "5", "--account", "Bet365"
    run(*friday, "bet", "add", ASHFORD, "away", "--odds", "4", *terms)
    run(*friday, "bet", "add", ASHFORD, "home", "--odds", "2", "--paper", *terms)
    run(*friday, "bet", "add", "SC0:2025-26:ashford:belmont:1", "home", "--odds", "2", *terms)
    run("--as-of", "2026-02-13", "bet", "add", later, "draw", "--odds", "3", *terms)
    assert [row["bet_id"] for row in rows("club", "Ashford", "--show", "bets")] == ["4", "1"]
    assert [row["bet_id"] for row in rows(*friday, "club", "Ashford", "--show", "bets")] == ["1"]


@pytest.fixture
def priced(workspace):
    store_weekend(workspace)
    friday = replaying(workspace)
    return load_fixture(friday, find_match(friday, ASHFORD), compute=True)


def _moved(fixture, model, shift, goals=None, **details):
    home, draw, away = fixture.market.result
    forecast = Forecast((home + shift, draw, away - shift), goals, details=details)
    return replace(fixture, model=MODELS[model], forecast=forecast)


@pytest.mark.parametrize(("shift", "club", "reason"), [(0.03, "Ashford", 2), (-0.03, "Belmont", 0)])
def test_the_blends_reason_is_the_signal_that_pushed_that_way(priced, shift, club, reason):
    leans = [-0.05, 0.01, 0.04, 0, 0]
    sentence = why_it_differs(_moved(priced, "blend", shift, reasons=[*leans, *[0] * 10]))
    assert sentence.startswith(f"blend has {club} at ") and REASONS[reason].words in sentence


def test_another_model_is_compared_goal_for_goal(priced):
    usual = priced.market.goals
    sentence = why_it_differs(_moved(priced, "poisson", 0.2, Goals(usual.home, usual.away - 0.4)))
    assert f"{usual.away - 0.4:.2f} goals from Belmont, not {usual.away:.2f}" in sentence
    assert "agree" in why_it_differs(priced)
    assert "no prices" in why_it_differs(replace(priced, market=None))


def test_the_blends_reasons_add_up_to_its_move(demo_workspace):
    week = upcoming(demo_workspace, demo_workspace.settings.leagues, "blend", compute=True)
    moved = [each for each in week if each.market and "reasons" in each.forecast.details]
    assert moved
    for each in moved:
        own, usual = (math.log(x.result[0] / x.result[2]) for x in (each.forecast, each.market))
        lean = sum(each.forecast.details["reasons"][: len(REASONS)])
        assert lean == pytest.approx(own - usual, abs=0.005)
