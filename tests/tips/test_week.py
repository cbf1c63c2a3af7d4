"""The policy and the record, as the live week shows them."""

from dataclasses import replace
from fractions import Fraction

import pytest

from soccerbet_tui.core.ledger.bets import Leg
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.markets.selections import AWAY, HOME
from soccerbet_tui.core.prices import readings
from soccerbet_tui.core.prices.value import Tier
from soccerbet_tui.services.forecasts import live
from soccerbet_tui.services.forecasts.model_choice import choose_model
from soccerbet_tui.services.ledger.accounts import deposit
from soccerbet_tui.services.ledger.corrections import edit_bet
from soccerbet_tui.services.ledger.estimates import fill_estimates
from soccerbet_tui.services.ledger.recording import draft_bet, get_bet, place_bet
from soccerbet_tui.services.week.edge_record import current_record
from soccerbet_tui.services.week.rounds import upcoming, warm
from soccerbet_tui.services.week.value import suggest_stake
from soccerbet_tui.tips.edge_record import ClaimSums, EdgeRecord, Group, Trust
from soccerbet_tui.tips.same_bet import PAIRS
from tests.tui.weekend import ASHFORD, FRIDAY, SATURDAY, opened, replaying, store_weekend


@pytest.fixture
def friday(workspace):
    store_weekend(workspace)
    return replaying(workspace)


def corby(friday):
    """The match with a generous home price."""
    return upcoming(friday, ["E0"], compute=True)[1]


def keeping(fixture, market, share):
    tallies = {Group(market, False): ClaimSums(10**9, 1e9, share * 1e9)}
    return replace(fixture, record=fixture.record._replace(tallies=tallies))


def test_a_cut_edge_is_staked_less_and_then_not_at_all(friday):
    deposit(friday, "Bet365", 1000_00)
    fixtures = [keeping(corby(friday), Market.RESULT, share) for share in (1, 0.55, 0.45)]
    whole, cut, demoted = tips = [each.judge(HOME, "bet365", Fraction("2.3")) for each in fixtures]
    stakes = [suggest_stake(friday, *each) for each in zip(fixtures, tips, strict=True)]
    assert (whole.correction, cut.edge) == ("", pytest.approx(0.75 * whole.edge))
    assert cut.min_odds > whole.min_odds
    assert stakes[1:] == [pytest.approx(0.75 * stakes[0], abs=50), None]
    assert demoted.tier is Tier.LEAD
    assert demoted.reason == "1x2 tips lately kept only 45% of their edge"


@pytest.mark.parametrize("failing", [Market.RESULT, Market.HANDICAP])
@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: str(pair[0]))
def test_a_bet_gets_one_judgement_under_both_its_names(friday, pair, failing):
    fixture = keeping(corby(friday), failing, 0.3)
    fair = fixture.forecast.chances(pair[0])
    for odds in (Fraction(fair.odds_for(edge)) for edge in (0.01, 0.03, 0.08)):
        usual, other = (fixture.judge(name, "bet365", odds) for name in pair)
        assert (other.tier, other.edge, other.min_odds) == (usual.tier, usual.edge, usual.min_odds)


def test_a_typed_price_counts_where_the_user_has_no_account(friday):
    deposit(friday, "Betfred", 100_00)
    fixture = corby(friday)
    assert fixture.tier is None
    assert fixture.judge(HOME, "bet365", Fraction("2.3")).tier is Tier.VALUE


def test_a_tip_offered_under_two_names_is_listed_once(friday, run, rows):
    match = corby(friday).match.match_id
    run("--as-of", SATURDAY, "quote", match, "home -0.5", "--odds", "2.3", "--book", "Bet365")
    tips = rows("--as-of", SATURDAY, "value")
    assert [(tip["tier"], tip["selection"]) for tip in tips] == [("value", "home")]


