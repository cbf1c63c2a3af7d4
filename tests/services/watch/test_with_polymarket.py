from fractions import Fraction

import pytest

from soccerbet_tui.core.ledger.bets import Leg, Status
from soccerbet_tui.core.markets.selections import HOME
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.ledger.accounts import deposit
from soccerbet_tui.services.ledger.recording import draft_bet, list_bets, place_bet
from soccerbet_tui.services.prices.typed import note_prices
from soccerbet_tui.services.watch.rounds import watch_once
from tests.polymarket_replies import MATCH_ID, finished, match, page, serve
from tests.server import reply


@pytest.fixture
def at(at):
    deposit(at("09:00"), "Bet365", 1000_00)
    return at


def told(workspace):
    done = watch_once(workspace)
    assert not done.troubles
    return [alert.text for alert in done.alerts]


def test_it_is_read_every_quarter_hour_and_a_failure_is_made_up(at, server):
    for time in ("10:00", "10:01", "10:14", "10:15"):
        told(at(time))
    assert server.paths.count("events/keyset") == 2
    server.serve("events/keyset", reply(403), page(match()))
    assert "Polymarket" in watch_once(at("10:30")).troubles[0]
    assert watch_once(at("10:35")).news == ["Fair prices for 1 match."]


def test_a_price_typed_now_is_told_but_fridays_is_not(at):
    assert told(at("10:00")) == []
    note_prices(at("10:05"), MATCH_ID, "Bet365", {HOME: Fraction("2.2")})
    [alert] = told(at("10:06"))
    assert "Home at 2.20 with Bet365" in alert and "Stake £" in alert
    assert told(at("10:15")) == []


def test_a_price_typed_hours_ago_is_not_told(at, server):
    told(at("10:00"))
    note_prices(at("10:05"), MATCH_ID, "Bet365", {HOME: Fraction("2.2")})
    server.serve("events/keyset", reply(403))
    assert watch_once(at("13:00")).alerts == []


@pytest.mark.parametrize("lists", [(page(finished()),), (page(), page(finished(closed=True)))])
def test_a_bet_is_settled_and_told_the_same_evening(at, server, lists):
    leg = Leg(find_match(at("10:00"), MATCH_ID), HOME, Fraction("2.2"))
    place_bet(at("10:00"), draft_bet(at("10:00"), [leg], 10_00, "Bet365"))
    serve(server, match((0.02, 0.07, 0.9), live=True, score="0-1", period="2H", elapsed="70"))
    assert told(at("16:30")) == []
    server.serve("events/keyset", *lists)
    [alert] = told(at("17:15"))
    assert alert.startswith("Bet 1 settled")
    assert [bet.status for bet in list_bets(at("17:15"))] == [Status.WON]
    server.requests.clear()
    assert told(at("23:30")) == []
    assert server.paths.count("events/keyset") == 1
