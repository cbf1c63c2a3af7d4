"""Which closing prices measure a bet, and which scores settle it."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest

from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.core.identity.reports import Listing, MatchReport, Source
from soccerbet_tui.core.ledger.settlement import with_score
from soccerbet_tui.core.probability.grid import Chances
from soccerbet_tui.services.files.importing import import_listings
from soccerbet_tui.services.ledger.recording import get_bet
from soccerbet_tui.services.ledger.review import Decision, decide, review_queue
from soccerbet_tui.services.ledger.settlement import settle
from soccerbet_tui.store import database
from soccerbet_tui.store.ledger.journal import append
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


def result(ws, score="2-1"):
    travel(ws, "2026-02-09T09:00")
    return load(ws, match_line("Ashford", "Belmont", score))


def schedule(ws, score=(2, 1)):
    travel(ws, "2026-02-09T09:00")
    report = MatchReport("E0", date(2026, 2, 7), "Ashford", "Belmont", score=score)
    import_listings(ws, [Listing(Source.SCHEDULE, [report])])


def rewrite(ws, leg):
    """Bet 1 as an earlier version would have left it."""
    bet = replace(get_bet(ws, 1), legs=(leg,), settled_at=ws.clock.now())
    append(ws.records, ws.clock.now(), "edit", "Earlier.", [bet])


def reasons(ws):
    return [question.reason for question in review_queue(ws)]


@pytest.mark.parametrize("selection", ["home", "1x", "home dnb"])
def test_a_closing_result_price_measures_bets_on_the_result(ws, selection):
    place(ws, selection=selection)
    result(ws)
    assert get_bet(ws, 1).clv is not None


@pytest.mark.parametrize("selection", ["over 2.5", "home -1.25", "btts yes", "2-1"])
def test_a_market_with_no_closing_price_has_no_clv(ws, selection):
    place(ws, selection=selection)
    result(ws)
    assert get_bet(ws, 1).result and get_bet(ws, 1).clv is None


@pytest.mark.parametrize(
    ("placed", "odds", "measured"),
    [
        ("2026-02-07T14:59", "2.10", True),
        ("2026-02-07T15:01", "2.10", False),
        ("2026-02-07T16:40", "17", False),
        ("2026-02-09T08:00", "2.10", True),  # Written down later, so the price has to tell.
        ("2026-02-09T08:00", "17", False),
    ],
)
def test_a_bet_placed_in_play_has_no_clv(ws, placed, odds, measured):
    result(ws)
    place(ws, odds=odds, placed_at=parse_moment(placed))
    settle(ws)
    assert (get_bet(ws, 1).status, get_bet(ws, 1).clv is not None) == ("won", measured)


def test_a_stored_clv_of_a_bet_placed_in_play_is_taken_off_and_the_money_stays(ws):
    result(ws)
    place(ws, odds="17", placed_at=parse_moment("2026-02-07T16:40"))
    settle(ws)
    before = money(ws)
    rewrite(ws, get_bet(ws, 1).legs[0]._replace(closing=Chances(0.5, 0.5)))
    assert get_bet(ws, 1).clv == 7.5
    assert settle(ws).summary == "Updated 1 bet from the results."
    assert (get_bet(ws, 1).clv, money(ws)) == (None, before)


def test_a_schedule_settles_nothing_and_the_result_does(ws):
    place(ws)
    schedule(ws)
    assert state(ws, 1) == ("open", None)
    result(ws, "0-0")
    assert state(ws, 1) == ("lost", -100_00)


def test_days_later_the_user_may_vouch_for_a_schedules_score(ws):
    place(ws)
    schedule(ws)
    travel(ws, "2026-02-14")
    settle(ws)
    assert (state(ws, 1), reasons(ws)) == (("review", None), ["unconfirmed"])
    decide(ws, 1, Decision.ACCEPT)
    settle(ws)
    assert state(ws, 1) == ("won", 110_00)
    result(ws, "0-0")
    assert reasons(ws) == ["changed"]


def test_a_bet_once_settled_on_a_schedule_waits_in_review_for_the_result(ws):
    place(ws)
    schedule(ws)
    rewrite(ws, with_score(get_bet(ws, 1).legs[0], (2, 1)))
    settle(ws)
    assert (state(ws, 1), reasons(ws)) == (("review", 110_00), ["unconfirmed"])
    result(ws)
    assert (state(ws, 1), reasons(ws)) == (("won", 110_00), [])


def test_a_bet_that_settles_and_goes_to_review_at_once_is_not_also_counted_as_updated(ws):
    place_legs(ws, [(ASHFORD, "away", "3"), (CORBY, "home", "2")])
    travel(ws, "2026-02-10")
    moved = match_line("Corby", "Denholm", "1-0", "09/02/2026")
    outcome = load(ws, match_line("Ashford", "Belmont", "2-1"), moved)
    assert (len(outcome.settled), outcome.updated) == (1, 0)


@pytest.mark.parametrize("confirmed", [False, True])
def test_upgrading_the_cache_marks_the_same_scores_as_importing(ws, confirmed):
    schedule(ws)
    if confirmed:
        result(ws)
    marks = "SELECT match_id, unconfirmed, fingerprint FROM matches ORDER BY 1"
    queries = (marks, "SELECT * FROM seasons")
    [script] = (database._MIGRATIONS / "cache").glob("*_unconfirmed_scores.sql")
    with closing(sqlite3.connect(":memory:")) as old:
        ws.cache.connection.backup(old)
        old.executescript(
            "UPDATE seasons SET fingerprint = fingerprint - (SELECT sum(unconfirmed) FROM matches);"
            "UPDATE matches SET fingerprint = fingerprint - unconfirmed;"
            "ALTER TABLE matches DROP COLUMN unconfirmed;" + script.read_text("utf-8")
        )
        assert [old.execute(q).fetchall() for q in queries] == [ws.cache.query(q) for q in queries]
        assert old.execute("SELECT sum(unconfirmed) FROM matches").fetchone() == (not confirmed,)
