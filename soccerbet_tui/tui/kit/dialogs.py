"""Ready-made dialogs: a form, a list to pick from, and a question."""

from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import slug
from soccerbet_tui.tui.kit.columns import Column, Row
from soccerbet_tui.tui.kit.fields import Field, Fields, TextBox
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.screen import Dialog
from soccerbet_tui.tui.kit.spans import Span, Styled, plain
from soccerbet_tui.tui.kit.widgets import TextView

Answer = TypeVar("Answer")

_MOST_SHOWN = 150  # Typing finds the rest.
_slug = lru_cache(4096)(slug)


class Form(Dialog[Answer]):
    """Enter passes the fields' values to `submit`, whose result is the answer.

    A UserError from a field or from `submit` is shown, and all that was typed stays.
    """

    AUTO_FOCUS = ""
    DEFAULT_CSS = "Form Fields { margin: 1 0; } Form .intro { margin-top: 1; }"

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[dict[str, Any]], Answer],
        *,
        intro: Sequence[Styled] = (),
        preview: Callable[[dict[str, Any]], Sequence[Styled]] | None = None,
        verb: str = "save",
        focus: str = "",
    ) -> None:
        super().__init__(title, f"enter {verb} · {'tab next · ' * (len(fields) > 1)}esc cancel")
        self.fields = Fields(fields)
        self.message = TextView()
        self.message.styles.min_height = 2 if preview else 0  # So that the box does not jump.
        self._submit, self._preview, self._intro = submit, preview, intro
        self._first = focus or fields[0].name

    def compose_body(self) -> ComposeResult:
        if self._intro:
            yield TextView(*self._intro, classes="intro")
        yield self.fields
        yield self.message

    def on_mount(self) -> None:
        self.set_focus(self.fields.inputs[self._first])
        self.on_fields_changed()

    def on_fields_changed(self) -> None:
        lines: Sequence[Styled] = ()
        with suppress(UserError):  # Half-typed text is no fault yet.
            lines = self._preview(self.fields.read(focus=False)) if self._preview else ()
        self.message.show(*lines)

    def on_fields_submitted(self) -> None:
        try:
            if self.is_active:
                self.close(self._submit(self.fields.read()))
        except UserError as error:
            self.message.show(Span(str(error), "loss"))


