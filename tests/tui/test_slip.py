from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soccerbet_tui.core.ledger.entries import BetFilter
from soccerbet_tui.core.markets.selections import DRAW, HOME
from soccerbet_tui.core.prices.odds import parse_odds
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.ledger.accounts import deposit
from soccerbet_tui.services.ledger.recording import list_bets
from soccerbet_tui.tui.slip.picks import Pick
from soccerbet_tui.tui.slip.screen import SlipScreen
from soccerbet_tui.tui.slip.terms import odds_text
from tests.ledgers import ASHFORD, CORBY, FRIDAY, money, place, travel
from tests.listings import store_matches
from tests.tui.driving import drive_screen

# Bet365's 2.40 on Ashford is well above what the others make it.
FIXTURES = """Div,Date,Time,HomeTeam,AwayTeam,B365H,B365D,B365A,BWH,BWD,BWA,BVH,BVD,BVA,BFEH,BFED,BFEA,AvgH,AvgD,AvgA,Avg>2.5,Avg<2.5
E0,07/02/2026,15:00,Ashford,Belmont,2.40,3.20,3.00,2.05,3.40,3.60,2.05,3.40,3.60,2.16,3.60,3.80,2.08,3.38,3.55,1.90,1.90
E0,07/02/2026,15:00,Corby,Denholm,2.00,3.50,3.70,2.00,3.40,3.70,2.00,3.40,3.70,2.10,3.65,3.95,2.00,3.42,3.70,1.90,1.90
"""  # noqa: E501


@pytest.fixture
def workspace(workspace):
    travel(workspace, FRIDAY.isoformat())
    store_matches(workspace, FIXTURES, dates="day-first")
    workspace.update_settings(model="market")
    deposit(workspace, "Bet365", 1000_00)
    return workspace


def tip(workspace, stake=7_50):
    return Pick(find_match(workspace, ASHFORD), HOME, Fraction("2.4"), "bet365", stake)


def slip(workspace, *picks):
    return drive_screen(workspace, lambda: SlipScreen(workspace, picks), size=(80, 24))


def recorded(workspace):
    return list_bets(workspace, BetFilter(paper=None))


async def test_enter_records_the_suggestion_once(workspace):
    async with slip(workspace, tip(workspace)) as user:
        assert "◆ Value" in user.line("suggested stake £7.50")
        assert "Bet365" in user.line("Account")
        assert "profit +£10.50" in user.line("returns £18.00")
        screen = user.screen
        screen.fields.post_message(screen.fields.Submitted())
        await user.press("enter", "enter")
        assert user.answers == [True]
    [bet] = recorded(workspace)
    assert (bet.pick, bet.odds, bet.stake, bet.model) == ("Home", Fraction("2.4"), 7_50, "market")
    assert bet.edge == pytest.approx(bet.probability * 2.4 - 1)


async def test_the_stake_follows_the_price_until_it_is_typed(workspace):
    async with slip(workspace, tip(workspace, None)) as user:
        texts = lambda: user.screen.fields.texts  # noqa: E731
        at_first, edge = float(texts()["stake"]), user.line("edge")
        await user.type("2.30")
        assert 0 < float(texts()["stake"]) < at_first
        assert user.line("edge") != edge
        await user.press("ctrl+u", *"-110")
        assert user.line("Not value") and texts()["stake"] == ""
        await user.press("enter", *"100", "shift+tab", *"+130")
        assert texts()["stake"] == "100"
        assert user.line("returns £230.00")


async def test_a_longer_price_than_the_quote_is_only_a_lead(workspace):
    travel(workspace, "2026-02-07T12:00")
    async with slip(workspace, tip(workspace)) as user:
        await user.type("2.50")
        assert user.line("◇ A lead")
        assert "suggested" not in user.text and user.screen.fields.texts["stake"] == ""


