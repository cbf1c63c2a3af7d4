"""The user's currency, what each account holds, and each exchange's commission."""

from functools import partial
from typing import Any

from textual.binding import Binding

from soccerbet_tui.core.money import SYMBOLS, Money, format_money, parse_money
from soccerbet_tui.core.prices.books import EXCHANGES, IN_THE_FEED, book_title
from soccerbet_tui.core.settings.values import parse_commission, read_setting
from soccerbet_tui.services.ledger.accounts import deposit
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.dialogs import Form
from soccerbet_tui.tui.kit.fields import Field, Fields
from soccerbet_tui.tui.kit.spans import Span, Styled
from soccerbet_tui.tui.setup.setting_list import ODDS_FORMATS


class AccountsForm(Form[bool]):
    BINDINGS = [Binding("ctrl+a", "same_in_all", "the same in all", priority=True)]

    def __init__(self, workspace: Workspace, title: str) -> None:
        settings = workspace.settings
        self.workspace, books = workspace, settings.books or sorted(IN_THE_FEED)
        self._books, currency = books, partial(read_setting, "currency")
        fields = [
            Field("currency", "Currency", settings.currency, currency, suggestions=list(SYMBOLS)),
            Field("odds_format", "Odds", settings.odds_format, choices=ODDS_FORMATS),
            *(Field(book, book_title(book), "", self._amount, "its balance") for book in books),
        ]
        for book in filter(EXCHANGES.__contains__, books):
            label, rate = f"{book_title(book)} commission", f"{100 * settings.commission(book):g}%"
            fields.append(Field(f"{book} rate", label, rate, parse_commission))
        intro = ["Type what each account holds. Stakes are a share of the total."]
        if not settings.books:
            intro.append("Pass over those that you do not use. Later, d opens any other.")
        elif len(books) > 1:
            intro.append("ctrl+a puts the amount just typed in every empty account.")
        if not EXCHANGES.isdisjoint(books):
            intro.append("Your commission decides which exchange prices are value.")
        if missing := [book_title(book) for book in books if book not in IN_THE_FEED]:
            intro.append(f"The free feed has no prices from {', '.join(missing)}.")
        lines = [Span(line, "muted") for line in intro]
        super().__init__(
            title,
            fields,
            self._record,
            intro=lines,
            preview=self._total,
            verb="go on",
            focus=books[0],
        )

    def on_fields_submitted(self, event: Fields.Submitted) -> None:  # type: ignore[override]
        """Enter records only at the last field, so that no question is passed over."""
        if self.focused is not [*self.fields.inputs.values()][-1]:
            event.prevent_default()
            self.focus_next()

    def action_same_in_all(self) -> None:
        inputs, texts = self.fields.inputs, self.fields.texts
        if typed := next((texts[book] for book in self._books if inputs[book].has_focus), ""):
            for book in self._books:
                self.fields.set_text(book, texts[book] or typed)
            rates = [box for name, box in inputs.items() if name.endswith(" rate")]
            self.set_focus(rates[0] if rates else inputs[self._books[-1]])

    def _amount(self, text: str) -> Money:
        return parse_money(text or "0", currency=self.fields.texts["currency"].upper())

    def _deposits(self, values: dict[str, Any]) -> dict[str, Money]:
        return {book_title(book): values[book] for book in self._books if values[book]}

    def _total(self, values: dict[str, Any]) -> list[Styled]:
        total = format_money(sum(self._deposits(values).values()), values["currency"])
        return [[Span("In all: ", "muted"), Span(total, "strong")]]

    def _record(self, values: dict[str, Any]) -> bool:
        workspace = self.workspace
        rates = {book: values[f"{book} rate"] for book in self._books if book in EXCHANGES}
        workspace.update_settings(
            currency=values["currency"],
            odds_format=values["odds_format"],
            commissions={**workspace.settings.commissions, **rates},
        )
        with workspace.records.transaction():
            for account, amount in self._deposits(values).items():
                deposit(workspace, account, amount)
        return True
