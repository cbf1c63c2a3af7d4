"""The Ledger screen: its tabs, the filter that they share, and the ways in and out."""

from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.entries import BetFilter
from soccerbet_tui.services.ledger.exporting import check_target, export_ledger
from soccerbet_tui.services.ledger.recording import count_bets, filter_choices, get_bet
from soccerbet_tui.services.ledger.review import IN_REVIEW
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.bars import Parts
from soccerbet_tui.tui.kit.dialogs import Form
from soccerbet_tui.tui.kit.fields import TextBox
from soccerbet_tui.tui.kit.screen import BaseScreen
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.kit.widgets import TabBar
from soccerbet_tui.tui.ledger.accounts_tab import AccountsTab
from soccerbet_tui.tui.ledger.bets_tab import BetsTab
from soccerbet_tui.tui.ledger.filters import filter_form
from soccerbet_tui.tui.ledger.groups_tab import GroupsTab
from soccerbet_tui.tui.ledger.history_tab import HistoryTab
from soccerbet_tui.tui.ledger.paths import path_field
from soccerbet_tui.tui.ledger.results_tab import ResultsTab
from soccerbet_tui.tui.ledger.review_tab import ReviewTab
from soccerbet_tui.tui.ledger.tab import Tab, key
from soccerbet_tui.tui.setup.imports import import_files

TABS: dict[str, type[Tab]] = {
    "bets": BetsTab,
    "results": ResultsTab,
    "groups": GroupsTab,
    "accounts": AccountsTab,
    "review": ReviewTab,
    "history": HistoryTab,
}
_FILTERED = ("bets", "results", "groups")


class LedgerScreen(BaseScreen):
    HEADING = "Ledger"
    AUTO_FOCUS = ""
    SPARE_HINTS = (
        "filter",
        "score",
        "sort",
        "new bet",
        "import",
        "export",
        *BaseScreen.SPARE_HINTS,
    )
    DEFAULT_CSS = "LedgerScreen > #find { dock: bottom; margin-bottom: 1; display: none; }"
    BINDINGS = [
        *(
            Binding(str(n), f"tab('{tab}')", f"{tab} tab", show=False, id=f"ledger.{tab}_tab")
            for n, tab in enumerate(TABS, 1)
        ),
        key("left_square_bracket", "step_tab(-1)", "previous tab", "The tab before.", show=False),
        key("right_square_bracket", "step_tab(1)", "next tab", "The next tab.", show=False),
        key("i", "import", "import", "Import a file of bets, or any other."),
        key("x", "export", "export", "Write every bet and money movement to CSV or JSON."),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.where = BetFilter()
        self.tab_bar = TabBar(list(TABS))
        self.find = TextBox(placeholder="find a club, selection, account, tag or note", id="find")
        self.tabs: dict[str, Tab] = {}
        self.wanted: Bet | None = None  # For the bets tab to put its cursor on.

    def compose_body(self) -> ComposeResult:
        yield self.tab_bar
        yield self.find

    async def on_mount(self) -> None:  # type: ignore[override]
        self._label_tabs()
        await self._show_active()

    def header_parts(self) -> Parts:
        paper = [(Span(" paper ", "warning inverse"), 0)] if self.where.paper else []
        return [*super().header_parts(), *paper]

    def show_tab(self, name: str) -> None:
        self.tab_bar.choose(name)

    def show_bet(self, bet_id: int) -> None:
        self.wanted, self.where = get_bet(self.workspace, bet_id), BetFilter()
        self.show_tab("bets")
        self.catch_up()

    def action_tab(self, name: str) -> None:
        self.show_tab(name)

    def action_step_tab(self, direction: int) -> None:
        self.tab_bar.step(direction)

    async def on_tab_bar_changed(self) -> None:
        await self._show_active()

    async def _show_active(self) -> None:
        """A tab is built when it is first wanted, and loaded only while it is in view."""
        self.minimize()
        self.find.display = False
        active = self.tab_bar.active
        for name, tab in self.tabs.items():
            tab.display = name == active
        if active not in self.tabs:
            self.tabs[active] = TABS[active](self)
            await self.mount(self.tabs[active])
        self.tabs[active].take_focus()
        self._load_active()

    def _load_active(self) -> None:
        if (tab := self.tabs.get(self.tab_bar.active)) and tab.is_mounted and tab.stale:
            tab.stale = False
            with self.app.guard():
                tab.reload()

    def reload(self) -> None:
        for tab in self.tabs.values():
            tab.stale = True
        self._label_tabs()
        self._load_active()

    def _label_tabs(self) -> None:
        waiting = count_bets(self.workspace, IN_REVIEW)
        for number, name in enumerate(TABS, 1):
            badge = f" ({waiting:,}!)" if name == "review" and waiting else ""
            self.tab_bar.relabel(name, f"{number} {name}{badge}")

    def set_filter(self, where: BetFilter) -> None:
        if where != self.where:
            self.where = where
            for name in self.tabs.keys() & _FILTERED:
                self.tabs[name].stale = True
            self._load_active()
            self.header.refresh()

    def action_filter(self) -> None:
        self.app.ask(filter_form(self.where, filter_choices(self.workspace)), self.set_filter)

    def action_paper(self) -> None:
        self.set_filter(self.where._replace(paper=not self.where.paper))

    def action_find(self) -> None:
        self.minimize()
        self.find.value, self.find.display = self.where.text, True
        self.set_focus(self.find)

    def on_input_changed(self) -> None:
        if self.find.display:
            self.set_filter(self.where._replace(text=self.find.value.strip()))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.on_input_changed()
        self._close_find()

    def _close_find(self) -> None:
        self.tabs[self.tab_bar.active].take_focus()
        self.find.display = False

    def leave(self) -> None:
        """Esc takes off the words, then the rest of the filter, before it leaves."""
        if self.find.display:
            self._close_find()
            self.set_filter(self.where._replace(text=""))
        elif self.where != BetFilter() and self.tab_bar.active in _FILTERED:
            self.set_filter(BetFilter())
        else:
            super().leave()

    def action_import(self) -> None:
        import_files(self)

    def action_export(self) -> None:
        def start(values: dict[str, Any]) -> bool:
            path = check_target(values["path"])
            if path.exists():
                raise UserError("That file exists already. Choose another name.")
            self.jobs.start(f"export {path}", Task(export_ledger, path), self.app.notify)
            return True

        usual = Path.home() / f"bets-{self.workspace.clock.today()}.csv"
        intro = "Every bet and money movement, whatever the filter. End it .csv or .json."
        self.app.push_screen(
            Form("Export", [path_field(str(usual))], start, intro=[intro], verb="export")
        )
