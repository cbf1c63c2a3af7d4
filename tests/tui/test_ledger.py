from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from soccerbet_tui.core.ledger.bets import Status
from soccerbet_tui.services.ledger.accounts import deposit
from soccerbet_tui.services.ledger.corrections import settle_by_hand
from soccerbet_tui.services.ledger.recording import count_bets, draft_bet, get_bet, record_history
from soccerbet_tui.tui.ledger.bets_tab import PAGE
from soccerbet_tui.tui.ledger.screen import LedgerScreen
from tests.ledgers import (
    ASHFORD,
    CORBY,
    leg,
    load,
    load_fixtures,
    match_line,
    money,
    place,
    place_legs,
    state,
    travel,
)
from tests.tui.driving import drive_screen

DATA = Path(__file__).parents[2] / "data"
AWKWARD = ("[/]", "Ajax [U21]", "=1+1", "'; DROP TABLE", "a\x1b[31mb")


@pytest.fixture
def funded(workspace):
    load_fixtures(workspace)
    deposit(workspace, "Bet365", 1000_00)
    return workspace


def ledger(workspace, size=(80, 24)):
    return drive_screen(workspace, LedgerScreen(workspace), size)


async def enter(user, **texts):
    for name, text in texts.items():
        user.screen.fields.set_text(name, str(text))
    await user.press("enter")


async def test_every_empty_tab_says_why(workspace):
    async with ledger(workspace) as user:
        sayings = ("No bets yet", *["No settled bets"] * 2, "No accounts", "Nothing to decide")
        for number, saying in enumerate((*sayings, "Nothing has been recorded"), 1):
            await user.press(str(number))
            assert user.line(saying)
        await user.press("1", "e")
        assert "There is no bet here" in user.toasts


async def test_paging_finding_filtering_and_sorting(funded):
    first = draft_bet(funded, [leg(funded, "Eastleigh v Fairview", "home", "2")], 1, "Bet365")
    record_history(funded, "Many", [replace(first, stake=n) for n in range(1, 2 * PAGE + 6)])
    place(funded, account="Sky Bet", note="early price")
    place(funded, CORBY, paper=True)
    async with ledger(funded) as user:
        assert user.line("1 of 206 bets") and "Corby" not in user.text
        await user.press("G")
        assert user.line("206 of 206 bets") and user.line("Bet 1 and")
        await user.press("pageup")
        await user.press("k")
        assert user.line("200 of 206 bets") and user.line("Bet 7 and")
        await user.press("s", *"stake", "enter")
        await user.press("s", "enter")
        assert user.line("Stake▴") and user.line("Bet 1 and")
        await user.press("slash", *"EARLY", "enter")
        assert user.line("1 of 1 bet") and user.line("Ashford v Belmont")
        await user.press("escape", "f", "down", "right", "enter")
        assert user.line("Bets · Bet365") and user.line("of 205 bets")
        await user.press("p")
        assert user.line("Paper bets") and user.line("Corby v Denholm")


async def test_editing_keeps_exact_odds_and_shows_the_history(funded):
    bet_id = place(funded, odds="10/11")
    async with ledger(funded) as user:
        await user.press("e", "tab", *"50", "enter")
        assert (get_bet(funded, bet_id).odds, money(funded)["Bet365"]) == (
            Fraction(21, 11),
            (950_00, 50_00),
        )
        assert "+£50.00" in user.line("stake £100.00 → £50.00")


async def test_settling_paying_cashing_out_reopening_and_removing(funded):
    bet_id = place(funded)
    async with ledger(funded) as user:
        await user.press("c", *"30", "tab", *"40", "enter", "t", *"2-0", "enter")
        assert state(funded, bet_id) == ("won", 30_00 + 126_00 - 100_00)
        await user.press("r", "tab", *"125", "enter", "r", "enter")
        assert state(funded, bet_id) == ("won", 55_00)
        await user.press("r", "left", "enter")
        assert state(funded, bet_id) == ("void", -10_00)
        await user.press("o")
        assert state(funded, bet_id) == ("won", 110_00)
        await user.press("enter", *"remove", "enter", "enter")
        assert money(funded) == {"Bet365": (1000_00, 0)} and user.line("No bets yet")


async def test_one_leg_of_an_accumulator_is_voided(funded):
    bet_id = place_legs(funded, [(ASHFORD, "home", "2.00"), (CORBY, "home", "1.80")])
    async with ledger(funded) as user:
        await user.press("r", *"corby", "enter", "left", "enter", "t", "enter", *"1-0", "enter")
    assert state(funded, bet_id) == ("won", 10_00)


async def test_one_key_decides_each_review(funded):
    moved, other = place(funded), place(funded, CORBY)
    travel(funded, "2026-02-12")
    late = "10/02/2026"
    load(
        funded,
        match_line("Ashford", "Belmont", "1-0", late),
        match_line("Corby", "Denholm", "1-0", late),
    )
    async with ledger(funded) as user:
        assert user.line("review (2!)")
        await user.press("5")
        assert user.line("was played on Tue 10 Feb") and user.line("a  Settle on 1-0")
        await user.press("a", "v")
        assert user.line("Nothing to decide")
    assert (state(funded, moved), state(funded, other)) == (("won", 110_00), ("void", 0))


