import logging
import traceback

import pytest

from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.services.feeds.status import feed_trouble
from soccerbet_tui.services.files.aliases import answer, questions
from soccerbet_tui.services.files.importing import import_files
from soccerbet_tui.services.prices.budget import spent_this_month
from soccerbet_tui.services.prices.live import plan_live, refresh_live
from soccerbet_tui.services.week.value import find_value
from soccerbet_tui.services.workspace import Workspace
from tests.odds_replies import AWAY, HOME, book, event, final, market, result
from tests.server import cut_off, reply, stall

KEY = "0f3c9a7be41d48c2a6b5e7d901c2f4ab"
NOW = "2026-02-06T18:00"
ODDS = "sports/soccer_epl/odds"
MATCH_ID = "E0:2025-26:ashmont:belwick:1"
SEASON = (
    b"Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG\n"
    b"E0,24/01/2026,15:00,Belwick,Ashmont,1,1\nE0,24/01/2026,15:00,Corholm,Denview,0,2\n"
    b"E0,31/01/2026,15:00,Ashmont,Corholm,2,1\nE0,31/01/2026,15:00,Denview,Belwick,0,0\n"
)
SOUND = [
    book("pinnacle", result(1.80, 3.80, 4.80)),
    book("williamhill", result(1.75, 3.70, 4.50)),
    book("coral", result(1.73, 3.70, 4.60)),
    book("betfair_ex_uk", result(1.83, 3.90, 4.90), result(1.84, 4.00, 5.00, "h2h_lay")),
]
GENEROUS = book("skybet", result(1.98, 3.50, 4.10))


def paid(events, left=494):
    return reply(200, events, x_requests_remaining=left, x_requests_last=6)


def refusal(status, code):
    return reply(status, {"message": f"Not for apiKey {KEY}", "error_code": code})


def import_season(workspace):
    import_files(workspace, [("E0.csv", SEASON)])


@pytest.fixture
def api(server, monkeypatch):
    monkeypatch.setenv("SOCCERBET_ODDS_API_KEY", KEY)
    server.serve("sports", reply(200, [], x_requests_remaining=500, x_requests_last=0))
    server.serve("mmz4281/2526/E0.csv", SEASON)
    server.serve("fixtures.csv", b"Div,Date,Time,HomeTeam,AwayTeam\n")
    return server


@pytest.fixture
def replay(workspace):
    replay = Workspace(workspace.folder, parse_moment(NOW))
    yield replay
    replay.close()


@pytest.fixture
def refresh(api, replay):
    def refresh(*events):
        api.serve(ODDS, paid(list(events)))
        return refresh_live(replay, plan_live(replay, ["E0"]))

    return refresh


def home_chance(workspace):
    board = find_value(workspace, ["E0"])
    return board, board.fixtures[MATCH_ID].market.result[0]


def test_credits_are_spent_only_when_asked_with_the_cost_shown_first(api, run, rows):
    api.serve(ODDS, paid([event(*SOUND, GENEROUS)]))
    sync = ("--as-of", NOW, "sync", "--league", "E0", "--seasons", 1)
    run(*sync)
    assert not any(path.startswith("sports") for path in api.paths)
    assert "up to 6 credits; 500 left" in run(*sync, "--cost").stdout
    assert ODDS not in api.paths
    said = run(*sync, "--live").stderr
    assert said.index("up to 6 credits; 500 left") < said.index("6 credits spent; 494 left")
    [query] = [query for path, query, _ in api.requests if path == ODDS]
    assert query.items() >= {"apiKey": KEY, "regions": "uk,eu"}.items()
    assert query["markets"] == "h2h,totals,spreads"
    assert all(path.startswith("sports") for path, query, _ in api.requests if query)
    [tip] = rows("--as-of", NOW, "value", "--model", "market")
    assert (tip["tier"], tip["selection"], tip["book"]) == ("value", "home", "skybet")


@pytest.mark.parametrize(
    "bad",
    [
        book("skybet", result(4.60, 3.70, 1.75)),
        book("skybet", result(1.01, 3.70, 4.60)),
        book("skybet", result(1.01, 17.0, 41.0)),
        book("skybet", market("h2h", (HOME, 1.01))),
        book("matchbook", result(1.05, 1.08, 1.08), result(900, 900, 900, "h2h_lay")),
        book("skybet", result(1.98, 3.50, 4.10, updated="2026-02-06T09:00:00Z")),
    ],
    ids=["swapped", "lone 1.01", "in play", "one side", "empty exchange", "hours old"],
)
def test_a_bad_price_is_no_value_and_leaves_the_consensus_alone(refresh, replay, bad):
    import_season(replay)
    refresh(event(*SOUND))
    _, before = home_chance(replay)
    refresh(event(*SOUND, bad))
    board, after = home_chance(replay)
    assert board.value == board.leads == []
    assert after == pytest.approx(before, abs=0.002)


def test_prices_wait_for_an_unsure_club_and_outlive_the_cache(refresh, replay):
    import_season(replay)
    clubs = ("Riverside Athletic", AWAY)
    report = refresh(event(book("coral", result(1.73, 3.7, 4.6, clubs=clubs)), clubs=clubs))
    assert report.questions == 1
    replay.cache.close()
    replay.cache.path.unlink()
    import_season(replay)
    assert [question.name for question in questions(replay)] == [clubs[0]]
    answer(replay, "E0", clubs[0], HOME)
    offers = find_value(replay, ["E0"]).fixtures[MATCH_ID].offers
    assert sorted(float(offer.odds) for offer in offers) == [1.73, 3.7, 4.6]


