"""Value bets, leads and nearest misses across the followed leagues, and the model's record."""

from itertools import groupby

from soccerbet_tui.core.books import book_title
from soccerbet_tui.core.text import counted
from soccerbet_tui.core.track_record import TrackRecord
from soccerbet_tui.core.value import Tier, Verdict
from soccerbet_tui.tui.kit.columns import Column, Row, note
from soccerbet_tui.tui.kit.formats import TIER_MARKS, Formats
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.spans import Span, Styled
from soccerbet_tui.tui.kit.widgets import Pane, TextView
from soccerbet_tui.tui.main.background import Outlook
from soccerbet_tui.tui.main.keys import key_for
from soccerbet_tui.tui.main.markets import edge_span

_COLUMNS = [
    Column(),
    Column(drop=5),
    Column(drop=4),
    Column("match", shrink=14, grow=True),
    Column("bet"),
    Column("odds", right=True),
    Column(shrink=7, drop=2),
    Column("take", right=True, drop=3),
    Column("edge", right=True),
    Column("stake", right=True),
]
_MOST_LEADS = 60
_ROOMY_HEIGHT = 11


class ValuePane(Pane):
    DEFAULT_CSS = "ValuePane > TextView { padding: 0 1; max-height: 45%; }"

    def __init__(self) -> None:
        self.list = RowList(_COLUMNS, empty="Looking for value…")
        self.record = TextView()
        super().__init__(self.list, self.record, title="3 Value bets", id="value")
        self.verdicts: dict[object, Verdict] = {}
        self._record: TrackRecord | str = ""

    @property
    def verdict(self) -> Verdict | None:
        return self.verdicts.get(self.list.key)

    def clear(self, why: str) -> None:
        self.verdicts = {}
        self.list.show([], empty=why)
        self.set_title("3 Value bets")

    def show(self, outlook: Outlook, formats: Formats, has_money: bool) -> None:
        board = outlook.board
        self.verdicts = {}
        rows = [note(line) for line in _status(outlook, formats)]
        rows += [self._row(verdict, formats) for verdict in board.value]
        if board.value and not has_money:
            rows.append(note(Span("Stakes need a bankroll: deposit one with d.", "muted")))
        leads = sorted(board.leads[:_MOST_LEADS], key=lambda verdict: verdict.reason)
        for reason, alike in groupby(leads, lambda verdict: verdict.reason):
            rows.append(note(Span("Leads", "lead"), Span(f": {reason}", "muted")))
            rows += [self._row(verdict, formats) for verdict in alike]
        if (more := len(board.leads) - _MOST_LEADS) > 0:
            rows.append(note(Span(f"and {counted(more, 'smaller lead')}", "muted")))
        if board.misses:
            rows.append(note(Span("Nearest misses: not enough edge", "muted")))
            rows += [self._row(verdict, formats) for verdict in board.misses]
        if outlook.key_hint and not board.stopped:
            rows += [note(""), note(Span(outlook.key_hint, "muted"))]
        if not self.list.has_focus:
            self.list.show([])  # Otherwise the cursor would drag the list away from its top.
        self.list.show(rows)
        counts = f"{len(board.value)} value · {counted(len(board.leads), 'lead')}"
        priced = f"{counts} · {board.priced:,} priced" if board.priced else ""
        self.set_title("3 Value bets, all leagues", "" if board.stopped else priced)

    def show_record(self, record: TrackRecord | str) -> None:
        """Text stands in for a record that is not known."""
        self._record = record
        if isinstance(record, str):
            self.record.show(Span(record, "muted"))
            return
        warning = [Span(record.warning, "warning")] if record.warning else []
        figures = [Span(line, "muted") for line in record.lines()]
        if self.size.height >= _ROOMY_HEIGHT:
            heading = Span(f"{record.model}'s tips on your leagues and bookmakers", "accent")
            self.record.show(*(warning or [heading]), *figures)
        else:
            self.record.show(*(warning or [_brief(record)]))

    def on_resize(self) -> None:
        self.show_record(self._record)

    def _row(self, verdict: Verdict, formats: Formats) -> Row:
        match, selection = verdict.match, verdict.selection
        key = (match.match_id, selection, verdict.book)
        self.verdicts[key] = verdict
        mark = TIER_MARKS.get(verdict.tier, Span("·"))
        cells: list[Styled] = [
            mark,
            Span(match.league, "muted"),
            Span(formats.kickoff(match), "muted"),
            match.title,
            Span(selection.title, mark.tone),
            formats.odds(verdict.odds),
            Span(book_title(verdict.book), "muted"),
            Span(formats.least_odds(verdict.min_odds), "muted"),
            edge_span(verdict),
            Span(formats.money(verdict.stake), "strong" if verdict.stake else "muted"),
        ]
        return Row(key, cells, "muted" if verdict.tier is Tier.MISS else "")


def _status(outlook: Outlook, formats: Formats) -> list[Span]:
    """Why there is nothing to bet on. A week without value must not read like a dead feed."""
    board, settings = outlook.board, formats.settings
    refresh = key_for(settings, "refresh")
    if board.stopped:
        return [Span(f"{board.stopped} No bets are suggested.", "warning")]
    if outlook.trouble:
        return [Span(f"⚠ {outlook.trouble} Press {refresh} to try again.", "loss")]
    if not settings.leagues:
        return [Span(f"No league is followed. Press {key_for(settings, 'league')}.", "muted")]
    if board.pending:
        return [Span("Working out the forecasts…", "muted")]
    if not board.priced:
        why = "No coming match has prices, so there is nothing to judge."
        return [Span(f"{why} They are out on Tuesdays and Fridays: press {refresh}.", "warning")]
    if not board.value:
        matches = counted(board.priced, "priced match", "priced matches")
        return [Span(f"No value in {matches}. That is usual.")]
    return []


def _brief(record: TrackRecord) -> Span:
    spell = record.overall
    figures = (("claimed", spell.claimed_edge), ("CLV", spell.clv))
    known = ", ".join(f"{name} {rate:+.1%}" for name, rate in figures if rate is not None)
    return Span(f"{record.model} here: {known}", "muted")