async def test_accounts_and_limits(funded):
    place(funded)
    async with ledger(funded) as user:
        await user.press("4", "t", *"200", "tab", "tab", *"Smarkets")
        assert user.line("Smarkets (a new account): £0.00 → £200.00")
        await user.press("enter", "enter")
        for keys in (("w", *"50"), ("b", *"10"), ("f", *"1.5"), ("j", "r", *"198"), ("c", *"2%")):
            await user.press(*keys, "enter")
        await user.press("l", *"80", "enter")
        assert user.line("weekly stake") and user.line("£100 of £80") and user.line("adjustment")
    assert money(funded) == {"Bet365": (658_50, 100_00), "Smarkets": (198_00, 0)}
    assert funded.settings.commission("smarkets") == 0.02


async def test_results_and_groups_leave_paper_out(funded):
    settle_by_hand(funded, place(funded), Status.WON)
    settle_by_hand(funded, place(funded, CORBY, "over 2.5", stake="30"), Status.LOST)
    settle_by_hand(funded, place(funded, paper=True), Status.LOST)
    async with ledger(funded, (120, 40)) as user:
        await user.press("2")
        assert user.line("Too early to tell") and "yield +61.5%" in user.line("profit +£80.00")
        assert user.line("worst drawdown £30.00")
        await user.press("3", "right", "right")
        assert "+£110.00" in user.line("1x2") and "-100.0%" in user.line("totals")
        await user.press("G", "enter")
        assert user.line("1 of 1 bet") and user.line("Over 2.5")


async def test_backup_undo_and_restore(funded):
    async with ledger(funded) as user:
        await user.press("6", "b")
        await user.press("enter", "enter")
        assert count_bets(funded) == 0 and user.line("undone")
        assert money(funded).get("Bet365", (0, 0)) == (0, 0)
        await user.press("r", "enter")
    assert money(funded) == {"Bet365": (1000_00, 0)}


async def test_import_with_a_preview_and_then_export(workspace, tmp_path):
    async with ledger(workspace) as user:
        await user.press("i")
        await enter(user, path=DATA / "bets.csv")
        assert user.line("Would add 9 bets") and count_bets(workspace) == 0
        await user.press("enter")
        assert count_bets(workspace) == 9
        await user.press("x")
        await enter(user, path=tmp_path / "out.json")
        assert "Exported 9 bets and 1 money movement" in user.toasts


async def test_awkward_text_stays_text_everywhere(funded, tmp_path):
    text = " ".join(AWKWARD)
    shown = text.replace("\x1b", "")
    deposit(funded, text, 5_00, text)
    settle_by_hand(
        funded, place(funded, text, text, account=text, tags=[text], note=text), Status.WON
    )
    path = tmp_path / "[b].csv"
    path.write_text(f"Date,Odds,Stake,Bet,{text}\n2026-02-07,2,1,{text},x\n")
    place(funded, account=text)
    travel(funded, "2026-02-12")
    load(funded, match_line("Ashford", "Belmont", "1-0", "10/02/2026"))
    visits = ["5", "1", "e", "r", "t", "c", "X", "enter", "4", "w", "c", "6", "enter"]
    async with ledger(funded, (160, 40)) as user:

        def is_shown():
            return shown.lower() in user.text.lower() and "\x1b" not in user.text

        for key in visits:
            await user.press(key)
            assert is_shown(), f"{key}\n{user.text}"
            if user.screen.is_modal:
                await user.press("escape")
        await user.press("3", "left", "slash")
        user.screen.find.value = text
        await user.press("enter")
        assert is_shown() and user.line("+£110.00")
        await user.press("2")
        assert shown[:20] in user.line("skill or luck?")
        await user.press("i")
        await enter(user, path=path)
        assert user.text.count("[/] Ajax [U21]") >= 3 and "\x1b" not in user.text


async def test_the_drawdown_is_drawn_once_the_terminal_has_room(demo_workspace):
    async with drive_screen(demo_workspace, lambda: LedgerScreen(demo_workspace), (80, 24)) as user:
        await user.press("2")
        await user.pilot.resize_terminal(120, 40)
        await user.settle()
        await user.pilot.pause(0.3)
        assert "┫" in user.text.partition("─ Drawdown")[2]


async def test_the_list_explains_commission_and_tells_the_two_betfairs_apart(funded):
    for account in ("Betfair", "Betfair Sportsbook"):
        legs = [leg(funded, "Eastleigh v Fairview", "home", "3")]
        record_history(funded, account, [draft_bet(funded, legs, 10_00, account)])
    settle_by_hand(funded, 1, Status.WON)
    async with ledger(funded) as user:
        assert user.line("£1.00 commission comes off the total, not the rows")
        assert "+£20.00" in user.line("Betfair won") and user.line("profit +£19.00")
        assert "open" in user.line("BF Spor")
