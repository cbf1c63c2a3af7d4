import pytest

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Status
from soccerbet_tui.services.files.aliases import answer
from soccerbet_tui.services.files.importing import import_files
from soccerbet_tui.services.ledger import settlement
from soccerbet_tui.services.ledger.corrections import edit_bet, reopen_bet, settle_by_hand
from soccerbet_tui.services.ledger.recording import get_bet, ledger_token
from soccerbet_tui.services.ledger.review import Decision, decide, review_queue
from soccerbet_tui.services.ledger.settlement import (
    awaiting_results,
    settle,
    type_bet_score,
    type_score,
)
from soccerbet_tui.services.ledger.undo import list_actions, undo
from soccerbet_tui.store.integrity import record_faults
from tests.ledgers import (
    ASHFORD,
    CORBY,
    load,
    match_line,
    money,
    place,
    place_legs,
    state,
    travel,
)

WON, LOST = ("won", 110_00), ("lost", -100_00)


@pytest.fixture
def ws(ws):
    """Bet 1 is 100 on Ashford at 2.10, and it is now the Monday after."""
    place(ws)
    travel(ws, "2026-02-09T09:00")
    return ws


def result(ws, score, *where, **how):
    return load(ws, match_line("Ashford", "Belmont", score, *where, **how))


def reasons(ws):
    return [question.reason for question in review_queue(ws)]


def test_a_result_settles_the_bet_with_its_score_and_margin_free_clv(ws):
    assert result(ws, "2-1").summary == "Settled 1 bet."
    bet = get_bet(ws, 1)
    assert (bet.status, bet.profit, bet.legs[0].score) == (*WON, (2, 1))
    assert round(bet.clv, 3) == 0.025
    assert str(bet.settled_at) == "2026-02-07 17:00:00+00:00"
    assert money(ws) == {"Bet365": (110_00, 0)}


def test_settling_again_writes_nothing(ws):
    result(ws, "2-1")
    settle(ws)
    token, writes = ledger_token(ws), ws.records.connection.total_changes
    assert settle(ws).summary == ""
    assert (ledger_token(ws), ws.records.connection.total_changes) == (token, writes)


def test_replaying_an_earlier_moment_hides_results_but_never_undoes_or_doubts(ws):
    travel(ws, "2026-02-07T16:00")
    result(ws, "2-1")
    assert state(ws, 1) == ("open", None)
    travel(ws, "2026-02-10")
    settle(ws)
    assert str(list_actions(ws)[0].at) == "2026-02-10 00:00:00+00:00"
    for earlier in ("2026-02-07T16:00", "2025-01-01"):
        travel(ws, earlier)
        assert settle(ws).summary == ""
        assert state(ws, 1) == WON


def test_a_typed_score_settles_at_once_and_the_feed_confirms_it_and_adds_clv(ws):
    place(ws, selection="over 2.5", odds="2", paper=True)
    type_score(ws, ASHFORD, (2, 1))
    assert [state(ws, 1), state(ws, 2)] == [WON, ("won", 100_00)]
    assert get_bet(ws, 1).legs[0].typed and get_bet(ws, 1).clv is None
    result(ws, "2-1")
    assert not get_bet(ws, 1).legs[0].typed and get_bet(ws, 1).clv > 0


def test_clv_is_added_when_the_close_comes_after_the_score(ws):
    result(ws, "2-1", close=False)
    assert get_bet(ws, 1).clv is None
    result(ws, "2-1")
    assert get_bet(ws, 1).clv > 0


@pytest.mark.parametrize(
    ("decision", "after"), [("accept", LOST), ("keep", WON), ("void", ("void", 0))]
)
@pytest.mark.parametrize("typed", [False, True])
def test_a_changed_score_leaves_the_money_until_the_user_decides(ws, typed, decision, after):
    type_score(ws, ASHFORD, (2, 1)) if typed else result(ws, "2-1")
    result(ws, "2-2")
    assert (state(ws, 1), reasons(ws)) == (("review", 110_00), ["changed"])
    assert money(ws) == {"Bet365": (110_00, 0)}
    decide(ws, 1, Decision(decision))
    load(ws, match_line("Ashford", "Belmont", "2-2"), match_line("Corby", "Denholm", "0-0"))
    assert (state(ws, 1), reasons(ws), money(ws)) == (after, [], {"Bet365": (after[1], 0)})


def test_a_score_changed_years_later_is_still_noticed(ws):
    travel(ws, "2030-01-01")
    result(ws, "2-1")
    settle(ws)
    result(ws, "2-2")
    assert reasons(ws) == ["changed"]


def test_a_score_that_changes_back_leaves_the_queue(ws):
    for score in ("2-1", "2-2"):
        result(ws, score)
    load(ws, match_line("Ashford", "Belmont", "2-1"), match_line("Corby", "Denholm"))
    assert (state(ws, 1), reasons(ws)) == (WON, [])


