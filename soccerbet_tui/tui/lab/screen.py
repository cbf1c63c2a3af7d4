"""The Lab: a form on one side, and what it finds on the other."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.evaluation.strategy import Strategy
from soccerbet_tui.services.forecasts.available import all_models, find_model
from soccerbet_tui.services.lab.following import SystemRecord, system_records
from soccerbet_tui.services.lab.trials import Trial
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.keys import remappable_key
from soccerbet_tui.tui.kit.ordered_keys import mount_later
from soccerbet_tui.tui.kit.screen import BaseScreen
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.kit.widgets import Pane, TabBar, TextView
from soccerbet_tui.tui.lab import form, systems, views
from soccerbet_tui.tui.lab.results import MODELS_TAB, WELCOME, Results
from soccerbet_tui.tui.lab.sheet import Sheet

_ROOM_FOR_BOTH = 117  # Columns. Below this the form and the results take turns.
_key = partial(remappable_key, "lab")


class LabScreen(BaseScreen):
    HEADING = "Lab"
    DEFAULT_CSS = """
    LabScreen #strategy { width: 37; padding: 0 1; overflow-y: auto; scrollbar-size-vertical: 1; }
    LabScreen #advice { height: 1fr; margin-top: 1; }
    LabScreen #strategy.alone { width: 1fr; layout: horizontal; }
    LabScreen #strategy.alone > Sheet { width: 37; }
    LabScreen #strategy.alone > #advice { width: 1fr; margin: 0 0 0 3; }
    """
    BINDINGS = [
        _key("r,ctrl+r", "run", "run", "Run the backtest in the form."),
        _key("e", "pane(1)", "edit", "Change the strategy."),
        _key(
            "c",
            "compare",
            "compare",
            "Rank the models on the form's leagues and dates.",
            hint="compare models",
        ),
        _key("w,ctrl+n", "add_condition", "condition", "Add a condition, from a list of fields."),
        _key(
            "s,ctrl+s", "save", "save", "Save the form as a system, and keep its record from now."
        ),
        _key(
            "o,ctrl+o",
            "systems",
            "systems",
            "Your saved systems and their records: open or remove one.",
        ),
        _key(
            "C",
            "compare(True)",
            "compare_all",
            "Rank the models, with those that take minutes to fit.",
            show=False,
            hint="compare all models",
        ),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._models = all_models(workspace)
        self.sheet = Sheet(form.form_fields(workspace, self._models), form.idle_fields)
        self.advice = TextView(id="advice")
        self.form = Pane(self.sheet, self.advice, id="strategy")
        self.form.set_title("1 Strategy", "enter run")
        self.results = Results()
        self._editing = True
        self._has_run = False
        self._ranked: Trial | None = None

    def compose_body(self) -> ComposeResult:
        self._arrange()
        yield (row := Horizontal(self.form))
        mount_later(row, self.results)  # It is hidden until the first run.

    def reload(self) -> None:
        texts = self.sheet.texts
        self.sheet.placeholders.update(form.placeholders(self.workspace.settings, texts["rule"]))
        self.sheet.refresh()
        name = self.sheet.field.name
        lines = [Span(form.explain(name, texts[name], self._models), "muted")]
        if self.form.has_class("alone"):
            lines = [Span(lines[0].text), *(Span(line, "muted") for line in ("", *WELCOME))]
        # The field is too narrow to show several conditions.
        if texts["where"]:
            lines.insert(0, Span(f"Where {texts['where']}", "accent"))
        self.advice.show(*lines)

    def on_resize(self) -> None:
        self._arrange()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._editing = self.form in event.widget.ancestors

    def on_sheet_changed(self) -> None:
        self.reload()

    def on_sheet_submitted(self) -> None:
        self.action_run()

    def on_tab_bar_changed(self, event: TabBar.Changed) -> None:
        if event.tab == MODELS_TAB and not self._ranked:
            self.action_compare()

    def leave(self) -> None:
        if running := [name for name in ("backtest", "ranking") if self.jobs.is_running(name)]:
            self.jobs.cancel(running[0])  # Too new to have shown its progress.
        elif self._editing and self._has_run:
            self.action_pane(2)
        else:
            super().leave()

    def action_pane(self, number: int) -> None:
        if number <= 2:
            if self.maximized:
                self.minimize()
            self._editing = number == 1
            self._arrange()
            if self._editing:
                self.sheet.enter()
            else:
                self.set_focus(self.results.table)

    def action_run(self) -> None:
        if not (trial := self._trial()):
            return
        self._has_run = True
        self.results.clear("Replaying the matches. Esc cancels.")
        if self.results.tab_bar.active == MODELS_TAB:
            self.results.tab_bar.step(1)
        if self._ranked and self._ranked != self._for_ranking(trial):
            self.jobs.cancel("ranking")
            self._ranking_stopped("")
        self.action_pane(2)
        self.jobs.start(
            "backtest",
            Task(views.investigate, trial),
            self.results.show_findings,
            label="Backtest",
            failed=self._failed,
            cancelled=lambda: self.results.clear("Cancelled. Press r to run it, or e to edit."),
        )

    def action_add_condition(self) -> None:
        def add(condition: str) -> None:
            where = ", ".join(filter(None, (self.sheet.texts["where"], condition)))
            self._fill({"where": where})

        self.app.ask(
            systems.field_picker(), lambda field: self.app.ask(systems.condition_form(field), add)
        )

    def action_save(self) -> None:
        if trial := self._trial():
            self.app.ask(systems.save_form(self.workspace, trial), self.app.notify)

    def action_systems(self) -> None:
        def choose(records: list[SystemRecord]) -> None:
            if not records:
                raise UserError("No system is saved yet. Press s to save the form as one.")
            self.app.ask(systems.SystemPicker(self.workspace, records), self._open)

        self.jobs.start("systems", Task(system_records), choose, label="Reading the records")

    def _open(self, trial: Trial) -> None:
        find_model(self.workspace, trial.model or "")  # It may have been removed since.
        self._fill(form.trial_texts(trial))

    def _fill(self, texts: Mapping[str, str]) -> None:
        self.action_pane(1)
        self.sheet.fill(texts, "where")

    def action_compare(self, slow_too: bool = False) -> None:
        if not (trial := self._trial()):
            return
        self._has_run = True
        self._ranked = self._for_ranking(trial)
        self.results.clear("Replaying each model. Esc cancels.", ranking=True)
        self.results.tab_bar.choose(MODELS_TAB)
        self.action_pane(2)
        models = [
            n for n, info in self._models.items() if slow_too or not info.slow or n == trial.model
        ]
        self.jobs.start(
            "ranking",
            Task(views.rank, trial, models),
            self.results.show_ranking,
            label="Comparing",
            failed=self._ranking_stopped,
            cancelled=lambda: self._ranking_stopped("Cancelled."),
        )

    def _trial(self) -> Trial | None:
        """None if the form has a fault, whose field then takes the focus."""
        try:
            return form.make_trial(self.sheet.read())
        except UserError as error:
            self._refuse(str(error))
            return None

    def _failed(self, message: str) -> None:
        self.results.clear(message)
        self._refuse(message)

    def _refuse(self, message: str) -> None:
        self.app.complain(message)
        self.action_pane(1)

    def _ranking_stopped(self, why: str) -> None:
        self._ranked = None
        self.results.clear(f"{why} Press c to rank the models.".strip(), ranking=True)

    def _arrange(self) -> None:
        narrow = self.app.size.width < _ROOM_FOR_BOTH
        self.form.display = self._editing or not narrow
        self.results.display = not (self._editing and narrow)
        self.form.set_class(narrow, "alone")
        self.reload()

    def _for_ranking(self, trial: Trial) -> Trial:
        """Without what makes no difference to the models' ranking."""
        model = trial.model if trial.options or self._models[trial.model or ""].slow else None
        strategy = Strategy(prices=trial.strategy.prices)
        return replace(trial, model=model, strategy=strategy, limits={})
