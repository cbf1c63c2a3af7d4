"""A form records what it shows, once."""

from fractions import Fraction

import pytest

from soccerbet_tui.core.markets.selections import HOME
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.ledger.accounts import deposit
from soccerbet_tui.tui.slip.picks import Pick
from soccerbet_tui.tui.slip.screen import SlipScreen
from tests.ledgers import ASHFORD, CORBY, money, place
from tests.tui.driving import drive_screen
from tests.tui.test_slip import recorded
from tests.tui.weekend import FRIDAY, opened

HELD = ["enter"] * 7


def slip(workspace, *matches, book="betfair", odds="2.14"):
    picks = [Pick(find_match(workspace, each), HOME, Fraction(odds), book) for each in matches]
    return drive_screen(workspace, lambda: SlipScreen(workspace, picks), size=(80, 24))


@pytest.mark.parametrize("keys", [["3", "b"], ["3"], ["enter", "b"]])
async def test_a_held_enter_records_one_bet(friday, keys):
    async with opened(friday) as user:
        await user.press("j", *keys, *HELD)
        assert len(recorded(friday)) == 1 and user.screen is user.app.main
        await user.press("b", "tab", "5", "enter")
    assert len(recorded(friday)) == 2


@pytest.mark.parametrize("keys", [["d", "5"], ["o", *"2.31"]])
async def test_enter_held_in_another_form_records_no_bet(friday, keys):
    async with opened(friday) as user:
        await user.press("3", *keys, *HELD)
    assert not recorded(friday)
    assert money(friday) == {"Bet365": (1005_00 if "d" in keys else 1000_00, 0)}


@pytest.mark.parametrize(
    ("keys", "account"),
    [
        ("Paddy", "Paddy Power"),
        ([*"paddy", "tab"], "Paddy Power"),
        ([*"Paddy", "delete"], "Paddy"),
        ([*"Paddy", "delete", "tab"], "Paddy"),
        ("betfair", "Betfair"),
    ],
)
async def test_the_account_is_the_one_shown(friday, keys, account):
    deposit(friday, "Betfair Sportsbook", 1_00)
    async with slip(friday, ASHFORD) as user:
        await user.press("2", "tab", "5", "tab", *keys)
        assert user.line("Account").strip("│ ").split("│")[0].casefold().split()[1:] == (
            account.casefold().split()
        )
        await user.press("enter")
    assert [bet.account for bet in recorded(friday)] == [account]


async def test_a_price_is_noted_for_the_bookmaker_shown(friday, rows):
    async with opened(friday) as user:
        await user.press("o", *"2.32", "tab", *"Sky", "enter")
    assert "skybet" in {tip["book"] for tip in rows("--as-of", FRIDAY, "value")}


async def test_prices_follow_the_account_unless_they_were_typed(friday):
    deposit(friday, "Betfair", 100_00)
    async with slip(friday, ASHFORD, CORBY) as user:
        prices = lambda: [user.screen.fields.texts[name] for name in ("odds0", "odds1")]  # noqa: E731
        assert prices() == ["2.05", "2.30"]  # An exchange takes no multiples.
        await user.press("tab", "tab", *"10", "tab", *"Betfair")
        assert prices() == ["2.14", "2.14"]
        await user.press("ctrl+u", *"Coral")
        assert prices() == ["", ""]
        await user.press("enter", *"1.95", "tab", "tab", "tab", *"Bet365", "enter")
    [bet] = recorded(friday)
    assert (bet.account, bet.odds) == ("Bet365", Fraction("1.95") * Fraction("2.3"))


@pytest.mark.parametrize(
    "keys",
    [
        ["o", *"2.50", "tab", *"Coral"],
        ["o", *"1.50"],
        ["O", *"2.6", "tab", *"3.4", "tab", "3"],
    ],
)
async def test_the_value_cursor_stays_on_the_match_that_was_priced(friday, keys):
    async with opened(friday) as user:
        await user.press("3")
        before = user.screen.value.judgement.match
        await user.press(*keys, "enter")
        assert user.screen is user.app.main
        assert user.screen.value.judgement.match == before == user.screen.match.fixture.match


async def test_the_stake_is_asked_for_only_in_its_own_field(friday):
    async with slip(friday, ASHFORD) as user:
        assert "type the amount" not in user.text
        await user.press("tab")
        assert user.line("Stake: type the amount")
        await user.press("enter", "shift+tab")
        assert "type the amount" not in user.text


async def test_an_amount_with_two_meanings_is_refused_in_every_form(friday):
    place(friday)
    async with opened(friday) as user:
        for keys in (["b", "tab"], ["d"], ["L", "c"]):
            for key in keys:
                await user.press(key)
            await user.press(*"€20", "enter")
            assert user.line("is not in GBP")
            await user.press("ctrl+u", *"10 50", "enter")
            assert user.line("is not an amount")
            await user.press("escape")
    assert money(friday) == {"Bet365": (900_00, 100_00)}


async def test_a_funded_ledger_is_relabelled_only_when_the_user_says_so(friday):
    async with opened(friday) as user:
        await user.press("S", "j", "enter", *"EUR", *HELD)
        assert user.line("Your ledger is in GBP") and friday.settings.currency == "GBP"
        await user.press("y")
        assert "bank €1,000.00" in user.text
        await user.press("x", "n")
    assert friday.settings.currency == "EUR"


@pytest.mark.parametrize("real_time", [False, True])
async def test_a_replay_of_a_real_ledger_bets_on_paper(workspace, friday, real_time):
    if real_time:
        deposit(workspace, "Bet365", 1_00)
    async with opened(friday, size=(80, 24)) as user:
        await user.press("3", "b")
        assert ("as a paper bet" in user.text) == real_time
        await user.press("enter")
    assert [bet.paper for bet in recorded(friday)] == [real_time]
