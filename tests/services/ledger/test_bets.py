from dataclasses import replace
from datetime import date

import pytest

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet, Status
from soccerbet_tui.core.ledger.entries import BetFilter, EntryKind, Movement
from soccerbet_tui.core.prices.odds import parse_odds
from soccerbet_tui.services.ledger import accounts, recording
from soccerbet_tui.services.ledger.corrections import (
    cash_out,
    edit_bet,
    remove_bet,
    reopen_bet,
    settle_by_hand,
)
from soccerbet_tui.services.ledger.estimates import fill_estimates
from soccerbet_tui.services.ledger.limits import limit_reached
from soccerbet_tui.services.ledger.settlement import type_score
from soccerbet_tui.services.ledger.undo import bet_history, undo
from soccerbet_tui.services.week.rounds import upcoming
from tests.ledgers import (
    ASHFORD,
    CORBY,
    FRIDAY,
    leg,
    load,
    match_line,
    money,
    place,
    place_legs,
    state,
    travel,
)


@pytest.fixture
def ws(ws):
    accounts.deposit(ws, "Bet365", 1000_00)
    return ws


def warnings(ws, stake, **terms):
    draft = recording.draft_bet(ws, [leg(ws, ASHFORD, "draw", "3")], stake, "bet365", **terms)
    return recording.bet_warnings(ws, draft)


def test_spellings_of_a_bookmaker_are_one_account(ws):
    accounts.deposit(ws, "b365", 5_00)
    accounts.withdraw(ws, " BET 365 ", 1_00)
    place(ws, account="bet365")
    assert money(ws) == {"Bet365": (904_00, 100_00)}
    with pytest.raises(UserError, match="same account"):
        accounts.transfer(ws, "Bet365", "B365", 1_00)


def test_transfers_bonuses_fees_and_reconciling(ws):
    accounts.transfer(ws, "Bet365", "Smarkets", 200_00)
    accounts.add_bonus(ws, "Smarkets", 10_00)
    accounts.charge_fee(ws, "Smarkets", 2_50)
    assert "down by £0.25" in accounts.reconcile(ws, "Smarkets", 207_25).summary
    assert "agrees" in accounts.reconcile(ws, "Smarkets", 207_25).summary
    assert money(ws) == {"Bet365": (800_00, 0), "Smarkets": (207_25, 0)}
    running = [entry.balance for entry in accounts.statement(ws, "smarkets")]
    assert running == [207_25, 207_25, 207_50, 210_00, 200_00]


def test_a_mistyped_account_goes_when_its_deposit_is_undone(ws):
    accounts.deposit(ws, "Bet356", 5_00)
    undo(ws)
    assert list(money(ws)) == ["Bet365"]
    assert [movement.amount for movement in accounts.movements(ws)] == [1000_00]


def test_commission_comes_from_the_settings_and_is_refunded_by_a_later_loss(ws):
    ws.update_settings(commissions={"betfair": 0.02})
    back = place(ws, odds="3", account="Betfair Exchange")
    lay = place(ws, odds="2.5", stake="120", account="betfair", lay=True)
    other_market = place(ws, selection="over 2.5", account="betfair", stake="10")
    settle_by_hand(ws, back, Status.WON)
    assert recording.get_bet(ws, back).charged == 4_00
    settle_by_hand(ws, lay, Status.LOST)
    settle_by_hand(ws, other_market, Status.LOST)
    assert money(ws)["Betfair Exchange"] == (19_60 - 10_00, 0)


def test_paper_bets_are_kept_apart(ws):
    paper = place(ws, paper=True, account="Notebook")
    assert (recording.open_bets(ws), recording.count_bets(ws)) == ([], 0)
    type_score(ws, ASHFORD, (1, 0))
    assert (state(ws, paper), money(ws)) == (("won", 110_00), {"Bet365": (1000_00, 0)})


def test_a_bet_keeps_the_models_view_or_gains_it_once_there_is_one(ws):
    early = place(ws, model="dixon-coles")
    assert recording.get_bet(ws, early).edge is None
    fixtures = upcoming(ws, ["E0"], "dixon-coles", compute=True)
    home = next(x.forecast.result[0] for x in fixtures if x.match.match_id == ASHFORD)
    later = place(ws, model="dixon-coles")
    assert (fill_estimates(ws), fill_estimates(ws)) == (1, 0)
    for bet in recording.get_bet(ws, early), recording.get_bet(ws, later):
        assert (bet.probability, bet.edge) == pytest.approx((home, 2.1 * home - 1))


def test_warnings_never_stop_a_bet(ws):
    assert warnings(ws, 10_00) == []
    ws.update_settings(weekly_stake_limit=150_00)
    place(ws)
    assert limit_reached(ws) is None
    held, balance, limit = warnings(ws, 901_00)
    assert "already hold 1 bet" in held and "£900.00" in balance and "weekly stake" in limit
    assert warnings(ws, 901_00, paper=True) == []
    place(ws, stake="901")
    assert "£1,001.00 of £150.00" in limit_reached(ws)
    travel(ws, "2026-02-09T12:00")
    assert limit_reached(ws) is None


