"""A backtest's figures as lines of text and rows of tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.prices.books import book_title
from soccerbet_tui.core.text import counted
from soccerbet_tui.evaluation.diagnostics import LeadSpread
from soccerbet_tui.evaluation.luck import Luck
from soccerbet_tui.evaluation.scores import Scores
from soccerbet_tui.evaluation.strategy import hundredths
from soccerbet_tui.evaluation.summary import Summary
from soccerbet_tui.services.lab.backtest import Backtest, PlacedBet
from soccerbet_tui.services.lab.comparison import RankedModel
from soccerbet_tui.tips.track_record import PeriodStats
from soccerbet_tui.tui.kit.columns import Column, Name, Row, note
from soccerbet_tui.tui.kit.formats import Formats, pairing, percent, signed_percent
from soccerbet_tui.tui.kit.spans import Span, Styled, figure, joined, spans

_BOX_WIDTH = 41
_UNLIKELY = 0.05


class LabTable(NamedTuple):
    columns: Sequence[Column] = (Column(),)
    rows: Sequence[Row] = ()


def _numbers(*titles: str | tuple[str, int]) -> list[Column]:
    """Right-aligned columns. A title may come with its place in the order of dropping."""
    pairs = ((title, 0) if isinstance(title, str) else title for title in titles)
    return [Column(title, right=True, drop=drop) for title, drop in pairs]


def _strong(rate: float | None) -> Span:
    text, tone = signed_percent(rate)
    return Span(text, f"strong {tone}") if text else Span("unknown", "muted")


def _interval(low: float | None, high: float | None) -> Span:
    return Span("" if low is None or high is None else f" ({low:+.1%} to {high:+.1%})", "muted")


def _margin(total: Summary) -> Span:
    if total.yield_ is None or total.yield_high is None:
        return Span("")
    return Span(f"±{total.yield_high - total.yield_:.0%}", "muted")


def headline(backtest: Backtest, formats: Formats) -> list[Styled]:
    total = backtest.summary
    if not total.bets:
        return [Span(backtest.why_no_bets(), "warning")]
    doubt = PeriodStats.of(total._asdict()).doubt("bet")
    finding = doubt or "its bets beat the closing line, which is no promise of profit"
    money = [
        spans(Span(counted(total.bets, "bet"), "strong"), Span(f", {total.won:,} won", "muted")),
        figure("profit", formats.profit(hundredths(total.profit))),
        figure("growth", signed_percent(total.growth)),
        figure("drawdown", formats.money(hundredths(total.max_drawdown))),
    ]
    edges = [
        figure("claimed", _claim(total.claimed_edge)),
        figure("CLV", _strong(total.clv)),
        figure("yield", _strong(total.yield_), _interval(total.yield_low, total.yield_high)),
    ]
    sentence = Span(f"{finding[0].upper()}{finding[1:]}.", "warning" if doubt else "muted")
    return [joined(money), joined(edges), sentence]


def cautions(halves: Mapping[str, Summary], luck: Luck) -> list[Styled]:
    """What keeps a system's owner from being fooled by it."""
    lines: list[Styled] = [
        joined(
            [
                figure(f"{label:17}", counted(half.bets, "bet")),
                figure("CLV", signed_percent(half.clv) if half.clv is not None else "unknown"),
                figure("yield", signed_percent(half.yield_), " ", _margin(half)),
            ]
        )
        for label, half in halves.items()
    ]
    return [*lines, Span(luck.sentence, "warning" if luck.overall > _UNLIKELY else "muted")]


def _claim(edge: float | None) -> str:
    """A claim gets no colour: it is not a gain."""
    return signed_percent(edge).text


_GROUP_COLUMNS = _numbers(
    "bets", ("won", 2), ("staked", 1), "profit", "yield", "", "claimed", "CLV"
)


def groups(title: str, summaries: Mapping[str, Summary], formats: Formats) -> LabTable:
    rows = [
        Row((title, label), [_label(title, label), *_group_cells(total, formats)])
        for label, total in summaries.items()
    ]
    return LabTable([Column(title, shrink=9), *_GROUP_COLUMNS], rows)


def _label(grouping: str, label: str) -> str:
    return competition(label).name if grouping == "league" else label


def _group_cells(total: Summary, formats: Formats) -> list[Styled]:
    return [
        f"{total.bets:,}",
        f"{total.won:,}",
        formats.money(hundredths(total.staked)),
        formats.profit(hundredths(total.profit)),
        signed_percent(total.yield_),
        _margin(total),
        _claim(total.claimed_edge),
        signed_percent(total.clv),
    ]


def returns_by_group(grouped: Mapping[str, Mapping[str, Summary]], formats: Formats) -> LabTable:
    tables = {name: groups(name, summaries, formats) for name, summaries in grouped.items()}
    return _stacked([Column(shrink=9), *_GROUP_COLUMNS], tables)


def stakes_by_group(grouped: Mapping[str, Mapping[str, Summary]], formats: Formats) -> LabTable:
    def row(grouping: str, label: str, total: Summary) -> Row:
        amounts = (total.staked, total.mean_stake, total.largest_stake, total.smallest_stake)
        stakes = (formats.money(hundredths(amount or 0.0)) for amount in amounts)
        cells = [_label(grouping, label), f"{total.bets:,}", *stakes]
        return Row((grouping, label), [*cells, formats.profit(hundredths(total.profit))])

    tables = {
        name: LabTable(rows=[row(name, *group) for group in summaries.items()])
        for name, summaries in grouped.items()
    }
    titles = ("bets", "staked", "mean", "largest", "smallest", "profit")
    return _stacked([Column(shrink=9), *_numbers(*titles)], tables)


