"""A round's matches, each with its probabilities and its marks."""

from collections.abc import Collection
from itertools import groupby

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.competitions.ties import aggregate
from soccerbet_tui.core.markets.selections import AWAY, DRAW, HOME
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.tui.kit.columns import Column, Name, Row, lay_out, natural_widths
from soccerbet_tui.tui.kit.formats import HELD_MARK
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
_NARROW = 54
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
        columns = _columns(played, _is_mixed(fixtures), width)
        rows = _rows(fixtures, held, formats, width)
        # The clubs' names come first, then the figures, and the bar has what is left.
        natural = natural_widths(columns, rows)
        layout = lay_out(columns, natural, width - 2)
        spare = width - 1 - sum(natural[place] + 1 for place in layout.widths)
        bar = min(_BAR_CELLS[0] + max(spare, 0), _BAR_CELLS[1])
        for cells, fixture in zip(rows, fixtures, strict=True):
            cells[_BAR_COLUMN] = spans(_chances(fixture, bar)[0])
        keys = (fixture.match.match_id for fixture in fixtures)
        self.list.show(map(Row, keys, rows), columns=columns, empty=empty, key=match_id)
        self.set_title("1 Fixtures", _LEGEND if fixtures else "")

    def on_resize(self) -> None:
        if self._shown:
            self.show(*self._shown)


def _rows(
    fixtures: list[Fixture], held: Collection[str], formats: TipFormats, width: int
) -> list[list[list[Span]]]:
    rows = []
    mixed = _is_mixed(fixtures)
    for day, same_day in groupby(fixtures, lambda each: formats.match_day(each.match)):
        for place, fixture in enumerate(same_day):
            marks = [formats.marks[fixture.tier]] if fixture.tier and formats.marks else []
            marks += [HELD_MARK] if fixture.match.match_id in held else []
            cells = [
                Span("" if place else f"{day:%a}", "accent"),
                _when(fixture, formats),
                Name(fixture.match.home),
                Name(fixture.match.away),
                Span(_tie(fixture.match) or (fixture.match.league if mixed else ""), "muted"),
                *_chances(fixture, _BAR_CELLS[0]),
                _best_odds(fixture, formats) if width >= _ODDS_FROM else "",
                marks,
            ]
            rows.append(list(map(spans, cells)))
    return rows


def _is_mixed(fixtures: list[Fixture]) -> bool:
    return len({fixture.match.league for fixture in fixtures}) > 1


def _columns(played: bool, mixed: bool, width: int) -> list[Column]:
    """In a narrow pane, names are cut sooner than lose the day or the chances.

    A list of several competitions is read by its kick-offs, so it keeps those instead.
    """
    names = _WHOLE_NAME if width >= _NARROW and not mixed else 0
    return [
        Column(drop=2 if played and not mixed else 0),
        Column(drop=0 if played or mixed else 2),
        Column("home", shrink=8, grow=True, wants=names),
        Column("away", shrink=8, grow=True, wants=names),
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


def _chances(fixture: Fixture, bar: int) -> tuple[Styled, Styled]:
    if not fixture.forecast:
        return " " * bar, Span(("…" if fixture.pending else "·").center(8), "muted")
    result = fixture.forecast.result
    figures = " ".join(f"{min(round(100 * chance), 99):2}" for chance in result)
    return result_bar(result, bar), Span(figures, "muted")


def _best_odds(fixture: Fixture, formats: TipFormats) -> Styled:
    """One cell, so that the three prices are shown or left out together."""
    best = {judgement.selection: judgement for judgement in reversed(fixture.judgements)}
    prices = [
        [Span(formats.odds(v.odds).rjust(5), formats.tone(v)) if v else Span(" " * 5)]
        for v in map(best.get, (HOME, DRAW, AWAY))
    ]
    return joined(prices, " ") if best else ""
