"""Labelled fields, for a dialog or a pane."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from rich.style import Style
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message
from textual.strip import Strip
from textual.suggester import Suggester, SuggestionReady
from textual.widgets import Input

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.tui.kit.internals import NoStyledParts
from soccerbet_tui.tui.kit.ordered_keys import mount_later
from soccerbet_tui.tui.kit.spans import Span, draw, joined, plain, spans, width_of
from soccerbet_tui.tui.kit.surfaces import Drawn, Frame
from soccerbet_tui.tui.kit.themes import tone_style
from soccerbet_tui.tui.kit.widgets import TextView

_MAX_LENGTH = 2000
_PART_TONES = {"input--cursor": "foreground inverse", "input--selection": "selected"}


class Field(NamedTuple):
    name: str
    label: str
    value: str = ""
    read: Callable[[str], Any] = str  # It raises UserError for text that will not do.
    placeholder: str = ""
    choices: Sequence[str] | Mapping[str, str] = ()  # Values, or values and their labels.
    suggestions: Sequence[str] = ()  # For free text. The one shown is the one read.
    secret: bool = False
    suggester: Suggester | None = None  # In place of a fixed list.


class FieldError(UserError):
    def __init__(self, field: Field, why: str) -> None:
        super().__init__(f"{field.label}: {why}")
        self.name = field.name


class _Completer(Suggester):
    def __init__(self, names: Sequence[str], declined: str) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._names = names
        self.declined = declined  # Text that stands as it was typed.

    def complete(self, text: str) -> str:
        """The name that is exactly this text, or else the first that starts with it."""
        typed = text.casefold()
        if not typed or text == self.declined:
            return text
        starting = (name for name in self._names if name.casefold().startswith(typed))
        return min(starting, key=lambda name: len(name) != len(text), default=text)

    async def get_suggestion(self, value: str) -> str:
        return self.complete(value)


class TextBox(NoStyledParts, Input, inherit_css=False):  # type: ignore[misc]
    """A completion that is shown counts as typed. Delete, at the end of the text, removes it."""

    DEFAULT_CSS = """
    TextBox {
        width: 1fr; height: 1; padding: 0 1; color: $foreground; background: $panel;
        scrollbar-size: 0 0; overflow: auto auto; pointer: text;
        &:focus { background: $tone-cursor; }
        &:ansi { text-style: underline; }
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
        self._completer = _Completer(suggestions, plain(value))
        super().__init__(
            plain(value) or None,
            plain(placeholder),
            password=secret,
            suggester=self._completer if suggestions else None,
            max_length=_MAX_LENGTH,
            validate_on=(),  # It has no validators, and validating would restyle it.
            id=id,
        )
        self.cursor_blink = False
        self.passed_keys: tuple[str, ...] = ()  # Left to a priority binding, and not typed.

    def get_component_rich_style(self, *names: str, **_: Any) -> Style:
        """From our tones, as styling each box's parts by CSS is a sixth of the wait for a form."""
        return tone_style(self.app.theme, _PART_TONES.get(names[0], "muted"))

    def render_line(self, y: int) -> Strip:
        """Without a cursor it is plain text, which Textual would take longer to draw."""
        if self.has_focus or self.password or self.scroll_x:
            return super().render_line(y)
        return draw(self, [Span(self.value) if self.value else Span(self.placeholder, "muted")])

    @property
    def shown(self) -> str:
        return self._completer.complete(self.value)

    def on_blur(self) -> None:
        self.value = self.shown

    def action_delete_right(self) -> None:
        if self.cursor_at_end and self.selection.is_empty and self.shown != self.value:
            self._completer.declined = self.value
            self.post_message(SuggestionReady(self.value, ""))
            self.post_message(self.Changed(self, self.value))
        else:
            super().action_delete_right()

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return key not in self.passed_keys and super().check_consume_key(key, character)

    def validate_value(self, value: str) -> str:
        return plain(value)  # A paste can hold bytes that the terminal would obey.


class Choice(Drawn, can_focus=True):
    """One of a few values, changed with the arrows, Space or a click."""

    DEFAULT_CSS = "Choice { width: 1fr; height: 1; }"
    BINDINGS = [
        Binding("right,space", "step(1)", "next choice", show=False),
        Binding("left", "step(-1)", "previous choice", show=False),
        Binding("enter", "submit", "accept", show=False),
    ]

    class Changed(Message):
        pass

    class Submitted(Message):
        pass

    def __init__(self, choices: Sequence[str] | Mapping[str, str], value: str = "") -> None:
        super().__init__()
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


class Fields(Frame):
    """One field a line. Tab and the arrows move between them."""

    DEFAULT_CSS = """
    Fields { layout: grid; grid-size: 2; grid-rows: 1; }
    """
    BINDINGS = [
        Binding("down", "app.focus_next", "next field", show=False),
        Binding("up", "app.focus_previous", "previous field", show=False),
    ]

    class Changed(Message):
        pass

    class Submitted(Message):
        pass

    def __init__(self, fields: Sequence[Field], at_once: int | None = None) -> None:
        """Those after the first `at_once` appear a frame later."""
        super().__init__()
        self._fields, self._at_once = fields, at_once or len(fields)
        self.inputs: dict[str, TextBox | Choice] = {f.name: _input(f) for f in fields}
        self.styles.grid_columns = f"{max(width_of(spans(f.label)) for f in fields) + 2} 1fr"
        self.styles.height = self.styles.grid_size_rows = len(fields)

    def compose(self) -> ComposeResult:
        # One widget for all the labels, as each widget adds to the wait for a dialog.
        labels = TextView(*(Span(field.label, "muted") for field in self._fields))
        labels.styles.row_span = len(self._fields)
        yield labels
        inputs = list(self.inputs.values())
        yield from inputs[: self._at_once]
        if later := inputs[self._at_once :]:
            mount_later(self, *later)

    @property
    def texts(self) -> dict[str, str]:
        return {
            name: (widget.shown if isinstance(widget, TextBox) else widget.value).strip()
            for name, widget in self.inputs.items()
        }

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
                raise FieldError(field, why) from None
        return values

    @on(Input.Changed)
    @on(Choice.Changed)
    def _changed(self) -> None:
        self.post_message(self.Changed())

    @on(Input.Submitted)
    @on(Choice.Submitted)
    def _submitted(self) -> None:
        self.post_message(self.Submitted())


def _input(field: Field) -> TextBox | Choice:
    if field.choices:
        return Choice(field.choices, field.value)
    box = TextBox(
        field.value, field.placeholder, suggestions=field.suggestions, secret=field.secret
    )
    box.suggester = field.suggester or box.suggester
    return box