def _stacked(columns: Sequence[Column], tables: Mapping[str, LabTable]) -> LabTable:
    rows: list[Row] = []
    for name, table in tables.items():
        rows += [note(Span(f"By {name}", "accent")), *table.rows, note("")] if table.rows else []
    return LabTable(columns, rows[:-1])


def response(curve: Sequence[Summary]) -> LabTable:
    rows = [
        Row(
            tenth,
            [
                *(str(tenth), f"{total.bets:,}", _claim(total.claimed_edge)),
                *(signed_percent(total.clv), signed_percent(total.yield_), _margin(total)),
            ],
        )
        for tenth, total in enumerate(curve, 1)
    ]
    return LabTable(_numbers("group", "prices", "claimed", "CLV", "yield", ""), rows)


def _score_cells(scores: Scores) -> list[Styled]:
    shown = scores.log_loss, scores.rps, scores.brier, scores.distance
    return ["" if score is None else f"{score:.4f}" for score in shown]


def scores(by_name: Mapping[str, Scores]) -> LabTable:
    rows = [
        Row(name, [name, f"{each.matches:,}", *_score_cells(each)])
        for name, each in by_name.items()
        if each.matches
    ]
    return LabTable([Column(), *_numbers("matches", "log loss", "RPS", "Brier", "distance")], rows)


def ranking(ranked: Sequence[RankedModel], remarks: Sequence[str]) -> LabTable:
    shared = max(each.scores.matches for each in ranked)
    if not shared:
        lines = ("No played match has a forecast from all of them.", *remarks)
        return LabTable(rows=[note(Span(line, "muted")) for line in lines])
    rows = [
        Row(
            name,
            [
                *(name, *_score_cells(each), f"{tips.bets:,}", _claim(tips.claimed_edge)),
                *(signed_percent(tips.clv), signed_percent(tips.yield_), _margin(tips)),
            ],
        )
        for name, each, tips in ranked
        if each.matches
    ]
    about = (
        f"Best first, on the {counted(shared, 'match', 'matches')} that all cover. Lower scores "
        "are better, and distance is from the closing line. Bets are 1X2 value bets, flat."
    )
    if absent := [each.model for each in ranked if not each.scores.matches]:
        about += f" No forecasts from {', '.join(absent)}."
    titles = ("log loss", "RPS", ("Brier", 1), "distance", "bets", "claimed", "CLV", "yield", "")
    notes = [note(""), *map(note, remarks), note(Span(about, "muted"))]
    return LabTable([Column("model"), *_numbers(*titles)], [*rows, *notes])


def bets(placed: Iterable[PlacedBet], formats: Formats) -> LabTable:
    rows = [
        Row(
            (bet.match.match_id, bet.selection),
            [
                Span(str(bet.match.date), "muted"),
                pairing(bet.match),
                "{}-{}".format(*bet.match.score or "??"),
                bet.selection.title,
                Name(book_title(bet.book)),
                formats.odds(bet.odds),
                percent(bet.probability),
                _claim(bet.edge),
                signed_percent(bet.clv),
                formats.money(hundredths(bet.stake)),
                formats.profit(hundredths(bet.profit)),
            ],
        )
        for bet in placed
    ]
    columns = [Column("date"), Column("match", shrink=18, grow=True), Column(drop=2), Column("bet")]
    figures = _numbers("odds", ("chance", 4), "edge", "CLV", ("stake", 1), "profit")
    return LabTable([*columns, Column("book", drop=3), *figures], rows)


def box_plots(spreads: Sequence[LeadSpread]) -> LabTable:
    """Each row is a box plot, all on one scale with level in the middle."""
    reach = max((max(-each.low, each.high) for each in spreads), default=0) or 1

    def place(lead: float) -> int:
        return round((lead / reach + 1) / 2 * (_BOX_WIDTH - 1))

    rows: list[Row] = []
    for source, title in (("odds", "From the odds"), ("xG", "From the xG in the match")):
        rows.append(note(Span(title, "accent")))
        found = [each for each in spreads if each.source == source]
        for each in found:
            quantiles = each.low, each.lower, each.median, each.upper, each.high
            low, lower, median, upper, high = map(place, quantiles)
            line = " " * low + "─" * (lower - low) + "▒" * (median - lower) + "█"
            line += "▒" * (upper - median) + "─" * (high - upper)
            label = each.result if each.result == "draw" else f"{each.result} win"
            cells: list[Styled] = [
                label,
                f"{each.matches:,}",
                f"{each.mean:+.2f}",
                Span(line, each.result),
            ]
            rows.append(Row((source, each.result), cells))
        rows += [] if found else [note(Span("None is stored for these matches.", "muted"))]
        rows.append(note(""))
    side = _BOX_WIDTH // 2
    scale = f"{f'{-reach:+.1f}':<{side}}0{f'{reach:+.1f}':>{side}}"
    about = (
        "The home side's expected lead in goals, by how the match ended. A box holds the middle "
        "half of the matches, and its whiskers nine in ten."
    )
    columns = [Column("result"), *_numbers("matches", "mean"), Column(scale)]
    return LabTable(columns, [*rows, note(Span(about, "muted"))])
