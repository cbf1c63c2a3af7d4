"""The match under the cursor, in tabs."""

from collections.abc import Collection, Hashable, Mapping
from datetime import date
from functools import cached_property

from textual.geometry import Size

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.cutoff import round_start
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.competitions.ties import FINAL, tie_notes
from soccerbet_tui.core.markets.selections import HOME, Selection
from soccerbet_tui.core.prices.odds import Odds
from soccerbet_tui.core.prices.value import Tier
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.services.week.views import Round
from soccerbet_tui.services.worker.tasks import Task, named_task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui import lazy
from soccerbet_tui.tui.kit.columns import Column, Row, fit_names, note
from soccerbet_tui.tui.kit.form import form_letters
from soccerbet_tui.tui.kit.formats import pairing, percent
from soccerbet_tui.tui.kit.jobs import Jobs
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.spans import Span, Styled, fit, fitting, plain, spans
from soccerbet_tui.tui.kit.widgets import Pane, TabBar, TextView
from soccerbet_tui.tui.main import books, markets, model_rows, scores
from soccerbet_tui.tui.main.keys import key_for
from soccerbet_tui.tui.main.tips import TipFormats

_AIRY_HEIGHT = 32
_WIDE = 100
_SHOWS_CHANCES = 46  # A narrower table has no room for them beside the prices.
_BESIDE = 41

RoundViews = Mapping[str, model_rows.View] | str  # By match, or why the model failed.