class Picker(Dialog[Any]):
    """Type to narrow the rows. The answer is a row's key.

    Given `ticked`, the answer is a list of keys. Tab ticks a row, as does Space between searches.
    """

    DEFAULT_CSS = """
    Picker > Pane { height: 80%; max-height: 32; }
    Picker TextBox { margin: 0 0 1 0; }
    Picker TextView { margin: 0 1 1 1; }
    """
    BINDINGS = [
        Binding("down", "move(1)", "down"),
        Binding("up", "move(-1)", "up"),
        Binding("pagedown", "move(10)", "a page down"),
        Binding("pageup", "move(-10)", "a page up"),
        Binding("tab", "tick", "tick"),
        Binding("ctrl+a", "tick_all", "tick all", priority=True),
        Binding("space", "space", "tick", priority=True),
    ]

    def __init__(
        self,
        title: str,
        rows: Sequence[Row],
        columns: Sequence[Column] = (Column(shrink=1),),
        *,
        current: Hashable = None,
        ticked: Collection[Hashable] | None = None,
        intro: Sequence[Styled] = (),
        hint: str = "",
        read_all: Callable[[], Sequence[Row]] | None = None,
    ) -> None:
        """With `read_all`, `rows` are only the first, to be shown while it runs."""
        keys = "enter choose" if ticked is None else "tab or space tick · enter done"
        super().__init__(title, f"{hint or keys} · esc cancel")
        self.ticked = None if ticked is None else dict.fromkeys(ticked)
        self.search = TextBox(placeholder="type to find")
        self.search.passed_keys = () if ticked is None else ("space",)
        marks = [] if ticked is None else [Column()]
        self.list = RowList([*marks, *columns], empty="Nothing matches.")
        self.list.can_focus = False
        self._typing = False
        self._intro, self._current = intro, current
        self._rows, self._read_all = rows, read_all
        height = len(rows) + any(column.title for column in columns) + 4
        if not (intro or read_all) and height < 18:
            self.box.styles.height = max(height, 6)

    def compose_body(self) -> ComposeResult:
        if self._intro:
            yield TextView(*self._intro)
        yield self.search
        yield self.list

    def on_mount(self) -> None:
        self.list.show(self._matching(), key=self._current)
        if read_all := self._read_all:
            self.jobs.start("rows", lambda _: read_all(), self._take_all)

    def _take_all(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        vars(self).pop("_worded", None)
        self.list.show(self._matching())

    def on_input_changed(self) -> None:
        self.list.show(self._matching())
        self._typing = bool(self.search.value)
        if self._typing:
            self.list.rewind()

    def on_input_submitted(self) -> None:
        with self.app.guard():
            self.accept()

    def accept(self) -> None:
        if self.ticked is not None:
            self.close(list(self.ticked))
        elif self.list.key is not None:
            self.close(self.list.key)

    def on_row_list_selected(self) -> None:
        with self.app.guard():
            (self.accept if self.ticked is None else self.action_tick)()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "space" or not (self._typing or self.ticked is None)

    def action_space(self) -> None:
        self.action_tick()

    def action_move(self, step: int) -> None:
        self._typing = False
        self.list.action_move(step)

    def action_tick(self) -> None:
        if self.ticked is not None and (key := self.list.key) is not None:
            if self.ticked.pop(key, True):
                self.ticked[key] = None
            self.list.show(self._matching())
            if not self.search.value:  # So that a run of rows takes one key each.
                self.list.action_move(1)
            self.search.select_all()
            self._typing = False

    def action_tick_all(self) -> None:
        if self.ticked is not None:
            self.ticked |= dict.fromkeys(row.key for row in self.list.rows if row.key is not None)
            self.list.show(self._matching())

    def _matching(self) -> list[Row]:
        wanted = slug(self.search.value).split("-")
        if not any(wanted):
            return [self._marked(row) for row in self._rows[:_MOST_SHOWN]]
        found = [(row, words) for row, words in self._worded if all(x in words for x in wanted)]
        # Rows that start with what was typed come first, and then those with such a word.
        start = f"-{'-'.join(wanted)}"
        found.sort(key=lambda each: (not each[1].startswith(start), start not in each[1]))
        return [self._marked(row) for row, _ in found[:_MOST_SHOWN]]

    @cached_property
    def _worded(self) -> list[tuple[Row, str]]:
        return [(row, _words(row)) for row in self._rows if row.key is not None]

    def _marked(self, row: Row) -> Row:
        if self.ticked is None or row.key is None:
            return row
        mark = Span("[x]", "value") if row.key in self.ticked else Span("[ ]", "muted")
        return row._replace(cells=[mark, *row.cells])


def _words(row: Row) -> str:
    words = " ".join(map(plain, row.cells)).split()
    return "".join(f"-{letters}" for word in words if (letters := _slug(word)))


class Reader(Dialog[None]):
    """Rows to read, which scroll if they are many."""

    DEFAULT_CSS = """
    Reader > Pane { width: 84; overflow-y: hidden; padding: 0; }
    Reader RowList { height: auto; max-height: 85vh; }
    """
    BINDINGS = [Binding("enter,q", "cancel", "close", priority=True)]

    def __init__(
        self, title: str, rows: Sequence[Row], columns: Sequence[Column] = (Column(shrink=1),)
    ) -> None:
        super().__init__(title, "↑ ↓ scroll · enter or esc close")
        self.list = RowList(columns, cursor=False)
        self.list.show(rows)

    def compose_body(self) -> ComposeResult:
        yield self.list


class Confirm(Dialog[bool]):
    """True for Enter or y, False for n, and None for Esc."""

    DEFAULT_CSS = "Confirm TextView { margin: 1; }"
    BINDINGS = [
        Binding("enter", "enter", "yes"),
        Binding("y", "answer(True)", "yes"),
        Binding("n", "answer(False)", "no"),
    ]

    def __init__(
        self, title: str, *lines: Styled, verb: str = "yes", by_letter: bool = False
    ) -> None:
        """With `by_letter`, Enter is no answer."""
        super().__init__(title, f"{'y' if by_letter else 'enter'} {verb} · esc cancel")
        self._lines, self._by_letter = lines, by_letter

    def compose_body(self) -> ComposeResult:
        yield TextView(*self._lines)

    def action_enter(self) -> None:
        if not self._by_letter:
            self.close(True)

    def action_answer(self, yes: bool) -> None:
        self.close(yes)
