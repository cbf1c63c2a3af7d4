"""Importing any file: name it, see how it is read, answer its questions, and confirm."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.questions import ImportAnswer
from soccerbet_tui.services.files.imported import FileOutcome, ImportReport
from soccerbet_tui.services.files.importing import import_files, import_paths
from soccerbet_tui.services.files.previewing import FilePreview, preview_file
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.tables.options import ImportOptions
from soccerbet_tui.tui.kit.columns import Column, Row, note
from soccerbet_tui.tui.kit.fields import Fields
from soccerbet_tui.tui.kit.formats import Formats
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.screen import Dialog
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.kit.widgets import Pane
from soccerbet_tui.tui.ledger import import_mapping as mapping
from soccerbet_tui.tui.ledger.bet_views import bet_row
from soccerbet_tui.tui.ledger.paths import PathSuggester, path_field

_INTRO = (
    "Any file of matches, prices, xG, players or bets: a download, your own spreadsheet (CSV or "
    "xlsx) or an export of ours. A folder is read whole."
)
_BETS = [
    Column("Date", drop=1),
    Column("Match", shrink=6, grow=True, wants=16),
    Column("Selection", shrink=10),
    Column("Odds", right=True),
    Column("Stake", right=True),
    Column("Account", shrink=8, drop=3),
    Column("Status", drop=2),
    Column("Profit", right=True),
]
_ROWS_SHOWN = 300
_NOT_READ = f"'{mapping.NOT_READ}'"
# The messages name the command line's options, which are rows of the list on the left here.
_OPTIONS = {
    r"Name it with --column .*, or pass --column stake= if it lists matches": (
        f"Press Enter on its heading. If the file lists matches, set its stake to {_NOT_READ}"
    ),
    r"leave it out with --column \w+=": f"set it to {_NOT_READ}.",
    r"--column \w+=(HEADING)?": "Enter on its heading",
    r"--word \S+": "'Explain a word'",
    r"Pass --dates (\w+)-first": r"Choose \1 first under Options",
    r"pass --league": "name it under Options",
    r"--(dates|league|account|timezone|known-from)( [A-Z]+\b)?": r"'\1' under Options",
    r"pass --as-model NAME": "give a name under Options, As model",
    r"`undo`": "The u key",
}
# The keys of rows that are neither a heading, an answer nor a file.
_IMPORT, _CLOSE, _CHOOSE, _EDIT_OPTIONS, _ADD_WORD, _START_AGAIN = range(6)


class ImportScreen(Dialog[ImportReport]):
    """The answer is the report of the last import that was made, if there was one."""

    DEFAULT_CSS = """
    ImportScreen > Pane { width: 130; height: 100%; max-height: 40; }
    ImportScreen Horizontal { height: 1fr; }
    ImportScreen #reading { width: 28%; min-width: 30; }
    ImportScreen #findings.-above-bets { height: auto; max-height: 55%; margin-bottom: 1; }
    ImportScreen #next { height: auto; max-height: 8; }
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Import", "enter choose · tab next · esc close")
        self.workspace = workspace
        suggester = PathSuggester(case_sensitive=True)
        self.fields = Fields([path_field()._replace(label="File or folder", suggester=suggester)])
        self.reading = RowList([Column(shrink=6, grow=True), Column(shrink=8)])
        self.findings = RowList(cursor=False, id="findings")
        self.bets = RowList(_BETS)
        self.steps = RowList(id="next")
        self._options = ImportOptions()
        self._answers: list[ImportAnswer] = []
        self._path: Path | None = None  # The one that the answers and mappings are for.
        self._typed = ""
        self._preview: FilePreview | None = None
        self._imported: ImportReport | None = None
        self._waiting: list[Path] = []  # Files of a folder that have a question.

    def compose_body(self) -> ComposeResult:
        yield self.fields
        with Horizontal():
            yield Pane(self.reading, title="How it is read", id="reading")
            yield Pane(self.findings, self.bets, title="What it holds")
        yield self.steps

    def on_mount(self) -> None:
        self._show([note(Span(_INTRO, "muted"))])
        self.set_focus(self.fields.inputs["path"])

    def on_fields_changed(self) -> None:
        is_read = self._preview or self.jobs.is_running("preview")
        if is_read and self.fields.texts["path"] != self._typed:
            self.jobs.cancel("preview")
            self._preview = None
            self._show([note(Span("Press Enter to read it.", "muted"))])

    def on_fields_submitted(self) -> None:
        self._read()

    def on_row_list_selected(self, event: RowList.Selected) -> None:
        key = self.steps.key if event.rows is self.bets else event.key
        if self.jobs.is_running("import"):
            return
        if isinstance(key, ImportAnswer):
            self._answers.append(key)
            self._read_with(self._options.answered(key))
        elif isinstance(key, Path):
            self.fields.set_text("path", str(key))
            self._read()
        elif isinstance(key, str):
            self._map_column(key)
        elif key == _EDIT_OPTIONS:
            self.app.ask(mapping.options_form(self._options), self._read_with)
        elif key == _ADD_WORD:
            self.app.ask(mapping.word_form(self._options, self._preview), self._read_with)
        elif key == _START_AGAIN:
            self._answers = []
            self._read_with(ImportOptions())
        elif key == _IMPORT:
            self._import_previewed()
        elif key == _CLOSE:
            self.close(self._imported)

    def action_cancel(self) -> None:
        if self.jobs.is_running("import"):
            self.jobs.cancel("import")
        else:
            self.close(self._imported)

    def _map_column(self, heading: str) -> None:
        if preview := self._preview:
            column = next(each for each in preview.columns if each.heading == heading)
            self.app.ask(
                mapping.field_picker(preview, column),
                lambda name: self._read_with(mapping.with_column(self._options, column, name)),
            )

    def _read_with(self, options: ImportOptions) -> None:
        self._options = options
        if self._preview:
            self._read()
        else:
            self._show_reading()
            self.set_focus(self.fields.inputs["path"])

    def _read(self) -> None:
        if self.jobs.is_running("import"):
            return
        try:
            path: Path = self.fields.read()["path"]
            path.stat()
        except (UserError, OSError) as error:
            self._failed(f"{error.strerror}." if isinstance(error, OSError) else str(error))
            return
        if self._path not in (None, path):  # An answer about one file says nothing of the next.
            self._options, self._answers = mapping.kept_for_next_file(self._options), []
        self._path, self._typed = path, self.fields.texts["path"]
        if path.is_dir():
            self._import(Task(import_paths, [path], options=self._options))
        else:
            self.steps.show([])  # So that Enter cannot import under options not yet previewed.
            task = Task(preview_file, path, self._options)
            done = partial(self._previewed, self.focused)
            self.jobs.start("preview", task, done, label="Reading", failed=self._failed)

    def _previewed(self, asked_from: Widget | None, preview: FilePreview) -> None:
        focused = self.focused
        self._show_preview(preview)
        if focused and focused is not asked_from:  # Keys meant for there must not import.
            self.set_focus(focused)

    def _show_preview(self, preview: FilePreview) -> None:
        self._preview, report = preview, preview.report
        [file] = report.files
        if file.question:
            lines = [note(Span(line, "warning")) for line in file.question.text.splitlines()]
            # The cursor starts on a row that answers nothing, in case of a stray Enter.
            steps = [Row(_CHOOSE, [Span("Choose an answer with ↓ and Enter:", "muted")])]
            steps += [
                Row(x, [Span(f"  {x.label[:1].upper()}{x.label[1:]}", "accent")])
                for x in file.question.choices
            ]
            self._show(lines, steps)
        elif report.histories:
            [history] = report.histories
            steps = [Row(_IMPORT, [Span("Import", "accent")])] if history.changes_anything else []
            bets = [
                x
                for x in (*history.replaced, *history.finished, *history.bets)
                if isinstance(x, Bet)
            ]
            self._show(_describe(file), steps or [Row(_CLOSE, ["Nothing is new. Close"])], bets)
        elif file.state == "imported":
            self._show(_describe(file), [Row(_IMPORT, [Span("Import", "accent")])])
        else:
            self._show(_describe(file))
            if unread := [column.heading for column in preview.columns if not column.field]:
                self.reading.go_to(unread[0])
                self.set_focus(self.reading)

    def _import_previewed(self) -> None:
        if preview := self._preview:
            self._import(Task(import_files, [(preview.name, preview.raw)], options=self._options))

    def _import(self, task: Task[ImportReport]) -> None:
        def stopped() -> None:
            self.app.data_changed()
            self._failed("The import was cancelled. Files that were finished are kept.")

        self._preview = None
        self._show([note(Span("Importing…", "muted"))])
        self.jobs.start(
            "import",
            task,
            self._finished,
            label="Importing",
            retry=False,
            failed=self._failed,
            cancelled=stopped,
        )

    def _finished(self, report: ImportReport) -> None:
        self.app.data_changed()
        is_folder = bool(self._path and self._path.is_dir())
        if len(report.failed) < len(report.files):
            self._imported = report
        asking = [Path(file.name) for file in report.files if file.question]
        self._waiting = asking if is_folder else [x for x in self._waiting if x != self._path]
        has_remarks = any(file.notes or file.state == "skipped" for file in report.files)
        if report.failed or self._waiting or (is_folder and has_remarks):
            files = [
                file for file in report.files if file.notes or file.state in ("skipped", "failed")
            ]
            steps = [Row(x, [Span(f"Answer for {x.name}", "accent")]) for x in self._waiting]
            lines = [note(report.summary()), *(row for file in files for row in _describe(file))]
            self._show(lines, [*steps, Row(_CLOSE, ["Close"])])
            return
        said = [f"{history.summary} Press u to undo it." for history in report.histories]
        settled = report.settled.summary if report.settled else ""
        self.app.notify(" ".join([*(said or [report.summary()]), settled]).strip())
        self.close(report)

    def _failed(self, message: str) -> None:
        self._preview = None
        self._show([note(Span(message, "loss"))])
        self.set_focus(self.fields.inputs["path"])

    def _show(
        self, lines: Iterable[Row], steps: Sequence[Row] = (), bets: Sequence[Bet] = ()
    ) -> None:
        formats = Formats(self.workspace)
        self.findings.set_class(bool(bets), "-above-bets")
        self.findings.show(list(lines)[:_ROWS_SHOWN])
        self.findings.rewind()
        self.bets.display = bool(bets)
        self.bets.show(
            Row(n, bet_row(formats, x).cells[1:9]) for n, x in enumerate(bets[:_ROWS_SHOWN])
        )
        self.steps.can_focus = bool(steps)
        self.steps.show(steps)
        self.steps.rewind()
        self._show_reading()
        if steps:
            self.set_focus(self.steps)

    def _show_reading(self) -> None:
        options = self._options
        given = [
            options.league,
            options.account,
            options.dates,
            options.timezone,
            options.known_from,
            options.as_model,
        ]
        rows = [
            Row(_EDIT_OPTIONS, ["Options…", Span(", ".join(str(x) for x in given if x), "accent")]),
            Row(_ADD_WORD, ["Explain a word…", ""]),
            *([Row(_START_AGAIN, ["Start again", ""])] if options != ImportOptions() else []),
            *(
                note(Span(f"{text} means {meaning}", "muted"))
                for text, meaning in options.words.items()
            ),
            *(
                note(Span(f"{x.option}: {x.value}", "muted"))
                for x in self._answers
                if x.option not in ("word", "column", "dates", "league")
            ),
        ]
        if columns := self._preview.columns if self._preview else []:
            rows += [note(""), note(Span("Columns", "muted"))]
        for heading, name, _ in columns:
            use = Span(name, "accent") if name else Span(mapping.NOT_READ, "warning")
            rows.append(Row(heading, [heading, use]))
        self.reading.show(rows)


def _describe(file: FileOutcome) -> list[Row]:
    state = "" if file.state == "imported" else f"{file.state}. "
    summary = file.question.text if file.question else file.summary
    first, *rest = f"{Path(file.name).name}: {state}{summary}".splitlines()
    is_failed = file.state == "failed"
    rows = [note(Span(_reworded(first), "loss" if is_failed else "strong"))]
    return rows + [note(Span(_reworded(x), "loss" * is_failed)) for x in (*rest, *file.notes)]


def _reworded(text: str) -> str:
    for option, here in _OPTIONS.items():
        text = re.sub(option, here, text)
    return text
