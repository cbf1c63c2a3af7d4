"""A club's results at once; then its chances, rating and bets, as a worker finds them."""

from datetime import date, timedelta

from textual.app import ComposeResult

from soccerbet_tui.core.competitions.games import Club, Game
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.text import counted
from soccerbet_tui.services.clubs.page import club_bets, club_fixtures, club_rating, club_results
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.club.rows import ClubKey, fixture_rows, result_rows
from soccerbet_tui.tui.kit.bars import Parts
from soccerbet_tui.tui.kit.base_app import BaseApp
from soccerbet_tui.tui.kit.chart import Chart
from soccerbet_tui.tui.kit.columns import Row, note
from soccerbet_tui.tui.kit.dialogs import Reader
from soccerbet_tui.tui.kit.drawing import Series
from soccerbet_tui.tui.kit.formats import Formats
from soccerbet_tui.tui.kit.ordered_keys import mount_later
from soccerbet_tui.tui.kit.rows import RowList, SectionList
from soccerbet_tui.tui.kit.screen import BaseScreen
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.kit.widgets import Pane
from soccerbet_tui.tui.ledger.bet_views import BET_COLUMNS, bet_details, bet_row

_WORKING = "Working it out…"
_AT_ONCE = timedelta(days=150)
_BETS_LISTED = 200


def show_rating(chart: Chart, days: list[int], ratings: list[float], empty: str) -> None:
    chart.show(
        [Series(days, ratings)],
        x_format=lambda day: f"{date.fromordinal(max(round(day), 1)):%b %y}",
        y_format="{:+z.2f}".format,
        caption="goals a game better than the average club",
        empty=empty,
    )


def open_club(app: BaseApp, club: Club) -> None:
    """One screen serves every club, since mounting a new one takes longer than filling it."""
    if app.is_screen_installed("club"):
        app.get_screen("club", ClubScreen).turn_to(club)
    else:
        app.install_screen(ClubScreen(app.workspace, club), "club")
    app.push_screen("club")


class ClubScreen(BaseScreen):
    AUTO_FOCUS = "#matches RowList"
    DEFAULT_CSS = """
    ClubScreen {
        layout: grid; grid-size: 2 2; grid-columns: 11fr 9fr; grid-rows: 3fr 1fr;
        & > #bets { column-span: 2; }
    }
    """

    def __init__(self, workspace: Workspace, club: Club) -> None:
        super().__init__(workspace)
        self.club, self.stale = club, True
        self.coming: list[Game] = []
        self.results: list[Game] = []
        self.held: dict[int, Bet] = {}
        self.matches = SectionList(self._match_rows, empty="No recent match of it is stored.")
        self.chart = Chart(empty=_WORKING)
        self.bets = RowList(list(BET_COLUMNS.values()), empty=_WORKING)
        self.panes = (
            Pane(self.matches, title="1 Matches", id="matches"),
            Pane(self.chart, title="2 Rating"),
            Pane(self.bets, title="3 Your bets", id="bets"),
        )

    def compose_body(self) -> ComposeResult:
        yield self.panes[0]
        mount_later(self, *self.panes[1:])

    def turn_to(self, club: Club) -> None:
        """It is filled in when it next catches up."""
        self.jobs.cancel_all()
        self.club, self.coming, self.results, self.stale = club, [], [], True
        self.matches.show([])
        self.matches.rewind()
        self.bets.show([], empty=_WORKING)
        self.panes[2].set_title("3 Your bets")
        self._not_rated(_WORKING)

    def header_parts(self) -> Parts:
        return [(Span(self.club.name, "strong"), 0), (Span(self.club.country, "muted"), 1)]

    def reload(self) -> None:
        """The latest results are enough for the first frame."""
        if not self.results:
            first = self.workspace.clock.today() - _AT_ONCE
            self._read(club_results(self.workspace, self.club, first))
        self.call_after_refresh(self._start_jobs)

    def _start_jobs(self) -> None:
        club = self.club
        self.jobs.start("results", Task(club_results, club, compute=True), self._read)
        self.jobs.start("bets", Task(club_bets, club), self._show_bets)
        self.jobs.start("coming", Task(club_fixtures, club), self._priced)
        self.jobs.start("rating", Task(club_rating, club), self._rated, failed=self._not_rated)

    def on_row_list_selected(self, event: RowList.Selected) -> None:
        if isinstance(event.key, ClubKey):
            self.turn_to(event.key.club)
            self.catch_up()
        elif isinstance(event.key, int):
            bet = self.held[event.key]
            details = bet_details(Formats(self.workspace), bet, [])
            self.app.push_screen(Reader(f"Bet {bet.bet_id}", details))

    def _priced(self, coming: list[Game]) -> None:
        self.coming = coming
        self.matches.redraw()

    def _read(self, results: list[Game]) -> None:
        self.results = results
        self.matches.redraw()

    def _match_rows(self, room: int) -> list[Row]:
        formats = Formats(self.workspace)
        coming = fixture_rows(self.coming, formats, room, f"Next, by {formats.settings.model}")
        results = result_rows(self.results, formats, room, "Results", formats.now.date())
        return [*coming, *[note("")] * bool(coming), *results]

    def _rated(self, history: list[tuple[date, float]]) -> None:
        days, ratings = [day.toordinal() for day, _ in history], [x for _, x in history]
        show_rating(self.chart, days, ratings, "It has no rating in a stored league's season.")
        self.panes[1].set_title(f"2 Rating {ratings[-1]:+z.2f}" if ratings else "2 Rating")

    def _not_rated(self, why: str) -> None:
        show_rating(self.chart, [], [], why)
        self.panes[1].set_title("2 Rating")

    def _show_bets(self, bets: list[Bet]) -> None:
        formats = Formats(self.workspace)
        self.held = {bet.bet_id: bet for bet in bets[:_BETS_LISTED]}
        rows = (bet_row(formats, bet) for bet in self.held.values())
        self.bets.show(rows, empty="You have no bets on it or on its matches.")
        profit = sum(bet.profit or 0 for bet in bets)
        made = f"profit {formats.profit(profit).text} before commission"
        total = f"{counted(len(bets), 'bet')}, {made}"
        self.panes[2].set_title("3 Your bets", total if bets else "")
