"""Value bets, leads and nearest misses across the followed leagues, and the model's record."""

from collections.abc import Mapping
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.core.prices.books import short_title
from soccerbet_tui.core.prices.value import Judgement, Tier
from soccerbet_tui.core.text import counted
from soccerbet_tui.tips import same_bet
from soccerbet_tui.tips.track_record import PeriodStats, TrackRecord
from soccerbet_tui.tui.kit.columns import Column, Name, Row, note
from soccerbet_tui.tui.kit.formats import (
    HELD_MARK,
    TIER_MARKS,
    pairing,
    percent,
    signed_percent,
)
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.spans import Span, Styled
from soccerbet_tui.tui.kit.widgets import Pane
from soccerbet_tui.tui.main.keys import key_for
from soccerbet_tui.tui.main.tips import TipFormats

if TYPE_CHECKING:
    from soccerbet_tui.core.ledger.bets import Bet
    from soccerbet_tui.tui.main.background import ValueReport

_RECORD_COLUMNS = [
    Column(grow=True),
    Column(right=True),
    Column(right=True, drop=1),
    *[Column(right=True)] * 2,
    Column(right=True, drop=2),
]
_MOST_LEADS = 60
_NARROW = 64
_ROOMY_HEIGHT = 11
_NO_STAKE = Span("none", "muted")


class TipKey(NamedTuple):
    match_id: str
    selection: Selection
    book: str = ""
    system: str = ""  # A qualifier may be listed as a tip too.