def test_loss_limits_follow_the_users_calendar_and_a_pause_ends(ws):
    ws.update_settings(monthly_loss_limit=100_00, timezone="Asia/Tokyo")
    settle_by_hand(ws, place(ws), Status.LOST)
    travel(ws, "2026-02-28T14:59")
    assert "monthly loss limit" in limit_reached(ws)
    travel(ws, "2026-02-28T15:00")
    assert limit_reached(ws) is None
    ws.update_settings(paused_until=date(2026, 3, 1))
    assert "paused betting until the end of 1 March 2026" in limit_reached(ws)
    travel(ws, "2026-03-01T15:00")
    assert limit_reached(ws) is None


def test_corrections_are_appended_and_each_shows_in_the_history(ws):
    place(ws)
    edit_bet(ws, 1, stake=50_00, odds=parse_odds("6/4"))
    settle_by_hand(ws, 1, Status.WON, paid=124_99)
    settle_by_hand(ws, 1, Status.LOST)
    undo(ws)
    remove_bet(ws, 1)
    history = bet_history(ws, 1)
    assert [step.cash for step in history] == [-100_00, 50_00, 124_99, -124_99, 124_99, -74_99]
    assert history[1].change == "odds 2.10 → 2.50; stake £100.00 → £50.00"
    assert money(ws) == {"Bet365": (1000_00, 0)}
    with pytest.raises(UserError, match="was removed"):
        recording.get_bet(ws, 1)
    assert place(ws) == 2


def test_a_cash_out_can_be_recorded_after_the_result_and_taken_back(ws):
    place(ws, stake="20")
    type_score(ws, ASHFORD, (0, 1))
    cash_out(ws, 1, 13_40)
    assert state(ws, 1) == ("cashed-out", -6_60)
    with pytest.raises(UserError, match="cashed out in full"):
        cash_out(ws, 1, 1_00)
    reopen_bet(ws, 1)
    assert state(ws, 1) == ("lost", -20_00)


def test_an_accumulator_settled_whole_as_won_still_drops_its_void_leg(ws):
    treble = place_legs(ws, [(ASHFORD, "home", "2"), (CORBY, "12", "1.9"), ("Cup", "Elm", "1.8")])
    settle_by_hand(ws, treble, Status.VOID, leg=1)
    settle_by_hand(ws, treble, Status.WON)
    assert state(ws, treble) == ("won", 26_00)


def test_an_old_action_is_undone_without_losing_later_changes(ws):
    place(ws)
    noted = edit_bet(ws, 1, note="hunch")
    raised = edit_bet(ws, 1, stake=200_00)
    edit_bet(ws, 1, stake=300_00)
    travel(ws, "2026-02-09")
    load(ws, match_line("Ashford", "Belmont", "1-0"))
    undo(ws, noted.action_id)
    assert (recording.get_bet(ws, 1).note, state(ws, 1)) == ("", ("won", 330_00))
    with pytest.raises(UserError, match="changed since"):
        undo(ws, raised.action_id)
    with pytest.raises(UserError, match="already been undone"):
        undo(ws, noted.action_id)
    undo(ws)
    assert state(ws, 1) == ("won", 220_00)


def test_a_history_is_recorded_once_and_undone_whole(ws):
    bet = Bet((leg(ws, "Elm v Fir", "home", "2"),), 10_00, "Coral", FRIDAY, verdict=Status.WON)
    twins = [replace(bet, key="row 1"), replace(bet, key="row 2")]
    paid_in = [Movement(EntryKind.DEPOSIT, "Coral", 50_00, FRIDAY, key="row 3")]
    assert len(recording.record_history(ws, "Imported.", twins, paid_in).bets) == 2
    assert recording.record_history(ws, "Imported.", twins, paid_in).action_id is None
    assert money(ws)["Coral"] == (70_00, 0)
    undone = undo(ws)
    assert "Coral" not in money(ws)
    recording.record_history(ws, "Imported.", twins, paid_in)
    with pytest.raises(UserError, match="record twice"):
        undo(ws, undone.action_id)
    with pytest.raises(UserError, match="above zero"):
        recording.record_history(ws, "Imported.", [bet, replace(bet, stake=0)])
    assert money(ws)["Coral"] == (70_00, 0)


def test_filters_sorting_and_paging(ws):
    place(ws, stake="30", tags=["Model"], note="100% sure_")
    place(ws, CORBY, "over 2.5", stake="10", account="Coral")
    place(ws, "Málaga v Cádiz", "draw", stake="20", tags=["models"])
    settle_by_hand(ws, 3, Status.LOST)

    def ids(order="stake", **filters):
        return [bet.bet_id for bet in recording.list_bets(ws, BetFilter(**filters), order=order)]

    assert ids() == [1, 3, 2] and ids("profit")[0] == 3
    assert ids(text="MÁLAGA draw") == ids(statuses=(Status.LOST,)) == [3]
    assert ids(text="%") == ids(tag="MODEL") == ids(match_id=ASHFORD) == [1]
    assert ids(account="coral") == ids(market="totals") == [2]
    assert ids(text="premier") == ids(leagues=("e0", "D1")) == [1, 2]
    assert ids(first=date(2026, 2, 8)) == []
    assert [bet.bet_id for bet in recording.list_bets(ws, limit=1, offset=1)] == [2]
    assert [bet.bet_id for bet in recording.recent_bets(ws, 3)] == [1, 2, 3]
    assert recording.filter_choices(ws)["tag"] == ["model", "models"]
    assert set(recording.open_bets_by_match(ws)) == {ASHFORD, CORBY}
