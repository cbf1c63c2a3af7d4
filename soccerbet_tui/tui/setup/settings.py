"""The settings screen: preferences, bookmakers and keys."""

import inspect
from collections.abc import Callable
from functools import partial
from itertools import groupby

from textual.app import ComposeResult
from textual.binding import Binding

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.prices.books import IN_THE_FEED, NAMED, REFERENCES, book_key, book_title
from soccerbet_tui.core.settings.settings import SECRETS
from soccerbet_tui.core.settings.values import read_setting
from soccerbet_tui.models.catalogue import MODELS, ModelInfo
from soccerbet_tui.services.preferences import (
    CurrencyInUse,
    change_setting,
    reset_setting,
    shown_setting,
)
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui import keymap
from soccerbet_tui.tui.kit.columns import Column, Row, note
from soccerbet_tui.tui.kit.dialogs import Confirm, Form, Picker
from soccerbet_tui.tui.kit.fields import Field
from soccerbet_tui.tui.kit.keys import remappable_key
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.screen import BaseScreen
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.kit.widgets import Pane, TextView
from soccerbet_tui.tui.main.choosers import model_picker
from soccerbet_tui.tui.setup import leagues
from soccerbet_tui.tui.setup.polymarket import offer_polymarket
from soccerbet_tui.tui.setup.setting_list import SECTIONS, SETTINGS, SHARES, Setting

_ANOTHER = ("another",)
_SWITCH = {"true": "on", "false": "off"}
_STEPPED = 3  # With this few choices, Enter moves to the next one.
_key = partial(remappable_key, "settings")


