"""Which reports of two clubs at one ground are the same match, and whose word stands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property, reduce
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import Competition, Format, competition
from soccerbet_tui.core.competitions.cutoff import cutoff_day
from soccerbet_tui.core.competitions.matches import unpack_ending
from soccerbet_tui.core.competitions.statistics import merge_statistics
from soccerbet_tui.core.competitions.ties import TieMatch, is_neutral, number_legs
from soccerbet_tui.core.identity import ninety_minutes
from soccerbet_tui.core.identity.reports import Source, StoredReport

SAME_MATCH_DAYS = 3  # Sources differ by a time zone, or by a move for television.
_REARRANGED_DAYS = 42  # Clubs that meet twice at one ground do so further apart than this.
# Plain numbers are quicker, row after row.
_RESULTS, _OWN, _STATISTICS = map(int, (Source.RESULTS, Source.OWN, Source.STATISTICS))
_LISTS_THE_NEXT_DAYS = (Source.FIXTURES, Source.LIVE)


class Meeting(NamedTuple):
    """A match: its facts are the lead report's, with gaps filled from those that agree with it."""

    number: int
    facts: StoredReport
    lapsed: bool  # Later results have come, and it is not among them.
    early_from: int  # The ids of the reports whose prices it takes.
    closing_from: int
    unconfirmed: bool  # Its score is not to settle a bet.
    may_include_extra_time: bool = False
    leg: int = 0
    countries: tuple[str, str] = ("", "")


def find_meetings(league: str, reports: Sequence[StoredReport]) -> Iterator[Meeting]:
    """One league's season, from reports whose clubs are already under their own names."""
    known = competition(league)
    meetings = _meetings(known, reports)
    return meetings if known.is_league else _as_ties(known, list(meetings))


def _as_ties(cup: Competition, meetings: list[Meeting]) -> Iterator[Meeting]:
    pairings = []
    for facts in (meeting.facts for meeting in meetings):
        day = date.fromordinal(facts.day)
        neutral = is_neutral(cup, facts.round, day) if facts.neutral is None else facts.neutral
        pairings.append(TieMatch(day, facts.home, facts.away, facts.round, bool(neutral)))
    for meeting, pairing, leg in zip(meetings, pairings, number_legs(cup, pairings), strict=True):
        tie = meeting._replace(facts=meeting.facts._replace(neutral=int(pairing.neutral)), leg=leg)
        if leg != 2 and ninety_minutes.went_on_though_decided(tie.facts):
            tie = tie._replace(unconfirmed=True, may_include_extra_time=True)
        yield tie


def _meetings(known: Competition, reports: Sequence[StoredReport]) -> Iterator[Meeting]:
    by_pair: dict[tuple[str, str], list[StoredReport]] = defaultdict(list)
    for report in reports:
        by_pair[report.home, report.away].append(report)
    season = _Season(known, reports)
    for pair in by_pair.values():
        if len(pair) > 1:
            yield from season.meetings(pair)
        elif pair[0].source < _STATISTICS:
            yield season.meeting(1, pair)


def _has_repeats(listed: Sequence[StoredReport]) -> bool:
    """Whether clubs meet more than once at one ground. A few rearranged rows do not count."""
    played = [report for report in listed if report.home_goals is not None]
    return _pairs(played) < len(played) or 1.5 * _pairs(listed) < len(listed)


def _pairs(reports: Sequence[StoredReport]) -> int:
    return len({(report.home, report.away) for report in reports})


def _combined(
    known: Competition, number: int, lead: StoredReport, group: list[StoredReport], lapsed: bool
) -> Meeting:
    agreeing = [
        report
        for report in group
        if abs(report.day - lead.day) <= SAME_MATCH_DAYS
        or (report.score and report.score == group[0].score)
    ]
    that_day = [report for report in agreeing if report.day == lead.day]
    # Prices from another round were for a match that was then called off.
    that_round = [r for r in agreeing if cutoff_day(r.day) == cutoff_day(lead.day)]
    early = next((r for r in that_round if r.early_checksum is not None), lead)
    closing = next((r for r in agreeing if r.closing_checksum is not None), lead)
    scored = [report for report in agreeing if report.score]
    result = next((report for report in scored if report.ending), scored[0] if scored else lead)
    # Other sources' corners and cards would count extra time too.
    counted = [result] if unpack_ending(result.ending).extra_time else agreeing
    facts = lead._replace(
        kickoff=next((r.kickoff for r in that_day if r.kickoff is not None), None),
        home_goals=result.home_goals,
        away_goals=result.away_goals,
        looks_awarded=result.looks_awarded,
        postponed=max(report.postponed for report in that_day),
        statistics=reduce(merge_statistics, [report.statistics for report in counted]),
        early_checksum=early.early_checksum,
        closing_checksum=closing.closing_checksum,
        neutral=next((r.neutral for r in agreeing if r.neutral is not None), None),
        referee=next((r.referee for r in agreeing if r.referee), ""),
        round=next((r.round for r in agreeing if r.round), ""),
        ending=result.ending or next((r.ending for r in agreeing if r.ending), None),
    )
    doubts = ninety_minutes.doubts(known, number, result, agreeing)
    lapsed = lapsed and not result.score
    return Meeting(number, facts, lapsed, early.report_id, closing.report_id, *doubts)


