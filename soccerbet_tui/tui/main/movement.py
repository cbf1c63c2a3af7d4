"""A match's prices from first sight to the close: a table, and a chart of the chosen row."""

from collections.abc import Sequence
from datetime import timedelta

from textual.app import ComposeResult

from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.services.prices.movement import Point, PriceMovement, PriceSeries, price_movement
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.chart import Chart
from soccerbet_tui.tui.kit.columns import Column, Row
from soccerbet_tui.tui.kit.drawing import Series
from soccerbet_tui.tui.kit.formats import Formats, signed_percent
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.screen import Dialog
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.main.keys import key_for

_MARGIN = 0.02  # Of the time shown, or a point at either end would be cut off.
_HOUR = timedelta(hours=1).total_seconds()


class MovementDialog(Dialog[None]):
    DEFAULT_CSS = """
    MovementDialog > Pane { width: 100; height: 34; overflow-y: hidden; }
    MovementDialog RowList { height: 30%; margin-bottom: 1; }
    """

    def __init__(self, workspace: Workspace, match: Match, selection: Selection) -> None:
        super().__init__(f"Movement on {match.title}", "↑ ↓ selection · esc close")
        self._workspace, self._match, self._selection = workspace, match, selection
        self._formats = Formats(workspace)
        self._by_selection: dict[Selection, PriceSeries] = {}
        self.list, self.chart = RowList(empty="Reading its prices…"), Chart()

    def compose_body(self) -> ComposeResult:
        yield from (self.list, self.chart)

    def on_mount(self) -> None:
        work = Task(price_movement, self._match, [self._selection])
        self.jobs.start("movement", work, self._show)

    def on_row_list_highlighted(self) -> None:
        if not isinstance(key := self.list.key, Selection):
            return
        prices, formats = self._by_selection[key], self._formats
        series = [
            _series(prices.fair, "fair", "muted"),
            _series(prices.best, "best price", "accent", "•"),
            _series(prices.bets, "your bet", "value", "◆"),
        ]
        keys = (key_for(formats.settings, name) for name in ("price", "fair"))
        hours = {x for each in series for x in each.x}
        first, last = min(hours, default=0), max(hours, default=0)
        room = _MARGIN * (last - first)
        self.chart.show(
            series if room else [],
            x_limits=(first - room, last + room),
            x_format=lambda hours: f"{self._workspace.local(from_epoch(hours * _HOUR)):%a %H:%M}",
            y_format="{:.2f}".format,
            empty="A chart needs two prices. Press {} to type one, or {} to fetch them.".format(
                *keys
            ),
        )

    def _show(self, movement: PriceMovement) -> None:
        self._by_selection = {s: c for s, c in movement.by_selection.items() if any(c)}
        last = "close" if movement.is_closed else "latest"
        titles = ("best at first", last, "fair at first", last, "move", "your bet")
        self.list.show(
            [self._row(*each) for each in self._by_selection.items()],
            columns=[Column(shrink=9, grow=True), *(Column(title, right=True) for title in titles)],
            key=self._selection,
            empty="No prices have been seen on this match.",
        )
        self.on_row_list_highlighted()

    def _row(self, selection: Selection, series: PriceSeries) -> Row:
        def odds(points: Sequence[Point]) -> str:
            return self._formats.odds(points[-1].odds) if points else ""

        best, fair, bets = series
        move = fair[-1].odds / fair[0].odds - 1 if len(fair) > 1 else None
        prices = (best[:1], best[1:], fair[:1], fair[1:])
        moved = Span(signed_percent(move).text)
        return Row(
            selection, [selection.title, *map(odds, prices), moved, Span(odds(bets), "value")]
        )


def _series(points: Sequence[Point], label: str, tone: str, marker: str = "") -> Series:
    hours = [point.at.timestamp() / _HOUR for point in points]
    return Series(hours, [point.odds for point in points], label, tone, marker)