class SettingsScreen(BaseScreen):
    HEADING = "Settings"
    DEFAULT_CSS = """
    SettingsScreen {
        layout: grid; grid-size: 2 3; grid-rows: 1fr 1fr 2;
        & > #preferences { row-span: 2; }
        & > TextView { column-span: 2; height: 2; padding: 0 2; }
    }
    """
    BINDINGS = [
        _key("e", "change", "change", "Change it, as Enter does"),
        _key("space", "use", "use", "Tick a bookmaker that you use", hint="use it"),
        _key("x,delete", "reset", "reset", "Back to the default", hint="default"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.preferences = RowList([Column(shrink=16), Column(right=True, shrink=14)])
        self.books = RowList([Column(), Column(shrink=8), Column("commission", True)])
        self.keys = RowList([Column(shrink=12), Column(right=True, shrink=10)])
        self.meaning = TextView()

    def compose_body(self) -> ComposeResult:
        yield Pane(self.preferences, title="1 Settings", id="preferences")
        yield Pane(self.books, title="2 Your bookmakers")
        yield Pane(self.keys, title="3 Keys")
        yield self.meaning

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        rows = []
        for title, section in SECTIONS.items():
            rows += [note(Span(title, "accent strong")), *map(self._row, section), note("")]
        self.preferences.show(rows[:-1])
        settings = self.workspace.settings
        books = dict.fromkeys((*IN_THE_FEED, *NAMED, *settings.books, *settings.commissions))
        ticks = {True: Span("[x]", "value"), False: Span("[ ]", "muted")}
        rows = [
            Row(
                key,
                [ticks[key in settings.books], book_title(key), _share(settings.commission(key))],
            )
            for key in books
        ]
        self.books.show([*rows, Row(_ANOTHER, ["", Span("another…", "muted")])])
        self._show_keys()

    def on_row_list_highlighted(self) -> None:
        self._explain()

    def on_descendant_focus(self) -> None:
        self._explain()

    def on_row_list_selected(self) -> None:
        with self.app.guard():
            self.action_change()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "use" or self.focused is self.books

    def action_change(self) -> None:
        if self.focused is self.preferences:
            self._change_setting(SETTINGS[str(self.preferences.key)])
        elif self.focused is self.keys:
            binding = keymap.remappable()[str(self.keys.key)]
            shown = " ".join(map(keymap.typed_name, keymap.keys_of(binding, self._keymap)))
            how = "Type a key's name, or several with spaces between: x f5 ctrl+b."
            field = Field("value", "Keys", shown)
            self._edit(keymap.describe(binding), field, partial(self._remap, binding), how)
        elif isinstance(book := self.books.key, str):
            rate = _share(self.workspace.settings.commission(book))
            field, how = Field("value", "Commission", rate), "On net winnings, such as 2%."
            self._edit(book_title(book), field, partial(self._set_commission, book), how)
        else:
            self._edit("Another bookmaker", Field("value", "Name"), self._add_book)

    def action_use(self) -> None:
        if not isinstance(book := self.books.key, str):
            self.action_change()
            return
        books = self.workspace.settings.books
        others = tuple(each for each in books if each != book)
        self.workspace.update_settings(books=others if book in books else (*books, book))
        self.app.data_changed()

    def action_reset(self) -> None:
        if self.focused is self.keys:
            binding = keymap.remappable()[str(self.keys.key)]
            keymap.read_keys(binding, " ".join(keymap.keys_of(binding, {})), self._keymap)
            self._forget("keys", binding.id)
        elif self.focused is self.books:
            self._forget("commissions", self.books.key)
        elif model := str(self.preferences.key).partition(".")[2]:
            self._forget("model_options", model)
        else:
            self._apply(partial(reset_setting, self.workspace, str(self.preferences.key)))
        self.app.data_changed()

    @property
    def _keymap(self) -> dict[str, str]:
        return dict(self.workspace.settings.keys)

    def _row(self, setting: Setting) -> Row:
        text = self._text(setting)
        words = _SWITCH.get(text, text) if setting.choices else text
        shown = Span("•" * 8 if setting.name in SECRETS else words, "strong")
        return Row(setting.name, [setting.label, shown if text else Span(setting.unset, "muted")])

    def _text(self, setting: Setting) -> str:
        settings = self.workspace.settings
        if setting.name in SHARES:
            return _share(getattr(settings, setting.name))
        if model := setting.name.partition(".")[2]:
            return ", ".join(f"{k}={v}" for k, v in settings.model_options.get(model, {}).items())
        return shown_setting(self.workspace, setting.name)

    def _show_keys(self) -> None:
        rows, chosen = [], self._keymap
        bindings = sorted(keymap.remappable().values(), key=keymap.group_order)
        for group, members in groupby(bindings, keymap.group_of):
            rows.append(note(Span(group.capitalize(), "accent strong")))
            for each in members:
                keys = keymap.shown_keys(keymap.keys_of(each, chosen))
                tone = "lead strong" if each.id in chosen else "strong"
                rows.append(Row(each.id, [keymap.describe(each), Span(keys, tone)]))
        self.keys.show(rows)
        self._explain()

    def _explain(self) -> None:
        if self.focused is self.books:
            text = "Only their prices become value bets. Tick none to go by your accounts."
        elif self.focused is self.keys:
            text = f"{keymap.describe(keymap.remappable()[str(self.keys.key)])} ({self.keys.key})"
        else:
            text = SETTINGS[str(self.preferences.key)].meaning
        self.meaning.show(Span(text, "muted"))

    def _change_setting(self, setting: Setting) -> None:
        def save(text: str) -> None:
            try:
                self._apply(partial(change_setting, self.workspace, setting.name, text))
            except UserError as error:  # It starts with the setting's name in the file.
                named = f"{setting.name.partition('.')[0]}: "
                raise UserError(str(error).removeprefix(named)) from None

        text, choices = self._text(setting), list(setting.choices)
        if setting.name == "polymarket" and text == "false":
            offer_polymarket(self, self.app.data_changed)
        elif setting.name == "model":
            self.app.ask(model_picker(self.workspace), save)
        elif setting.name == "leagues":
            rows, followed = leagues.league_rows(self.workspace), self.workspace.settings.leagues
            picker = Picker(setting.label, rows, leagues.COLUMNS, ticked=followed)
            self.app.ask(picker, lambda codes: save(", ".join(codes)))
        elif model := MODELS.get(setting.name.partition(".")[2]):
            self.app.ask(_OptionsForm(model, text, save))
        elif len(choices) > _STEPPED:
            rows = [Row(choice, [choice]) for choice in choices]
            self.app.ask(Picker(setting.label, rows, current=text), save)
        elif choices:
            save(choices[(choices.index(text) + 1) % len(choices) if text in choices else 1])
        elif setting.name in SECRETS:
            field = Field("value", "Value", placeholder="paste it here", secret=True)
            self._edit(
                setting.label, field, lambda key: save(key) if key else None, setting.meaning
            )
        else:
            field = Field("value", "Value", text, placeholder=setting.unset)
            self._edit(setting.label, field, save, setting.meaning)

    def _apply(self, change: Callable[..., None], relabel: bool = False) -> None:
        try:
            change(relabel=relabel)
        except CurrencyInUse as error:
            question = Confirm("Change the currency?", str(error), verb="relabel", by_letter=True)
            # Later, so that the form that is being submitted has closed.
            self.call_later(self.app.ask, question, lambda _: self._apply(change, True))
        self.app.data_changed()

    def _edit(self, title: str, field: Field, save: Callable[[str], object], why: str = "") -> None:
        intro = [Span(why, "muted")] if why else []
        form = Form(title, [field], lambda values: [save(values["value"])], intro=intro)
        self.app.ask(form, lambda _: self.app.data_changed())

    def _remap(self, binding: Binding, text: str) -> None:
        keys = keymap.read_keys(binding, text, self._keymap)
        self.workspace.update_settings(keys={**self._keymap, binding.id: keys})

    def _set_commission(self, book: str, text: str) -> None:
        rate = read_setting("commissions", {book: text or "0"})
        self.workspace.update_settings(commissions={**self.workspace.settings.commissions, **rate})

    def _add_book(self, name: str) -> None:
        if not (key := book_key(name)) or key in REFERENCES:
            raise UserError("Type a bookmaker's name.")
        books = dict.fromkeys((*self.workspace.settings.books, key))
        self.workspace.update_settings(books=tuple(books))

    def _forget(self, table: str, key: object) -> None:
        entries = getattr(self.workspace.settings, table).items()
        self.workspace.update_settings(**{table: {k: v for k, v in entries if k != key}})


class _OptionsForm(Form[object]):
    """It lists a model's options once the model has been loaded."""

    def __init__(self, model: ModelInfo, text: str, save: Callable[[str], object]) -> None:
        field = Field("value", "Options", text, placeholder="name=value, with commas between")
        title = f"Options of {model.name}"
        super().__init__(title, [field], lambda values: [save(values["value"])], intro=["…"])
        self._model = model

    def on_mount(self) -> None:
        show = self.query_one(".intro", TextView).show
        self.jobs.start("defaults", lambda _: _defaults(self._model), show)


def _defaults(model: ModelInfo) -> Span:
    options = inspect.signature(type(model.build())).parameters.values()
    listed = ", ".join(f"{each.name}={_as_typed(each.default)}" for each in options)
    return Span(f"Defaults: {listed}" if listed else "It has no options.", "muted")


def _as_typed(value: object) -> str:
    return " ".join(value) if isinstance(value, tuple) else str(value).lower()


def _share(rate: float) -> str:
    return f"{100 * rate:.6g}%" if rate else "0%"