class ValuePane(Pane):
    DEFAULT_CSS = "ValuePane > #record { height: auto; }"

    def __init__(self) -> None:
        self.list = RowList(_columns(0), empty="Looking for value…")
        self.record = RowList(cursor=False, id="record")
        self.record.can_focus = False
        super().__init__(self.list, self.record, title="3 Value bets", id="value")
        self.judgements: dict[object, Judgement] = {}
        self._held: Mapping[str, list[Bet]] = {}
        self._record: TrackRecord | str = ""

    @property
    def judgement(self) -> Judgement | None:
        return self.judgements.get(self.list.key)

    def clear(self, why: str) -> None:
        self.judgements = {}
        self.list.show([], empty=why)
        self.set_title("3 Value bets")

    def show(
        self,
        report: "ValueReport",
        formats: TipFormats,
        held: Mapping[str, list["Bet"]],
        has_money: bool,
        follow: TipKey | None,
    ) -> None:
        """The cursor stays on the match in `follow`, even if that is no longer a tip."""
        board = report.board
        self.judgements, self._held = {}, held
        rows = [note(line) for line in _status(report, formats)]
        hint = [note(Span(report.key_hint, "muted"))] if report.key_hint else []
        hint = [] if board.stopped else hint
        if not board.value and self.size.height >= _ROOMY_HEIGHT:
            rows, hint = rows + hint, []
        if board.value:
            rows.append(_heading(Span("value", "value"), "stake"))
            rows += [self._row(judgement, formats) for judgement in board.value]
        if board.value and not has_money:
            key = key_for(formats.settings, "deposit")
            rows.append(note(Span(f"Stakes need a bankroll: press {key} to deposit.", "muted")))
        elif any(not (tip.stake or self._is_placed(tip)) for tip in board.value):
            why = "none: bets on that match, or a cap on stakes, leave no room."
            rows.append(note(Span(why, "muted")))
        if board.elsewhere:
            rows.append(_heading(Span("elsewhere", "lead")))
            rows.append(note(Span("  not at your bookmakers:", "muted")))
            rows += [self._row(judgement, formats) for judgement in board.elsewhere]
        if board.unpriced_books and not board.stopped:
            key = key_for(formats.settings, "price")
            rows.append(note(Span(f"{board.unpriced_note} Press {key} to type one.", "muted")))
        rows += self._systems(report, formats)
        leads = sorted(board.leads[:_MOST_LEADS], key=lambda judgement: judgement.reason)
        rows += [_heading(Span("leads", "lead"))] if leads else []
        for reason, alike in groupby(leads, lambda judgement: judgement.reason):
            rows.append(note(Span(f"  {reason}:", "muted")))
            rows += [self._row(judgement, formats) for judgement in alike]
        if (more := len(board.leads) - _MOST_LEADS) > 0:
            rows.append(note(Span(f"and {counted(more, 'smaller lead')}", "muted")))
        if board.misses:
            rows.append(_heading(Span("near misses", "accent")))
            rows += [self._row(judgement, formats) for judgement in board.misses]
        fixture = follow and board.fixtures.get(follow.match_id)
        on_match = [v for v in self.judgements.values() if fixture and v.match == fixture.match]
        wanted = follow and fixture and _nearest([*on_match, *fixture.judgements], follow, on_match)
        cursor = follow if follow in self.judgements else _key(wanted) if wanted else None
        if wanted and cursor not in self.judgements:
            rows += [_heading(Span("not a tip", "muted")), self._row(wanted, formats)]
        rows += [note(""), *hint] if hint else []
        if not follow:
            self.list.show([])  # Otherwise the cursor would drag the list away from its top.
        self.list.show(rows, key=cursor)
        lead_count = counted(len(board.leads) + len(board.qualifiers), "lead")
        counts = f"{len(board.value)} value · {lead_count}"
        priced = f"{counts} · {board.priced:,} priced" if board.priced else ""
        self.set_title("3 Value bets, all leagues", "" if board.stopped else priced)

    def show_record(self, record: TrackRecord | str) -> None:
        """Text stands in for a record that is not known."""
        self._record = record
        rows = [note(Span(record, "muted"))] if isinstance(record, str) else []
        if isinstance(record, TrackRecord):
            warning = [note(Span(record.warning, "warning"))] if record.warning else []
            if self.size.height >= _ROOMY_HEIGHT and (record.overall.bets or record.live.bets):
                rows = [note(Span("─" * (self.size.width - 2), "edge")), *_table(record), *warning]
            else:
                rows = warning or [note(_brief(record))]
        self.record.show(rows, columns=_RECORD_COLUMNS)

    def on_resize(self) -> None:
        self.list.show(self.list.rows, columns=_columns(self.size.width))
        self.show_record(self._record)

    def _systems(self, report: "ValueReport", formats: TipFormats) -> list[Row]:
        board = report.board
        rows = [_heading(Span("your systems", "lead"))] if board.qualifiers else []
        for reason, alike in groupby(board.qualifiers, lambda judgement: judgement.reason):
            picks = list(alike)
            rows.append(note(Span(f"  leads from {reason}:", "muted")))
            rows += [self._row(judgement, formats, reason) for judgement in picks[:_MOST_LEADS]]
            if (more := len(picks) - _MOST_LEADS) > 0:
                rows.append(note(Span(f"and {more:,} more", "muted")))
        return rows + [note(Span(fault, "warning")) for fault in board.system_faults]

    def _row(self, judgement: Judgement, formats: TipFormats, system: str = "") -> Row:
        match, selection = judgement.match, judgement.selection
        key = _key(judgement)._replace(system=system)
        self.judgements[key] = judgement
        mark = TIER_MARKS.get(judgement.tier, Span("·"))
        stake = [Span(formats.money(judgement.stake), "strong")] if judgement.stake else []
        placed = [HELD_MARK] if self._is_placed(judgement) else []
        cells: list[Styled] = [
            mark,
            Span(match.league, "muted"),
            Span(formats.kickoff(match), "muted"),
            pairing(match),
            Span(selection.title, mark.tone),
            formats.odds(judgement.odds),
            Name(short_title(judgement.book), "muted"),
            Span(formats.least_odds(judgement.min_odds), "muted"),
            formats.edge(judgement),
            [*placed, *stake] or (_NO_STAKE if judgement.tier is Tier.VALUE else ""),
        ]
        return Row(key, cells, "muted" if judgement.tier is Tier.MISS else "")

    def _is_placed(self, judgement: Judgement) -> bool:
        return same_bet.is_backed(judgement.selection, self._held.get(judgement.match.match_id, ()))


