"""textual-plot's widget, with our colours and with room for every label."""

import numpy as np
from textual.events import Mount
from textual_plot import HiResMode, NumericAxisFormatter, PlotWidget

from soccerbet_tui.tui.kit.drawing import Drawing, Labeller, Limits
from soccerbet_tui.tui.kit.internals import MayLackGrid
from soccerbet_tui.tui.kit.themes import tone_style

_MARGIN = 0.04  # Of the range, so that no line runs along the frame.


class _Labels(NumericAxisFormatter):
    def __init__(self, label: Labeller, ticks: int, end_room: float = 0.0) -> None:
        """No tick falls in the last `end_room` of the axis, where its label would be cut."""
        self._label, self._ticks, self._end_room = label, max(ticks, 2), end_room

    def get_ticks_and_labels(
        self, min_: float, max_: float, max_ticks: int = 8
    ) -> tuple[list[float], list[str]]:
        last = max_ - self._end_room * (max_ - min_)
        ticks = [tick for tick in self.get_ticks(min_, max_, self._ticks) if tick <= last]
        return ticks, [self._label(tick + 0.0) for tick in ticks]


class Plot(MayLackGrid, PlotWidget, can_focus=False):
    DEFAULT_CSS = """
    Plot {
        height: 1fr;
        & > .plot--axis { color: $tone-edge; }
        & > .plot--tick { color: $tone-muted; text-style: none; }
    }
    """

    def __init__(self, drawing: Drawing | None) -> None:
        super().__init__(allow_pan_and_zoom=False)
        self._drawing = drawing

    def on_mount(self, event: Mount) -> None:  # type: ignore[override]
        if not self.children:  # Its screen has closed meanwhile.
            event.prevent_default()
            return
        self.margin_top, self.margin_bottom = 0, 1
        self.app.theme_changed_signal.subscribe(self, lambda _: self.draw(self._drawing))

    def on_resize(self) -> None:
        self.draw(self._drawing)

    def draw(self, drawing: Drawing | None) -> None:
        self._drawing = drawing
        self.visible = drawing is not None and self.size.height >= 4
        if drawing is None or not self.visible:
            return
        self.clear()
        for x, y, _, tone, marker in drawing.series:
            style = str(tone_style(self.app.theme, tone))
            if not marker:
                self.plot(x, y, style, HiResMode.BRAILLE)
            else:
                self.scatter(x, y, marker, style, HiResMode.BRAILLE if marker == "." else None)
        across = _range([each.x for each in drawing.series], drawing.x_limits, 0.0)
        up = _range([each.y for each in drawing.series], drawing.y_limits, _MARGIN)
        self.set_xlimits(*across)
        self.set_ylimits(*up)
        y_labels = _Labels(drawing.y_format, min(self.size.height // 2, 8))
        self.margin_left = max(map(len, y_labels.get_ticks_and_labels(*up)[1]), default=0) + 2
        widest = max(len(drawing.x_format(round(end, 2))) for end in across)
        width = max(self.size.width - self.margin_left, 1)
        x_ticks = min(width // (2 * widest + 2), 8)
        self.set_x_formatter(_Labels(drawing.x_format, x_ticks, widest / 2 / width))
        self.set_y_formatter(y_labels)
        self.call_after_refresh(self.refresh, layout=True)


def _range(values: list[object], limits: Limits, margin: float) -> tuple[float, float]:
    if limits:
        return limits
    numbers = np.concatenate([np.asarray(each, float) for each in values])
    numbers = numbers[np.isfinite(numbers)]
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 0.0)
    room = (high - low) * margin if high > low else 1.0
    return low - room, high + room
