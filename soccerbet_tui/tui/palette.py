"""The command palette: every key's action by name, and the few that have no key."""

from collections.abc import Callable
from functools import partial

from textual.dom import DOMNode

from soccerbet_tui.services.ledger.backups import back_up
from soccerbet_tui.services.ledger.check import check
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.tui.keymap import describe, group_of, group_order, keys_of, shortcuts, shown_keys
from soccerbet_tui.tui.kit.base_app import BaseApp
from soccerbet_tui.tui.kit.columns import Column, Row
from soccerbet_tui.tui.kit.dialogs import Picker
from soccerbet_tui.tui.kit.screen import BaseScreen
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.kit.themes import THEMES
from soccerbet_tui.tui.main.keys import WEEK_KEYS

PaletteEntry = tuple[str, str, Callable[[], object]]  # What it does, its keys, and how to run it.


def open_palette(main: BaseScreen) -> None:
    app = main.app
    commands = [*_bound(app, main), *_unbound(app, main)]
    rows = [Row(n, [text, Span(keys, "accent")]) for n, (text, keys, _) in enumerate(commands)]
    picker = Picker("Commands", rows, [Column(shrink=20, grow=True), Column(right=True)])
    picker.box.styles.width = 78

    def run(place: int | None) -> None:
        if place is not None:
            app.call_later(_guarded, app, commands[place][2])

    app.push_screen(picker, run)


def _guarded(app: BaseApp, command: Callable[[], object]) -> None:
    with app.guard():
        command()


def _bound(app: BaseApp, main: BaseScreen) -> list[PaletteEntry]:
    def act(action: str, node: DOMNode) -> None:
        if node is main:
            app.go_home()
        app.call_later(app.run_action, action, node)

    commands: list[PaletteEntry] = [
        (each.text, each.keys, partial(act, each.binding.action, each.node))
        for each in sorted(shortcuts(app), key=lambda each: group_order(each.binding))
        if group_of(each.binding) != "list" and each.binding.action != "palette"
    ]
    keymap = app.workspace.settings.keys
    for binding in () if app.screen is main else WEEK_KEYS:
        keys = f"W then {shown_keys(keys_of(binding, keymap)[:1])}"
        commands.append((describe(binding), keys, partial(act, binding.action, main)))
    return commands


def _unbound(app: BaseApp, main: BaseScreen) -> list[PaletteEntry]:
    def use_theme(name: str) -> None:
        app.workspace.update_settings(theme=name)
        app.data_changed()

    def save_backup() -> None:
        work = lambda _: f"Your records are saved in {back_up(app.workspace)}."  # noqa: E731
        main.jobs.start("backup", work, app.notify, label="Backing up")

    def run_check() -> None:
        def report(faults: list[str]) -> None:
            (app.complain if faults else app.notify)("\n".join(faults[:5]) or "All is in order.")

        main.jobs.start("check", Task(check), report, label="Checking")

    return [
        ("Back up your records", "", save_backup),
        ("Check the databases and the ledger's sums", "", run_check),
        *((f"Theme: {name}", "", partial(use_theme, name)) for name in THEMES),
    ]
