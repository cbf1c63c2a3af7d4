"""The bankroll at a glance: its curve, its figures and the latest bets."""

from typing import TYPE_CHECKING

from soccerbet_tui.core.text import counted
from soccerbet_tui.tui import lazy
from soccerbet_tui.tui.kit.columns import Column, Row, note
from soccerbet_tui.tui.kit.formats import (
    Formats,
    bet_title,
    day_text,
    resample,
    signed_percent,
    sparkline,
)
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.spans import Span, Styled, figure, fitting, plain
from soccerbet_tui.tui.kit.widgets import Pane, TextView
from soccerbet_tui.tui.main.keys import key_for
from soccerbet_tui.tui.main.live_scores import live_score

if TYPE_CHECKING:
    from soccerbet_tui.core.ledger.bets import Bet
    from soccerbet_tui.core.prices.snapshots import EventState
    from soccerbet_tui.services.ledger.performance import Overview
    from soccerbet_tui.services.ledger.position import Position

_NARROW = 28
_WIDE = 48  # Below this, a short selection leaves its room to the match.


class BankrollPane(Pane):
    DEFAULT_CSS = "BankrollPane > TextView { padding: 0 1; }"

    def __init__(self) -> None:
        self.figures = TextView()
        self.list = RowList(_columns(0))
        super().__init__(self.figures, self.list, title="4 Bankroll", id="bankroll")
        self._shown: tuple[Position, Formats] | None = None

    def show(self, position: "Position", formats: Formats, awaiting: int) -> None:
        """`awaiting` counts the open bets whose matches have finished."""
        self._shown = position, formats
        settings = formats.settings
        rows = []
        if position.in_review:
            waiting = f"{counted(position.in_review, 'bet')} to review"
            rows.append(note(Span(f"{waiting}: press {key_for(settings, 'review')}", "warning")))
        if awaiting:
            waiting = f"{counted(awaiting, 'result')} due"
            rows.append(note(Span(f"{waiting}: press {key_for(settings, 'refresh')}", "warning")))
        rows += [_row(bet, formats, position.states) for bet in position.bets]
        start = f"Press {key_for(settings, 'bet')} on a price to record one."
        if not position.overview.bankroll.total:
            start = f"Press {key_for(settings, 'deposit')} to deposit your bankroll."
        if not self.list.has_focus:
            self.list.show([])  # Otherwise the cursor would drag the list away from its top.
        self.list.show(rows, empty=f"No bets yet. {start}")
        self.on_resize()

    def on_row_list_highlighted(self) -> None:
        """The border has what a narrow pane leaves out of the row."""
        if not self._shown:
            return
        position, formats = self._shown
        parts: list[tuple[Styled, int]] = []
        if bet := next((bet for bet in position.bets if bet.bet_id == self.list.key), None):
            odds = "" if bet.system else f" at {formats.odds(bet.odds)}"
            terms = formats.money(bet.stake) + odds
            first = _pick(bet) if self.size.width < _NARROW else bet.status
            parts = [(first, 0), (terms, 1), (bet.account, 2)]
        self.set_title("4 Bankroll", plain(fitting(parts, self.size.width - 4, " · ")))

    def on_resize(self) -> None:
        self.list.show(self.list.rows, columns=_columns(self.size.width))
        self.on_row_list_highlighted()
        if self._shown and self.size.width:
            self.figures.show(*self._figures(self._shown[0].overview, self._shown[1]))

    def _figures(self, overview: "Overview", formats: Formats) -> list[Styled]:
        tally, width = overview.tally, self.size.width - 2
        if not tally.bets:
            return []
        parts: list[tuple[Styled, int]] = [(figure("profit", formats.profit(tally.profit)), 0)]
        interval = tally.yield_interval
        # With a margin of more than the whole stake, a yield says nothing.
        if tally.yield_ is not None and not (interval and interval.high - interval.value >= 1):
            margin = Span(f" ±{interval.high - interval.value:.0%}" if interval else "", "muted")
            parts.append((figure("yield", signed_percent(tally.yield_), margin), 2))
        if tally.clv is not None:
            parts.append((figure("CLV", signed_percent(tally.clv)), 1))
        profits = [0, *(point.profit for point in overview.curve)]
        height = max(self.size.height // 4, 1)
        curve = sparkline(profits, width, height) if len(profits) > 2 else []
        tones = ["loss-area" if profit < 0 else "gain-area" for profit in resample(profits, width)]
        lines: list[Styled] = [fitting(parts, width, "  ")]
        if tally.commission:  # The rows below are before it, so they would not add up.
            paid = formats.money(tally.commission)
            after = f"after {paid} commission"
            lines.append(Span(after if len(after) <= width else f"comm. {paid}", "muted"))
        return [*lines, *(list(map(Span, line, tones)) for line in curve)]


def _columns(width: int) -> list[Column]:
    """A narrow pane leaves the selection to its border, rather than show two stubs."""
    return [
        Column(right=True, drop=5),
        Column(shrink=6, grow=True, wants=22 if width >= _NARROW else 12),
        Column(right=width < _WIDE, shrink=9, wants=16, drop=int(width < _NARROW)),
        Column(right=True, drop=4),
        Column(right=True, drop=3),
        Column(drop=6),
        Column(right=True),
    ]


def _pick(bet: "Bet") -> str:
    return f"{len(bet.legs)}-fold" if bet.market == "accumulator" else lazy.short_pick(bet)


def _row(bet: "Bet", formats: Formats, states: dict[str, "EventState"]) -> Row:
    status = Span(bet.status, "warning" if bet.status is lazy.Status.REVIEW else "accent")
    if bet.status is lazy.Status.OPEN:
        waiting = (states.get(leg.match.match_id) for leg in bet.legs if leg.score is None)
        status = next(filter(None, (live_score(each, formats.now) for each in waiting)), status)
    settled = bet.profit is not None and bet.status is not lazy.Status.REVIEW
    cells: list[Styled] = [
        Span(day_text(bet.day), "muted"),
        bet_title(bet),
        _pick(bet),
        "" if bet.system else formats.odds(bet.price),
        Span(formats.money(bet.stake), "muted"),
        Span(bet.status if settled else "", "muted"),
        formats.profit(bet.profit) if settled else status,
    ]
    return Row(bet.bet_id, cells)
