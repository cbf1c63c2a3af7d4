"""What the main screen is given to show. Its first paint needs these, but not how they are read."""

from collections.abc import Collection
from datetime import date, datetime, timedelta
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.cutoff import round_end
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.money import Bankroll
from soccerbet_tui.core.settings.settings import Settings
from soccerbet_tui.evaluation.fixture import Fixture

WEEK = timedelta(days=7)
# In place of a league: all that is followed, seven days at a time. No code has a colon.
EVERYTHING = ":all"


class Round(NamedTuple):
    league: str
    start: date
    end: date
    fixtures: list[Fixture]


class Stamp(NamedTuple):
    """Differs once any process changes anything that the app shows."""

    week: tuple[int, int]
    ledger: int
    settings: Settings


class FirstLook(NamedTuple):
    stamp: Stamp  # Taken before the rest was read.
    bankroll: Bankroll
    round: Round
    held: Collection[str]  # The ids of the matches with open bets.
    match_id: str | None  # Where the cursor starts.
    forms: dict[str, list[str]]  # That match's, by its id.


def empty_round(league: str, start: date) -> Round:
    end = start + WEEK - timedelta(days=1) if league == EVERYTHING else round_end(start)
    return Round(league, start, end, [])


def view_name(league: str) -> str:
    return "Today and this week" if league == EVERYTHING else competition(league).name


def next_up(matches: Collection[Match], now: datetime) -> Match | None:
    """The next match to start, or else one that is under way."""
    unfinished = [m for m in matches if not m.postponed and not m.has_finished(now)]
    return min(unfinished, key=lambda m: m.has_started(now), default=None)
