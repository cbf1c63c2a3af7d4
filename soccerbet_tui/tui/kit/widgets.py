"""Panes, tabs and wrapped text."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from soccerbet_tui.tui.kit.spans import Span, Styled, draw, joined, plain, spans, width_of, wrap
from soccerbet_tui.tui.kit.surfaces import Drawn, Frame


class Pane(Frame):
    """A titled frame that lights up while it holds the focus. `z` zooms it."""

    ALLOW_MAXIMIZE = True
    DEFAULT_CSS = """
    Pane {
        width: 1fr; height: 1fr; layout: vertical;
        border: round $tone-edge;
        border-title-color: $tone-muted; border-subtitle-color: $tone-muted;
        &.-lit {
            border: round $tone-accent; border-title-color: $tone-accent; border-title-style: bold;
        }
        &.-lit:nocolor { border: heavy $tone-accent; }
    }
    """

    def __init__(
        self, *children: Widget, title: str = "", id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(*children, id=id, classes=classes)
        self.titles = ("", "")
        self.set_title(title)

    def set_title(self, title: str, subtitle: str = "") -> None:
        """The subtitle sits in the bottom border."""
        if (title, subtitle) != self.titles:
            self.titles = title, subtitle
            self.border_title = Content(plain(title))
            self.border_subtitle = Content(plain(subtitle))

    def on_descendant_focus(self) -> None:
        self._light()

    def on_descendant_blur(self) -> None:
        self._light()

    def _light(self) -> None:
        # `:focus-within` would restyle every widget in the pane at each change of focus.
        focused = self.screen.focused
        lit = focused is not None and self in focused.ancestors_with_self
        if lit != self.has_class("-lit"):
            self.set_class(lit, "-lit", update=False)
            self.app.stylesheet.apply(self)

    def focus_inside(self) -> None:
        inside = (each for each in self.screen.focus_chain if self in each.ancestors_with_self)
        if first := next(inside, None):
            self.screen.set_focus(first)


class TextView(Drawn):
    """Lines of text that wrap, in a widget as tall as they need."""

    DEFAULT_CSS = "TextView { height: auto; }"

    def __init__(self, *lines: Styled, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._source = [spans(line) for line in lines]
        self._wrapped: dict[int, list[list[Span]]] = {}

    @property
    def text(self) -> str:
        return "\n".join(map(plain, self._source))

    def show(self, *lines: Styled) -> None:
        if (source := [spans(line) for line in lines]) != self._source:
            self._source, self._wrapped = source, {}
            width, height = self.size
            resized = not width or len(self._lines(width)) != height
            self.refresh(layout=resized and self.styles.is_auto_height)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def get_content_width(self, container: Size, viewport: Size) -> int:
        return max(map(width_of, self._source), default=0)

    def render_line(self, y: int) -> Strip:
        lines = self._lines(self.size.width)
        return draw(self, lines[y] if y < len(lines) else [])

    def _lines(self, width: int) -> list[list[Span]]:
        if width not in self._wrapped:
            self._wrapped[width] = [part for line in self._source for part in wrap(line, width)]
        return self._wrapped[width]


class TabBar(Drawn):
    """One line of tabs. It takes clicks; its owner binds keys to `step` or `choose`."""

    DEFAULT_CSS = "TabBar { height: 1; }"

    @dataclass(eq=False, repr=False)
    class Changed(Message):
        tab: str

    def __init__(self, tabs: Sequence[str]) -> None:
        super().__init__()
        self.tabs = list(tabs)
        self.active = self.tabs[0]
        self._labels = {tab: tab for tab in tabs}

    def choose(self, tab: str) -> None:
        if tab != self.active:
            self.active = tab
            self.refresh()
            self.post_message(self.Changed(tab))

    def step(self, direction: int) -> None:
        self.choose(self.tabs[(self.tabs.index(self.active) + direction) % len(self.tabs)])

    def relabel(self, tab: str, label: str) -> None:
        self._labels[tab] = label
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for tab, label in self._in_view():
            if (x := x - width_of(spans(label)) - len(self._gap)) < 0:
                self.choose(tab)
                return

    def render_line(self, y: int) -> Strip:
        labels = (
            Span(label, "accent strong underline" if tab == self.active else "muted")
            for tab, label in self._in_view()
        )
        lead = Span("…" if len(self._in_view()) < len(self.tabs) else " ", "muted")
        return draw(self, spans(lead, joined(labels, Span(self._gap, "edge"))))

    def _in_view(self) -> list[tuple[str, str]]:
        """The first tabs make way until the active one fits, and the one after it."""
        labels, last = list(self._labels.items()), self.tabs.index(self.active)
        widths = [width_of(spans(label)) + len(self._gap) for _, label in labels[: last + 2]]
        room = self.size.width - 1 + len(self._gap)
        return labels[next((n for n in range(last) if sum(widths[n:]) <= room), last) :]

    @property
    def _gap(self) -> str:
        """Narrower where the last tab would be cut."""
        room = self.size.width - 1 - sum(width_of(spans(x)) for x in self._labels.values())
        fitting = (gap for gap in (" · ", "  ", " ") if len(gap) * (len(self.tabs) - 1) <= room)
        return next(fitting, "  ")
