import json
from decimal import Decimal

import pytest

from tests.evaluation.priced_league import as_csv, league_rows
from tests.listings import store_matches

MATCH = ["match_id", "league", "season", "date", "kickoff", "home", "away"]
SEASON = ("--league", "E0", "--from", "2024-07-01", "--to", "2025-06-30")
GOALS_MODEL = (*SEASON, "--model", "dixon-coles")
BACKTEST = ("backtest", *GOALS_MODEL)


@pytest.fixture
def league(workspace):
    store_matches(workspace, as_csv(league_rows(years=(2023, 2024))))


def test_forecast_lists_each_covered_match(league, rows):
    found = rows("forecast", *GOALS_MODEL)
    assert list(found[0]) == [*MATCH, "p_home", "p_draw", "p_away"]
    assert len(found) == 56
    for row in found:
        assert sum(float(row[f"p_{side}"]) for side in ("home", "draw", "away")) == pytest.approx(1)
    assert rows("forecast", *GOALS_MODEL, "--option", "decay=0.02") != found


def test_the_summary_is_the_sum_of_the_bets(league, rows, run):
    [summary] = json.loads(run(*BACKTEST, "--market", "1x2", "--format", "json").stdout)
    bets = rows(*BACKTEST, "--market", "1x2", "--bets")
    assert " ".join(summary) == (
        "bets won staked profit yield yield_low yield_high claimed_edge clv max_drawdown growth"
    )
    assert " ".join(bets[0]).endswith("away selection book odds probability edge stake profit clv")
    assert (summary["bets"], summary["staked"]) == (len(bets), f"{len(bets)}.00")
    assert Decimal(summary["profit"]) == sum(Decimal(bet["profit"]) for bet in bets)
    assert all(float(bet["edge"]) > 0.02 and float(bet["odds"]) <= 8 for bet in bets)


def test_a_rule_that_takes_sides_bets_on_every_match_unless_limited(league, rows, workspace):
    workspace.update_settings(max_odds=2.0)
    assert rows(*BACKTEST, "--rule", "away", "--min-edge", "0.5")[0]["bets"] == "56"
    assert rows(*BACKTEST, "--rule", "all")[0]["bets"] == str(56 * 7)
    limited = rows(*BACKTEST, "--rule", "away", "--max-odds", "2/1", "--bets")
    assert 0 < len(limited) < 56
    assert max(float(bet["odds"]) for bet in limited) <= 3


def test_kelly_reads_the_bankroll_and_the_limits(league, rows):
    kelly = ("--staking", "kelly", "--bankroll", "10000", "--max-match-share", "0.5%")
    first, *_ = rows(*BACKTEST, *kelly, "--market", "totals", "--min-edge", "10%", "--bets")
    assert first["stake"] == "50.00"


@pytest.mark.parametrize(
    ("view", "count", "column"),
    [
        (("--by", "market"), 3, "largest_stake"),
        (("--by", "season"), 1, "season"),
        (("--show", "scores"), 3, "distance"),
        (("--show", "calibration"), 90, "observed"),
        (("--show", "response"), 10, "claimed_edge"),
        (("--show", "draws"), 56, "implied_draw"),
        (("--show", "goals"), 6, "median"),
    ],
)
def test_each_view_has_its_rows_and_is_empty_without_matches(league, rows, view, count, column):
    found = rows(*BACKTEST, *view)
    assert len(found) == count
    assert all(row[column] for row in found)
    assert not any(row[column] for row in rows("backtest", "--league", "D1", *view))


def test_compare_ranks_the_models(league, rows):
    ranked = rows("compare", *GOALS_MODEL, "--model", "market")
    assert list(ranked[0])[:5] == ["model", "matches", "log_loss", "rps", "brier"]
    assert {(row["model"], row["matches"]) for row in ranked} == {
        ("market", "56"),
        ("dixon-coles", "56"),
    }
    assert float(ranked[0]["log_loss"]) < float(ranked[1]["log_loss"])


def test_a_known_league_with_no_matches_is_not_an_error(rows, run):
    assert rows("forecast", *SEASON) == rows("compare", *SEASON) == []
    [summary] = rows("backtest", *SEASON)
    assert (summary["bets"], summary["staked"], summary["yield"]) == ("0", "0.00", "")
    assert "No played match" in run("backtest", *SEASON).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--from", "2026-01-01"), "is after the last"),
        (("--min-edge", "2"), "not a share"),
        (("--min-edge", "nan"), "not a share"),
        (("--max-odds", "1"), "must be above 1"),
        (("--worsen", "0.9"), "50% at most"),
        (("--bankroll", "0"), "above zero"),
        (("--rule", "draw", "--market", "totals"), "has no bet in totals"),
        (("--prices", "best,bet365"), "cannot be combined"),
        (("--prices", "nobody"), "not a bookmaker"),
        (("--option", "decay"), "name=value"),
        (("--option", "colour=red"), "has no option"),
        (("--bets", "--by", "league"), "only one of"),
    ],
)
def test_bad_input_is_explained(run, arguments, words):
    assert words in run(*BACKTEST, *arguments, fails=True).stderr


def test_dixon_coles_claims_a_large_edge_on_real_prices_and_loses_to_the_close(
    real_data, run, rows
):
    files = real_data / "football-data" / "mmz4281"
    run("import", *(files / season / "E0.csv" for season in ("2122", "2223", "2324", "2425")))
    seasons = ("backtest", "--from", "2023-07-01", "--market", "1x2")
    [goals] = rows(*seasons, "--model", "dixon-coles")
    assert 0.10 < float(goals["claimed_edge"]) < 0.25
    assert -0.06 < float(goals["clv"]) < -0.01
    assert rows(*seasons, "--model", "market", "--rule", "home")[0]["bets"] == "760"


def test_a_rule_that_ignores_edges_leaves_out_only_plainly_bad_prices(workspace, rows, run):
    header = ",".join(book + side for book in ("B365", "BW", "WH") for side in "HDA")
    store_matches(
        workspace,
        f"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,{header}\n"
        "E0,10/08/2024,Ashford,Belmont,1,0,3.55,3.25,2.1,3.25,3.55,2.1,3.25,3.55,2.1\n"
        "E0,10/08/2024,Corby,Denholm,1,0,6,4,1.55,1.55,4,6,1.55,4,6\n",
    )
    command = ("backtest", "--prices", "bet365", "--rule")
    assert [bet["odds"] for bet in rows(*command, "home", "--bets")] == ["3.55"]
    assert "2 played matches: 1 with no believable price" in run(*command, "home").stderr
    assert rows(*command, "value", "--min-edge", "-0.5", "--bets") == []


def test_the_odds_limit_is_on_an_exchanges_quoted_price(league, rows):
    bets = rows(*BACKTEST, "--rule", "all", "--prices", "betfair", "--max-odds", "2", "--bets")
    assert 1.9 < max(float(bet["odds"]) for bet in bets) <= 2
