"""Whether a reported score is surely the one after 90 minutes, on which bets settle."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import Competition, Format
from soccerbet_tui.core.competitions.matches import unpack_ending
from soccerbet_tui.core.competitions.ties import has_table
from soccerbet_tui.core.identity.reports import Source, StoredReport

SPRING_PLAY_OFFS = (5, 6)  # Months.
_AUTUMN_PLAY_OFFS = (11, 12)
_TITLE_PLAY_OFFS = (4, 5, 6, 10, 11, 12)
_LIVE, _SCHEDULE = Source.LIVE.value, Source.SCHEDULE.value  # Quicker, match after match.


class Doubts(NamedTuple):
    unconfirmed: bool = False
    may_include_extra_time: bool = False


_NONE, _UNCONFIRMED, _EXTRA_TIME = Doubts(), Doubts(True), Doubts(True, True)


def doubts(
    known: Competition, meeting: int, result: StoredReport, group: Sequence[StoredReport]
) -> Doubts:
    """`result` is the report whose score stands, among the `group` that tell of one match."""
    if result.home_goals is None:
        return _NONE
    if not known.is_league:
        return _in_cup(result, group)
    if result.source == _LIVE and _may_be_play_off(known, meeting, result, group):
        return _EXTRA_TIME
    if result.source != _SCHEDULE:
        return _NONE
    # Schedules' scores are often wrong.
    return Doubts(all(r.source == Source.SCHEDULE for r in group if r.score == result.score))


def went_on_though_decided(report: StoredReport) -> bool:
    """Whether a tie went on after a score that was not level, as only a second leg can."""
    extra_time, penalties, _ = unpack_ending(report.ending)
    return bool(extra_time or penalties) and report.home_goals != report.away_goals


def _in_cup(result: StoredReport, group: Sequence[StoredReport]) -> Doubts:
    if result.ending:
        agreeing = (None, result.score, unpack_ending(result.ending).extra_time)
        return _NONE if all(report.score in agreeing for report in group) else _UNCONFIRMED
    return _NONE if any(has_table(report.round) for report in group) else _EXTRA_TIME


def _may_be_play_off(
    league: Competition, meeting: int, result: StoredReport, group: Sequence[StoredReport]
) -> bool:
    """Live scores list play-offs under their league, and do not say if they count extra time."""
    month = date.fromordinal(result.day).month
    if league.format is Format.PLAY_OFFS:
        return month in _TITLE_PLAY_OFFS
    if month not in (_AUTUMN_PLAY_OFFS if league.calendar_year else SPRING_PLAY_OFFS):
        return False
    # The main leagues' fixture lists and schedules hold the regular season.
    is_listed = league.football_data == "main" and any(r.source != Source.LIVE for r in group)
    return not is_listed or (meeting > 1 and league.format is Format.DOUBLE)
