"""Skill or luck, profit against what was expected, and drawdown."""

from textual import events
from textual.app import ComposeResult

from soccerbet_tui.core.ledger.skill import Assessment
from soccerbet_tui.core.ledger.tallies import CurvePoint, Tally
from soccerbet_tui.core.text import counted
from soccerbet_tui.services.ledger import performance
from soccerbet_tui.tui.kit.chart import Chart
from soccerbet_tui.tui.kit.columns import note
from soccerbet_tui.tui.kit.drawing import Series
from soccerbet_tui.tui.kit.formats import day_text
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.spans import Span, figure, joined
from soccerbet_tui.tui.kit.widgets import Pane
from soccerbet_tui.tui.ledger.bet_views import tally_figures
from soccerbet_tui.tui.ledger.filters import describe_filter
from soccerbet_tui.tui.ledger.tab import FILTER_KEYS, Tab, TabHost

NOTHING_SETTLED = "No settled bets here yet."
_PROFIT = "Profit against expected"
_ROOM_FOR_TWO_CHARTS = 30


class FocusChart(Chart, can_focus=True):
    """So that its pane can be zoomed."""


class ResultsTab(Tab):
    DEFAULT_CSS = """
    ResultsTab #skill, ResultsTab #skill RowList { height: auto; }
    ResultsTab #profit { height: 2fr; }
    """
    BINDINGS = [*FILTER_KEYS]

    def __init__(self, ledger: TabHost) -> None:
        super().__init__(ledger)
        self.answer = RowList(cursor=False)
        self.profit, self.drawdown = FocusChart(), FocusChart()
        self.answer_pane = Pane(self.answer, id="skill")
        self.profit_pane = Pane(self.profit, title=_PROFIT, id="profit")
        self.drawdown_pane = Pane(self.drawdown, title="Drawdown")
        self._curve: list[CurvePoint] = []

    def compose(self) -> ComposeResult:
        yield from (self.answer_pane, self.profit_pane, self.drawdown_pane)

    def on_resize(self, event: events.Resize) -> None:
        if (tall := event.size.height >= _ROOM_FOR_TWO_CHARTS) != self.drawdown_pane.display:
            self.drawdown_pane.display = tall
            self._show_curve(self._curve)

    def reload(self) -> None:
        workspace, where = self.workspace, self.ledger.where
        self.answer_pane.set_title(f"{describe_filter(where)}: skill or luck?")
        self.jobs.start(
            "results",
            lambda _: (
                performance.tally(workspace, where),
                performance.skill_or_luck(workspace, where),
                performance.curve(workspace, where),
            ),
            lambda results: self._show(*results),
            label="Adding up",
        )

    def _show(self, tally: Tally, assessment: Assessment, curve: list[CurvePoint]) -> None:
        formats = self.formats
        figures = [
            counted(tally.bets, "bet"),
            figure("staked", formats.money(tally.staked)),
            *tally_figures(formats, tally),
        ]
        rows = [note(Span(assessment.answer, "strong")), note(joined(figures))]
        rows += [note(Span(detail, "muted")) for detail in assessment.details]
        self.answer.show(rows if tally.bets else [], empty=NOTHING_SETTLED)
        self._show_curve(curve)

    def _show_curve(self, curve: list[CurvePoint]) -> None:
        self._curve, formats = curve, self.formats
        if not curve:
            for chart in (self.profit, self.drawdown):
                chart.show([], empty="The curve starts with your first settled bet.")
            self.profit_pane.set_title(_PROFIT)
            return
        bets, last = [0, *(point.bets for point in curve)], curve[-1]

        def line(name: str, tone: str, label: str, sign: int = 1) -> Series:
            amounts = [0, *(sign * getattr(point, name) / 100 for point in curve)]
            return Series(bets, amounts, label, tone)

        worst = max(curve, key=lambda point: point.drawdown)
        falls = line("drawdown", "loss", f"worst drawdown {formats.money(worst.drawdown)}", -1)
        lines = [] if self.drawdown_pane.display else [falls]
        if any(point.expected for point in curve):
            expected = formats.money(last.expected, signed=True)
            lines.append(line("expected", "muted", f"expected {expected}"))
        lines.append(line("profit", "accent", f"profit {formats.money(last.profit, signed=True)}"))
        first_day, last_day = (day_text(point.day, year=True) for point in (curve[0], last))
        self.profit_pane.set_title(_PROFIT, f"bet by bet, {first_day} to {last_day}")
        self.profit.show(lines, y_format=self._amount, x_format=_whole)
        if self.drawdown_pane.display:
            now = f"now {formats.money(last.drawdown)} below the peak"
            self.drawdown.show([falls], y_format=self._amount, x_format=_whole, caption=now)

    def _amount(self, amount: float) -> str:
        return self.formats.money(round(amount * 100)).removesuffix(".00")


def _whole(count: float) -> str:
    return f"{count:,.0f}" if count == round(count) else ""