def test_typing_over_the_feeds_score_is_not_queried(ws):
    result(ws, "2-1")
    type_score(ws, ASHFORD, (1, 1))
    settle(ws)
    assert (state(ws, 1), reasons(ws)) == (LOST, [])


def test_a_match_played_on_another_day_is_never_guessed(ws):
    result(ws, "2-1", "08/02/2026")
    assert (state(ws, 1), money(ws)) == (("review", None), {"Bet365": (-100_00, 100_00)})
    assert "played on Sun 8 Feb 2026, not Sat 7 Feb 2026" in review_queue(ws)[0].text
    with pytest.raises(UserError, match="Choose accept or void"):
        decide(ws, 1, Decision.KEEP)
    decide(ws, 1, Decision.ACCEPT)
    assert state(ws, 1) == WON and get_bet(ws, 1).clv > 0


def test_one_kick_off_under_two_dates_is_not_a_move(ws):
    match = get_bet(ws, 1).legs[0].match
    edit_bet(ws, 1, match=match._replace(date=match.date.replace(day=6)))
    result(ws, "2-1")
    assert state(ws, 1) == WON


def test_a_bet_can_stand_for_a_postponed_matchs_new_date(ws):
    result(ws, None, "18/03/2026")
    assert state(ws, 1) == ("open", None)
    travel(ws, "2026-02-13")
    settle(ws)
    assert reasons(ws) == ["moved"]
    decide(ws, 1, Decision.ACCEPT)
    assert state(ws, 1) == ("open", None)
    travel(ws, "2026-03-19")
    result(ws, "2-1", "18/03/2026")
    assert state(ws, 1) == WON


@pytest.mark.parametrize("keep_waiting", [False, True])
def test_a_missing_result_is_queried_days_later_and_settles_when_it_comes(ws, keep_waiting):
    settle(ws)
    assert (reasons(ws), len(awaiting_results(ws))) == ([], 1)
    travel(ws, "2026-02-12T09:00")
    assert settle(ws).summary == "Sent 1 bet to review."
    assert reasons(ws) == ["missing"]
    if keep_waiting:
        decide(ws, 1, Decision.KEEP)
        settle(ws)
        assert reasons(ws) == []
    result(ws, "0-1")
    assert (state(ws, 1), awaiting_results(ws)) == (LOST, [])


def test_an_awarded_score_is_queried(ws):
    result(ws, "0-2", awarded=True)
    assert reasons(ws) == ["awarded"]
    decide(ws, 1, Decision.VOID)
    assert (state(ws, 1), get_bet(ws, 1).clv) == (("void", 0), None)


def test_an_accumulators_doubtful_leg_can_be_voided_alone(ws):
    double = place_legs(ws, [(ASHFORD, "home", "2"), (CORBY, "draw", "3")])
    moved = match_line("Corby", "Denholm", "0-1", "08/02/2026")
    load(ws, match_line("Ashford", "Belmont", "2-1"), moved)
    assert [(q.bet.bet_id, q.leg) for q in review_queue(ws)] == [(double, 1)]
    decide(ws, double, Decision.VOID)
    assert state(ws, double) == ("won", 10_00)


def test_a_lost_accumulator_is_not_queried_about_its_other_legs(ws):
    double = place_legs(ws, [(ASHFORD, "away", "2"), (CORBY, "draw", "3")])
    moved = match_line("Corby", "Denholm", "0-0", "08/02/2026")
    load(ws, match_line("Ashford", "Belmont", "2-1"), moved)
    assert (state(ws, double), reasons(ws)) == (("lost", -10_00), [])


def test_no_result_overrules_a_settlement_by_hand(ws):
    settle_by_hand(ws, 1, Status.WON, paid=215_00)
    result(ws, "0-3")
    assert state(ws, 1) == ("won", 115_00) and get_bet(ws, 1).clv > 0


def test_the_second_meeting_at_a_ground_settles_its_own_bet(ws):
    first = match_line("Ashford", "Belmont", "0-1")
    load(ws, first, match_line("Ashford", "Belmont", "3-0", "25/04/2026"))
    second = place(ws, ASHFORD[:-1] + "2")
    settle(ws)
    assert [state(ws, 1), state(ws, second)] == [LOST, ("open", None)]
    travel(ws, "2026-04-26")
    settle(ws)
    assert [state(ws, 1), state(ws, second)] == [LOST, WON]


def test_a_bet_follows_its_match_when_an_earlier_meeting_takes_its_id(ws):
    earlier = match_line("Ashford", "Belmont", "0-4", "04/10/2025")
    load(ws, earlier, match_line("Ashford", "Belmont", "2-1"))
    assert (state(ws, 1), get_bet(ws, 1).legs[0].match.meeting) == (WON, 2)


