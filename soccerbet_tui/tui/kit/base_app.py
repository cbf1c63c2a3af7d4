"""What any screen may ask of the app: themes, safe messages and word of changed data."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any

from textual.actions import ActionParseResult
from textual.dom import DOMNode
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.signal import Signal

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.money import Bankroll
from soccerbet_tui.services.crash_log import explain
from soccerbet_tui.services.week.views import FirstLook, Stamp
from soccerbet_tui.services.worker.client import Worker
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.internals import QuietCrashApp, drop_tooltips, toast_texts
from soccerbet_tui.tui.kit.jobs import JobsApp
from soccerbet_tui.tui.kit.spans import plain
from soccerbet_tui.tui.kit.themes import TERMINAL, THEMES

if TYPE_CHECKING:
    from soccerbet_tui.core.ledger.entries import Receipt

_POLL_SECONDS = 1.0


def _stamp(workspace: Workspace) -> Stamp:
    from soccerbet_tui.services.week.first_look import stamp

    return stamp(workspace)


def _read_afresh(workspace: Workspace) -> tuple[Stamp, Bankroll]:
    from soccerbet_tui.services.ledger.accounts import bankroll

    return _stamp(workspace), bankroll(workspace)


class BaseApp(JobsApp, QuietCrashApp):
    CSS = """
    Screen.-maximized-view { hatch: none; background: $background; }
    ToastRack { margin-bottom: 2; }
    Toast { width: auto; max-width: 60; padding: 0 1; margin-top: 1; background: $panel; }
    Toast:ansi { border: round $tone-accent; margin-top: 0; }
    """

    def __init__(
        self, workspace: Workspace, worker: Worker | None = None, look: FirstLook | None = None
    ) -> None:
        ansi_color = True if "NO_COLOR" in os.environ else None
        super().__init__(workspace, worker or Worker(), ansi_color=ansi_color)
        self.successor: Workspace | None = None  # To be opened when this app has closed.
        self.data_signal: Signal[None] = Signal(self, "data changed")
        self.animation_level = "none"
        drop_tooltips(self)
        for theme in THEMES.values():
            self.register_theme(theme)
        self._take_in(*((look.stamp, look.bankroll) if look else _read_afresh(workspace)))
        self._trouble = ""
        self._notified = 0.0

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self.look_for_changes)

    def refresh_css(self, animate: bool = True) -> None:
        if self.screen_stack:
            super().refresh_css(animate)
        else:  # For the first theme, Textual would parse the styles twice.
            self.stylesheet.set_variables(self.get_css_variables())

    def look_for_changes(self) -> None:
        """Notice what the command line, or a second copy of the app, has done."""
        try:
            if self.screen_stack and self._seen != self._stored():  # Empty while quitting.
                self.data_changed()
            self._trouble = ""
        except UserError as error:
            if str(error) != self._trouble:
                self._trouble = str(error)
                self.complain(self._trouble)

    def _stored(self) -> Stamp:
        """Matches wait for a job's end, or each file of a download would reload the screens."""
        stored, busy = _stamp(self.workspace), any(job.label for job in self.running_jobs)
        return stored._replace(week=self._seen.week) if busy else stored

    def _take_in(self, stamp: Stamp, bankroll: Bankroll) -> None:
        self._seen, self.bankroll, settings = stamp, bankroll, stamp.settings
        chosen = settings.theme if settings.theme in THEMES else "dark"
        self.theme = TERMINAL if self.no_color else chosen
        self.set_keymap(settings.keys)

    def data_changed(self) -> None:
        """Call this after any write. Screens reload: at once if in view, or else when next seen."""
        self._take_in(*_read_afresh(self.workspace))
        self.data_signal.publish(None)

    def go_home(self) -> None:
        """Close everything above the main screen."""
        while len(self.screen_stack) > 1:
            self.pop_screen()

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Always as plain text, and for long enough to be read."""
        text = "\n".join(map(plain, message.splitlines()))
        seconds = timeout or min(3 + len(text) / 20, 15)
        self.clear_old_toasts()
        self._notified = monotonic()
        super().notify(text, title=plain(title), severity=severity, timeout=seconds, markup=False)

    def clear_old_toasts(self) -> None:
        """Those that the user has typed past give way to a newer one, or to a dialog."""
        if toast_texts(self) and self._notified < self.last_typed:
            self.clear_notifications()

    def ask(self, dialog: Screen[Any], then: Callable[[Any], object] = lambda x: x) -> None:
        """Show a dialog, and pass on any answer but Esc or no. A receipt is then announced."""
        from soccerbet_tui.core.ledger.entries import Receipt

        def answered(answer: object) -> None:
            if answer is not None and answer is not False:
                with self.guard():
                    if isinstance(outcome := then(answer), Receipt):
                        self.announce(outcome)

        self.push_screen(dialog, answered)

    def announce(self, receipt: "Receipt") -> None:
        """Say what a change to the ledger did, and show it on every screen."""
        lines = "\n".join((receipt.summary, *receipt.warnings))
        self.notify(lines, severity="warning" if receipt.warnings else "information")
        self.data_changed()

    def crash_message(self, error: Exception) -> str:
        return explain(self.workspace, error)

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Turn a UserError into a toast. Actions are guarded already; message handlers are not."""
        try:
            yield
        except UserError as error:
            self.notify(str(error), severity="warning")

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        with self.guard():
            return await super().run_action(action, default_namespace, namespaces)
        return True
