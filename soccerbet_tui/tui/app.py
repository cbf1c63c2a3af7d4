"""The app: its screens, and the keys that work on all of them."""

from typing import Any

from textual.binding import Binding
from textual.screen import Screen

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.services.week.views import FirstLook
from soccerbet_tui.services.worker.client import Worker
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui import lazy
from soccerbet_tui.tui.kit.base_app import BaseApp
from soccerbet_tui.tui.kit.internals import active
from soccerbet_tui.tui.main.keys import DEPOSIT
from soccerbet_tui.tui.main.screen import MainScreen


def _key(keys: str, action: str, name: str, tooltip: str, show: bool = False) -> Binding:
    return Binding(keys, action, name, show, id=f"app.{name}", tooltip=tooltip)


class SoccerbetApp(BaseApp, inherit_bindings=False):
    TITLE = "soccerbet-tui"
    ENABLE_COMMAND_PALETTE = False  # Ours is made from the bindings, and opens sooner.
    BINDINGS = [
        _key("W", "open('week')", "week", "Week: fixtures, prices and value bets"),
        _key(
            "L",
            "open('ledger')",
            "ledger",
            "Ledger: hedge, cash out or correct bets; accounts, results",
            True,
        ),
        _key("B", "open('lab')", "lab", "Lab: backtests, your systems, and models compared", True),
        _key("T", "open('table')", "table", "Table: standings, ratings and the season ahead", True),
        _key("S", "open('settings')", "settings", "Settings, bookmakers and keys", True),
        DEPOSIT,
        _key("u", "undo", "undo", "Undo the last change to the ledger"),
        _key("colon,ctrl+p", "palette", "commands", "Find any command by name"),
        _key("question_mark", "help", "help", "Keys, and what the words mean", True),
        _key("q", "quit", "quit", "Quit", True),
        Binding("ctrl+q,ctrl+c", "quit", "quit", show=False, priority=True, system=True),
    ]

    def __init__(
        self, workspace: Workspace, worker: Worker | None = None, look: FirstLook | None = None
    ) -> None:
        """`look` is what the worker has just read."""
        self._lost_model = "" if look else lazy.replace_lost_model(workspace)
        look = look or lazy.first_look(workspace)
        super().__init__(workspace, worker, look)
        with active(self):
            self.main = MainScreen(workspace, look)

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def on_mount(self) -> None:
        workspace = self.workspace
        if self._lost_model:
            self.notify(self._lost_model, severity="warning")
        if not workspace.settings.leagues and not workspace.demo:
            from soccerbet_tui.tui.setup.welcome import WelcomeScreen, is_new

            if is_new(workspace):
                self.push_screen(WelcomeScreen(workspace))

    def action_open(self, name: str) -> None:
        """The main screen stays underneath, so Esc always leads back to it."""
        # Reading the settings here makes a file that is half edited refuse, and not crash.
        if not (self.workspace.settings.leagues or self.main.round.league) and name == "table":
            raise UserError("There is no table without a league. Choose one on the main screen.")
        screen = self.main if name == "week" else self._screen(name)
        if type(screen) is not type(self.screen):
            with self.batch_update():
                self.go_home()
                if screen is not self.main:
                    self.push_screen(screen)

    def on_main_screen_open_ledger(self, wanted: MainScreen.OpenLedger) -> None:
        with self.guard():
            self.action_open("ledger")
            ledger = self.get_screen("ledger", lazy.LedgerScreen)
            if wanted.tab:
                ledger.call_later(ledger.show_tab, wanted.tab)
            else:
                ledger.call_later(ledger.show_bet, wanted.bet_id)

    def action_deposit(self) -> None:
        self.push_screen(lazy.MoneyForm(self.workspace))

    def action_undo(self) -> None:
        self.announce(lazy.undo(self.workspace))

    def action_palette(self) -> None:
        lazy.open_palette(self.main)

    def action_help(self) -> None:
        self.push_screen(lazy.help_dialog(self))

    def _screen(self, name: str) -> Screen[Any]:
        if name == "table":
            return lazy.TableScreen(self.workspace, self.main.league_in_view)
        if not self.is_screen_installed(name):
            kinds = {
                "ledger": lazy.LedgerScreen,
                "lab": lazy.LabScreen,
                "settings": lazy.SettingsScreen,
            }
            self.install_screen(kinds[name](self.workspace), name)
        return self.get_screen(name)