def test_prices_follow_their_match_when_its_clubs_are_respelled(refresh, replay):
    clubs = ("Ashmont FC", "Belwick FC")
    refresh(event(book("coral", result(1.73, 3.7, 4.6, clubs=clubs)), clubs=clubs))
    import_season(replay)
    fixtures = find_value(replay, ["E0"]).fixtures
    assert list(fixtures) == [MATCH_ID]
    assert len(fixtures[MATCH_ID].offers) == 3


def test_a_moved_match_stays_where_the_newest_reply_puts_it(refresh, replay):
    import_season(replay)
    refresh(event(*SOUND))
    refresh(event(*SOUND, kickoff="2026-02-11T19:45:00Z"))
    import_season(replay)
    [fixture] = find_value(replay, ["E0"]).fixtures.values()
    assert (fixture.match.match_id, fixture.match.date.day) == (MATCH_ID, 11)


def test_scores_are_bought_only_for_a_waiting_bet_and_settle_it(api, refresh, replay, run, rows):
    import_season(replay)
    refresh(event(*SOUND))
    run("--as-of", NOW, "bet", "add", MATCH_ID, "home", "--odds", 2, "--stake", 5, "--account", "A")
    assert plan_live(replay).scores == ()
    api.serve("sports/soccer_epl/scores", reply(200, [final(2, 1)], x_requests_last=2))
    said = run("--as-of", "2026-02-07T18:00", "sync", "--seasons", 1, "--live").stderr
    assert "up to 8 credits" in said
    assert rows("bet", "list")[0]["status"] == "won"


FAULTS = {
    "quota of credits is used up": (refusal(401, "OUT_OF_USAGE_CREDITS"), 1),
    "key is not valid": (refusal(401, "INVALID_KEY"), 1),
    "refused a parameter": (refusal(422, "INVALID_MARKET"), 1),
    "too many requests": (refusal(429, "EXCEEDED_FREQ_LIMIT"), 3),
    "HTTP 503": (reply(503), 1),
    "redirected": (reply(302, location=f"/elsewhere?apiKey={KEY}"), 1),
    "not a JSON list": (reply(200, {"message": KEY}), 1),
    "cut off": (cut_off(b"[" + b" " * 100 + b"]"), 1),
    "stalled": (stall, 1),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_each_failure_is_named_without_the_key(api, run, workspace, caplog, impatient, cause):
    caplog.set_level(logging.DEBUG)
    fault, attempts = FAULTS[cause]
    api.serve(ODDS, fault)
    api.serve("mmz4281/2526/E0.csv", reply(404))
    sync = ("--as-of", NOW, "sync", "--league", "E0", "--seasons", 1, "--live")
    said = run(*sync, fails=True).output
    assert cause in said
    assert cause in feed_trouble(workspace, ["E0"])
    assert api.paths.count(ODDS) == attempts
    assert "sports?apiKey=" in caplog.text
    assert KEY not in said + caplog.text
    assert not any(KEY.encode() in path.read_bytes() for path in workspace.folder.glob("*.*"))


def test_the_key_is_in_no_traceback_even_with_its_variables(api, replay):
    api.serve("sports", refusal(401, "INVALID_KEY"))
    with pytest.raises(UserError) as raised:
        plan_live(replay, ["E0"])
    shown = traceback.TracebackException.from_exception(raised.value, capture_locals=True)
    assert KEY not in "".join(shown.format())


def test_a_spent_quota_stops_the_calls_but_another_fault_does_not(api, replay):
    api.serve(ODDS, reply(503))
    api.serve("sports/soccer_efl_champ/odds", paid([event(*SOUND)], left=0))
    api.serve("sports/soccer_spl/odds", refusal(401, "OUT_OF_USAGE_CREDITS"))
    report = refresh_live(replay, plan_live(replay, ["E0", "E1", "SC0", "D1", "ROU"]))
    assert report.leagues == ("E1",)
    assert api.paths[-1] == "sports/soccer_spl/odds"
    assert "SC0 live prices, D1 live prices" in report.lines()[-1]
    assert "ROU: no live prices" in report.lines()[0]


@pytest.mark.parametrize(("status", "spent"), [(429, 0), (500, 3), (503, 3)])
def test_a_server_error_counts_against_the_budget(api, replay, impatient, status, spent):
    replay.update_settings(monthly_credits=3)
    api.serve(ODDS, reply(status))
    assert refresh_live(replay, plan_live(replay, ["E0"])).failed
    assert spent_this_month(replay) == spent


def test_the_key_and_the_coverage_may_come_from_the_settings(api, replay, monkeypatch):
    monkeypatch.delenv("SOCCERBET_ODDS_API_KEY")
    with pytest.raises(UserError, match="odds_api_key"):
        plan_live(replay, ["E0"])
    replay.update_settings(
        odds_api_key=KEY, live_books=("coral", "smarkets"), live_markets=("1x2",)
    )
    api.serve(ODDS, paid([]))
    plan = plan_live(replay, ["E0"])
    refresh_live(replay, plan)
    assert plan.cost == 1
    assert api.requests[-1][1]["bookmakers"] == "coral,smarkets"
    assert "regions" not in api.requests[-1][1]
