"""Systems, builders, outrights, offers and hedges, from the command line to the balance."""

import re

import pytest

from soccerbet_tui.core.ledger.entries import BetFilter
from soccerbet_tui.services.ledger.recording import get_bet, list_bets
from soccerbet_tui.services.workspace import Workspace
from tests.ledgers import ASHFORD, CORBY, load, load_fixtures, match_line, money, state, travel
from tests.tui.weekend import FRIDAY, store_weekend

AT_BET365 = ("--account", "Bet365")


@pytest.fixture
def friday(run):
    return lambda *arguments, **how: run("--as-of", FRIDAY, *arguments, **how)


@pytest.fixture
def add(friday):
    def add(selection, odds, stake, *more, match=ASHFORD, **how):
        terms = ("--odds", odds, "--stake", stake, *AT_BET365, *more)
        return friday("bet", "add", match, selection, *terms, **how)

    return add


@pytest.fixture
def report(rows):
    return lambda *arguments: rows("--as-of", FRIDAY, *arguments)


def results(workspace, ashford="2-1", corby="0-0"):
    travel(workspace, "2026-02-09")
    load(
        workspace, match_line("Ashford", "Belmont", ashford), match_line("Corby", "Denholm", corby)
    )


def lucky15(friday):
    legs = ["--leg", ASHFORD, "home & over 2.5", "2", "--leg", CORBY, "home", "2.5"]
    legs += ["--outside", "Oak v Yew", "home", "3", "--outside", "Elm v Fir", "away", "1.8"]
    return friday("bet", "system", "lucky15", *legs, "--stake", 1, *AT_BET365)


def test_a_lucky_15_is_one_bet_that_settles_leg_by_leg(workspace, run, friday):
    load_fixtures(workspace)
    assert "£15.00 on 4 legs as Lucky 15 (15 lines of £1.00)" in lucky15(friday).stderr
    results(workspace)
    assert money(workspace) == {"Bet365": (-15_00, 15_00)}
    assert "Settle each leg" in run("bet", "settle", 1, "won", fails=True).stderr
    run("bet", "settle", 1, "won", "--leg", 3)
    run("bet", "settle", 1, "void", "--leg", 4)
    assert (state(workspace, 1), money(workspace)) == (("won", 8_00), {"Bet365": (8_00, 0)})
    run("bet", "edit", 1, "--stake", 2)
    assert state(workspace, 1) == ("won", 16_00)
    run("undo")
    run("undo")
    assert money(workspace) == {"Bet365": (-15_00, 15_00)}
    run("check")


def test_each_way_doubles_the_stake_and_counts_towards_limits(workspace, run, add):
    load_fixtures(workspace)
    workspace.update_settings(weekly_stake_limit=15_00)
    assert "over your weekly stake limit" in add("2-1", "12/1", 10, "--each-way", "1/4").stderr
    run("bet", "settle", 1, "placed")
    assert state(workspace, 1) == ("placed", 20_00)
    run("bet", "settle", 1, "won")
    assert state(workspace, 1) == ("won", 150_00)
    run("bet", "edit", 1, "--win-only")
    assert money(workspace) == {"Bet365": (120_00, 0)}


def test_a_builder_settles_itself_or_asks(workspace, run, rows, add):
    load_fixtures(workspace)
    for text in (
        "home & over 2.5",
        "home & over 3",
        "home & Smith to score",
        "draw & Smith to score",
    ):
        add(text, 4, 10)
    results(workspace)
    assert [state(workspace, n)[0] for n in range(1, 5)] == ["won", "review", "review", "lost"]
    assert "cannot settle over 3" in rows("bet", "review")[0]["question"]
    run("bet", "edit", 2, "--odds", 2.1)
    run("bet", "review", 2, "won")
    run("bet", "review", 3, "lost")
    assert money(workspace) == {"Bet365": (30_00 + 11_00 - 20_00, 0)}
    run("undo")
    assert state(workspace, 3) == ("review", None)
    run("check")


def test_a_dry_run_prices_a_builder_and_records_nothing(workspace, add):
    store_weekend(workspace)
    said = add("home & over 2.5", "3.2", 10, "--dry-run").stderr
    fair, product = map(float, re.search(r"fair (\S+) · legs multiplied (\S+)", said).groups())
    margin = float(re.search(r"margin (\S+)%", said)[1]) / 100
    assert 3.2 < fair < product and margin == pytest.approx(1 - 3.2 / fair, abs=0.002)
    assert "cannot both win" in add("home & 0-0", 9, 10, "--dry-run").stderr
    assert "adds nothing" in add("2-1 & home", 9, 10, "--dry-run").stderr
    assert "fair at least" in add("home & Smith to score", 9, 10, "--dry-run").stderr
    assert not list_bets(workspace)


