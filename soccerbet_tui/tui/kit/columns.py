"""A table's rows and columns, and how they share a width without cutting a number."""

from collections.abc import Hashable, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from rich.cells import cell_len

from soccerbet_tui.tui.kit.spans import Span, Styled, fit, plain, spans, width_of

_NARROWEST_PAIR = (10, 4)  # In a narrow cell, one whole name says more than two stubs.
_SUFFIXES = ("Utd", "City", "Town", "County", "Rovers", "Rvs", "Weds", "Athletic", "Wanderers")
_WIDEST_GAP = 3
_ROOM_PER_GAP = 24  # A wide table spreads out, rather than leave one gulf after its names.


class Name(Span):
    """A club or a bookmaker, which is abbreviated before it is cut."""

    __slots__ = ()


class Column(NamedTuple):
    title: str = ""
    right: bool = False
    shrink: int = 0  # For text: it may be cut down to this many cells. At 0 it is never cut.
    drop: int = 0  # Where room is short the highest is left out first, and 0 last of all.
    grow: bool = False  # It takes a share of any spare room.
    wants: int = 0  # Columns with a `drop` are left out before it is cut below this.


class Row(NamedTuple):
    key: Hashable  # The cursor passes over a row without one.
    cells: Sequence[Styled]
    tone: str = ""

    @property
    def is_note(self) -> bool:
        return self.key is None and len(self.cells) == 1


def note(*parts: Styled) -> Row:
    """A heading or a sentence across all columns. It wraps."""
    return Row(None, [spans(*parts)])


class Layout(NamedTuple):
    columns: Sequence[Column]
    widths: dict[int, int]  # Of the columns that are shown, by their places.
    gap: int

    def line(self, cells: Sequence[list[Span]]) -> list[Span]:
        """Text that would be cut runs on into the blank before a right-aligned neighbour."""
        shown = {place: cells[place] if place < len(cells) else [] for place in self.widths}
        spare = {place: self.widths[place] - width_of(cell) for place, cell in shown.items()}
        widths = dict(self.widths)
        for place, beside in pairwise(shown):
            if spare[place] < 0 < spare[beside] and self.columns[beside].right:
                lent = min(-spare[place], spare[beside])
                widths[place] += lent
                widths[beside] -= lent
        line: list[Span] = []
        for place, cell in shown.items():
            line += [Span(" " * self.gap if line else ""), *self._fit(cell, place, widths[place])]
        return line

    def column_at(self, x: int) -> int | None:
        for place, width in self.widths.items():
            if (x := x - width - self.gap) < 0:
                return place
        return None

    def _fit(self, cell: list[Span], place: int, width: int) -> list[Span]:
        if width_of(cell) > width:
            cell = fit_names(cell, width)
        return fit(cell, width, right=self.columns[place].right)


def fit_names(line: list[Span], width: int) -> list[Span]:
    """The longest names are shortened first, so that both clubs of a match stay legible."""
    sizes = [cell_len(text) for text, _ in line]
    names = [place for place, span in enumerate(line) if isinstance(span, Name)]
    least = dict(zip(names, _NARROWEST_PAIR if len(names) > 1 else (1,), strict=False))
    for _ in range(sum(sizes) - width):
        if longer := [place for place in least if sizes[place] > least[place]]:
            sizes[max(longer, key=sizes.__getitem__)] -= 1
    fitted, spare = [], 0
    for (text, tone), size in zip(line, sizes, strict=True):
        short = _abbreviated(text, size + spare)
        spare += size - cell_len(short)
        fitted.append(Span(short, tone))
    return fitted


def _abbreviated(name: str, width: int) -> str:
    """`Man Utd`, `Bristol C`, `Sheffi. W` or `C. Palace`: never two clubs as `Sheffiel…`."""
    short = name.replace(" United", " Utd")
    first, _, rest = short.partition(" ")
    forms = [name, short]
    if rest in _SUFFIXES:
        forms += [f"{first} {rest[0]}", f"{first[: max(width - 3, 3)]}. {rest[0]}"]
    elif rest:
        forms.append(f"{first[:1]}. {rest}")
    return next((x for x in forms if cell_len(x) <= width), plain(fit([Span(name)], width)))


def natural_widths(columns: Sequence[Column], rows: Sequence[Sequence[list[Span]]]) -> list[int]:
    """A column that is empty in every row takes no room, whatever its title."""
    widths = [max(map(width_of, cells)) for cells in zip_longest(*rows, fillvalue=())]
    widths += [0] * (len(columns) - len(widths))
    return [w and max(w, width_of(spans(c.title))) for w, c in zip(widths, columns, strict=True)]


def lay_out(columns: Sequence[Column], natural: Sequence[int], room: int) -> Layout:
    """Narrow the gaps, then cut text, then leave out whole columns."""
    widths = {place: width for place, width in enumerate(natural) if width}

    def least(place: int) -> int:
        return min(columns[place].shrink or natural[place], natural[place])

    def needed() -> int:
        optional = any(columns[place].drop for place in widths)
        wanted = (min(columns[place].wants * optional, natural[place]) for place in widths)
        return sum(map(max, map(least, widths), wanted)) + len(widths) - 1

    while len(widths) > 1 and needed() > room:
        del widths[max(widths, key=lambda place: (columns[place].drop, place))]
    widest = (
        max(_WIDEST_GAP, room // _ROOM_PER_GAP) if any(column.grow for column in columns) else 2
    )
    gap = min(max((room - sum(widths.values())) // max(len(widths) - 1, 1), 1), widest)
    spare = room - sum(widths.values()) - gap * (len(widths) - 1)
    while spare < 0 and (cuttable := [place for place in widths if widths[place] > least(place)]):
        widths[max(cuttable, key=lambda p: widths[p] - columns[p].wants)] -= 1
        spare += 1
    growing = [place for place in widths if columns[place].grow]
    for turn, place in enumerate(growing):
        widths[place] += (max(spare, 0) + turn) // len(growing)
    return Layout(columns, widths, gap)


def section(title: str, columns: Sequence[Column], rows: Sequence[Row], room: int) -> list[Row]:
    """A table laid out as rows of one cell, so that tables with different columns share a list.

    The title stands in the heading, over the first columns. With no rows there is nothing.
    """
    cells = [[spans(cell) for cell in row.cells] for row in rows]
    layout = lay_out(columns, natural_widths(columns, cells), room)
    lines = [Row(row.key, [layout.line(each)]) for row, each in zip(rows, cells, strict=True)]
    titles = plain(layout.line([spans(column.title) for column in columns])).lstrip()
    heading = fit(spans(Span(title, "accent")), max(room - cell_len(titles) - 1, 0))
    return (
        [note(heading, Span(f" {titles}", "muted")), *lines] if rows and title + titles else lines
    )
