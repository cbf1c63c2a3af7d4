"""Bets on halves, corners and cards, from the file's statistics to the money."""

import io
from contextlib import closing
from fractions import Fraction

import pytest

from soccerbet_tui.core.ledger.bets import Leg
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.ledger.corrections import reopen_bet
from soccerbet_tui.services.ledger.exporting import write_ledger
from soccerbet_tui.services.ledger.history_import import import_history
from soccerbet_tui.services.ledger.recording import draft_bet, get_bet, place_bet
from soccerbet_tui.services.ledger.review import Decision, decide, review_queue
from soccerbet_tui.services.ledger.settlement import settle, type_score
from soccerbet_tui.services.ledger.undo import undo
from soccerbet_tui.services.workspace import Workspace
from tests.ledgers import ASHFORD, CORBY, place, place_legs, state, travel
from tests.listings import store_matches

WON, LOST, REVIEW = ("won", 110_00), ("lost", -100_00), ("review", None)
HEADER = "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,HTHG,HTAG,HC,AC,HY,AY,HR,AR"


def result(ws, corners="7,3", reds="0,0", half="0,1", yellows="2,2"):
    """Ashford win 2-1 from 0-1 at half-time, with two yellows each. Corby lose."""
    travel(ws, "2026-02-09T09:00")
    lines = (
        f"E0,07/02/2026,15:00,Ashford,Belmont,2,1,{half},{corners},{yellows},{reds}",
        "E0,07/02/2026,15:00,Corby,Denholm,0,1,0,0,5,5,1,1,0,0",
    )
    store_matches(ws, "\n".join((HEADER, *lines)))


def reasons(ws):
    return [question.reason for question in review_queue(ws)]


def test_each_market_settles_itself(ws):
    expected = {
        "ht away": WON,
        "ht over 1.5": LOST,
        "2h over 1.5": WON,
        "htft away/home": WON,
        "htft home/home": LOST,
        "home over 1.5": WON,
        "home to nil": LOST,
        "home -1 3way": LOST,
        "draw -1 3way": WON,
        "away +2 3way": WON,
        "corners over 9.5": WON,
        "corners over 10": ("push", 0),
        "corners under 10.25": ("half-won", 55_00),
        "corners away over 3.5": LOST,
        "corners home -3.5": WON,
        "cards under 3.5": LOST,
        "cards away over 1.5": WON,
        "home & ht away & corners over 9.5": WON,
    }
    ids = {text: place(ws, selection=text) for text in expected}
    result(ws)
    assert {text: state(ws, bet_id) for text, bet_id in ids.items()} == expected


@pytest.mark.parametrize(
    ("selection", "ending"),
    [
        ("cards over 3.5", WON),
        ("cards over 4.5", REVIEW),
        ("cards over 6.5", REVIEW),
        ("cards over 7.5", LOST),
        ("cards away over 2.5", LOST),
        ("cards home -0.5", REVIEW),
        ("away & cards over 4.5", LOST),
        ("home & cards over 4.5", REVIEW),
    ],
)
def test_a_red_card_goes_to_review_only_if_its_worth_decides_the_bet(ws, selection, ending):
    place(ws, selection=selection)
    result(ws, reds="1,0")
    assert state(ws, 1) == ending
    if ending == REVIEW:
        assert "yellows 2-2 and reds 1-0" in review_queue(ws)[0].text
        decide(ws, 1, Decision.WON)
        assert state(ws, 1) == WON


def test_a_missing_statistic_goes_to_review_and_settles_when_it_comes(ws):
    place(ws, selection="corners over 9.5")
    lost_anyway = place_legs(ws, [(ASHFORD, "corners over 9.5", "2"), (CORBY, "home", "2")])
    result(ws, corners=",")
    assert (state(ws, 1), reasons(ws)) == (REVIEW, ["no-statistic"])
    assert state(ws, lost_anyway) == ("lost", -10_00)
    result(ws)
    assert (state(ws, 1), reasons(ws)) == (WON, [])


@pytest.mark.parametrize(
    ("selection", "correction", "words"),
    [
        (
            "corners over 9.5",
            {"corners": "6,3"},
            "on corners 7-3, but the source now says corners 6-3",
        ),
        ("cards over 3.5", {"yellows": "2,1"}, "says yellows 2-1"),
        ("ht away", {"half": "1,1"}, "says half time 1-1"),
        ("home & 2h over 1.5", {"half": "1,1"}, "says half time 1-1"),
    ],
)
def test_a_corrected_statistic_sends_a_settled_bet_to_review(ws, selection, correction, words):
    place(ws, selection=selection)
    unaffected = place(ws, selection="corners home over 4.5" if "half" in correction else "ht away")
    result(ws)
    result(ws, **correction)
    assert (state(ws, 1), state(ws, unaffected)) == (("review", 110_00), WON)
    assert words in review_queue(ws)[0].text
    decide(ws, 1, Decision.ACCEPT)
    settle(ws)
    assert (state(ws, 1), reasons(ws)) == (LOST, [])
    undo(ws)
    settle(ws)
    assert state(ws, 1) == ("review", 110_00)


def test_a_kept_statistic_is_asked_about_again_only_after_another_correction(ws):
    place(ws, selection="corners over 9.5")
    result(ws)
    result(ws, corners="6,3")
    result(ws)
    assert state(ws, 1) == WON
    result(ws, corners="6,3")
    decide(ws, 1, Decision.KEEP)
    settle(ws)
    assert state(ws, 1) == WON
    result(ws, corners="5,3")
    assert reasons(ws) == ["recounted"]


def test_a_typed_score_waits_for_the_statistics(ws):
    place(ws, selection="ht away")
    travel(ws, "2026-02-07T18:00")
    type_score(ws, ASHFORD, (2, 1))
    assert state(ws, 1) == ("open", None)
    result(ws)
    assert state(ws, 1) == WON


def test_a_reopened_bet_waits_for_the_user(ws):
    place(ws, selection="ht away")
    result(ws)
    reopen_bet(ws, 1)
    settle(ws)
    assert state(ws, 1) == REVIEW
    decide(ws, 1, Decision.ACCEPT)
    assert state(ws, 1) == WON


def test_open_bets_held_as_text_are_offered_their_reading(ws):
    for words in ("Over 9.5 corners", "Half-time draw", "Ashford & Smith to be booked"):
        leg = Leg(find_match(ws, ASHFORD), words, Fraction(21, 10))
        place_bet(ws, draft_bet(ws, [leg], 100_00, "Bet365"))
    result(ws)
    assert (reasons(ws), state(ws, 1)) == (["reading", "reading"], ("open", None))
    decide(ws, 1, Decision.ACCEPT)
    decide(ws, 2, Decision.KEEP)
    assert (state(ws, 1), get_bet(ws, 1).pick) == (WON, "Corners over 9.5")
    assert (state(ws, 2), reasons(ws)) == (("open", None), [])


@pytest.mark.parametrize("style", ["csv", "json"])
def test_a_correction_survives_an_export(ws, tmp_path, style):
    for selection in ("corners over 9.5", "corners over 8.5"):
        place(ws, selection=selection)
    result(ws)
    result(ws, corners="5,3")
    decide(ws, 2, Decision.KEEP)
    write_ledger(ws, text := io.StringIO(), style)
    with closing(Workspace(tmp_path / "empty")) as empty:
        import_history(empty, "ledger", text.getvalue().encode())
        assert [get_bet(empty, n) for n in (1, 2)] == [get_bet(ws, n) for n in (1, 2)]
