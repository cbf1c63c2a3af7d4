"""Builders, systems, offers, hedges and outrights, with real keys."""

from fractions import Fraction

import pytest

from soccerbet_tui.core.markets.selections import HOME
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.ledger.accounts import deposit
from soccerbet_tui.tui.slip.picks import Pick
from soccerbet_tui.tui.slip.screen import SlipScreen
from tests.ledgers import ASHFORD, CORBY, load_fixtures, money, place
from tests.tui.driving import drive_screen
from tests.tui.test_slip import recorded
from tests.tui.weekend import opened

SMALL = (80, 24)


def slip(workspace, *matches):
    picks = [Pick(find_match(workspace, each), HOME, Fraction(2), "bet365") for each in matches]
    return drive_screen(workspace, lambda: SlipScreen(workspace, picks), size=SMALL)


async def fill(user, name, text):
    user.screen.set_focus(user.screen.fields.inputs[name])
    await user.settle()
    await user.type(text)


async def test_two_marks_on_one_match_make_a_builder(friday):
    async with opened(friday, size=SMALL) as user:
        await user.press("enter", "a", "j", "a", "b")
        user.line("Home and Draw cannot both win")
        await user.press("escape", "a", "j", "j", "j", "j", "a", "b")
        assert "legs multiplied" in user.line("fair") and "margin" not in user.text
        await user.type("2")
        user.line("margin")
        await user.press("tab", "5", "enter")
    [bet] = recorded(friday)
    assert (bet.market, bet.odds, bet.stake, len(bet.legs[0].selections)) == ("builder", 2, 5_00, 2)
    assert bet.edge < 0


async def test_a_typed_builder_with_a_leg_we_cannot_price_has_a_bound(friday):
    async with slip(friday, ASHFORD) as user:
        await fill(user, "selection", "Ashford & Smith 2+ shots")
        user.line("fair at least")
        await user.press("tab", "9", "tab", "5")
        assert user.line("No edge is shown") and "%" not in user.text
        await user.press("enter")
    [bet] = recorded(friday)
    assert (bet.pick, bet.edge) == ("Home & Smith 2+ shots", None)


async def test_a_system_shows_its_lines_chance_and_expected_return(friday):
    async with slip(friday, ASHFORD, CORBY, "E1:2025-26:eastleigh:fairview:1") as user:
        await user.press("tab", "tab", "tab", "right", "right", "tab", "2")
        assert "chance of profit" in user.line("lines 4")
        assert "expected return" in user.line("total stake £8.00")
        await user.press("enter")
    [bet] = recorded(friday)
    assert (bet.system, money(friday)) == ("trixie", {"Bet365": (992_00, 8_00)})


async def test_a_marked_leg_joins_legs_outside_our_data(friday):
    async with opened(friday, size=SMALL) as user:
        await user.press("a", "b", *"2.2", "tab", "5")
        for match, odds in (("Elm v Fir", "3"), ("Oak v Yew", "9"), ("Ash v Box", "6/4")):
            await user.press("ctrl+n", *match, "tab", *"draw", "tab", *odds, "enter")
            user.line(f"{match}, Draw")
            await user.press(*["escape"] * (odds == "9"))
        await user.press("enter")
        assert user.screen is user.app.main and not user.screen.marked
    [bet] = recorded(friday)
    assert [leg.match.home for leg in bet.legs] == ["Ashford", "Elm", "Ash"]
    assert (bet.odds, bet.stake, bet.edge) == (Fraction("16.5"), 5_00, None)


async def test_a_bet_outside_our_data_grows_into_a_multiple(friday):
    async with slip(friday) as user:
        await user.press("ctrl+n")
        assert "Describe the first leg" in user.toasts
        await user.press(*"Elm v Fir", "tab", *"Elm", "tab", "2", "ctrl+n")
        await user.press(*"Golf", "tab", *"Smith to win", "tab", "4", "enter")
        await user.press("tab", "tab", "1", "enter")
    [bet] = recorded(friday)
    assert (bet.pick, bet.odds) == ("Home + Smith to win", 8)


async def test_a_lay_never_grows_into_a_backed_multiple(friday):
    async with slip(friday, ASHFORD) as user:
        await user.press("tab", "5", "tab", "tab", "right", "ctrl+n")
        assert "A lay has one leg" in user.toasts
        await user.press("enter")
    [bet] = recorded(friday)
    assert bet.lay


async def test_a_system_that_no_longer_fits_is_not_recorded_as_an_accumulator(friday):
    async with slip(friday, ASHFORD, CORBY) as user:
        await user.press("ctrl+n", *"Elm v Fir", "tab", *"draw", "tab", "3", "enter")
        user.screen.fields.inputs["system"].value = "trixie"
        await user.press(*["tab"] * 4, "2")
        user.line("total stake £8.00")
        await user.press("ctrl+n", *"Oak v Yew", "tab", *"draw", "tab", "3", "enter")
        await user.press("tab", "enter")
        assert user.screen.fields.texts["stake"] == ""
    assert recorded(friday) == []


async def test_a_boost_is_believed_and_staked_up_to_its_limit(friday):
    async with slip(friday, ASHFORD) as user:
        await user.press("3", "tab", "tab", "tab", "left")
        assert "Value" in user.line("suggested stake £20.00")
        await fill(user, "limit", "10")
        await user.press("enter")
    [bet] = recorded(friday)
    assert (bet.boost, bet.stake) == (True, 10_00)


async def test_a_free_bet_shows_its_worth_and_better_uses(friday):
    async with slip(friday, ASHFORD) as user:
        await user.press("tab", *"20", "tab", "tab", "right", "right")
        assert "Away at 3.60" in user.line("best uses") and "Not value" not in user.text
        user.line("this free bet is worth £9.")


async def test_an_open_bet_is_weighed_and_hedged_from_the_ledger(friday):
    place(friday, odds="3")
    async with opened(friday, size=SMALL) as user:
        await user.press("L", "c", *"100")
        user.line("Its fair value is £1")
        user.line("below fair value")
        await user.press("escape", "h", *"2.5", "tab", "tab", *"2%")
        assert "if it loses +£18.55" in user.line("if your bet wins +£18.54")
        await user.press("enter")
    assert money(friday)["Betfair"] == (-181_46, 181_46)


async def test_an_outright_is_recorded_from_the_table(workspace):
    load_fixtures(workspace)
    deposit(workspace, "Bet365", 100_00)
    async with opened(workspace, size=SMALL) as user:
        await user.press("T")
        await user.press("b", "tab", "9", "tab", "5")
        user.line("edge")
        user.line("Too good to be true")
        await user.press("enter")
    [bet] = recorded(workspace)
    assert (bet.market, bet.model, bet.stake) == ("outright", "simulation", 5_00)
    assert 0 < bet.probability < 1


@pytest.mark.parametrize(("odds", "doubt"), [("3", "A lead only"), ("30", "Too good to be true")])
async def test_an_edge_on_a_builder_comes_with_a_doubt(friday, odds, doubt):
    async with slip(friday, ASHFORD) as user:
        await fill(user, "selection", "home & over 1.5")
        await fill(user, "odds0", odds)
        user.line(doubt)
