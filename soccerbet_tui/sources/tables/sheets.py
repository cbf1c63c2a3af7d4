"""A sheet's cells, held as numbers that stand for their texts.

A file repeats few texts. Each is then kept once and parsed once, and arrays do the rest.
"""

import csv
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import ArrayLike, NDArray

Codes = NDArray[np.intc]
Places = NDArray[np.intp]

_NUMBER = np.dtype("<u8")
# By a cell's size, the bytes of a number that are its own. One that does not fit has none.
_MASKS = np.array([*(256**size - 1 for size in range(_NUMBER.itemsize + 1)), 0], _NUMBER)
_SLOTS = 16_381  # A prime, well above the number of distinct cells in a season's file.


class RawSheet:
    """Row n of the file is at n - 1."""

    def __init__(self, name: str, texts: list[str], cells: ArrayLike, edges: ArrayLike) -> None:
        """`edges` are where each row's cells start, and where the last row's end.

        One more cell follows them. It is blank, and stands for those that a row lacks.
        """
        self.name = name
        self.unfinished = False  # Its last row has no line ending.
        self.texts: NDArray[np.object_] = np.array(texts, object)
        self._cells, self._edges = np.asarray(cells, np.intc), np.asarray(edges, np.intc)
        self.widths = np.diff(self._edges)
        firsts = self.texts.take(self.codes(range(len(self.widths)), [0]).ravel())
        # Each row's first cell that holds anything.
        self.leads: list[str] = [
            first if first.strip() else next(filter(str.strip, self.row(at)), "")
            for at, first in enumerate(firsts.tolist())
        ]

    def __len__(self) -> int:
        return len(self.leads)

    def row(self, index: int) -> list[str]:
        cells = self._cells[self._edges[index] : self._edges[index + 1]]
        texts: list[str] = self.texts.take(cells).tolist()
        return texts

    def codes(self, rows: Sequence[int], places: Sequence[int]) -> Codes:
        """By row and place, each cell's index in `texts`. A place beyond a row's end is blank."""
        chosen = np.array(rows, np.intp)[:, None]
        at = self._edges[chosen] + np.array(places, np.intc)
        at[at >= self._edges[chosen + 1]] = -1
        codes: Codes = self._cells[at]
        return codes


def from_rows(name: str, rows: Iterable[list[str]]) -> RawSheet:
    known: dict[str, int] = defaultdict(count().__next__)
    code_of, cells, edges = known.__getitem__, array("I"), array("I", [0])
    for row in rows:
        cells.fromlist(list(map(code_of, row)))
        edges.append(len(cells))
    cells.append(code_of(""))
    return RawSheet(name, list(known), np.frombuffer(cells, np.intc), edges)


def from_plain_text(name: str, text: str, delimiter: str) -> RawSheet | None:
    """The rows that `csv` would find, then an empty one. It takes a third of the time.

    None if the text has what `csv` treats specially: a quote, a leading space or a huge cell.
    """
    if '"' in text or "\0" in text:
        return None
    raw = b"\n".join([*text.encode(errors="replace").splitlines(), b"\n"])
    data = np.frombuffer(raw, np.uint8)
    stops = np.flatnonzero((data == ord(delimiter)) | (data == ord("\n")))
    starts = np.append(0, stops[:-1] + 1)
    if (stops - starts).max() > csv.field_size_limit() or ord(" ") in data.take(starts):
        return None
    edges = np.append(0, np.flatnonzero(data.take(stops) == ord("\n")) + 1)
    edges[-1] -= 1
    return RawSheet(name, *_coded(raw, starts, stops), edges)


def _coded(raw: bytes, starts: Places, stops: Places) -> tuple[list[str], Places]:
    """Texts, and each cell's index among them.

    A short cell's bytes are read as one number, and a hash table of those finds the repeats. A
    long cell, or one whose slot another has taken, gets a text to itself.
    """
    sizes = stops - starts
    from_each_byte = np.ndarray(len(raw), _NUMBER, raw + bytes(_NUMBER.itemsize), strides=[1])
    numbers = from_each_byte[starts] & _MASKS.take(sizes, mode="clip")
    slots = (numbers % _SLOTS).astype(np.intp)
    table, used = np.zeros(_SLOTS, _NUMBER), np.zeros(_SLOTS, bool)
    table[slots], used[slots] = numbers, True
    pieces = table[used].view(f"S{_NUMBER.itemsize}").tolist()
    codes = (used.cumsum() - 1).take(slots)
    own = np.flatnonzero((sizes > _NUMBER.itemsize) | (table.take(slots) != numbers))
    codes[own] = len(pieces) + np.arange(len(own))
    pieces += [raw[a:b] for a, b in zip(starts[own].tolist(), stops[own].tolist(), strict=True)]
    return list(map(bytes.decode, pieces)), codes
