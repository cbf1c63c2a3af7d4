"""The app: its screens, and the keys that work on all of them."""

from functools import partial
from typing import TYPE_CHECKING, Any, cast

from textual.binding import Binding
from textual.screen import Screen

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.base_app import BaseApp
from soccerbet_tui.tui.lazy import screen_class
from soccerbet_tui.tui.main.keys import DEPOSIT
from soccerbet_tui.tui.main.screen import MainScreen

if TYPE_CHECKING:
    from soccerbet_tui.tui.ledger.screen import LedgerScreen


def _key(keys: str, action: str, name: str, tooltip: str, show: bool = False) -> Binding:
    return Binding(keys, action, name, show, id=f"app.{name}", tooltip=tooltip)


class SoccerbetApp(BaseApp, inherit_bindings=False):
    TITLE = "soccerbet-tui"
    ENABLE_COMMAND_PALETTE = False  # Ours is made from the bindings, and opens sooner.
    BINDINGS = [
        _key("W", "open('week')", "week", "Week: fixtures, prices and value bets"),
        _key("L", "open('ledger')", "ledger", "Ledger: all bets, accounts and results", True),
        _key("B", "open('lab')", "lab", "Lab: backtests, calibration and models compared", True),
        _key("T", "open('table')", "table", "Table: standings, ratings and the season ahead", True),
        _key("S", "open('settings')", "settings", "Settings, bookmakers and keys", True),
        DEPOSIT,
        _key("u", "undo", "undo", "Undo the last change to the ledger"),
        _key("colon,ctrl+p", "palette", "commands", "Find any command by name"),
        _key("question_mark", "help", "help", "Keys, and what the words mean", True),
        _key("q", "quit", "quit", "Quit", True),
        Binding("ctrl+q,ctrl+c", "quit", "quit", show=False, priority=True, system=True),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.successor: Workspace | None = None  # The demo, when it is chosen at the welcome.
        with self._context():
            self.main = MainScreen(workspace)

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def on_mount(self) -> None:
        if not self.workspace.settings.leagues and not self.workspace.demo:
            from soccerbet_tui.tui.setup.welcome import WelcomeScreen, is_new

            if is_new(self.workspace):
                self.push_screen(WelcomeScreen(self.workspace))

    def action_open(self, name: str) -> None:
        """The main screen stays underneath, so Esc always leads back to it."""
        # Reading the settings here makes a file that is half edited refuse, and not crash.
        if not (self.workspace.settings.leagues or self.main.round.league) and name == "table":
            raise UserError("There is no table without a league. Choose one on the main screen.")
        screen = self.main if name == "week" else self._screen(name)
        if type(screen) is not type(self.screen):
            with self.batch_update():
                while self.screen is not self.main:
                    self.pop_screen()
                if screen is not self.main:
                    self.push_screen(screen)

    def open_ledger(self, *, tab: str = "", bet_id: int = 0) -> None:
        self.action_open("ledger")
        ledger = cast("LedgerScreen", self.screen)
        ledger.call_later(
            partial(ledger.show_tab, tab) if tab else partial(ledger.show_bet, bet_id)
        )

    def action_deposit(self) -> None:
        from soccerbet_tui.tui.ledger.money_form import MoneyForm

        self.push_screen(MoneyForm(self.workspace))

    def action_undo(self) -> None:
        from soccerbet_tui.services.ledger.undo import undo

        self.announce(undo(self.workspace))

    def action_palette(self) -> None:
        from soccerbet_tui.tui.palette import open_palette

        open_palette(self)

    def action_help(self) -> None:
        from soccerbet_tui.tui.help import help_dialog

        self.push_screen(help_dialog(self))

    def _screen(self, name: str) -> Screen[Any]:
        if name == "table":
            return screen_class(name)(self.workspace, self.main.round.league)
        if not self.is_screen_installed(name):
            self.install_screen(screen_class(name)(self.workspace), name)
        return self.get_screen(name)