def _makes_a_match(group: list[StoredReport]) -> bool:
    """A file of statistics only adds to matches that another source has."""
    return any(report.source < _STATISTICS for report in group)


def _trust(report: StoredReport) -> tuple[bool, int, int, int]:
    return report.home_goals is None, report.source, -report.edition, -report.day


class _Season:
    def __init__(self, known: Competition, reports: Sequence[StoredReport]) -> None:
        self.competition, self._reports = known, reports

    @cached_property
    def meet_once(self) -> bool:
        known = self.competition
        usual = known.football_data == "main" and known.format is Format.DOUBLE
        by_source = ([r for r in self._reports if r.source == each] for each in (_RESULTS, _OWN))
        return usual and not any(map(_has_repeats, by_source))

    @cached_property
    def last_result(self) -> int:
        played = (report for report in self._reports if report.home_goals is not None)
        return max((report.day for report in played if report.source == _RESULTS), default=0)

    def has_lapsed(self, report: StoredReport) -> bool:
        return report.home_goals is None and report.day < self.last_result

    def meetings(self, reports: list[StoredReport]) -> Iterator[Meeting]:
        groups = sorted(filter(_makes_a_match, self._groups(reports)), key=self._first_listed)
        for number, group in enumerate(groups, 1):
            yield self.meeting(number, group)

    def meeting(self, number: int, group: list[StoredReport]) -> Meeting:
        if len(group) > 1:
            lead = self._lead(group)
            return _combined(self.competition, number, lead, group, self.has_lapsed(lead))
        only = group[0]
        unsure, extra = ninety_minutes.doubts(self.competition, number, only, group)
        own_id = only.report_id
        return Meeting(number, only, self.has_lapsed(only), own_id, own_id, unsure, extra)

    def _groups(self, reports: list[StoredReport]) -> list[list[StoredReport]]:
        """First the reports that agree on the date; then each such group that was moved."""
        on_date: list[list[StoredReport]] = []
        for report in sorted(reports, key=_trust):
            near = [group for group in on_date if _same_date(group[0], report)]
            if near:
                min(near, key=lambda group: abs(group[0].day - report.day)).append(report)
            else:
                on_date.append([report])
        groups: list[list[StoredReport]] = []
        for moved in on_date:
            if homes := [group for group in groups if self._moved_to(moved, group)]:
                home = min(homes, key=lambda group: abs(group[0].day - moved[0].day))
                home[:] = sorted(home + moved, key=_trust)
            else:
                groups.append(moved)
        return groups

    def _moved_to(self, moved: list[StoredReport], group: list[StoredReport]) -> bool:
        report, lead = moved[0], group[0]
        if report.source == Source.RESULTS and report.score:
            return False
        overtaken = report.day < self.last_result
        follows_result = lead.score is not None and report.day > lead.day
        if self.meet_once:
            return overtaken or not (follows_result and _is_another_meeting(moved, group))
        if _listed_together(moved, group):
            return False
        if report.score:
            return overtaken and report.score == lead.score
        if follows_result and report.source != Source.SCHEDULE:
            return False
        earlier = moved if report.day < lead.day else group
        called_off = any(each.postponed or self.has_lapsed(each) for each in earlier)
        return called_off or abs(report.day - lead.day) <= _REARRANGED_DAYS

    def _lead(self, group: list[StoredReport]) -> StoredReport:
        """The most trusted report, unless its date passed unplayed and another has a new one."""
        if group[0].score is not None:
            lead = group[0]
            # football-data.co.uk's date stands even where another source brought the score.
            return min((r for r in group if abs(r.day - lead.day) <= 1), key=lambda r: r.source)
        void = {report.day for report in group if report.postponed}
        standing = (r for r in group if r.day not in void and not self.has_lapsed(r))
        return next(standing, group[0])

    def _first_listed(self, group: list[StoredReport]) -> int:
        """Meetings are numbered by their first dates, so that a postponed one keeps its number."""
        lead = group[0]
        return min(report.day for report in group if report is lead or report.score is None)


def _is_another_meeting(later: list[StoredReport], played: list[StoredReport]) -> bool:
    """Whether a fixture was listed when the result was known, and so is not its old date."""
    if later[0].source == Source.LIVE:  # It looks weeks ahead, and keeps stale events.
        return date.fromordinal(later[0].day).month in ninety_minutes.SPRING_PLAY_OFFS
    if later[0].source == Source.SCHEDULE:
        return False
    return later[0].source == Source.FIXTURES or _listed_together(later, played)


def _same_date(lead: StoredReport, report: StoredReport) -> bool:
    in_one_file = lead.edition == report.edition and report.source in (_RESULTS, _OWN)
    two_results = (
        lead.source == report.source
        and report.score is not None
        and (in_one_file or report.score != lead.score)
    )
    gap = abs(lead.day - report.day)
    return gap == 0 or (gap <= SAME_MATCH_DAYS and not two_results)


def _listed_together(one: list[StoredReport], other: list[StoredReport]) -> bool:
    """Two rows of one file are two matches, unless the file is one that keeps stale rows."""
    ours, theirs = (
        {
            (report.source, report.edition)
            for report in group
            if report.source not in _LISTS_THE_NEXT_DAYS and not report.postponed
        }
        for group in (one, other)
    )
    return bool(ours & theirs)