def _key(judgement: Judgement) -> TipKey:
    return TipKey(judgement.match.match_id, judgement.selection, judgement.book)


def _nearest(judgements: list[Judgement], key: TipKey, listed: list[Judgement]) -> Judgement | None:
    """The same selection if possible, then one that is listed, then the same bookmaker."""
    return max(
        judgements,
        key=lambda v: (v.selection == key.selection, v in listed, v.book == key.book, v.edge),
        default=None,
    )


def _columns(width: int) -> list[Column]:
    """What is needed to place the bet goes last: match, selection, price, book, take and stake."""
    return [
        Column(),
        Column(drop=3),
        Column(drop=2),
        Column(shrink=8, grow=True, wants=18 if width >= _NARROW else 15),
        Column(right=width < _NARROW),  # Then a short selection leaves its room to the match.
        Column(right=True),
        Column(shrink=7),
        Column(right=True),
        Column(right=True, drop=1),
        Column(right=True),
    ]


def _heading(name: Span, last: str = "") -> Row:
    return Row(None, ["", "", "", name, "", "odds", "", "take", "edge", last], "muted")


def _status(report: "ValueReport", formats: TipFormats) -> list[Span]:
    """Why there is nothing to bet on. A week without value must not read like a dead feed."""
    board, settings = report.board, formats.settings
    refresh = key_for(settings, "refresh")
    if board.stopped:
        return [Span(f"{board.stopped} No bets are suggested.", "warning")]
    if report.trouble:
        return [Span(f"⚠ {report.trouble} Press {refresh} to try again.", "loss")]
    if not settings.leagues:
        return [Span(f"No league is followed. Press {key_for(settings, 'league')}.", "muted")]
    if board.pending:
        return [Span("Working out the forecasts…", "muted")]
    if not board.priced:
        why = "No coming match has prices, so there is nothing to judge."
        return [Span(f"{why} They are out on Tuesdays and Fridays: press {refresh}.", "warning")]
    if not board.value:
        matches = counted(board.priced, "priced match", "priced matches")
        return [Span(f"No value{' at your bookmakers' * bool(board.elsewhere)} in {matches}.")]
    return []


def _brief(record: TrackRecord) -> Span:
    period = record.overall
    figures = (("claimed", period.claimed_edge), ("CLV", period.clv))
    known = ", ".join(f"{name} {rate:+.1%}" for name, rate in figures if rate is not None)
    live = f"; live CLV {record.live.clv:+.1%}" if record.live.clv is not None else ""
    return Span(f"{record.model} here: {known}{live}", "muted")


def _table(record: TrackRecord) -> list[Row]:
    titles = ("tips", "a month", "claimed", "CLV", "yield")
    rows = [Row(None, [Span(f"{record.model} here", "accent"), *titles], "muted")]
    if record.overall.bets:
        rows.append(_period(f"since {record.overall.since:%Y}", record.overall))
    if record.recent != record.overall:
        rows.append(_period("12 months", record.recent))
    return [*rows, _period("live, typed", record.live)] if record.live.bets else rows


def _period(label: str, period: PeriodStats) -> Row:
    margin = ""
    if period.yield_ is not None and period.yield_high is not None:
        margin = f" ±{percent(period.yield_high - period.yield_, 0):<3}"
    cells: list[Styled] = [
        Span(label, "muted"),
        f"{period.bets:,}",
        f"{period.per_month:,.1f}",
        signed_percent(period.claimed_edge).text,
        signed_percent(period.clv),
        [signed_percent(period.yield_), Span(margin, "muted")],
    ]
    return Row(None, cells)
