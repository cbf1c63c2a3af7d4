"""A list or table that draws only the lines in view."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from soccerbet_tui.tui.kit.columns import Column, Layout, Row, lay_out, natural_widths
from soccerbet_tui.tui.kit.spans import Span, Styled, draw, fit, plain, spans, wrap
from soccerbet_tui.tui.kit.surfaces import Drawn


class RowList(Drawn, can_focus=True):
    """It scrolls by itself, so that new rows never make Textual lay the screen out again."""

    DEFAULT_CSS = "RowList { height: 1fr; }"
    BINDINGS = [
        Binding("down,j", "move(1)", "down", show=False, id="list.down"),
        Binding("up,k", "move(-1)", "up", show=False, id="list.up"),
        Binding("pagedown", "page(1)", "a page down", show=False, id="list.page_down"),
        Binding("pageup", "page(-1)", "a page up", show=False, id="list.page_up"),
        Binding("home,g", "end(-1)", "first row", show=False, id="list.first"),
        Binding("end,G", "end(1)", "last row", show=False, id="list.last"),
        Binding("enter", "select", "open the row", show=False, id="list.open"),
    ]

    @dataclass(eq=False, repr=False)
    class _Event(Message):
        rows: "RowList"
        key: Hashable

        @property
        def control(self) -> "RowList":
            return self.rows

    class Highlighted(_Event):
        """The user moved the cursor."""

    class Selected(_Event):
        """Enter, or a double click."""

    class HeaderClicked(_Event):
        """`key` is the column's place."""

    def __init__(
        self,
        columns: Sequence[Column] = (Column(shrink=1),),
        *,
        empty: Styled = "",
        cursor: bool = True,
        id: str | None = None,
    ) -> None:
        """Without a cursor the keys scroll. There is a header if any column has a title."""
        super().__init__(id=id)
        self.columns = columns
        self.rows: list[Row] = []
        self._empty = empty
        self.has_cursor = cursor
        self._cells: list[list[list[Span]]] = []
        self._natural: list[int] = [0] * len(columns)
        self._stops: list[int] = []  # The rows that the cursor can rest on.
        self._stop = 0
        self._top = 0
        self._arranged_for = Size(-1, -1)
        self._table = Layout(columns, {}, 1)
        self._lines: list[tuple[int, list[Span] | None]] = []  # A row, and its text if a note.
        self._line_of: dict[int, int] = {}
        self._follow = True

    @property
    def key(self) -> Hashable:
        """That of the row under the cursor, or None."""
        return self.rows[self._stops[self._stop]].key if self._stops else None

    @property
    def index(self) -> int | None:
        return self._stops[self._stop] if self._stops else None

    @property
    def text(self) -> str:
        """Every row, in view or not, as plain text."""
        lines = ["  ".join(map(plain, row.cells)) for row in self.rows]
        return "\n".join(lines) or plain(self._empty)

    def show(
        self,
        rows: Iterable[Row],
        *,
        columns: Sequence[Column] | None = None,
        empty: Styled | None = None,
        key: Hashable = None,
    ) -> None:
        """The cursor goes to `key`, or stays with its row, or else keeps its place."""
        wanted, was_at = (key, self.key), self.index
        self.rows = list(rows)
        self.columns = self.columns if columns is None else columns
        self._empty = self._empty if empty is None else empty
        self._cells = [[spans(cell) for cell in row.cells] for row in self.rows]
        keyed = [index for index, row in enumerate(self.rows) if row.key is not None]
        tabled = [c for c, row in zip(self._cells, self.rows, strict=True) if not row.is_note]
        self._natural = natural_widths(self.columns, tabled)
        self._stops = keyed if self.has_cursor else []
        stops = {self.rows[index].key: stop for stop, index in enumerate(self._stops)}
        nearest = max(min(self._stop, len(self._stops) - 1), 0)
        self._stop = next((stops[each] for each in wanted if each in stops), nearest)
        self._arranged_for = Size(-1, -1)
        self._follow = self._follow or self.index != was_at
        self.refresh(layout=self.styles.is_auto_height)

    def go_to(self, key: Hashable) -> bool:
        """Put the cursor on a row, if it is there. No message is posted."""
        for stop, index in enumerate(self._stops):
            if self.rows[index].key == key:
                self._stop, self._follow = stop, True
                self.refresh()
                return True
        return False

    def rewind(self) -> None:
        self._stop = self._top = 0
        self.refresh()

    def action_move(self, step: int) -> None:
        stop = max(min(self._stop + step, len(self._stops) - 1), 0)
        if stop == self._stop:
            self._scroll_by(step)  # Notes may lie beyond the last row.
            return
        self._stop, self._follow = stop, True
        self.refresh()
        self.post_message(self.Highlighted(self, self.key))

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(self._body_height - 1, 1))

    def action_end(self, direction: int) -> None:
        self.action_move(direction * max(len(self.rows), len(self._lines)))

    def action_select(self) -> None:
        if self._stops:
            self.post_message(self.Selected(self, self.key))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        line = offset.y - self._header_height + self._top
        if offset.y < self._header_height:
            if (place := self._table.column_at(offset.x - 1)) is not None:
                self.post_message(self.HeaderClicked(self, place))
        elif line < len(self._lines) and self._lines[line][0] in self._stops:
            self.action_move(self._stops.index(self._lines[line][0]) - self._stop)
            if event.chain == 2:
                self.action_select()

    def on_resize(self) -> None:
        """New room shows the headings that were scrolled away for want of it."""
        self._follow = True
        self.refresh()

    def on_mouse_scroll_down(self) -> None:
        self._scroll_by(2)

    def on_mouse_scroll_up(self) -> None:
        self._scroll_by(-2)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._arrange(Size(width, 0))
        return len(self._lines) + self._header_height

    def render_lines(self, crop: Region) -> list[Strip]:
        self._arrange(self.size)
        if self._follow and self._stops:
            line = self._line_of[self._stops[self._stop]]
            # Keep the notes above the first row in view, and a line either side of the cursor.
            margin = 1 if self._body_height > 4 else 0
            self._top = min(self._top, line - margin if self._stop else 0)
            self._top = max(self._top, line + margin - self._body_height + 1)
        self._follow = False
        self._top = max(min(self._top, len(self._lines) - self._body_height), 0)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        under = ""
        line: list[Span] = []
        if y < self._header_height:
            line = self._table.line([[Span(column.title, "muted")] for column in self.columns])
        elif (place := y - self._header_height + self._top) < len(self._lines):
            index, text = self._lines[place]
            line = self._table.line(self._cells[index]) if text is None else text
            if text is None and index == self.index:
                under = "cursor" if self.has_focus or not self.can_focus else "resting"
            if text is None and (tone := self.rows[index].tone):
                line = [Span(span.text, span.tone or tone) for span in line]
        lead = Span("▏" if under == "resting" else " ", "accent")
        return draw(self, [lead, *fit(line, self.size.width - 2), self._thumb(y)], under)

    @property
    def _header_height(self) -> int:
        return int(any(self._natural) and any(column.title for column in self.columns))

    @property
    def _body_height(self) -> int:
        return self.size.height - self._header_height

    def _scroll_by(self, lines: int) -> None:
        self._top += lines
        self.refresh()

    def _thumb(self, y: int) -> Span:
        body, total = self._body_height, len(self._lines)
        if total <= body:
            return Span(" ")
        size = max(body * body // total, 1)
        start = self._header_height + round(self._top * (body - size) / (total - body))
        return Span("▐" if start <= y < start + size else " ", "edge")

    def _arrange(self, size: Size) -> None:
        if size == self._arranged_for:
            return
        self._follow = self._follow or self._arranged_for.width >= 0
        self._arranged_for = size
        room = size.width - 2
        self._table = lay_out(self.columns, self._natural, room)
        self._lines, self._line_of = [], {}
        for index, row in enumerate(self.rows):
            self._line_of[index] = len(self._lines)
            if row.is_note:
                self._lines += [(index, text) for text in wrap(self._cells[index][0], room)]
            else:
                self._lines.append((index, None))
        if not self.rows:
            empty = Span(self._empty, "muted") if isinstance(self._empty, str) else self._empty
            self._lines = [(-1, text) for text in wrap(spans(empty), room)]


class SectionList(RowList):
    """Rows that `make` lays out for a width, as `section` does. It asks again when resized."""

    def __init__(self, make: Callable[[int], Iterable[Row]], *, empty: Styled = "") -> None:
        super().__init__(empty=empty)
        self._make = make
        self._made_for = 0

    def redraw(self) -> None:
        self._made_for = 0
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._made_for != self.size.width:
            self._made_for = self.size.width
            self.show(self._make(max(self.size.width - 2, 0)))
        return super().render_lines(crop)
