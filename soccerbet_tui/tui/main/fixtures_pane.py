"""A round's matches, each with its probabilities and its marks."""

from collections.abc import Collection

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.competitions.ties import aggregate
from soccerbet_tui.core.markets.selections import AWAY, DRAW, HOME
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.tui.kit.columns import Column, Name, Row, lay_out, natural_widths, note
from soccerbet_tui.tui.kit.formats import HELD_MARK, day_text
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.spans import Span, Styled, joined, spans
from soccerbet_tui.tui.kit.widgets import Pane
from soccerbet_tui.tui.main.live_scores import live_score
from soccerbet_tui.tui.main.tips import TipFormats

_SHADES = (("━", "home"), ("─", "draw"), ("━", "away"))
_LEGEND = "◆ value  ◇ lead  ● your bet"
_BAR_CELLS = (5, 16)
_BAR_COLUMN = 5
_WHOLE_NAME = 18
_LEGIBLE_NAME = 10
_NARROW = 54
_NARROWEST = 42
_ODDS_FROM = 60  # The best odds cannot fit in less, and finding them takes time.


def result_bar(result: tuple[float, float, float], width: int) -> list[Span]:
    """Home, draw and away, told apart by weight as well as by colour."""
    home, away = round(result[0] * width), round(result[2] * width)
    sizes = (home, max(width - home - away, 0), min(away, width - home))
    return [Span(shade * size, tone) for (shade, tone), size in zip(_SHADES, sizes, strict=True)]


class FixturesPane(Pane):
    def __init__(self) -> None:
        self.list = RowList()
        super().__init__(self.list, title="1 Fixtures", id="fixtures")
        self._shown: tuple[list[Fixture], Collection[str], TipFormats] | None = None

    def show(
        self,
        fixtures: list[Fixture],
        held: Collection[str],
        formats: TipFormats,
        *,
        empty: str | None = None,
        match_id: str | None = None,
    ) -> None:
        self._shown = fixtures, held, formats
        width = self.size.width
        played = any(
            f.match.score or f.match.postponed or live_score(f.prices.state, formats.now)
            for f in fixtures
        )
        mixed = len({fixture.match.league for fixture in fixtures}) > 1
        columns = _columns(played, mixed, width)
        table = [_cells(fixture, held, formats, mixed, width) for fixture in fixtures]
        rows, last_day = [], None
        for cells, fixture in zip(table, fixtures, strict=True):
            if (day := formats.match_day(fixture.match)) != last_day:
                last_day = day
                if mixed and width < _NARROW:  # Its column would leave no room for the chances.
                    rows.append(note(Span(f"{day:%a} {day_text(day)}", "accent")))
                else:
                    cells[0] = [Span(f"{day:%a}", "accent")]
            rows.append(Row(fixture.match.match_id, cells))
        # The clubs' names come first, then the figures, and the bar has what is left.
        natural = natural_widths(columns, table)
        layout = lay_out(columns, natural, width - 2)
        spare = width - 1 - sum(natural[place] + 1 for place in layout.widths)
        bar = min(_BAR_CELLS[0] + max(spare, 0), _BAR_CELLS[1])
        for cells, fixture in zip(table, fixtures, strict=True):
            if fixture.forecast and _BAR_COLUMN in layout.widths:
                cells[_BAR_COLUMN] = result_bar(fixture.forecast.result, bar)
        self.list.show(rows, columns=columns, empty=empty, key=match_id)
        self.set_title("1 Fixtures", _LEGEND if fixtures else "")

    def on_resize(self) -> None:
        if self._shown:
            self.show(*self._shown)


def _cells(
    fixture: Fixture, held: Collection[str], formats: TipFormats, mixed: bool, width: int
) -> list[list[Span]]:
    """The day and the bar are left blank."""
    match, tier = fixture.match, fixture.tier
    marks = [formats.marks[tier]] if tier and formats.marks else []
    return [
        [],
        spans(_when(fixture, formats)),
        [Name(match.home)],
        [Name(match.away)],
        [Span(_tie(match) or (match.league if mixed else ""), "muted")],
        [Span(" " * _BAR_CELLS[0])],
        [Span(_chances(fixture), "muted")],
        _best_odds(fixture, formats) if width >= _ODDS_FROM else [],
        [*marks, HELD_MARK] if match.match_id in held else marks,
    ]


def _columns(played: bool, mixed: bool, width: int) -> list[Column]:
    """In a narrow pane, names are cut sooner than lose the day or the chances.

    A list of several competitions is read by its kick-offs, so it keeps those too.
    """
    names = _WHOLE_NAME if width >= _NARROW else 0
    if mixed:
        names = _LEGIBLE_NAME if width >= _NARROWEST else 0
    return [
        Column(drop=2 if played and not mixed else 0),
        Column(drop=0 if played or mixed else 2),
        Column("home", shrink=8, grow=True, wants=names),
        Column("away", shrink=7 if mixed else 8, grow=True, wants=names),
        Column(drop=2),
        Column(drop=3),
        Column(" H  D  A", drop=1),
        Column("best odds", right=True, drop=4),
        Column(),
    ]


def _when(fixture: Fixture, formats: TipFormats) -> Styled:
    match = fixture.match
    if match.score:
        return Span("{}-{}".format(*match.score).center(5), "strong")
    if match.postponed:
        return Span(" P-P ", "warning")
    if score := live_score(fixture.prices.state, formats.now):
        return score
    under_way = match.has_started(formats.now) and not match.has_finished(formats.now)
    time = formats.kickoff(match).partition(" ")[2]
    return Span("live", "warning") if under_way and time else Span(time, "muted")


def _tie(match: Match) -> str:
    """How a tie stands, beyond the score after 90 minutes."""
    extra_time, penalties, _ = match.ending
    for label, score in (("pens", penalties), ("agg", aggregate(match)), ("aet", extra_time)):
        if score:
            return "{} {}-{}".format(label, *score)
    return ""


def _chances(fixture: Fixture) -> str:
    if not fixture.forecast:
        return ("…" if fixture.pending else "·").center(8)
    return " ".join(f"{min(round(100 * chance), 99):2}" for chance in fixture.forecast.result)


def _best_odds(fixture: Fixture, formats: TipFormats) -> list[Span]:
    """One cell, so that the three prices are shown or left out together."""
    best = {judgement.selection: judgement for judgement in reversed(fixture.judgements)}
    prices = [
        [Span(formats.odds(v.odds).rjust(5), formats.tone(v)) if v else Span(" " * 5)]
        for v in map(best.get, (HOME, DRAW, AWAY))
    ]
    return joined(prices, " ") if best else []