@pytest.mark.parametrize(
    ("bet", "hedge", "expected"),
    [
        ((3, 100), (2.5, "2%"), ("lay", "120.97", "181.46", "18.54", "18.55")),
        ((5, 20, "--free"), (5.2, "2%"), ("lay", "15.44", "64.85", "15.15", "15.13")),
        ((2, 100, "--lay"), (2.5, "0"), ("back", "80.00", "80.00", "20.00", "20.00")),
    ],
)
def test_a_hedge_levels_a_bet(workspace, add, report, bet, hedge, expected):
    load_fixtures(workspace)
    add("home", *bet)
    [row] = report("hedge", 1, "--odds", hedge[0], "--commission", hedge[1])
    assert list(row) == ["side", "stake", "liability", "if_wins", "if_loses"]
    assert tuple(row.values()) == expected and len(list_bets(workspace)) == 1


@pytest.mark.parametrize("score", ["2-1", "0-1"])
@pytest.mark.parametrize("more", [(), ("--free",), ("--lay",), ("--account", "Betfair")])
def test_a_recorded_hedge_pays_what_it_showed_and_only_once(
    workspace, friday, add, report, score, more
):
    load_fixtures(workspace)
    add("home", 3, 100, *more)
    [row] = report("hedge", 1, "--odds", 2.5, "--record")
    assert "level already" in friday("hedge", 1, "--odds", 2.5, "--record", fails=True).stderr
    results(workspace, score)
    won = (score == "2-1") != ("--lay" in more)
    total = sum(balance for balance, _ in money(workspace).values())
    assert total == round(float(row["if_wins" if won else "if_loses"]) * 100)
    assert float(row["if_wins"]) == pytest.approx(float(row["if_loses"]), abs=0.03)


def test_a_multiple_is_hedged_on_its_last_leg(workspace, friday, report):
    load_fixtures(workspace)
    lucky15(friday)
    assert "when one is left" in friday("hedge", 1, "--odds", 2, fails=True).stderr
    for leg, result in ((1, "won"), (3, "won"), (4, "void")):
        friday("bet", "settle", 1, result, "--leg", leg)
    # It returns 83 or 23, and 60 / 2.5 levels that.
    [row] = report("hedge", 1, "--odds", 2.5, "--commission", 0, "--record")
    assert (row["stake"], row["if_wins"], row["if_loses"]) == ("24.00", "32.00", "32.00")
    assert get_bet(workspace, 2).legs[0].match.match_id == CORBY


def test_a_cash_out_offer_is_set_against_fair_value_before_kick_off(workspace, run, add, report):
    store_weekend(workspace)
    chance = float(next(x for x in report("fixtures") if x["match_id"] == ASHFORD)["p_home"])
    for more in ((), ("--free",), ("--lay",)):
        add("home", 3, 100, *more)
    values = [report("bet", "worth", n, "--offer", 100)[0] for n in (1, 2, 3)]
    expected = [300 * chance, 200 * chance, 300 * (1 - chance)]
    assert [float(x["fair_value"]) for x in values] == pytest.approx(expected, abs=0.03)
    assert float(values[0]["difference"]) == pytest.approx(100 - expected[0], abs=0.03)
    assert "has started" in run("--as-of", "2026-02-07T13:00", "bet", "worth", 1, fails=True).stderr


def test_a_boost_is_staked_up_to_its_limit(workspace, friday, add):
    store_weekend(workspace)
    friday("deposit", 1000, *AT_BET365)
    boost = ("--boost", "--dry-run")
    assert "Suggested stake: £10.00" in add("home", 3, 1, *boost, "--max-stake", 10).stderr
    assert "Suggested stake: £20.00" in add("home", 3, 1, *boost, "--max-stake", 50).stderr
    assert "No stake" in add("home", 2.1, 1, *boost).stderr
    friday("settings", "weekly_stake_limit", 5)
    add("away", 4, 5)
    assert "No stake. You have reached your weekly stake" in add("home", 3, 1, *boost).stderr


def test_a_boosted_outright_is_only_a_lead(workspace, friday):
    load_fixtures(workspace)
    friday("deposit", 1000, *AT_BET365)
    outright = ("bet", "outright", "E0", "ashford", "title", "--odds", 50, "--stake", 1, *AT_BET365)
    assert "No stake: no market prices" in friday(*outright, "--boost", "--dry-run").stderr
    assert "fair" in friday(*outright, "--each-way", "1/4", "--dry-run").stderr


def test_a_builder_with_no_saved_forecast_says_how_to_price_it(workspace, add):
    store_weekend(workspace)
    said = add("home & over 2.5", 4, 5).stderr
    assert "--dry-run works out its price" in said and "at work" not in said


