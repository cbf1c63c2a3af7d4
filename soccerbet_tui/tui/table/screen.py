"""Standings at once; then ratings and the simulated season, as a worker finds them."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from soccerbet_tui.core.competitions.catalogue import CompetitionKind, competition
from soccerbet_tui.core.competitions.games import clubs_of
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.models.default.strengths import Strengths
from soccerbet_tui.services.clubs.profiles import ClubProfile, club_profiles
from soccerbet_tui.services.clubs.prospects import Prospect, rate_clubs, simulate
from soccerbet_tui.services.clubs.ranking import RankedClub, club_ranking
from soccerbet_tui.services.clubs.standings import LeagueTable, league_table
from soccerbet_tui.services.ledger.outrights import check_is_league
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.club.screen import open_club, show_rating
from soccerbet_tui.tui.kit.bars import Parts
from soccerbet_tui.tui.kit.chart import Chart
from soccerbet_tui.tui.kit.columns import Column, Row
from soccerbet_tui.tui.kit.dialogs import Picker
from soccerbet_tui.tui.kit.keys import remappable_key
from soccerbet_tui.tui.kit.ordered_keys import mount_later
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.screen import BaseScreen
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.kit.widgets import Pane, TextView
from soccerbet_tui.tui.table.outright_form import outright_form
from soccerbet_tui.tui.table.rows import (
    PLACE_COLUMNS,
    RANKING_COLUMNS,
    TABLE_COLUMNS,
    place_rows,
    profile_lines,
    ranking_rows,
    table_rows,
)

_WORKING = "Working it out…"
_NO_MATCHES = "No matches are stored. Go back and press r to fetch them."
_NO_TABLE = "This competition has no table. Press a for the ranking."
_key = partial(remappable_key, "table")


def _rate(workspace: Workspace, table: LeagueTable) -> tuple[Strengths, list[ClubProfile]]:
    return rate_clubs(workspace, table), club_profiles(workspace, table.league)


def _simulate(_: Workspace, table: LeagueTable, strengths: Strengths) -> dict[str, Prospect]:
    return simulate(table, strengths)


class TableScreen(BaseScreen):
    HEADING = "Table"
    DEFAULT_CSS = """
    TableScreen {
        #standings { height: auto; max-height: 62%; RowList { height: auto; max-height: 100%; } }
        #standings.alone { height: 1fr; max-height: 100%; }
        Horizontal { height: 1fr; }
        #rating { width: 2fr; & > TextView { padding: 0 1; } }
        #places { width: 1fr; }
    }
    """
    BINDINGS = [
        _key("a", "ranking", "ranking", "Rank all clubs, or all nations."),
        _key("l", "league", "league", "Show another league's table."),
        _key("b", "bet", "bet", "Bet on where this club ends the season."),
    ]

    def __init__(self, workspace: Workspace, league: str) -> None:
        super().__init__(workspace)
        self.table = LeagueTable(league, "", [], [], {})
        self.strengths: Strengths | None = None
        self.prospects: dict[str, Prospect] = {}
        self.profiles: dict[str, ClubProfile] = {}
        self.why_not = ""
        self.clubs = RowList(TABLE_COLUMNS)
        self.chart = Chart()
        self.profile = TextView()
        self.places = RowList(PLACE_COLUMNS, cursor=False)
        self.panes = (
            Pane(self.clubs, title="1 Standings", id="standings"),
            Pane(self.chart, self.profile, title="2 Rating", id="rating"),
            Pane(self.places, title="3 Final place", id="places"),
        )
        self._below = Horizontal(*self.panes[1:])

    def compose_body(self) -> ComposeResult:
        yield self.panes[0]
        mount_later(self, self._below)

    def on_mount(self) -> None:
        self.catch_up()

    def header_parts(self) -> Parts:
        name = Span(competition(self.table.league).name, "strong")
        return [(name, 0), (Span(self.table.season, "muted"), 1)]

    def reload(self) -> None:
        self._show(league_table(self.workspace, self.table.league))

    def on_resize(self) -> None:
        self._show_club()

    def on_row_list_highlighted(self) -> None:
        self._show_club()

    def on_row_list_selected(self, event: RowList.Selected) -> None:
        clubs = (club for match in self.table.matches for club in clubs_of(match))
        if club := next((club for club in clubs if club.name == event.key), None):
            open_club(self.app, club)

    def action_bet(self) -> None:
        check_is_league(self.table.league)
        if not (club := str(self.clubs.key or "")):
            raise UserError("There is no club to bet on.")
        if self.why_not == _WORKING and not self.prospects:
            raise UserError("The season is still being simulated. Try again in a moment.")
        self.app.ask(outright_form(self.workspace, self.table, club, self.prospects.get(club)))

    def action_ranking(self) -> None:
        nations = competition(self.table.league).kind is CompetitionKind.INTERNATIONAL
        everyone = "nations" if nations else "clubs"

        def show(ranking: list[RankedClub]) -> None:
            if not ranking:
                self.notify(f"No recent results are stored to rank {everyone} by.")
                return
            rows = ranking_rows(ranking)
            current = next((each.rank for each in ranking if each.club == self.clubs.key), None)
            hint = "rating: goals a game behind the best"
            title = f"All {everyone}"
            self.app.push_screen(Picker(title, rows, RANKING_COLUMNS, current=current, hint=hint))

        self.jobs.start("ranking", Task(club_ranking, nations), show, label=f"Ranking {everyone}")

    def action_league(self) -> None:
        def chosen(code: str) -> None:
            self._show(league_table(self.workspace, code))
            self.clubs.rewind()

        rows = [Row(code, [competition(code).name]) for code in self.workspace.settings.leagues]
        self.app.ask(Picker("League", rows, [Column()], current=self.table.league), chosen)

    def _show(self, table: LeagueTable) -> None:
        self.table, self.strengths, self.prospects = table, None, {}
        is_league = competition(table.league).is_league
        self.why_not = _WORKING if table.records and is_league else ""
        self._below.display = is_league
        self.panes[0].set_class(not is_league, "alone")
        self._redraw()
        self.header.refresh()
        self.jobs.cancel("season")
        self.call_after_refresh(self._rate_clubs)  # So that the key's frame does not wait.

    def _rate_clubs(self) -> None:
        if self.why_not == _WORKING:
            self.jobs.start("season", Task(_rate, self.table), self._rated, failed=self._failed)

    def _rated(self, found: tuple[Strengths, list[ClubProfile]]) -> None:
        strengths, profiles = found
        self.strengths, self.profiles = strengths, {each.club: each for each in profiles}
        self._redraw()
        season = Task(_simulate, self.table, strengths)
        self.jobs.start("season", season, self._simulated, failed=self._failed)

    def _simulated(self, prospects: dict[str, Prospect]) -> None:
        self.prospects = prospects
        self._redraw()

    def _failed(self, message: str) -> None:
        self.why_not = message
        self._redraw()

    def _redraw(self) -> None:
        clubs = [record.club for record in self.table.records]
        ratings = dict(zip(clubs, self.strengths.rating, strict=True)) if self.strengths else {}
        empty = _NO_TABLE if self.table.season else _NO_MATCHES
        self.clubs.show(table_rows(self.table, ratings, self.prospects), empty=empty)
        basis = "chances from 20,000 simulated seasons" if self.prospects else ""
        self.panes[0].set_title("1 Standings", " · ".join(filter(None, (self.table.note, basis))))
        self._show_club()

    def _show_club(self) -> None:
        club, place = str(self.clubs.key or ""), self.clubs.index
        self.panes[1].set_title(f"2 Rating: {club}" if club else "2 Rating")
        prospect = self.prospects.get(club)
        bar_width = max(self.size.width // 3 - 20, 1)
        self.places.show(place_rows(prospect, bar_width) if prospect else [], empty=self.why_not)
        self.profile.show(*profile_lines(self.profiles.get(club)))
        days, ratings = [], []
        if self.strengths and place is not None:
            days, ratings = (each.tolist() for each in self.strengths.history[place])
        empty = "It has no rating history in this division." if self.strengths else self.why_not
        show_rating(self.chart, days, ratings, empty)
