"""A match, and the name that it keeps whichever source it came from."""

import json
from datetime import date, datetime, tzinfo
from typing import NamedTuple

from soccerbet_tui.core.competitions import cutoff
from soccerbet_tui.core.text import slug

Score = tuple[int, int]


def make_match_id(league: str, season: str, home: str, away: str, meeting: int = 1) -> str:
    """`E0:2025-26:ashford:belmont:1`. It holds no date, so a postponed match keeps it."""
    return f"{league}:{season}:{slug(home)}:{slug(away)}:{meeting}"


class Ending(NamedTuple):
    """What followed the 90 minutes of a tie."""

    extra_time: Score | None = None  # The score at its end.
    penalties: Score | None = None
    shootout_winner: str = ""  # "home" or "away". Some sources give it without the penalties.

    def packed(self) -> str:
        return json.dumps(self)


_NOTHING = Ending()


def unpack_ending(packed: str | None) -> Ending:
    if not packed:
        return _NOTHING
    extra_time, penalties, winner = json.loads(packed)
    return Ending(extra_time and tuple(extra_time), penalties and tuple(penalties), winner)


class Match(NamedTuple):
    match_id: str
    league: str
    season: str  # "2025-26", or "2025" for a season within one year.
    date: date  # As the source gives it.
    kickoff: datetime | None  # UTC.
    home: str
    away: str
    meeting: int = 1  # Counts the season's meetings of these clubs at this ground.
    score: Score | None = None  # After 90 minutes, unless `may_include_extra_time`.
    looks_awarded: bool = False
    postponed: bool = False  # Called off, with no new date yet.
    unconfirmed: bool = False  # The score settles no bet: only a schedule gives it, for example.
    neutral: bool = False  # Neither side is at home.
    referee: str = ""
    may_include_extra_time: bool = False  # Such a score is `unconfirmed` too.
    round: str = ""  # Of a cup. For an international, its tournament.
    leg: int = 0  # 1 or 2 in a tie of two legs.
    ending: Ending = _NOTHING
    countries: tuple[str, str] = ("", "")  # The clubs', in Europe. Empty where unknown.
    first_leg: Score | None = None  # Of a second leg, with this match's home side first.

    @property
    def title(self) -> str:
        return f"{self.home} v {self.away}"

    def when(self, zone: tzinfo | None) -> str:
        """`Sat 15:00` in that zone, or the day alone where the time is unknown."""
        return f"{self.kickoff.astimezone(zone):%a %H:%M}" if self.kickoff else f"{self.date:%a}"

    def has_started(self, now: datetime) -> bool:
        return self.score is not None or now >= cutoff.starts_at(self.date, self.kickoff)

    def has_finished(self, now: datetime) -> bool:
        return self.score is not None or now >= cutoff.finishes_at(self.date, self.kickoff)
