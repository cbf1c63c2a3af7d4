"""An invented weekend, and the app opened on it."""

from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.app import SoccerbetApp
from tests.listings import store_matches
from tests.tui.driving import drive

FRIDAY, SATURDAY, TUESDAY = "2026-02-06T17:00", "2026-02-07T11:00", "2026-02-10"
ASHFORD = "E0:2025-26:ashford:belmont:1"
_BOOKS = ("B365", "BFD", "BV", "BW", "BFE", "Avg")
_USUAL = "2.05,3.4,3.6"
_OTHERS = ",".join([_USUAL] * 3) + ",2.14,3.6,3.85,2.07,3.38,3.55,-0.25,1.8,2.05,1.8,2.03"


def season(ashford="Ashford", generous=True, score="1,1"):
    """Bet365 is too long about Corby, if it is generous."""
    prices = ",".join(f"{book}{side}" for book in _BOOKS for side in "HDA")
    corby = "2.3,3.2,3.2" if generous else _USUAL
    return (
        f"Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,{prices},AHh,B365AHH,B365AHA,AvgAHH,AvgAHA\n"
        f"E0,31/01/2026,15:00,Belmont,Corby,3,0,{_USUAL},{_OTHERS}\n"
        f"E0,07/02/2026,12:30,{ashford},Belmont,{score},{_USUAL},{_OTHERS}\n"
        f"E0,07/02/2026,15:00,Corby,Denholm,{score},{corby},{_OTHERS}\n"
        f"E1,08/02/2026,14:00,Eastleigh,Fairview,{score},{_USUAL},{_OTHERS}\n"
    )


def store_weekend(workspace, **details):
    store_matches(workspace, season(**details))
    workspace.update_settings(model="market", timezone="Europe/London")


def replaying(workspace, moment=FRIDAY):
    return Workspace(workspace.folder, parse_moment(moment))


def opened(workspace, moment=FRIDAY, size=(120, 40)):
    return drive(SoccerbetApp(replaying(workspace, moment)), size)
