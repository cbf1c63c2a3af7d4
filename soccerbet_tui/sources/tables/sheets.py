"""A sheet's cells, held as numbers that stand for their texts.

A file repeats few texts. Each is then kept once and parsed once, and arrays do the rest.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.intc]


class RawSheet:
    """Row n of the file is at n - 1."""

    def __init__(self, name: str, rows: Iterable[list[str]], unfinished: bool = False) -> None:
        self.name = name
        self.unfinished = unfinished  # Its last row has no line ending.
        self.leads: list[str] = []  # Each row's first cell that holds anything.
        known: dict[str, int] = defaultdict(count().__next__)
        code_of, cells, ends = known.__getitem__, array("I"), array("I", [0])
        for row in rows:
            cells.fromlist(list(map(code_of, row)))
            ends.append(len(cells))
            self.leads.append(next(filter(str.strip, row), ""))
        cells.append(code_of(""))  # For the cells that a row lacks.
        self.texts: NDArray[np.object_] = np.array(list(known), object)
        self._cells, self._edges = np.frombuffer(cells, np.intc), np.frombuffer(ends, np.intc)
        self.widths = np.diff(self._edges)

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
