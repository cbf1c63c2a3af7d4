"""Telling which rows of a file are ones that the ledger has already, perhaps since edited."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from soccerbet_tui.core.ledger.row_facts import BetOrMovement, RowFacts


@dataclass(eq=False, slots=True)
class RowToPair:
    """A row of the file, a row of an earlier one, or something recorded by hand."""

    record: BetOrMovement
    facts: RowFacts
    row_key: str
    identified: bool = False  # Its key comes from a bookmaker's id, or from an export.
    key: str = ""  # Of its bet or movement, once that is in the ledger.
    sheet: int = 0
    file: str = ""  # Empty for what was recorded by hand.
    removed: bool = False  # The user has since removed its bet.

    @property
    def stem(self) -> str:
        """The key without the number that tells identical rows apart."""
        return self.row_key.partition("-")[0]


class Pair(NamedTuple):
    old: RowToPair
    new: RowToPair
    certain: bool  # They are one bet, whatever else differs.


class Pairing(NamedTuple):
    pairs: list[Pair]
    added: list[RowToPair]
    missing: list[RowToPair]  # Earlier rows of this sheet that it no longer has.
    sheet: int  # The earlier sheet that this file most resembles, or 0.


Likeness = Callable[[RowToPair], Hashable]  # Rows are alike if this is equal, and not None.


def _by(names: str) -> Likeness:
    return attrgetter(*(f"facts.{name}" for name in names.split()))


def _day_and_month_swapped(row: RowToPair) -> Hashable:
    day = row.facts.date
    return day.year, frozenset((day.day, day.month)), _TERMS(row)


_TERMS = _by("match selection odds stake account type")
# Identical rows are first told apart by their results and notes, so that their order is free.
# A key covers the terms as they were written, which a newly stored match may have respelled.
_SAME: tuple[Likeness, ...] = (
    lambda row: (row.stem, row.facts.time, row.facts.result, row.facts.note, row.facts.tags),
    lambda row: row.facts,
    lambda row: (row.stem, row.facts.time, row.facts.result),
    lambda row: (row.stem, row.facts.time, row.facts.note, row.facts.tags),
    lambda row: (row.stem, row.facts.time),
    lambda row: (_TERMS(row), row.facts.date, row.facts.time),
)
_ALIKE: tuple[Likeness, ...] = (
    lambda row: row.stem,
    _by("day match selection odds stake account type"),
    _by("day match selection account type"),
    _by("day match odds stake account"),
    _by("day match selection odds stake"),
    _day_and_month_swapped,
)
# Too little to go on, unless the file is a later version of the same sheet.
_FAINTLY_ALIKE = (_TERMS, _by("date selection odds stake account"), _by("date match account"))
_SURELY_NO_COINCIDENCE = 3
_MOST_COMPARED = 50  # Of rows that are alike, so that the work cannot grow as their square.


class _Pairer:
    def __init__(self, earlier: list[RowToPair], rows: list[RowToPair]) -> None:
        self.old, self.new = earlier, rows

    def take(
        self, likenesses: tuple[Likeness, ...], allowed: Callable[[RowToPair, RowToPair], object]
    ) -> list[tuple[RowToPair, RowToPair]]:
        """Pairs each new row with the first old one that is alike, and sets both aside."""
        pairs = []
        for likeness in likenesses:
            if not (self.old and self.new):
                break
            waiting: dict[Hashable, deque[RowToPair]] = defaultdict(deque)
            for old in self.old:
                waiting[likeness(old)].append(old)
            for new in self.new:
                alike = waiting.get(likeness(new), deque())
                for _, old in zip(range(_MOST_COMPARED), alike, strict=False):
                    if allowed(old, new):
                        alike.remove(old)
                        pairs.append((old, new))
                        break
            taken = {row for pair in pairs for row in pair}
            self.old = [row for row in self.old if row not in taken]
            self.new = [row for row in self.new if row not in taken]
        return pairs


def pair_rows(
    earlier: list[RowToPair], rows: list[RowToPair], file: str, *, is_download: bool
) -> Pairing:
    """Match a file's rows with earlier ones. A bookmaker's download never has missing rows."""
    sizes = Counter(row.sheet for row in earlier)
    pairer = _Pairer(sorted(earlier, key=lambda row: row.file != file), rows)
    same = pairer.take((attrgetter("row_key"),), lambda old, new: new.identified)
    same += pairer.take(_SAME, lambda old, new: old.file and not new.identified)
    shared = Counter(old.sheet for old, _ in same)

    pairer.old = sorted(
        (row for row in pairer.old if not row.removed), key=lambda row: row.sheet not in shared
    )
    alike = pairer.take(_ALIKE, lambda old, new: _may_be_one(old, new) and _times_fit(old, new))
    faint = []
    if not is_download:
        faint = pairer.take((*_ALIKE, *_FAINTLY_ALIKE), lambda old, new: old.sheet)

    # A sheet is this one's earlier version if they share a row, if half of its rows are alike,
    # or if one is and the file has the same name.
    resembling = Counter(old.sheet for old, _ in alike)
    for sheet, count in Counter(old.sheet for old, _ in faint).items():
        is_named = any(old.file == file for old, _ in faint if old.sheet == sheet)
        resembling[sheet] += count if is_named or count >= _SURELY_NO_COINCIDENCE else 0
    versions = set(shared) | {x for x, count in resembling.items() if 2 * count >= sizes[x]}
    versions |= {old.sheet for old, _ in alike if old.file == file}
    versions = set() if is_download else versions - {0}

    alike += [(old, new) for old, new in faint if old.sheet in versions]
    paired = {new for _, new in (*same, *alike)}
    return Pairing(
        [Pair(*pair, certain=True) for pair in same] + [Pair(*x, certain=False) for x in alike],
        [row for row in rows if row not in paired],
        [row for row in pairer.old if row.sheet in versions],
        max(versions, key=lambda sheet: (shared[sheet] + resembling[sheet], sheet), default=0),
    )


def _may_be_one(old: RowToPair, new: RowToPair) -> bool:
    """Whether two rows can be one bet. Rows with different bookmakers' ids cannot."""
    return not (old.identified and new.identified and "-" in old.row_key and "-" in new.row_key)


def _times_fit(old: RowToPair, new: RowToPair) -> bool:
    """Whether the rows' times allow them to be one bet. One recorded by hand fits any time."""
    times = old.facts.time, new.facts.time
    return None in times or times[0] == times[1] or not old.file