def test_deleting_the_cache_loses_nothing(ws):
    place(ws, CORBY)
    load(ws, match_line("Ashford", "Belmont", "2-1"), match_line("Corby", "Denholm"))
    before = [get_bet(ws, 1), get_bet(ws, 2)]
    ws.close()
    for path in ws.folder.glob("cache.sqlite*"):
        path.unlink()
    travel(ws, "2026-03-01")
    settle(ws)
    assert [get_bet(ws, 1), get_bet(ws, 2)] == before
    load(ws, match_line("Ashford", "Belmont", "2-1"), match_line("Corby", "Denholm", "0-0"))
    assert [state(ws, 1), state(ws, 2)] == [WON, LOST]


@pytest.mark.parametrize("by_undo", [False, True])
def test_an_automatic_settlement_that_is_taken_back_waits_for_the_user(ws, by_undo):
    result(ws, "2-1")
    undo(ws, list_actions(ws)[0].action_id) if by_undo else reopen_bet(ws, 1)
    settle(ws)
    assert (reasons(ws), money(ws)) == (["reopened"], {"Bet365": (-100_00, 100_00)})
    decide(ws, 1, Decision.ACCEPT)
    assert state(ws, 1) == WON


def test_correcting_a_settled_bets_selection_settles_it_again_with_the_right_clv(ws):
    result(ws, "2-1")
    edit_bet(ws, 1, selection=get_bet(ws, 1).legs[0].selection._replace(side="away"))
    assert state(ws, 1) == LOST and get_bet(ws, 1).clv < -0.4
    undo(ws)
    assert state(ws, 1) == WON and get_bet(ws, 1).clv > 0


def test_outside_bets_wait_for_the_user_and_share_a_typed_score(ws):
    back, words = place(ws, "Elm v Fir"), place(ws, "Elm v Fir", "Jones to score")
    under = place(ws, "elm vs Fir", "under 2.5")
    travel(ws, "2026-06-01")
    settle(ws)
    assert state(ws, back) == ("open", None)
    type_bet_score(ws, back, (1, 0))
    assert [state(ws, x) for x in (back, under, words)] == [WON, WON, ("open", None)]
    with pytest.raises(UserError, match="by hand"):
        type_bet_score(ws, words, (1, 0))


def test_bets_follow_a_club_to_its_new_name(ws):
    place(ws, CORBY)
    load(ws, match_line("Ashford", "Belmont", "2-1"), match_line("Corby", "Denholm"))
    older = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nE0,10/08/2024,Nutmeggers,Steelmen,1,0"
    import_files(ws, [("older.csv", older.encode())])
    answer(ws, "E0", "Ashford", "Nutmeggers")
    answer(ws, "E0", "Corby", "Steelmen")
    load(ws, match_line("Ashford", "Belmont", "2-1"), match_line("Corby", "Denholm", "0-0"))
    assert [get_bet(ws, n).title for n in (1, 2)] == ["Nutmeggers v Belmont", "Steelmen v Denholm"]
    assert [state(ws, 1), state(ws, 2)] == [WON, LOST]


@pytest.mark.parametrize("at_once", [1, 2, 5_000])
def test_a_market_settled_in_batches_pays_commission_on_its_net_winnings(ws, monkeypatch, at_once):
    monkeypatch.setattr(settlement, "_BETS_AT_ONCE", at_once)
    travel(ws, "2026-02-06T17:00")
    for selection, stake in (("home", "100"), ("draw", "40"), ("home", "10")):
        place(ws, selection=selection, stake=stake, account="Betfair", commission=0.05)
    travel(ws, "2026-02-09T09:00")
    assert result(ws, "2-1").summary == "Settled 4 bets."
    assert money(ws) == {"Bet365": (110_00, 0), "Betfair": (81_00 - 4_05, 0)}
    assert not record_faults(ws.records)


def test_each_batch_of_a_settlement_can_be_undone_and_redone_alone(ws, monkeypatch):
    monkeypatch.setattr(settlement, "_BETS_AT_ONCE", 2)
    travel(ws, "2026-02-06T17:00")
    for selection, stake in (("home", "100"), ("draw", "40")):
        place(ws, selection=selection, stake=stake, account="Betfair", commission=0.05)
    travel(ws, "2026-02-09T09:00")
    result(ws, "2-1")
    settled, (last, first) = money(ws), list_actions(ws, 2)
    assert (first.summary, last.summary) == ("Settled 2 bets.", "Settled 1 bet.")
    undoing = undo(ws, last.action_id)
    assert [get_bet(ws, n).status for n in (1, 2, 3)] == [Status.WON, Status.WON, Status.REVIEW]
    assert money(ws)["Betfair"] == (110_00 - 5_50 - 40_00, 40_00)
    undo(ws, undoing.action_id)
    assert money(ws) == settled
    assert not record_faults(ws.records)


def test_an_import_of_bets_says_how_many_the_results_settled(ws):
    result(ws, "2-1")
    sheet = b"Date,Match,Bet,Bookie,Odds,Stake\n2026-02-07,Ashford v Belmont,home,Coral,2,10\n"
    assert "  Settled 1 bet." in import_files(ws, [("bets.csv", sheet)]).lines()
    assert money(ws)["Coral"] == (10_00, 0)
