"""What a source's new listing does to what it said before."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from soccerbet_tui.core.reports import StoredReport

Key = tuple[int, str, str]  # Day, home and away.

REDATED_DAYS = 45  # How far outside a listing's own dates a corrected row may have been.


class Revision(NamedTuple):
    added: list[StoredReport]
    restated: list[tuple[StoredReport, StoredReport]]  # As stored, and as it should now be.
    withdrawn: list[StoredReport]


def revise(stored: Mapping[Key, StoredReport], listed: Mapping[Key, StoredReport]) -> Revision:
    """A row that is merely missing stays. It goes only for one that corrects its date or a name."""
    restated = [
        (stored[key], _merged(stored[key], new)) for key, new in listed.items() if key in stored
    ]
    added = {key: new for key, new in listed.items() if key not in stored}
    missing = [old for key, old in stored.items() if key not in listed]
    withdrawn = []
    # A listing that repeats little of what is stored adds to it, and is not a new version of it.
    if missing and added and len(restated) >= min(len(missing), len(added)):
        rivals = {clue: key for key, new in added.items() for clue in _clues(new)}
        for old in missing:
            key = next((rivals[clue] for clue in _clues(old) if rivals.get(clue) in added), None)
            if key is None:
                continue
            new = added[key]
            if old.edition > new.edition:
                if _may_replace(old, new):
                    del added[key]
            elif _may_replace(new, old):
                withdrawn.append(old)
    return Revision(list(added.values()), restated, withdrawn)


def _clues(report: StoredReport) -> Iterator[tuple[object, str]]:
    # No club plays twice in a day.
    yield report.day, report.home
    yield report.day, report.away
    yield report.home, report.away


def _may_replace(later: StoredReport, earlier: StoredReport) -> bool:
    if earlier.score is None:
        return True
    close = abs(later.day - earlier.day) <= REDATED_DAYS
    return close and sorted(later.score or ()) == sorted(earlier.score)


def _merged(old: StoredReport, new: StoredReport) -> StoredReport:
    """The later edition's word, with its blanks filled from the other: nothing is wiped."""
    later, earlier = (new, old) if new.edition >= old.edition else (old, new)
    result = earlier if later.score is None else later
    return later._replace(
        report_id=old.report_id,
        kickoff=_first(later.kickoff, earlier.kickoff),
        home_goals=result.home_goals,
        away_goals=result.away_goals,
        looks_awarded=result.looks_awarded,
        statistics=result.statistics or later.statistics or earlier.statistics,
        early_checksum=_first(later.early_checksum, earlier.early_checksum),
        closing_checksum=_first(later.closing_checksum, earlier.closing_checksum),
    )


def _first(preferred: int | None, other: int | None) -> int | None:
    return other if preferred is None else preferred
