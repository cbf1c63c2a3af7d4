from fractions import Fraction

import pytest

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.markets.selections import HOME, parse_selection
from soccerbet_tui.core.prices.value import Tier
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.prices.live import refresh_free, sync_all_free
from soccerbet_tui.services.prices.typed import note_prices
from soccerbet_tui.services.week.rounds import load_fixture
from soccerbet_tui.services.week.value import find_value
from tests.polymarket_replies import MATCH_ID, finished, match, page, serve
from tests.server import reply


def fixture_of(workspace):
    return load_fixture(workspace, find_match(workspace, MATCH_ID), compute=True)


def judge(workspace, odds, selection=HOME, lay=False):
    return fixture_of(workspace).judge(selection, "bet365", Fraction(odds), lay)


def test_it_is_never_asked_until_it_is_turned_on(at, server):
    at("10:00").update_settings(polymarket=False)
    sync_all_free(at("10:00"), seasons=1)
    assert "sports" not in server.paths
    at("10:00").update_settings(polymarket=True)
    assert "Fair prices for 1 match." in sync_all_free(at("10:00"), seasons=1).done


def test_a_deep_market_makes_a_price_typed_now_value(at):
    assert judge(at("10:00"), "2.60").tier is Tier.LEAD
    refresh_free(at("10:00"))
    assert fixture_of(at("10:01")).market.result[0] == pytest.approx(0.495, abs=0.003)
    assert judge(at("10:01"), "2.20").tier is Tier.VALUE
    assert judge(at("11:00"), "2.20").tier is Tier.LEAD


def test_a_bet_is_judged_at_the_worse_end_of_the_spread(at, server):
    serve(server, match((0.48, 0.26, 0.23), spread=0.02))
    refresh_free(at("10:00"))
    judgement = judge(at("10:01"), "2.10")
    assert judgement.probability * 2.10 > 1.02
    assert judgement.tier is Tier.MISS
    assert judgement.edge <= 0.48 * 2.10 - 1 + 1e-4
    assert judgement.min_odds >= 1.02 / 0.48 - 1e-3
    assert judge(at("10:01"), "2.00", lay=True).edge <= 1e-4
    either = judge(at("10:01"), "2.00", parse_selection("x2"))
    assert either.edge == pytest.approx((either.probability - 0.01) * 2 - 1, abs=1e-3)


def test_a_market_that_turns_thin_confirms_nothing_and_says_so(at, server):
    refresh_free(at("10:00"))
    serve(server, match(each={"liquidityNum": 40}))
    report = refresh_free(at("10:02"))
    assert report.lines() == ["E0 (1 match): Polymarket's market is thin, so it was ignored."]
    assert fixture_of(at("10:03")).prices.state.ignored == "thin"
    assert judge(at("10:03"), "2.60").tier is Tier.LEAD


def test_fridays_prices_are_only_leads_against_it(at):
    refresh_free(at("10:00"))
    board = find_value(at("10:01"), ["E0"])
    assert not board.value
    assert [(lead.selection, lead.reason[:10]) for lead in board.leads] == [(HOME, "older than")]


def test_it_is_never_a_place_to_bet(at):
    at("10:00").update_settings(books=("polymarket",))
    refresh_free(at("10:00"))
    assert not fixture_of(at("10:01")).judgements
    with pytest.raises(UserError, match="not a bookmaker"):
        note_prices(at("10:01"), MATCH_ID, "Polymarket", {HOME: Fraction(3)})


def test_a_failure_is_reported_and_withdraws_nothing(at, server):
    refresh_free(at("10:00"))
    server.serve("events/keyset", reply(503))
    assert refresh_free(at("10:02")).failed
    assert judge(at("10:03"), "2.20").tier is Tier.VALUE


def test_a_live_score_is_shown_and_is_no_result(at, server):
    serve(server, match((0.8, 0.14, 0.05), live=True, score="1-0", period="HT"))
    refresh_free(at("15:50"))
    fixture = fixture_of(at("15:51"))
    assert (fixture.prices.state.score[:2], fixture.match.score) == (((1, 0), "HT"), None)
    assert fixture_of(at("15:40")).prices.state is None


def test_a_final_score_is_found_after_its_event_has_closed(at, server):
    refresh_free(at("10:00"))
    server.serve("events/keyset", page(), page(finished(closed=True)), page())
    refresh_free(at("19:00"))
    assert server.requests[-1][1]["closed"] == "true"
    refresh_free(at("20:00"))
    assert find_match(at("20:00"), MATCH_ID).score == (2, 1)


def test_a_cup_tie_gets_a_fixture_and_a_fair_price_but_never_a_result(at, server):
    server.serve("sports", reply(200, [{"sport": "efa", "series": 5}]))
    tie = {"slug": "efa-ash-bel-2026-02-07"}
    server.serve("events/keyset", page(match(**tie)))
    report = refresh_free(at("10:00"), ["FAC", "D1"])
    assert report.lines() == ["D1: Polymarket does not list this competition at present."]
    assert not report.failed
    [fixture] = find_value(at("10:01"), ["FAC"]).fixtures.values()
    assert fixture.market.result[0] == pytest.approx(0.495, abs=0.003)
    server.serve("events/keyset", page(finished(**tie)))
    refresh_free(at("19:00"), ["FAC"])
    assert find_match(at("19:00"), fixture.match.match_id).score is None


def test_a_quiet_market_stands_until_it_is_stale(at, server):
    serve(server, match(each={"updatedAt": "2026-02-07T09:58:00Z"}))
    for time, tier in (("10:00", Tier.VALUE), ("10:10", Tier.VALUE), ("10:20", Tier.LEAD)):
        refresh_free(at(time))
        assert judge(at(time), "2.40").tier is tier


def test_a_match_with_no_kickoff_is_reported(at, server):
    other = match(clubs=("Corholm", "Denview"), slug="epl-cor-den-2026-02-07", startTime=None)
    serve(server, match(), other, {"slug": "epl-top-scorer"})
    [line] = refresh_free(at("10:00")).lines()
    assert line == "E0: left out 1 match for which Polymarket lacks a time or club."


@pytest.mark.parametrize(("newest_first", "pages_read"), [(False, 14), (True, 1)])
def test_a_final_score_is_found_though_the_dates_asked_for_are_ignored(
    at, server, newest_first, pages_read
):
    days = [f"2026-01-{day:02}" for day in range(1, 28)] + ["2026-02-07"]
    closed = [
        finished(slug=f"epl-ash-bel-{day}", startTime=f"{day}T15:00Z", endDate=f"{day}T15:00Z")
        for day in sorted(days, reverse=newest_first)
    ]
    pages = [page(*closed[n : n + 2], cursor=str(n) * (n < 26)) for n in range(0, 28, 2)]
    server.serve("events/keyset", page(), *pages)
    refresh_free(at("19:00"))
    assert find_match(at("19:00"), MATCH_ID).score == (2, 1)
    assert server.paths.count("events/keyset") == 1 + pages_read