class MatchPane(Pane):
    DEFAULT_CSS = """
    MatchPane > TextView { min-height: 1; max-height: 2; padding: 0 1; }
    MatchPane > #beside { dock: right; height: 100%; padding-top: 1; display: none; }
    """

    def __init__(self, workspace: Workspace, forms: dict[str, list[str]]) -> None:
        self.tabs = TabBar(["markets", "scores", "books", "models", "clubs", "more"])
        self.list = RowList()
        self.summary = TextView()
        self.beside = RowList(scores.COLUMNS, cursor=False, id="beside")
        self.beside.can_focus = False
        self.beside.styles.width = _BESIDE
        super().__init__(
            self.tabs, self.list, self.summary, self.beside, title="2 Match", id="match"
        )
        self.fixture: Fixture | None = None
        self.selection = HOME
        self._workspace = workspace
        self._formats = TipFormats(workspace)
        self._forms = forms
        self._has_services = False  # Until then, the summary goes without what needs them.
        self._marked: Collection[Selection] = ()
        self._jobs = Jobs(self)
        self._views: dict[tuple[str, date], dict[str, RoundViews]] = {}
        self._records: dict[tuple[str, str], Mapping[Selection, markets.Bands]] = {}

    def show(
        self,
        fixture: Fixture | None,
        marked: Collection[Selection],
        formats: TipFormats,
        selection: Selection | None = None,
    ) -> None:
        """For another match, the cursor starts on `selection` or on the best tip."""
        before = self.fixture
        self.fixture, self._marked, self._formats = fixture, marked, formats
        same = fixture and before and fixture.match.match_id == before.match.match_id
        if not same or (before and before.pending and self.selection == HOME):
            self.selection = (
                markets.suggestion(fixture) if fixture and formats.marks else None
            ) or HOME
            self.list.rewind()
        self.selection = selection or self.selection
        self._draw()

    def use_services(self) -> None:
        self._has_services = True
        self._summarise()

    def forget_models(self) -> None:
        """The other models' forecasts are worked out again when they are next looked at."""
        self._jobs.cancel_all()
        self._research.forget()
        self._views, self._records, self._forms = {}, {}, {}

    def chosen_price(self) -> tuple[Selection, Odds | None, str]:
        """The selection under the cursor, with the odds and the book that go with it."""
        fixture, key = self.fixture, self.list.key
        if fixture and isinstance(key, books.BookKey):
            selection = self.selection if self.selection in key.sides else key.sides[0]
            wanted = (key.book, selection, False)
            odds = (o.odds for o in fixture.offers if (o.book, o.selection, o.lay) == wanted)
            return selection, next(odds, None), key.book
        rows = fixture.rows if fixture else []
        best = next((row.best for row in rows if row.selection == self.selection), None)
        return (self.selection, best.odds, best.book) if best else (self.selection, None, "")

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def on_tab_bar_changed(self) -> None:
        self.list.rewind()
        self._draw()

    def on_row_list_highlighted(self, event: RowList.Highlighted) -> None:
        if isinstance(event.key, Selection):
            self.selection = event.key
            self._summarise()

    @cached_property
    def _research(self) -> "lazy.ResearchTab":
        return lazy.ResearchTab(self._workspace, self._jobs, self._draw)

    def _form(self, match: Match) -> list[str]:
        if self._has_services and match.match_id not in self._forms:
            self._forms[match.match_id] = lazy.form_before(self._workspace, match)
        return self._forms.get(match.match_id, ["", ""])

    def _draw(self) -> None:
        fixture = self.fixture
        self._draw_beside()
        if fixture is None:
            self.set_title("2 Match")
            self.list.show([], empty="The match under the cursor is priced here.")
            self.summary.show()
            return
        match = fixture.match
        ending = "{}-{}".format(*match.score) if match.score else self._formats.kickoff(match)
        ending = "postponed" if match.postponed else ending
        # Unlike a league, a cup cannot be told from its clubs.
        start = "2" if competition(match.league).is_league else f"2 {match.league}:"
        # Textual would cut a long title from the right, through the time or the score.
        names = fit_names(pairing(match), max(self.size.width - len(start + ending) - 7, 9))
        self.set_title(f"{start} {plain(names)}, {ending}")
        rows, columns, key = self._tab(fixture)
        self.list.has_cursor = self.tabs.active != "scores"
        self.list.show(rows, columns=columns, key=key, empty=self._why_empty(fixture))
        if isinstance(self.list.key, Selection):  # The last one may not be on this tab.
            self.selection = self.list.key
        self._summarise()

    def _draw_beside(self) -> None:
        """A wide pane has room for the score grid next to the markets."""
        fixture = self.fixture
        grid = fixture and fixture.forecast and fixture.forecast.grid
        self.beside.display = self.size.width >= _WIDE and self.tabs.active in ("markets", "more")
        if self.beside.display:
            room = Size(_BESIDE, self.size.height - 1)
            self.beside.show(
                scores.score_rows(fixture.match, grid, room) if fixture and grid else []
            )

    def _tab(self, fixture: Fixture) -> tuple[list[Row], list[Column], Hashable]:
        match, forecast, tab = fixture.match, fixture.forecast, self.tabs.active
        if tab == "scores":
            grid, room = forecast and forecast.grid, self.size - Size(0, 2)
            return (
                scores.score_rows(match, grid, room) if grid else [],
                scores.COLUMNS,
                None,
            )
        if tab == "clubs":
            rows = self._research.rows(fixture, self._formats, self.size.width - 2)
            return rows, [Column(shrink=1)], None
        if tab == "books":
            return books.book_rows(fixture, self._formats), books.COLUMNS, None
        if tab == "models":
            models = model_rows.in_order(lazy.all_models(self._workspace))
            views = self._model_views(fixture, models)
            rows = model_rows.model_rows(match, models, views, fixture.model.name)
            mine = None if self.list.key in models else fixture.model.name
            return rows, model_rows.COLUMNS, mine
        airy = self.size.height >= _AIRY_HEIGHT
        if tab == "more":
            rows = markets.market_rows(fixture.more_rows, self._marked, self._formats, airy)
            return rows, markets.COLUMNS, self.selection
        rows = markets.market_rows(fixture.rows, self._marked, self._formats, airy)
        if forecast and (behind := model_rows.explanation(match, forecast)):
            rows += [note(""), *behind]
        return rows, markets.COLUMNS, self.selection

    def _why_empty(self, fixture: Fixture) -> str:
        name = fixture.model.name
        if fixture.pending:
            return f"Working out {name}'s forecast…"
        if self.tabs.active == "books":
            how = f"Press {key_for(fixture.settings, 'grid')} to type those that you see."
            if not competition(fixture.match.league).is_league:
                return f"The free feed has no prices for cups or internationals. {how}"
            return f"No prices yet. The feed adds them on Tuesdays and Fridays. {how}"
        if fixture.forecast:
            return f"{name} gives home, draw and away only, so it has no score grid."
        return f"{name} does not cover this match. The models tab shows which do."

    def _summarise(self) -> None:
        if not (fixture := self.fixture):
            return
        if self.tabs.active == "clubs":  # Its figures would read as a row of the table.
            self.summary.show(Span("enter opens a club · z zooms", "muted"))
            return
        parts: list[tuple[Styled, int]] = []
        best = next((row.best for row in fixture.rows if row.selection == self.selection), None)
        explained = (Tier.VOID, Tier.LEAD) if self._formats.marks else (Tier.VOID,)
        if best and best.tier in explained and not fixture.match.score:
            how = f"press {key_for(fixture.settings, 'fair')}"
            why = (self._has_services and lazy.polymarket_hint(fixture, best, how)) or best.reason
            parts.append((Span(why, "lead" if best.tier is Tier.LEAD else "muted"), 0))
        if best and best.correction and best.tier is not Tier.VOID:
            parts.append((Span(best.correction, "muted"), 0))
        is_narrow = self.size.width < _SHOWS_CHANCES and any(row.best for row in fixture.rows)
        if self.tabs.active == "markets" and is_narrow:
            chance = next((r.probability for r in fixture.rows if r.selection == self.selection), 0)
            parts += [(spans(Span("model ", "muted"), percent(chance)), 1)] if chance else []
        if self.tabs.active == "more":
            parts += [(text, 0) for text in self._record(fixture)]
        forecast = fixture.forecast
        if forecast and forecast.note:
            parts.append((Span(forecast.note, "warning"), 1))
        if forecast and forecast.grid:
            likeliest = "{}-{}".format(*forecast.grid.likeliest())
            parts.append((spans(Span("goals ", "muted"), model_rows.goals_text(forecast)), 2))
            parts.append((spans(Span("likeliest ", "muted"), likeliest), 4))
        home, away = map(form_letters, self._form(fixture.match))
        if home or away:
            parts.append(
                (spans(Span("form ", "muted"), home or "-", Span(" / ", "muted"), away or "-"), 3)
            )
        room = max(self.size.width - 2 - _BESIDE * self.beside.display, 0)
        tie = [(Span(text, "accent"), 1 - n) for n, text in enumerate(tie_notes(fixture.match))]
        if (chances := fixture.to_qualify) and not fixture.match.score:
            figures = "{:.0%} / {:.0%}".format(*(min(max(p, 0.01), 0.99) for p in chances))
            aim = "win the cup" if fixture.match.round == FINAL else "qualify"
            tie.append((Span(f"to {aim} {figures}", "accent"), -1))
        lines = [fitting(line, room, "  ") for line in (tie, parts) if line]
        # Alone, a line may wrap into the other's place.
        self.summary.show(*([fit(line, room) for line in lines] if len(lines) > 1 else lines))

    def _record(self, fixture: Fixture) -> list[Styled]:
        """The calibration of the selection under the cursor, once a job has worked it out."""
        key = fixture.match.league, fixture.model.name
        if key not in self._records and fixture.more_rows and not self._jobs.is_running("record"):

            def arrived(answer: Mapping[Selection, markets.Bands] | str) -> None:
                self._records[key] = {} if isinstance(answer, str) else answer
                self._summarise()

            work = named_task("services.lab.selections:league_record", *key)
            self._jobs.start("record", work, arrived, failed=arrived)
        bands = self._records.get(key, {}).get(self.selection)
        probability = fixture.row(self.selection).probability
        return [markets.record_text(bands, probability)] if bands and probability else []

    def _model_views(self, fixture: Fixture, models: Collection[str]) -> dict[str, model_rows.View]:
        """Those known so far. One fit serves a whole round, so the next is asked for by round."""
        match = fixture.match
        league, start = match.league, round_start(match.date)
        known = self._views.setdefault((league, start), {})
        name = next((name for name in models if name not in known), None)
        if name and not self._jobs.is_running("model"):

            def arrived(answer: Round | str) -> None:
                known[name] = (
                    answer
                    if isinstance(answer, str)
                    else {each.match.match_id: each.forecast for each in answer.fixtures}
                )
                if self.tabs.active == "models":
                    self._draw()

            work = Task(lazy.load_round, league, start, name, compute=True)
            self._jobs.start("model", work, arrived, failed=arrived)
        return {
            name: views if isinstance(views, str) else views.get(match.match_id)
            for name, views in known.items()
        }
