"""Labelled fields, for a dialog or a pane."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message
from textual.strip import Strip
from textual.suggester import Suggester, SuggestFromList
from textual.widget import Widget
from textual.widgets import Input

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.tui.kit.spans import Span, draw, joined, plain, spans, width_of
from soccerbet_tui.tui.kit.widgets import TextView

_MAX_LENGTH = 2000


class Field(NamedTuple):
    name: str
    label: str
    value: str = ""
    read: Callable[[str], Any] = str  # It raises UserError for text that will not do.
    placeholder: str = ""
    choices: Sequence[str] | Mapping[str, str] = ()  # Values, or values and their labels.
    suggestions: Sequence[str] = ()  # For free text: the right arrow completes one.
    secret: bool = False
    suggester: Suggester | None = None  # In place of a fixed list.


class TextBox(Input):
    DEFAULT_CSS = """
    TextBox, TextBox:focus, TextBox:ansi { border: none; }
    TextBox {
        width: 1fr; height: 1; padding: 0 1; background: $panel;
        &:focus { background: $tone-cursor; background-tint: transparent; }
        &:ansi { text-style: underline; }
        & > .input--placeholder, & > .input--suggestion { color: $tone-muted; }
        &:ansi > .input--placeholder, &:ansi > .input--suggestion { text-style: dim; }
        &:ansi > .input--cursor, &:ansi > .input--selection {
            color: ansi_default; background: ansi_default; text-style: reverse;
        }
    }
    """

    def __init__(
        self,
        value: str = "",
        placeholder: str = "",
        *,
        suggestions: Sequence[str] = (),
        secret: bool = False,
        id: str | None = None,
    ) -> None:
        suggester = SuggestFromList(suggestions, case_sensitive=False) if suggestions else None
        super().__init__(
            plain(value),
            plain(placeholder),
            password=secret,
            suggester=suggester,
            max_length=_MAX_LENGTH,
            id=id,
        )
        self.cursor_blink = False
        self.passed_keys: tuple[str, ...] = ()  # Left to a priority binding, and not typed.

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return key not in self.passed_keys and super().check_consume_key(key, character)

    def validate_value(self, value: str) -> str:
        return plain(value)  # A paste can hold bytes that the terminal would obey.


class Choice(Widget, can_focus=True):
    """One of a few values, changed with the arrows, Space or a click."""

    DEFAULT_CSS = "Choice { width: 1fr; height: 1; }"
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("right,space", "step(1)", "next choice", show=False),
        Binding("left", "step(-1)", "previous choice", show=False),
        Binding("enter", "submit", "accept", show=False),
    ]

    class Changed(Message):
        pass

    class Submitted(Message):
        pass

    def __init__(
        self, choices: Sequence[str] | Mapping[str, str], value: str = "", *, id: str | None = None
    ) -> None:
        super().__init__(id=id)
        self.labels = dict(choices) if isinstance(choices, Mapping) else {c: c for c in choices}
        self.value = value if value in self.labels else next(iter(self.labels))

    def action_step(self, direction: int) -> None:
        values = list(self.labels)
        self.value = values[(values.index(self.value) + direction) % len(values)]
        self.refresh()
        self.post_message(self.Changed())

    def action_submit(self) -> None:
        self.post_message(self.Submitted())

    def on_click(self) -> None:
        self.action_step(1)

    def render_line(self, y: int) -> Strip:
        tone = "strong cursor" if self.has_focus else "strong underline"
        pieces = {
            value: Span(label, tone if value == self.value else "muted")
            for value, label in self.labels.items()
        }
        line = spans(" ", joined(pieces.values(), "  "))
        if width_of(line) > self.size.width:
            line = spans(Span(" ‹ ", "muted"), pieces[self.value], Span(" ›", "muted"))
        return draw(self, line)


class Fields(Widget):
    """One field a line. Tab and the arrows move between them."""

    DEFAULT_CSS = """
    Fields { layout: grid; grid-size: 2; grid-rows: 1; height: auto; }
    """
    BINDINGS = [
        Binding("down", "app.focus_next", "next field", show=False),
        Binding("up", "app.focus_previous", "previous field", show=False),
    ]

    @dataclass
    class Changed(Message):
        fields: "Fields"

    @dataclass
    class Submitted(Message):
        fields: "Fields"

    def __init__(self, fields: Sequence[Field], *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._fields = fields
        self.inputs: dict[str, TextBox | Choice] = {f.name: _input(f) for f in fields}
        self.styles.grid_columns = f"{max(width_of(spans(f.label)) for f in fields) + 2} 1fr"

    def compose(self) -> ComposeResult:
        # One widget for all the labels, as each widget adds to the wait for a dialog.
        labels = TextView(*(Span(field.label, "muted") for field in self._fields))
        labels.styles.row_span = len(self._fields)
        yield labels
        yield from self.inputs.values()

    @property
    def texts(self) -> dict[str, str]:
        return {name: widget.value.strip() for name, widget in self.inputs.items()}

    def set_text(self, name: str, text: str) -> None:
        self.inputs[name].value = text
        self.inputs[name].refresh()

    def read(self, *, focus: bool = True) -> dict[str, Any]:
        """Each field through its reader. The first that fails is named, and takes the focus."""
        values, texts = {}, self.texts
        for field in self._fields:
            try:
                values[field.name] = field.read(texts[field.name])
            except UserError as error:
                if focus:
                    self.screen.set_focus(self.inputs[field.name])
                why = str(error).removeprefix(f"{field.name}: ")  # A setting names itself.
                raise UserError(f"{field.label}: {why}") from None
        return values

    def on_input_changed(self) -> None:
        self.post_message(self.Changed(self))

    def on_choice_changed(self) -> None:
        self.post_message(self.Changed(self))

    def on_input_submitted(self) -> None:
        self.post_message(self.Submitted(self))

    def on_choice_submitted(self) -> None:
        self.post_message(self.Submitted(self))


def _input(field: Field) -> TextBox | Choice:
    if field.choices:
        return Choice(field.choices, field.value)
    box = TextBox(
        field.value, field.placeholder, suggestions=field.suggestions, secret=field.secret
    )
    box.suggester = field.suggester or box.suggester
    return box
