"""Widgets that spare Textual's pass over each line, which costs more than making the line."""

from typing import Any, Self

from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from soccerbet_tui.tui.kit.internals import LaidOutOnce


class _Surface(LaidOutOnce, Widget):
    """It keeps its lines until it is refreshed. Textual asks for them whenever a neighbour is."""

    _painted_for: object = None
    _painted: list[Strip]
    _painting_at: Size | None = None

    @property
    def size(self) -> Size:
        """Each line asks for it several times, and Textual looks it up afresh."""
        return self._painting_at or super().size

    def refresh(self, *regions: Region, **options: Any) -> Self:
        self._painted_for = None
        return super().refresh(*regions, **options)

    def render_lines(self, crop: Region) -> list[Strip]:
        if (look := (crop, self.outer_size, self.visual_style)) != self._painted_for:
            self._painted_for, self._painting_at = look, self.size
            self._painted = self._paint(crop)
            self._painting_at = None
        return self._painted

    def _paint(self, crop: Region) -> list[Strip]:
        return super().render_lines(crop)


class Drawn(_Surface, inherit_css=False):
    """Its `render_line` gives finished lines, as `spans.draw` makes them.

    It has no scrollbar or link, whose colours are most of the work of styling a widget.
    """

    ALLOW_SELECT = False

    def watch_has_focus(self, _: bool) -> None:
        """No style depends on the focus, so Textual need not apply them all again."""
        self.refresh()

    def _paint(self, crop: Region) -> list[Strip]:
        if any(self.styles.gutter) or self.app.no_color:
            return super()._paint(crop)
        return [self.render_line(y).crop(*crop.column_span) for y in crop.line_range]


class Frame(_Surface):
    """It only holds other widgets, so one blank line serves for all between its first and last."""

    def render_line(self, y: int) -> Strip:
        return Strip.blank(self.size.width, self.visual_style.rich_style)

    def _paint(self, crop: Region) -> list[Strip]:
        if crop.height <= 3:
            return super()._paint(crop)
        first, middle = super()._paint(crop._replace(height=2))
        [last] = super()._paint(crop._replace(y=crop.bottom - 1, height=1))
        return [first, *[middle] * (crop.height - 2), last]
