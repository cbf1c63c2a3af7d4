"""The first run: get some matches, then the bookmakers and a bankroll."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.prices.books import IN_THE_FEED, NAMED, book_title
from soccerbet_tui.services.clubs.leagues import list_leagues
from soccerbet_tui.services.feeds.sync_report import SyncReport
from soccerbet_tui.services.files.imported import ImportReport
from soccerbet_tui.services.opening import open_workspace
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui import lazy
from soccerbet_tui.tui.kit.columns import Column, Row
from soccerbet_tui.tui.kit.dialogs import Picker
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.screen import BaseScreen, Dialog
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.kit.widgets import Pane, TextView
from soccerbet_tui.tui.setup import leagues
from soccerbet_tui.tui.setup.accounts_form import AccountsForm

_WAYS = {
    "download": ("Choose leagues and download", "free results and prices"),
    "import": ("Import files", "downloaded by hand, or your own"),
    "demo": ("Try the demo", "simulated, with no network"),
}
_OFFER = " turns on Polymarket: fair prices on match day, with no key."
_INTRO = (
    "It prices the week's matches, shows which odds beat those prices, and keeps your ledger. "
    "It records bets and never places them. Value is scarce, and profit is not promised."
)


def is_new(workspace: Workspace) -> bool:
    return not any(league.matches for league in list_leagues(workspace))


def _build_demo(workspace: Workspace) -> Path:
    demo = open_workspace(workspace.folder, workspace.clock.as_of, demo=True)
    demo.close()
    return demo.folder


class WelcomeScreen(BaseScreen):
    HEADING = "Welcome"
    BINDINGS = [Binding("P", "polymarket", "Polymarket")]
    SHOWS_BEHIND_DIALOGS = False  # One box across another is hard to read.
    DEFAULT_CSS = """
    WelcomeScreen {
        align: center middle;
        & > Pane { width: 72; max-width: 100%; height: auto; padding: 1 2 0 2; }
        TextView { margin: 0 1 1 1; }
        RowList { height: auto; margin-bottom: 1; }
    }
    """

    def compose_body(self) -> ComposeResult:
        self.ways = RowList([Column(grow=True), Column(drop=1)])
        self.ways.show(Row(key, [way, Span(more, "muted")]) for key, (way, more) in _WAYS.items())
        self.message = TextView(Span("Enter chooses. Esc looks around the empty app.", "muted"))
        self.offer = TextView([Span("P", "accent strong"), Span(_OFFER)])
        name = [Span("◆ ", "value"), Span("soccerbet-tui", "strong")]
        yield Pane(TextView(name, "", _INTRO), self.ways, self.offer, self.message)

    def on_row_list_selected(self, event: RowList.Selected) -> None:
        with self.app.guard():
            if any(job.jobs is self.jobs for job in self.app.running_jobs):
                raise UserError("One moment: the last choice is under way. Esc cancels it.")
            if event.key == "download":
                self._choose_leagues()
            elif event.key == "import":
                lazy.import_files(self, self._imported)
            else:
                self.jobs.start("demo", Task(_build_demo), self._enter, label="Simulating leagues")

    def action_polymarket(self) -> None:
        on = Span("Polymarket is on, and every download includes it.", "gain")
        lazy.offer_polymarket(self, lambda: self.offer.show(on))

    def _choose_leagues(self) -> None:
        rows = [
            row for row in leagues.league_rows(self.workspace) if competition(str(row.key)).has_feed
        ]
        intro = Span("Value is rare, so follow many. ctrl+a ticks all listed.", "muted")
        picker = Picker("Leagues to follow", rows, leagues.COLUMNS, ticked=(), intro=[intro])

        def chosen(codes: list[str]) -> None:
            # Enter with nothing ticked can only mean the league under the cursor.
            if codes := codes or [str(key) for key in [picker.list.key] if key]:
                lazy.download(self, codes, self._downloaded, self._failed)

        self.app.ask(picker, chosen)

    def _downloaded(self, report: SyncReport) -> None:
        if report.leagues:
            lazy.announce(self, report, then=self._ask_books)
        else:
            self._failed(f"The download failed: {next(iter(report.failures), report.summary)}")

    def _failed(self, why: str) -> None:
        others = "You can try again, import files that you have downloaded, or try the demo."
        self.message.show(Span(why, "loss"), "", others)
        self.ways.go_to("import")

    def _imported(self, report: ImportReport) -> None:
        if self.workspace.settings.leagues:
            self._ask_books()
        else:
            self.message.show(Span(f"{report.summary()} There are no matches yet.", "warning"))

    def _enter(self, folder: Path) -> None:
        self.app.successor = Workspace(folder, self.workspace.clock.as_of, demo=True)
        self.app.exit()

    def _ask_books(self) -> None:
        rows = [
            Row(key, [book_title(key), Span("in the free feed" * (key in IN_THE_FEED), "muted")])
            for key in dict.fromkeys((*sorted(IN_THE_FEED), *NAMED))
        ]
        intro = Span(
            "Only their prices become value bets. Tick none to go by your accounts.", "muted"
        )
        columns = [Column(grow=True), Column()]
        ticked = self.workspace.settings.books
        picker = Picker("1 of 2: your bookmakers", rows, columns, ticked=ticked, intro=[intro])
        self._step(picker, self._keep_books)

    def _keep_books(self, books: list[str] | None) -> None:
        if books is not None:
            self.workspace.update_settings(books=tuple(books))
        self._step(AccountsForm(self.workspace, "2 of 2: your money"), self._finish)

    def _step(self, dialog: Dialog[Any], then: Callable[[Any], None]) -> None:
        title, hint = dialog.box.titles
        dialog.box.set_title(title, hint.replace("esc cancel", "esc skip"))
        self.app.push_screen(dialog, then)

    def _finish(self, _: object) -> None:
        self.app.go_home()
        self.app.screen.query_one("#value", Pane).focus_inside()
        self.app.data_changed()