@pytest.mark.parametrize("size", [(120, 40), (80, 24)])
async def test_the_match_pane_says_how_much_was_taken_off_and_why(friday, monkeypatch, size):
    claimed = corby(friday).judge(HOME, "bet365", Fraction("2.3")).edge
    monkeypatch.setattr(EdgeRecord, "trust", lambda _, group: Trust(0.55, group.title))
    async with opened(friday, size=size) as user:
        await user.press("1", "j", "2")
        assert f"cut from {claimed:+.1%}: 1x2 tips lately kept" in user.text
        assert "55% of their edge" in user.text
        assert f"{0.75 * claimed:+.1%}" in user.text


def test_a_quote_says_how_much_was_taken_off(friday, run, monkeypatch):
    monkeypatch.setattr(EdgeRecord, "trust", lambda _, group: Trust(0.55, group.title))
    quote = ("quote", ASHFORD, "home", "--odds", "2.4", "--book", "Betfair")
    assert "1x2 tips at exchanges lately kept 55%" in run("--as-of", SATURDAY, *quote).stderr


@pytest.mark.parametrize(
    ("account", "odds", "lay"),
    [("Bet365", "2.3", False), ("Betfair", "2.4", False), ("Betfair", "1.9", True)],
)
def test_a_recorded_bet_keeps_the_edge_that_was_shown(friday, monkeypatch, account, odds, lay):
    monkeypatch.setattr(EdgeRecord, "trust", lambda _, group: Trust(0.6 - group.at_exchange / 10))
    fixture = corby(friday)
    shown = fixture.judge(HOME, account.lower(), Fraction(odds), lay)
    leg = Leg(fixture.match, HOME, Fraction(odds))
    place_bet(friday, draft_bet(friday, [leg], 5_00, account, lay=lay))
    fill_estimates(friday)
    assert shown.correction
    assert get_bet(friday, 1).edge == pytest.approx(shown.edge)


def test_each_leg_of_a_multiple_is_cut_as_its_tip_is_and_only_once(friday, monkeypatch):
    monkeypatch.setattr(EdgeRecord, "trust", lambda _, group: Trust(0.6))
    fixtures, odds = upcoming(friday, ["E0"], compute=True), Fraction("2.4")
    tips = [fixture.judge(HOME, "bet365", odds) for fixture in fixtures]
    legs = [Leg(fixture.match, HOME, odds) for fixture in fixtures]
    place_bet(friday, draft_bet(friday, legs, 5_00, "Bet365"))
    edit_bet(friday, 1, leg=1, selection=AWAY)
    edit_bet(friday, 1, leg=1, selection=HOME)
    fill_estimates(friday)
    assert all(tip.correction for tip in tips)
    assert get_bet(friday, 1).edge == pytest.approx((1 + tips[0].edge) * (1 + tips[1].edge) - 1)


def test_a_new_way_of_reading_prices_retires_the_cached_week(friday, monkeypatch):
    corby(friday)
    assert not any(fixture.pending for fixture in upcoming(friday, ["E0"]))
    monkeypatch.setattr(readings, "READINGS_VERSION", readings.READINGS_VERSION + 1)
    assert [fixture.forecast for fixture in upcoming(friday, ["E0"])] == [None, None]
    assert current_record(friday, choose_model(friday)) is None


def test_a_bet_that_the_model_cannot_price_does_not_run_it_again(friday, run, monkeypatch):
    friday.update_settings(model="rankings")
    bet = ("bet", "add", ASHFORD, "over 2.5", "--odds", "2", "--stake", "5", "--account", "Bet365")
    run("--as-of", FRIDAY, *bet)
    # Newer prices, so that today's forecast is not the one from when the bet was placed.
    for side, odds in (("home", "2.1"), ("draw", "3.6"), ("away", "3.9")):
        run("--as-of", SATURDAY, "quote", ASHFORD, side, "--odds", odds, "--book", "Betfair")
    saturday = replaying(friday, SATURDAY)
    warm(saturday)
    monkeypatch.setattr(live, "run_model", lambda *_: pytest.fail("The model ran again."))
    warm(saturday)
    assert not any(fixture.pending for fixture in upcoming(saturday, ["E0"]))
