"""What the full screens share: a header, a footer, panes and background jobs."""

from itertools import takewhile
from typing import Generic, TypeVar

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen, Screen
from textual.strip import Strip

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.bars import Footer, Header, Parts, progress_text
from soccerbet_tui.tui.kit.base_app import BaseApp
from soccerbet_tui.tui.kit.formats import Formats
from soccerbet_tui.tui.kit.internals import BoxFirst, ShownOnce, screen_lines
from soccerbet_tui.tui.kit.jobs import BLINK_SECONDS, Jobs
from soccerbet_tui.tui.kit.spans import Span, draw
from soccerbet_tui.tui.kit.surfaces import Drawn
from soccerbet_tui.tui.kit.widgets import Pane

Answer = TypeVar("Answer")


class BaseScreen(ShownOnce, Screen[None]):
    app: BaseApp
    BLANK = True
    HEADING = ""
    # A narrow footer leaves these out first, from the last.
    SPARE_HINTS: tuple[str, ...] = ("ledger", "lab", "table", "settings")
    SHOWS_BEHIND_DIALOGS = True
    ALLOW_IN_MAXIMIZED_VIEW = ".bar, .-textual-system"
    DEFAULT_CSS = "BaseScreen { overflow: hidden hidden; }"
    BINDINGS = [
        *(
            Binding(str(n), f"pane({n})", f"go to pane {n}", show=False, id=f"pane.{n}")
            for n in range(1, 5)
        ),
        Binding("z", "zoom", "zoom the pane", show=False, id="pane.zoom"),
        Binding("escape", "back", "back", id="app.back"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.jobs = Jobs(self)
        self.stale = False
        self.header = Header(self._header_parts)
        self.footer = Footer(
            lambda: self.app.shown_job(self) or self.app.shown_job(), self.SPARE_HINTS
        )

    def compose(self) -> ComposeResult:
        yield self.header
        yield from self.compose_body()
        yield self.footer

    def compose_body(self) -> ComposeResult:
        yield from ()

    def reload(self) -> None:
        """Read again whatever is shown: the ledger, the matches or the settings have changed."""

    def header_parts(self) -> Parts:
        """The left of the header. Call `header.refresh()` when it changes."""
        return [(Span(self.HEADING, "strong"), 0)]

    def status_parts(self) -> Parts:
        """More for the right of the header, before the bankroll."""
        return []

    def on_mount(self) -> None:
        self.app.data_signal.subscribe(self, self._data_changed, immediate=True)
        self.app.progress_signal.subscribe(self, lambda _: self.footer.refresh(), immediate=True)

    def _data_changed(self, _: None) -> None:
        self.stale = True
        if self.is_current:
            self.call_later(self.on_screen_resume)

    def on_screen_resume(self) -> None:
        if self.stale:
            self.catch_up()

    def on_unmount(self) -> None:
        self.jobs.cancel_all()

    def catch_up(self) -> None:
        self.stale = False
        with self.app.guard():
            self.reload()
        self.header.refresh()

    def action_pane(self, number: int) -> None:
        zoomed = self.maximized is not None
        if zoomed:
            self.minimize()
        panes = [p for p in self.query(Pane) if all(x.display for x in p.ancestors_with_self)]
        if number <= len(panes):
            panes[number - 1].focus_inside()
            if zoomed:
                self.maximize(panes[number - 1], container=False)

    def action_zoom(self) -> None:
        around = self.focused.ancestors_with_self if self.focused else []
        if self.maximized:
            self.minimize()
        elif pane := next((each for each in around if isinstance(each, Pane)), None):
            self.maximize(pane, container=False)
        else:
            self.notify("There is no pane here to zoom.")

    def action_back(self) -> None:
        if job := self.app.shown_job(self):
            job.jobs.cancel(job.name)
        else:
            self.leave()

    def leave(self) -> None:
        """Esc, when there is no job to cancel."""
        self.app.pop_screen()

    def _header_parts(self) -> tuple[Parts, Parts]:
        try:
            formats = Formats(self.workspace)
        except UserError as error:  # The settings file is being edited by hand.
            return [(Span(str(error), "loss"), 0)], []
        right = list(self.status_parts())
        if self.workspace.demo:
            right.append((Span("simulated", "warning strong"), 0))
        if as_of := self.workspace.clock.as_of:
            right.append((Span("replaying", "warning strong"), 0))
            right.append((Span(formats.moment(as_of), "warning"), 6))
        cash, riding = self.app.bankroll
        right.append(([Span("bank ", "muted"), Span(formats.money(cash), "strong")], 1))
        if riding:
            right.append(([Span("open ", "muted"), Span(formats.money(riding))], 5))
        return self.header_parts(), right


class Dialog(BoxFirst, ShownOnce, ModalScreen[Answer | None], Drawn, Generic[Answer]):
    """A framed box over the screen. Esc dismisses it with None."""

    app: BaseApp
    DEFAULT_CSS = """
    Dialog {
        align: center middle; background: $background 60%;
        &:ansi { background: transparent; }
        & > Pane {
            width: 68; max-width: 100%; height: auto; max-height: 100%; padding: 0 1;
            background: $surface; overflow-y: auto; scrollbar-size-vertical: 1;
            border: round $tone-accent; border-title-color: $tone-accent; border-title-style: bold;
        }
    }
    """
    BINDINGS = [Binding("escape", "cancel", "cancel")]

    def __init__(self, title: str, hint: str = "esc cancel") -> None:
        """The hint names the keys, in the bottom border."""
        super().__init__()
        self.jobs = Jobs(self)
        self.box = Pane(classes="-lit")
        self._hint: str | None = None  # Kept here while progress takes its place.
        self._backdrop: list[str] | None = None
        self.box.set_title(title, hint)

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.compose_body()

    def compose_body(self) -> ComposeResult:
        yield from ()

    def on_mount(self) -> None:
        self.app.clear_old_toasts()
        self.app.progress_signal.subscribe(self, self._show_progress, immediate=True)

    def on_unmount(self) -> None:
        self.jobs.cancel_all()

    def _show_progress(self, job_ended: bool) -> None:
        """In place of the hint, as the footer is behind the backdrop."""
        if job_ended:
            self.set_timer(BLINK_SECONDS, self._retake_backdrop)
        job = self.app.shown_job(self)
        if job or self._hint is not None:
            title, hint = self.box.titles
            self._hint = hint if self._hint is None else self._hint
            self.box.set_title(title, f"{progress_text(job)} · esc cancel" if job else self._hint)
            self._hint = self._hint if job else None

    def _retake_backdrop(self) -> None:
        self._backdrop = None
        self.refresh()

    def on_resize(self, event: events.Resize) -> None:
        if self._backdrop and (cell_len(self._backdrop[0]), len(self._backdrop)) != event.size:
            self._backdrop = None

    def render_line(self, y: int) -> Strip:
        """A faint still of the screen beneath: tinting its colours costs more than the dialog."""
        if not self.has_backdrop:
            return Strip.blank(self.size.width)
        if self._backdrop is None:
            beneath = list(takewhile(lambda screen: screen is not self, self.app.screen_stack))
            shown = beneath and getattr(beneath[-1], "SHOWS_BEHIND_DIALOGS", True)
            self._backdrop = screen_lines(beneath[-1]) if shown else []
        text = self._backdrop[y] if y < len(self._backdrop) else ""
        return draw(self, [Span(text, "edge")])

    def close(self, answer: Answer | None) -> None:
        """Unlike `dismiss`, this is harmless when a second Enter follows the first."""
        if self.is_active:
            self.dismiss(answer)

    def action_cancel(self) -> None:
        self.close(None)
