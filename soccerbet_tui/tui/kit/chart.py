"""Lines and points in the theme's colours, drawn by textual-plot."""

import importlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from textual.app import ComposeResult
from textual.widget import Widget

from soccerbet_tui.tui.kit.jobs import Jobs
from soccerbet_tui.tui.kit.spans import Span, joined, spans
from soccerbet_tui.tui.kit.widgets import TextView

if TYPE_CHECKING:
    from soccerbet_tui.tui.kit.plot import Plot

Labeller = Callable[[float], str]
Limits = tuple[float, float] | None


class Series(NamedTuple):
    x: Sequence[float]
    y: Sequence[float]
    label: str = ""
    tone: str = "accent"
    marker: str = ""  # Empty for a line, "." for fine dots, or a character for each point.


class Drawing(NamedTuple):
    series: Sequence[Series]
    x_format: Labeller
    y_format: Labeller
    x_limits: Limits
    y_limits: Limits


class Chart(Widget):
    """textual-plot needs NumPy, so it is loaded in a thread when there is first a thing to draw."""

    DEFAULT_CSS = "Chart { height: 1fr; layout: vertical; } Chart > TextView { padding: 0 1; }"

    def __init__(self, *, empty: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.legend = TextView(Span(empty, "muted"))
        self.drawing: Drawing | None = None
        self._empty = empty
        self._plot: Plot | None = None
        self._jobs = Jobs(self)

    def compose(self) -> ComposeResult:
        yield self.legend

    def show(
        self,
        series: Sequence[Series],
        *,
        x_format: Labeller = "{:,g}".format,
        y_format: Labeller = "{:,g}".format,
        x_limits: Limits = None,
        y_limits: Limits = None,
        caption: str = "",
        empty: str | None = None,
    ) -> None:
        """Later series are drawn over earlier ones. The caption says what the axes are."""
        self._empty = self._empty if empty is None else empty
        series = [each for each in series if len(each.x)]
        self.drawing = Drawing(series, x_format, y_format, x_limits, y_limits) if series else None
        keys = [spans(Span(s.marker or "━", s.tone), f" {s.label}") for s in series if s.label]
        self.legend.show(joined([*keys, Span(caption if series else self._empty, "muted")]))
        if self._plot:
            self._plot.draw(self.drawing)
        elif series:
            module = f"{__package__}.plot"
            self._jobs.start("load", lambda _: importlib.import_module(module), self._loaded)

    def _loaded(self, _: object) -> None:
        from soccerbet_tui.tui.kit.plot import Plot

        self._plot = Plot(self.drawing)
        self.mount(self._plot)
