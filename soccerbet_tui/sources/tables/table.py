"""The one table reader: a header and its rows, out of a file as people really save it."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count, islice

import numpy as np

from soccerbet_tui.core.columns import map_distinct
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.text import clean
from soccerbet_tui.sources.tables.cells import NumberReader, read_numbers
from soccerbet_tui.sources.tables.sheets import RawSheet
from soccerbet_tui.sources.tables.unpacking import (
    HEAD_ROWS,
    MAX_BYTES,
    ROWS_BELOW,
    NotDataError,
    check_cells,
    header_score,
    read_sheets,
)

_NOT_IN_A_HEADING = re.compile(r"[^\w<>.]|_|(?<!\d)\.|\.(?!\d)")
_NOWHERE = MAX_BYTES  # A place beyond the end of any row.
_clean = lru_cache(maxsize=4096)(clean)


@lru_cache(maxsize=4096)
def heading(text: str) -> str:
    """A column's name without case, accents, spaces or punctuation: `Home Team` is `hometeam`."""
    return _NOT_IN_A_HEADING.sub(
        "", unicodedata.normalize("NFKD", text).casefold().replace(",", ".")
    )


class Table:
    """Rows under a header. Columns are asked for by name, in any spelling of that name."""

    def __init__(self, sheet: RawSheet, header_row: int) -> None:
        self.name = sheet.name
        self.titles = list(map(_clean, sheet.row(header_row)))
        self.headings = list(map(heading, self.titles))
        self.distinct_titles = _numbered(self.titles)
        # Where a name is repeated, its first column counts.
        self._places = {name: at for at, name in reversed(list(enumerate(self.headings))) if name}
        width = len(self.titles)
        check_cells(width * len(sheet))
        parts = list(self._parts(sheet, header_row))
        self.row_numbers = [row + 1 for rows, _ in parts for row in rows]
        self._texts = sheet.texts
        blocks = [sheet.codes(rows, [*places, _NOWHERE]) for rows, places in parts]
        self._codes = np.concatenate(blocks)  # The last column is blank.
        first = parts[0][0]
        widths = sheet.widths[first]
        wide = np.flatnonzero(widths > width).tolist()
        # Rows with numbers beyond the last column.
        self.overflowing = {at for at in wide if _has_number(sheet.row(first[at])[width:])}
        short = np.flatnonzero(widths < width - 2).tolist()  # They lack more than a score.
        # The last row, if the file ends part-way through it.
        is_cut_off = sheet.unfinished and short == [len(self) - 1] and len(self) > 1
        self.cut_off: int | None = short[0] if is_cut_off else None

    def __len__(self) -> int:
        return len(self._codes)

    def place(self, name: str) -> int | None:
        """The second column under a name is `name.1`."""
        place = self._places.get(heading(name))
        if place is None and name.endswith(".1") and self.headings.count(heading(name[:-2])) > 1:
            return self.headings.index(heading(name[:-2]), self._places[heading(name[:-2])] + 1)
        return place

    def has(self, *names: str) -> bool:
        return all(self.place(name) is not None for name in names)

    def find(self, *names: str) -> str | None:
        """The first of these alternatives that the table has."""
        return next(filter(self.has, names), None)

    def cells(self, *names: str) -> Sequence[str]:
        """The first of these columns that there is, as written; blanks if there is none."""
        return self.cells_at(self.place(self.find(*names) or ""))

    def cells_at(self, place: int | None) -> list[str]:
        if place is None:
            return [""] * len(self)
        cells: list[str] = self._texts.take(self._codes[:, place]).tolist()
        return cells

    def numbers(self, places: Sequence[int | None], read: NumberReader) -> Floats:
        """By row and place. A place that is None is read as blank."""
        chosen = np.array([-1 if place is None else place for place in places], np.intp)
        codes = self._codes.take(chosen, axis=1).astype(np.intp)
        used, values = np.zeros(len(self._texts), bool), np.empty(len(self._texts))
        used[codes] = True
        values[used] = read(self._texts[used])
        return values.take(codes)

    def column(self, *names: str) -> list[str]:
        """The same as `cells`, without stray spaces or control characters."""
        return self.column_at(self.place(self.find(*names) or ""))

    def column_at(self, place: int | None) -> list[str]:
        cells = self.cells_at(place)
        return cells if place is None else map_distinct(_clean, cells)

    def _parts(self, sheet: RawSheet, header_row: int) -> Iterator[tuple[list[int], Sequence[int]]]:
        """The filled rows under each header, and where our columns stand in them."""
        rows: list[int] = []
        places: Sequence[int] = range(len(self.headings))
        known = {lead for lead in set(sheet.leads) if heading(lead) in self._places}
        for at, lead in enumerate(sheet.leads[header_row + 1 :], header_row + 1):
            if lead in known and _same_header(row := sheet.row(at), self._places):
                yield rows, places
                # Files pasted together may not have the same columns in the same order.
                names, rows = list(map(heading, row)), []
                places = [names.index(n) if n and n in names else _NOWHERE for n in self.headings]
            elif lead:
                rows.append(at)
        yield rows, places


def read_tables(raw: bytes, most_rows: int | None = None) -> list[Table]:
    """One table for a CSV file, and one for each sheet of a workbook that has any."""
    tables = []
    for sheet in read_sheets(raw, most_rows):
        places = list(islice(compress(count(), sheet.leads), HEAD_ROWS))
        if (best := _header_among(map(sheet.row, places))) is not None:
            tables.append(Table(sheet, places[best]))
    if not tables:
        raise NotDataError("It is not a table: no row has two column names.")
    return tables


def _has_number(cells: list[str]) -> bool:
    return any(cell and not math.isnan(read_numbers[cell]) for cell in cells)


def _numbered(titles: Sequence[str]) -> list[str]:
    """A repeated `xG` becomes `xG.1`, as in pandas."""
    seen: Counter[str] = Counter()
    numbered = []
    for title in titles:
        numbered.append(f"{title}.{seen[title]}" if title and seen[title] else title)
        seen[title] += 1
    return numbered


def _header_among(rows: Iterator[list[str]]) -> int | None:
    """The first row that is nearly as like a header as any, and has more names than a title."""
    scores: list[float] = []
    head = list(islice(rows, ROWS_BELOW))
    for index, row in enumerate(head):
        head += islice(rows, 1)  # Most files need only the first few.
        scores.append(header_score(head, index))
        if scores[-1] >= max(len(row) * 0.9, 12):
            break
    best = max(scores, default=0)
    if best < 2:
        return None
    found = next(at for at, score in enumerate(scores) if score >= max(best * 0.7, min(best, 4)))
    # It may be the header of a second, wider file that was pasted under the first.
    return next(
        (at for at in range(found) if _same_header(head[at], map(heading, head[found]))), found
    )


def _same_header(row: list[str], headings: Iterable[str]) -> bool:
    ours, theirs = set(map(heading, row)) - {""}, set(headings) - {""}
    return len(ours & theirs) * 2 > max(min(len(ours), len(theirs)), 2)