@pytest.mark.parametrize("fact", ["referee = 'A Whistler'", "neutral = 1"])
def test_a_bet_finds_the_forecast_that_the_week_saved(workspace, friday, add, fact):
    store_weekend(workspace)
    workspace.cache.execute(f"UPDATE matches SET {fact}")
    friday("fixtures")
    assert "legs multiplied" in add("home & over 2.5", 4, 5).stderr
    friday("bet", "edit", 1, "--selection", "draw")
    assert list_bets(workspace, BetFilter())[0].edge is not None


def test_a_boost_on_a_postponed_match_gets_no_stake(workspace, friday, add):
    store_weekend(workspace)
    workspace.cache.execute("UPDATE matches SET postponed_from = 0 WHERE match_id = ?", [ASHFORD])
    friday("deposit", 1000, *AT_BET365)
    assert "No stake: the match is postponed" in add("home", 3, 1, "--boost", "--dry-run").stderr


def test_a_free_bet_is_best_used_at_long_odds(workspace, report):
    store_weekend(workspace)
    uses = report("bet", "free", 20, *AT_BET365)
    assert uses[0]["selection"] == "away" and {x["book"] for x in uses} == {"Bet365"}
    winnings = 20 * (float(uses[0]["odds"]) - 1) * float(uses[0]["probability"])
    assert float(uses[0]["worth"]) == pytest.approx(winnings, abs=0.01)


def test_offers_and_their_hedges_are_reported_apart(workspace, run, rows, friday, add):
    load_fixtures(workspace)
    add("home", 5, 20, "--free")
    friday("hedge", 1, "--odds", 5.2, "--commission", "2%", "--record")
    add("home", 3, 10, "--boost")
    add("away", 4, 10)
    results(workspace)
    assert {x["offer"]: x["profit"] for x in rows("report", "--by", "offer")} == {
        "free bets": "80.00",
        "hedges and qualifiers": "-64.85",
        "boosts": "20.00",
        "no offer": "-10.00",
    }
    assert re.search(r"Offers made \+£35.15.* rest made -£10.00", run("report").stderr)


def test_an_outright_comes_up_for_review_when_its_season_ends(workspace, run, rows, friday):
    load_fixtures(workspace)
    friday("bet", "outright", "E0", "ashford", "title", "--odds", 5, "--stake", 10, *AT_BET365)
    bet = get_bet(workspace, 1)
    [row] = [
        x for x in rows("--as-of", FRIDAY, "simulate", "--league", "E0") if x["team"] == "Ashford"
    ]
    assert bet.market == "outright" and bet.probability == pytest.approx(float(row["p_title"]))
    friday("settle")
    assert state(workspace, 1) == ("open", None)
    results(workspace)
    assert "Ashford are number 1 of 4" in rows("bet", "review")[0]["question"]
    run("bet", "review", 1, "won")
    assert money(workspace) == {"Bet365": (40_00, 0)}


@pytest.mark.parametrize("name", ["ledger.csv", "ledger.json"])
def test_every_kind_survives_an_export(workspace, run, friday, add, tmp_path, name):
    load_fixtures(workspace)
    lucky15(friday)
    add("2-1", "12/1", 10, "--each-way", "1/5")
    friday("bet", "settle", 2, "placed")
    add("2-1 & Smith 2+ Shots", 15, 5, "--boost")
    friday("hedge", 3, "--odds", 12, "--record")
    friday("bet", "outright", "E0", "Corby", "top4", "--odds", 2, "--stake", 10, *AT_BET365)
    friday("export", tmp_path / name)
    friday("--data-dir", tmp_path / "other", "import", tmp_path / name)
    other = Workspace(tmp_path / "other")
    assert list_bets(other, BetFilter()) == list_bets(workspace) and money(other) == money(
        workspace
    )
    other.close()


def test_a_builder_uses_up_its_matchs_cap(workspace, friday, add, report):
    store_weekend(workspace)
    friday("deposit", 1000, *AT_BET365)
    [before] = report("value")
    add("away & btts yes", 9, 19, match=CORBY)
    [after] = report("value")
    assert float(before["stake"]) > 1 and after["stake"] == "1.00"


def test_a_builder_reads_the_half_time_score_and_asks_for_missing_corners(workspace, rows, add):
    load_fixtures(workspace)
    for text in ("home & ht draw", "home & corners over 9.5", "away & corners over 9.5"):
        add(text, 4, 10)
    results(workspace)
    assert [state(workspace, n)[0] for n in (1, 2, 3)] == ["won", "review", "lost"]
    assert [row["reason"] for row in rows("bet", "review")] == ["no-statistic"]
