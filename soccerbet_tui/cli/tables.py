"""Text in aligned columns, fitted to a width without cutting a number."""

import json
import textwrap
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from soccerbet_tui.cli.columns import Columns, Kind

_LINES_A_BLOCK = 2_000
_GAP = 2
_ROOMY_TEXT, _NARROWEST_TEXT = 24, 12
# Left out first where room is short, in this order. Others go from the right, but profit, or a
# table's only figure, goes last.
_MINOR = (
    "season match_id kickoff smallest_stake largest_stake mean_stake growth leagues saved_at "
    "shown_at model won distance brier max_drawdown commission expected staked league probability"
)


class TextTable:
    """Not rich.Table, which takes minutes over a full cache and cuts numbers to fit."""

    def __init__(self, columns: Columns, lines: Iterator[list[str]], room: int) -> None:
        """With no `room`, every column is whole."""
        self._names, self._room = list(columns), room
        self._is_text = [kind is Kind.TEXT for kind in columns.values()]
        times = (x in ("at", "kickoff") or x.endswith("_at") for x in columns)
        self._wrapping = {n for n, is_time in enumerate(times) if self._is_text[n] and not is_time}
        cells, self._blocks, self._length = [0] * len(columns), [], 0
        # No line can be printed until all are measured, so they wait packed.
        while block := list(islice(lines, _LINES_A_BLOCK)):
            measured = zip(cells, zip(*block, strict=True), strict=True)
            cells = [max(width, *map(_width, column)) for width, column in measured]
            self._blocks.append(zlib.compress(json.dumps(block).encode(), 1))
            self._length += len(block)
        self._widths = {n: max(cells[n], len(name)) for n, name in enumerate(self._names)}
        self.left_out: list[str] = []
        self._is_upright = self._length == 1 and self._excess() > 0
        if self._excess() > 0 and not self._is_upright:
            self._fit(cells)

    def heading(self) -> list[str]:
        if self._is_upright:
            return []
        words = [
            textwrap.wrap(self._names[n].replace("_", " "), width)
            if len(self._names[n]) > width
            else [self._names[n]]
            for n, width in self._widths.items()
        ]
        depth = max(map(len, words), default=0)
        return list(self._side_by_side([[""] * (depth - len(each)) + each for each in words]))

    def body(self) -> Iterator[str]:
        for packed in self._blocks:
            for line in json.loads(zlib.decompress(packed)):
                if self._is_upright:
                    yield from self._upright(line)
                else:
                    cells = (_wrapped(line[n], width) for n, width in self._widths.items())
                    yield from self._side_by_side(cells)

    def _excess(self, widest_text: int = 10**6) -> int:
        cap = dict.fromkeys(self._wrapping, widest_text)
        widths = [min(width, cap.get(place, width)) for place, width in self._widths.items()]
        return sum(widths) + _GAP * (len(widths) - 1) - self._room if self._room else 0

    def _fit(self, cells: list[int]) -> None:
        """Stack headings, leave out empty and minor columns, wrap text, and then leave out more."""
        names = self._names
        self._widths = {
            n: max(cells[n], *map(len, name.split("_")))
            for n, name in enumerate(names)
            if cells[n] or not self._length
        }
        # The first column says what a row is about, unless it is only an id.
        minor = [names.index(x) for x in _MINOR.split() if x in names[names[0] != "match_id" :]]
        figures = [name for name, is_text in zip(names, self._is_text, strict=True) if not is_text]
        answer = figures[0] if len(figures) == 1 else "profit"
        minor = [place for place in minor if names[place] != answer]
        rest = sorted([*self._widths][:0:-1], key=lambda place: names[place] == answer)
        for places, text in ((minor, _ROOMY_TEXT), (rest, _NARROWEST_TEXT)):
            for place in places:
                if self._excess(text) > 0 and self._widths.pop(place, 0) and self._length:
                    self.left_out.append(names[place])
        wrapping = self._wrapping & self._widths.keys()
        for _ in range(self._excess() if wrapping else 0):
            widest = max(wrapping, key=self._widths.__getitem__)
            self._widths[widest] = max(self._widths[widest] - 1, 1)

    def _side_by_side(self, cells: Iterable[Sequence[str]]) -> Iterator[str]:
        for line in zip_longest(*cells, fillvalue=""):
            aligned = []
            for cell, (place, width) in zip(line, self._widths.items(), strict=True):
                padding = " " * (width - _width(cell))
                aligned.append(cell + padding if self._is_text[place] else padding + cell)
            yield (" " * _GAP).join(aligned).rstrip()

    def _upright(self, line: list[str]) -> Iterator[str]:
        """One long row, as a name and a value on each line."""
        indent = max(map(len, self._names)) + _GAP
        for name, cell in zip(self._names, line, strict=True):
            for number, part in enumerate(_wrapped(cell, self._room - indent) if cell else ()):
                yield ("" if number else name).ljust(indent) + part


def _wrapped(text: str, width: int) -> list[str]:
    return [text] if _width(text) <= width else textwrap.wrap(text, max(width, 1))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)
