"""A match that has moved to the other club's ground, while some source still has the old one."""

from collections import defaultdict
from collections.abc import Sequence

from soccerbet_tui.core.identity.meetings import SAME_MATCH_DAYS
from soccerbet_tui.core.identity.reports import Source, StoredReport


def without_reversed(reports: Sequence[StoredReport]) -> Sequence[StoredReport]:
    """Drop the fixtures at the old ground. A result is never dropped.

    A live report marked as postponed says that the match has left that ground. Without one, a
    live report and another of the same day at the other ground go by their sources' ranks.
    """
    source = int(Source.LIVE)
    live = {frozenset((r.home, r.away)) for r in reports if r.source == source}
    if not live:
        return reports
    by_clubs = defaultdict(list)
    for report in reports:
        if (clubs := frozenset((report.home, report.away))) in live:
            by_clubs[clubs].append(report)
    dropped = set()
    for group in by_clubs.values():
        left = {r for r in group if not r.score and any(_has_left(r, other) for other in group)}
        rest = [report for report in group if report not in left]
        dropped |= left | {r for r in rest if any(_is_overruled(r, other) for other in rest)}
    return [report for report in reports if report not in dropped]


def _has_left(report: StoredReport, notice: StoredReport) -> bool:
    listed_again = report.source == Source.LIVE and report.edition > notice.edition
    return (
        notice.source == Source.LIVE
        and bool(notice.postponed)
        and notice.home == report.home
        and abs(notice.day - report.day) <= SAME_MATCH_DAYS
        and not listed_again
    )


def _is_overruled(report: StoredReport, other: StoredReport) -> bool:
    """Whether a better report has the same clubs at the other ground, within a day."""
    return (
        not report.score
        and Source.LIVE in (report.source, other.source)
        and report.home == other.away
        and abs(report.day - other.day) <= 1
        and (other.score is not None or other.source < report.source)
    )
