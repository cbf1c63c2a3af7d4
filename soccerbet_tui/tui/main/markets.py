"""The markets and more tabs: the model against the odds, for every selection."""

from collections.abc import Collection

from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.core.prices.books import short_title
from soccerbet_tui.core.prices.value import Tier
from soccerbet_tui.evaluation.fixture import Fixture, MarketRow
from soccerbet_tui.tui.kit.columns import Column, Name, Row, note
from soccerbet_tui.tui.kit.formats import percent
from soccerbet_tui.tui.kit.spans import Span, Styled, spans
from soccerbet_tui.tui.main.tips import TipFormats

Bands = list[tuple[float, float, int, float, float]]  # As `evaluation.selections.Band`.

_FEWEST_MATCHES = 30

COLUMNS = [
    Column(grow=True),
    Column("model", right=True, drop=1),
    Column("market", right=True, drop=4),
    Column("fair", right=True, drop=3),
    Column("best", right=True),
    Column(shrink=6),
    Column("take", right=True),
    Column("edge", right=True),
]


def market_rows(
    priced: list[MarketRow], marked: Collection[Selection], formats: TipFormats, airy: bool
) -> list[Row]:
    """`airy` leaves a line between markets."""
    rows: list[Row] = []
    last: Market | None = None
    for row in priced:
        if airy and last not in (None, row.selection.market):
            rows.append(note(""))
        last = row.selection.market
        rows.append(Row(row.selection, _cells(row, row.selection in marked, formats)))
    return rows


def record_text(bands: Bands, probability: float) -> Styled:
    """How often a selection has lately come in, in this league, when priced about as it is now."""
    for low, high, matches, priced, came_in in bands:
        if low <= probability < high and matches >= _FEWEST_MATCHES:
            return spans(
                Span("record ", "muted"),
                f"priced {priced:.0%}, came in {came_in:.0%} of {matches:,}",
            )
    return Span("no record yet at this price", "muted")


def suggestion(fixture: Fixture) -> Selection | None:
    """Its best value bet, or else its best lead."""
    tips = [judgement for judgement in fixture.judgements if judgement.tier is fixture.tier]
    return max(tips, key=lambda judgement: judgement.edge).selection if tips else None


def _cells(row: MarketRow, marked: bool, formats: TipFormats) -> list[Styled]:
    best = row.best
    mark = formats.marks.get(best.tier) if best else None
    tone = mark.tone if mark else ""
    lead = Span("+", "accent strong") if marked else mark or Span(" ")
    return [
        [lead, Span(f" {row.selection.title}", tone)],
        percent(row.probability),
        Span(percent(row.market_probability), "muted"),
        Span(formats.odds(row.fair_odds), "muted"),
        Span(formats.odds(best.odds), f"strong {tone}") if best else "",
        Name(short_title(best.book), "muted") if best else "",
        formats.least_odds(row.min_odds),
        formats.edge(best) if best and best.tier is not Tier.VOID else "",
    ]
