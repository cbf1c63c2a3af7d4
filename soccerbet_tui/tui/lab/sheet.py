"""A long form as one widget, with a single text box that follows the cursor.

The kit's `Fields` has two widgets a line, and Textual restyles them all whenever the focus moves.
At twenty lines that is too slow to open.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.suggester import SuggestFromList
from textual.widget import Widget

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.tui.kit.fields import Field, TextBox
from soccerbet_tui.tui.kit.spans import Span, draw, fit, spans
from soccerbet_tui.tui.kit.surfaces import Drawn

_LABEL_WIDTH = 12


class Sheet(Drawn, can_focus=True):
    DEFAULT_CSS = f"Sheet > TextBox {{ margin-left: {_LABEL_WIDTH}; }}"
    BINDINGS = [
        Binding("up", "move(-1)", "field"),
        Binding("down", "move(1)", "field"),
        Binding("shift+tab", "move(-1)", "previous field", show=False),
        Binding("tab", "move(1)", "next field", show=False),
        Binding("left", "step(-1)", "change"),
        Binding("right,space", "step(1)", "change"),
        Binding("enter", "submit", "accept", show=False),
    ]

    class Changed(Message):
        """The cursor has moved, or a choice has changed."""

    class Submitted(Message):
        pass

    def __init__(
        self, fields: Sequence[Field], idle: Callable[[Mapping[str, str]], Collection[str]]
    ) -> None:
        """The first field must be a choice. `idle` names those that earlier choices hide."""
        super().__init__()
        self.placeholders = {field.name: field.placeholder for field in fields}
        self._all, self._idle = fields, idle
        self._texts = {field.name: _first_text(field) for field in fields}
        self._line = 0
        self._box = TextBox()
        self._box.display = False
        self._list_fields()

    def compose(self) -> ComposeResult:
        yield self._box

    @property
    def field(self) -> Field:
        """The one under the cursor."""
        return self._fields[self._line]

    @property
    def texts(self) -> dict[str, str]:
        if self._box.display:
            self._texts[self.field.name] = self._box.value.strip()
        return self._texts

    def read(self) -> dict[str, Any]:
        """Each field through its reader. The cursor goes to the first that fails."""
        values = {field.name: field.read("") for field in self._all if field not in self._fields}
        for line, field in enumerate(self._fields):
            try:
                values[field.name] = field.read(self.texts[field.name])
            except UserError as error:
                self._go_to(line)
                raise UserError(f"{field.label}: {error}") from None
        return values

    def fill(self, texts: Mapping[str, str], then_at: str) -> None:
        """Replace some fields' text, and put the cursor on one."""
        self._close_box()
        self._texts.update(texts)
        self._list_fields()
        self._go_to([field.name for field in self._fields].index(then_at))

    def enter(self) -> None:
        """Take the focus, on the line where it was left."""
        self._go_to(self._line)

    def action_move(self, step: int) -> None:
        self._go_to((self._line + step) % len(self._fields))

    def action_step(self, direction: int) -> None:
        if values := list(self.field.choices):
            place = values.index(self._texts[self.field.name]) + direction
            self._texts[self.field.name] = values[place % len(values)]
            self._list_fields()
            self.refresh()
            self.post_message(self.Changed())

    def action_submit(self) -> None:
        self.post_message(self.Submitted())

    def on_input_submitted(self) -> None:
        self.action_submit()

    def on_click(self, event: events.Click) -> None:
        line = event.screen_y - self.region.y
        if line == self._line and self.field.choices:
            self.action_step(1)
        elif event.widget is self:
            self._go_to(line)

    def on_focus(self) -> None:
        if not self.field.choices:
            self.enter()

    def on_descendant_blur(self) -> None:
        if self.screen.focused not in (self, self._box, None):
            self._close_box()

    def render_line(self, y: int) -> Strip:
        if y >= len(self._fields):  # Its new height has yet to take effect.
            return Strip.blank(self.size.width)
        field = self._fields[y]
        text = self._texts[field.name]
        label = Span(field.label, "accent" if y == self._line and self.has_focus_within else "")
        if field.choices:
            shown = field.choices[text] if isinstance(field.choices, Mapping) else text
            tone = "strong cursor" if y == self._line and self.has_focus else "strong"
            value = spans(Span(" ‹ ", "muted"), Span(shown, tone), Span(" ›", "muted"))
        else:
            tone = "strong" if text else "muted"
            value = spans(" ", Span(text or self.placeholders[field.name], tone))
        return draw(self, [*fit([label], _LABEL_WIDTH), *value])

    def _list_fields(self) -> None:
        idle = self._idle(self._texts)
        self._fields = [field for field in self._all if field.name not in idle]
        self.styles.height = len(self._fields)

    def _close_box(self) -> None:
        self._texts = self.texts
        self._box.display = False
        self.refresh()

    def _go_to(self, line: int) -> None:
        self._close_box()
        self._line = line
        field, box = self.field, self._box
        if not field.choices:
            box.suggester = SuggestFromList(field.suggestions, case_sensitive=False)
            box.value, box.placeholder = self._texts[field.name], self.placeholders[field.name]
            box.styles.offset = 0, line
            box.display = True
            box.select_all()
        self.screen.set_focus(self if field.choices else box, scroll_visible=False)
        # A pane that is only now being shown has no height to scroll within.
        if isinstance(self.parent, Widget) and self.parent.size.height:
            self.parent.scroll_to_region(Region(0, line, 1, 1), animate=False)
        self.post_message(self.Changed())


def _first_text(field: Field) -> str:
    choices = list(field.choices)
    return field.value if not choices or field.value in choices else choices[0]
