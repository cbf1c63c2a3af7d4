"""Lines and points in the theme's colours, drawn by textual-plot."""

from collections.abc import Sequence

from textual.app import ComposeResult

from soccerbet_tui.tui.kit.drawing import Drawing, Labeller, Limits, Series
from soccerbet_tui.tui.kit.plot import Plot
from soccerbet_tui.tui.kit.spans import Span, joined, spans
from soccerbet_tui.tui.kit.surfaces import Frame
from soccerbet_tui.tui.kit.widgets import TextView


class Chart(Frame):
    DEFAULT_CSS = "Chart { height: 1fr; layout: vertical; } Chart > TextView { padding: 0 1; }"

    def __init__(self, *, empty: str = "") -> None:
        super().__init__()
        self.legend = TextView(Span(empty, "muted"))
        self.drawing: Drawing | None = None
        self._empty = empty
        self._plot: Plot | None = None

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
            self.call_after_refresh(self._mount_plot)  # So that the key's frame does not wait.

    def on_resize(self) -> None:
        """A plot that hid for want of room is told of no new size until it is shown."""
        if self._plot and self.drawing and not self._plot.visible:
            self._plot.visible = True

    def _mount_plot(self) -> None:
        if not self._plot:
            self._plot = Plot(self.drawing)
            self.mount(self._plot)
