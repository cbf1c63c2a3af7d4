"""The four panes, and how they are filled: from the cache at once, then from background jobs."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from time import monotonic
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.message import Message

from soccerbet_tui.core.competitions.cutoff import round_start
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.core.text import counted
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.services.week.views import (
    EVERYTHING,
    FirstLook,
    Round,
    empty_round,
    next_up,
    view_name,
)
from soccerbet_tui.services.worker.tasks import Task, named_task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tips.track_record import TrackRecord
from soccerbet_tui.tui import lazy
from soccerbet_tui.tui.kit.bars import Parts
from soccerbet_tui.tui.kit.formats import days_text
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.screen import BaseScreen
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.main.bankroll_pane import BankrollPane
from soccerbet_tui.tui.main.fixtures_pane import FixturesPane
from soccerbet_tui.tui.main.keys import key_for
from soccerbet_tui.tui.main.match_pane import MatchPane
from soccerbet_tui.tui.main.tips import TipFormats
from soccerbet_tui.tui.main.value_pane import TipKey, ValuePane
from soccerbet_tui.tui.main.watching import Watcher
from soccerbet_tui.tui.slip.picks import Pick

if TYPE_CHECKING:
    from soccerbet_tui.core.ledger.bets import Bet
    from soccerbet_tui.services.ledger.settlement import Settled
    from soccerbet_tui.tui.main.background import ValueReport

# Matches start and prices age while the app sits open.
_TICK_SECONDS = 20
_PAUSE_SECONDS = 1
_SETTLED_LISTED = 3
# From each width up, in hundredths: the fixtures, and the bankroll without and with the focus.
_SHARES = ((190, 44, 42, 42), (140, 48, 34, 40), (110, 48, 28, 44), (0, 48, 25, 48))
_TOP_HEIGHT = 13  # Room for ten fixtures at 80x24.


class WeekView(BaseScreen):
    AUTO_FOCUS = "#fixtures RowList"
    DEFAULT_CSS = """
    WeekView {
        layout: grid; grid-size: 3 2;
        & > #match, & > #value { column-span: 2; }
    }
    """

    class Filled(Message):
        """What had to wait for the services has been drawn."""

    def __init__(self, workspace: Workspace, look: FirstLook) -> None:
        super().__init__(workspace)
        self.fixtures = FixturesPane()
        self.match = MatchPane(workspace, look.forms)
        self.value = ValuePane()
        self.bankroll = BankrollPane()
        self.formats = TipFormats(workspace)
        self.watcher = Watcher(self)
        self.marked: dict[tuple[str, object], Pick] = {}  # By match id and selection.
        self.report: ValueReport | None = None
        # Open bets, by match id. Until the first paint is past, only the ids are known.
        self.held: Mapping[str, list[Bet]] = {match_id: [] for match_id in look.held}
        self._from_value = False  # Whether the match pane follows the value pane's cursor.
        self.noted: TipKey | None = None  # A price just typed, until the user moves on.
        self._record_due = True
        self._awaiting = 0
        self._model = self.formats.settings.model
        self.round, self._first_match = look.round, look.match_id

    def compose_body(self) -> ComposeResult:
        yield from (self.fixtures, self.match, self.value, self.bankroll)

    def on_mount(self) -> None:
        self.on_resize()
        self._show_round(self._first_match)
        self.call_after_refresh(self._load_services)
        self.set_interval(_TICK_SECONDS, self._tick)
        self.set_interval(_PAUSE_SECONDS, self.watcher.tick)

    def on_resize(self) -> None:
        width, height = self.app.size
        _, left, idle, focused = next(shares for shares in _SHARES if width >= shares[0])
        right = focused if self.focused is self.bankroll.list else idle
        self.styles.grid_columns = f"{left}fr {100 - left - right}fr {right}fr"
        self.styles.grid_rows = f"{max(height // 2 - 1, min(_TOP_HEIGHT, height * 3 // 5))} 1fr"

    def on_unmount(self) -> None:
        with suppress(UserError, OSError):  # A remembered position is not worth a message.
            if self.round.league:
                match_id = str(self.fixtures.list.key or "")
                self.workspace.update_settings(last_league=self.round.league, last_match=match_id)

    def reload(self) -> None:
        self.formats = TipFormats(self.workspace)
        settings = self.formats.settings
        if settings.model != self._model:
            self._model, self.report = settings.model, None
            self.jobs.cancel("record")
            self.value.clear("Looking for value…")
            self.value.show_record("")
        self._record_due = True
        self.match.forget_models()
        self._reread()

    def go_to(self, code: str, day: date | None = None, match_id: str | None = None) -> None:
        """Show a league's round: that of the day, or else its current one."""
        start = day or lazy.current_round(self.workspace, code)
        start = start if code == EVERYTHING else round_start(start)
        if (code, start) != (self.round.league, self.round.start):
            self.fixtures.list.show([])
            self._from_value = False
            self.round = empty_round(code, start)
        if code != EVERYTHING:
            self._take_round(lazy.load_round(self.workspace, code, start), match_id)
        else:  # Hundreds of matches are too many for a key to wait for.
            self._fetch_round()
            self._show_round(match_id)

    @property
    def league_in_view(self) -> str:
        """Among all that is followed, that of the match under the cursor."""
        if self.round.league != EVERYTHING:
            return self.round.league
        fixture = self.match.fixture
        return fixture.match.league if fixture else next(iter(self.formats.settings.leagues), "")

    def marked_on(self, match_id: str) -> list[Selection]:
        chosen = (selection for marked_id, selection in self.marked if marked_id == match_id)
        return [selection for selection in chosen if isinstance(selection, Selection)]

    def show_match(self) -> None:
        judgement = self.value.judgement if self._from_value and self.report else None
        fixture: Fixture | None
        selection: Selection | None = None
        if judgement and self.report:
            fixture = self.report.board.fixtures[judgement.match.match_id]
            selection = judgement.selection if self.focused is self.value.list else None
        else:
            match_id = self.fixtures.list.key
            fixture = next((f for f in self.round.fixtures if f.match.match_id == match_id), None)
        marked = self.marked_on(fixture.match.match_id) if fixture else []
        self.match.show(fixture, marked, self.formats, selection)

    def freshen_match(self) -> None:
        """A key may bet on a price that has just been typed, before the round has come back."""
        if self.jobs.is_running("round"):
            fixtures = [
                lazy.load_fixture(self.workspace, f.match) if f is self.match.fixture else f
                for f in self.round.fixtures
            ]
            self.round = self.round._replace(fixtures=fixtures)
            self.show_match()

    def on_row_list_highlighted(self, event: RowList.Highlighted) -> None:
        if event.rows in (self.fixtures.list, self.value.list):
            self._from_value, self.noted = event.rows is self.value.list, None
            self.show_match()

    def on_descendant_focus(self) -> None:
        self.on_resize()
        from_value = self.focused is self.value.list
        if self.focused in (self.fixtures.list, self.value.list) and from_value != self._from_value:
            self._from_value = from_value
            self.show_match()

    def header_parts(self) -> Parts:
        shown = self.round
        if not shown.league:
            return [(Span("soccerbet", "strong"), 0)]
        year = "" if shown.end.year == self.formats.now.year else f" {shown.end.year}"
        days = Span(days_text(shown.start, shown.end) + year)
        return [
            (Span(view_name(shown.league), "strong"), 0),
            ([Span("‹ ", "muted"), days, Span(" ›", "muted")], 0),
            ([Span("model " * (self.size.width >= 100), "muted"), Span(self._model)], 4),
        ]

    def status_parts(self) -> Parts:
        parts: list[tuple[Span | list[Span], int]] = []
        report = self.report
        if self.marked:
            parts.append((Span(f"+ {counted(len(self.marked), 'leg')}", "accent strong"), 0))
        if report and report.questions:
            key = key_for(self.formats.settings, "names")
            parts.append((Span(f"{counted(report.questions, 'name')}? {key}", "warning"), 2))
        if report and report.trouble:
            parts.append((Span("⚠ feed down", "loss"), 1))
        if self.formats.settings.watching:
            parts.append((Span("watching", "warning" if self.watcher.troubles else "value"), 2))
        coming = [f for f in self.round.fixtures if not f.match.has_finished(self.formats.now)]
        coming = [f for f in coming if not f.match.has_started(self.formats.now)] or coming
        if times := [fixture.priced_at for fixture in coming if fixture.priced_at]:
            label = "live " if all(f.is_live for f in coming if f.priced_at) else "prices "
            old = " old" * (self.size.width >= 100)
            age = Span(self.formats.age(min(times)))
            parts.append(([Span(label, "muted"), age, Span(old, "muted")], 3))
        return parts

    def _load_services(self) -> None:
        """In a thread, so that keys are answered meanwhile."""
        self.jobs.start("services", lambda _: lazy.load_services(), self._begin)

    def _begin(self, _: None) -> None:
        """All that can wait until the first paint is on the screen."""
        self.call_after_refresh(self.post_message, self.Filled())
        self.match.use_services()
        self.app.look_for_changes()
        self._show_ledger()
        self._price_round()
        self.jobs.start("settle", named_task("services.ledger.settlement:settle"), self._settled)
        self._look_for_value()

    def _settled(self, outcome: "Settled") -> None:
        lines = [
            f"{bet.title}, {bet.pick}: {bet.status}, {self.formats.profit(bet.profit).text}"
            for bet in (outcome.settled if len(outcome.settled) <= _SETTLED_LISTED else ())
        ]
        if summary := "\n".join([outcome.summary, *lines]):
            self.notify(summary)
        self.app.look_for_changes()

    def _tick(self) -> None:
        typing = monotonic() - self.app.last_typed < _PAUSE_SECONDS
        if self.is_active and not self.app.running_jobs and not typing:
            with suppress(UserError):  # The app's own poll reports it.
                self.formats = TipFormats(self.workspace)
                self._reread(quietly=True)

    def _reread(self, *, quietly: bool = False) -> None:
        self._show_ledger()
        is_week = self.round.league == EVERYTHING and self.formats.settings.leagues
        if is_week or (self.round.league and self.round.fixtures):
            self._fetch_round(quietly=quietly)
        elif self.round.league in self.formats.settings.leagues:
            self.go_to(self.round.league)
        else:
            self._take_round(lazy.first_round(self.workspace))
        self._look_for_value(quietly=quietly)

    def _fetch_round(self, *, quietly: bool = False) -> None:
        work = Task(lazy.judged_round, self.round.league, self.round.start)
        self.jobs.start("round", work, self._take_round, failed=str if quietly else None)

    def _take_round(self, round_: Round, match_id: str | None = None) -> None:
        self.round = round_
        self.jobs.cancel("round")
        self._price_round()
        self._show_round(match_id)

    def _show_ledger(self) -> None:
        self.held = lazy.open_bets_by_match(self.workspace)
        self.bankroll.show(lazy.read_position(self.workspace), self.formats, self._awaiting)

    def _show_round(self, match_id: str | None = None) -> None:
        refresh, add, choose = (
            key_for(self.formats.settings, name) for name in ("refresh", "import", "league")
        )
        empty = f"No league is followed. Press {choose} to choose some, or {add} to import files."
        if self.round.league:
            empty = f"No matches here. Press {refresh} to download them, or {add} to import files."
        if self.jobs.is_running("round"):
            empty = "Reading the matches…"
        matches = {fixture.match.match_id: fixture.match for fixture in self.round.fixtures}
        if match_id not in matches and self.fixtures.list.key not in matches:
            first = next_up(matches.values(), self.formats.now)
            match_id = first.match_id if first else None
        self.fixtures.show(
            self.round.fixtures, self.held, self.formats, empty=empty, match_id=match_id
        )
        self.show_match()
        self.header.refresh()

    def _price_round(self) -> None:
        shown = self.round
        if not any(fixture.pending for fixture in shown.fixtures):
            return

        def priced(round_: Round) -> None:
            self.round = round_
            self._show_round()

        self.jobs.start(
            "round",
            Task(lazy.judged_round, shown.league, shown.start, compute=True),
            priced,
            label=f"Pricing with {self._model}",
        )

    def _look_for_value(self, *, quietly: bool = False) -> None:
        def stopped(why: str = "Stopped. The search starts again within a minute.") -> None:
            self.report = None
            self.value.clear(why)

        self.jobs.start(
            "value",
            named_task("tui.main.background:read_value_report"),
            self._show_value,
            label="" if quietly else "Finding value",
            failed=stopped,
            cancelled=stopped,
        )

    def _show_value(self, report: "ValueReport") -> None:
        self.report = report
        key = self.value.list.key
        follow = self.noted or (key if self._from_value and isinstance(key, TipKey) else None)
        self.value.show(report, self.formats, self.held, self.app.bankroll.total > 0, follow)
        if report.awaiting != self._awaiting:
            self._awaiting = report.awaiting
            self._show_ledger()
        if self._from_value:
            self.show_match()
        self.header.refresh()
        self._work_out_record()

    def _work_out_record(self) -> None:
        """One run at a time, as it can take seconds. A change in the meantime asks for another."""
        if not self._record_due or self.jobs.is_running("record") or not self.round.league:
            return
        self._record_due = False
        if not self.value.record.text:
            self.value.show_record(f"Working out {self._model}'s track record…")

        def arrived(record: TrackRecord | str) -> None:
            self.value.show_record(record)
            self._work_out_record()

        work = named_task("services.lab.track_record:track_record")
        self.jobs.start("record", work, arrived, failed=arrived)