async def test_any_selection_can_be_typed_and_takes_its_own_price(workspace):
    async with slip(workspace, tip(workspace)) as user:
        await user.press("up", *"draw")
        assert user.screen.fields.texts["odds0"] == "3.20"
        await user.press("ctrl+u", *"home -0.3", "tab", *"1.90", "tab", *"100", "enter")
        assert user.line("is not a goal line") and not recorded(workspace)
        await user.press("up", "up", *"Ashford -0.25", "enter")
    [bet] = recorded(workspace)
    assert (bet.pick, bet.odds, bet.stake) == ("Home -0.25", Fraction("1.9"), 100_00)
    assert bet.edge is not None


async def test_a_lay_with_commission_tags_and_a_note(workspace):
    async with slip(workspace, tip(workspace)) as user:
        await user.press(*"3.00", "tab", *"50", "tab", *"Smarkets", "tab", "right")
        await user.press(*["tab"] * 3, *"2%", "tab", *"Hedge", "tab", *"=1+1")
        assert "profit +£49.00" in user.line("liability £100.00")
        await user.press("enter")
    [bet] = recorded(workspace)
    assert (bet.lay, bet.commission, bet.tags, bet.note) == (True, 0.02, ("hedge",), "=1+1")
    assert money(workspace)["Smarkets"] == (-100_00, 100_00)


async def test_warnings_fit_and_never_stop_a_bet(workspace):
    place(workspace)
    workspace.update_settings(weekly_stake_limit=50_00)
    async with slip(workspace, tip(workspace)) as user:
        assert "suggested" not in user.text
        await user.press("tab", *"5000")
        for warning in ("already hold 1 bet", "more than the £900.00", "weekly stake limit"):
            assert user.line(warning)
        assert user.line("enter record")
        await user.press("enter")
    assert len(recorded(workspace)) == 2


async def test_bad_numbers_are_refused_and_escape_records_nothing(workspace):
    async with slip(workspace, tip(workspace)) as user:
        for odds in ("1", "0/0"):
            await user.press("end", "ctrl+u", *odds, "enter")
            assert odds in user.line("Odds: ")
        await user.press("ctrl+u", "2", "tab")
        for stake in ("-5", "0", "nan", "1e400", "10.005"):
            await user.press("ctrl+u", *stake, "enter")
            assert stake in user.line("Stake: ")
        await user.press("escape")
    assert not recorded(workspace)


async def test_an_accumulator_takes_one_bookmakers_prices(workspace):
    other = Pick(find_match(workspace, CORBY), DRAW, Fraction("3.65"), "betfair")
    async with slip(workspace, tip(workspace), other) as user:
        assert "edge" in user.line("odds 8.40")
        await user.press("enter", *"10", "enter")
    [bet] = recorded(workspace)
    assert (bet.pick, bet.potential_return) == ("Home + Draw", 84_00)


async def test_a_free_paper_bet_outside_our_data(workspace):
    async with slip(workspace) as user:
        await user.press(*"Ajax [U21] v Corby", "tab", *"First corner", "tab", *"4", "tab", "tab")
        await user.press("tab", *"20", "tab", "tab", "right", "right", "tab", "right")
        assert user.line("settle it by hand") and user.line("returns £60.00")
        await user.press("enter")
    [bet] = recorded(workspace)
    assert (bet.title, bet.free, bet.paper) == ("Ajax [U21] v Corby", True, True)
    assert money(workspace) == {"Bet365": (1000_00, 0)}


async def test_awkward_text_stays_text(workspace):
    text = "=1+1 [/] '; DROP TABLE\x1b"
    async with slip(workspace) as user:
        for name in ("match", "selection", "account", "tags", "note"):
            user.screen.fields.set_text(name, text)
        await user.press("tab", "tab", "2", "tab", "tab", "tab", "5")
        assert user.line(f"more than the £0.00 in {text[:-1]}") and "\x1b" not in user.text
        await user.press("enter")
        assert text[:-1] in user.toasts
    [bet] = recorded(workspace)
    assert {bet.title, bet.pick, bet.account, bet.note} == {text[:-1]}


@given(
    st.fractions(Fraction(10001, 10000), 1000, max_denominator=10_000),
    st.sampled_from(("decimal", "fractional", "american")),
)
def test_a_filled_in_price_reads_back_exactly(odds, style):
    assert parse_odds(odds_text(odds, style)) == odds
