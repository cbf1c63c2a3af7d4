"""What can be done to the bet under the cursor."""

from collections.abc import Callable
from typing import Any

from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.words import describe_bet
from soccerbet_tui.services.ledger.corrections import remove_bet, reopen_bet, require_running
from soccerbet_tui.tui.kit.columns import Column, Row
from soccerbet_tui.tui.kit.dialogs import Confirm, Picker
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.ledger import bet_forms
from soccerbet_tui.tui.ledger.closing_forms import CashOutForm, hedge_form
from soccerbet_tui.tui.ledger.tab import Tab, key

SETTLING_KEYS = [
    key("r", "result", "result", "Settle by hand, or enter what was really paid."),
    key("t", "score", "score", "Type the final score, to settle at once."),
]
BET_KEYS = [
    key("e", "edit", "edit", "Correct the odds, stake, selection, account, tags or note."),
    *SETTLING_KEYS,
    key("c", "cash_out", "cash out", "Weigh a cash-out offer, and record it in full or in part."),
    key("h", "hedge", "hedge", "See the opposite bet that levels it, and record that."),
    key("o", "reopen", "reopen", "Take back a settlement or a cash-out.", show=False),
    key("delete,X", "remove", "remove", "Remove a bet that was never placed.", show=False),
]
_WHOLE = "whole"


class BetTab(Tab):
    """A tab with a cursor on a bet."""

    ENTER_RECORDS = True

    def chosen_bet(self) -> Bet:
        """As it stands now; a UserError if there is none."""
        raise NotImplementedError

    def action_edit(self) -> None:
        bet = self.chosen_bet()
        self._with_leg(bet, lambda n: bet_forms.edit_form(self.workspace, bet, n or 0))

    def action_result(self) -> None:
        bet = self._running_bet()
        self._with_leg(bet, lambda n: bet_forms.result_form(self.workspace, bet, n), whole=True)

    def action_score(self) -> None:
        bet = self.chosen_bet()
        self._with_leg(bet, lambda n: bet_forms.score_form(self.workspace, bet, n or 0))

    def action_cash_out(self) -> None:
        self.app.ask(CashOutForm(self.workspace, self._running_bet()))

    def action_hedge(self) -> None:
        self.app.ask(hedge_form(self.workspace, self.chosen_bet()))

    def action_reopen(self) -> None:
        self.app.announce(reopen_bet(self.workspace, self.chosen_bet().bet_id))

    def action_remove(self) -> None:
        bet = self.chosen_bet()
        lines = describe_bet(bet, self.workspace.settings), "", "Its money is reversed. u undoes."
        question = Confirm(f"Remove bet {bet.bet_id}?", *lines, verb="remove")
        self.app.ask(question, lambda _: remove_bet(self.workspace, bet.bet_id))

    def offer_actions(self) -> None:
        bet = self.chosen_bet()
        rows = [
            Row(each.action, [each.description, Span(each.tooltip, "muted")]) for each in BET_KEYS
        ]
        menu = Picker(f"Bet {bet.bet_id}: {bet.title}", rows, [Column(), Column(shrink=10)])
        menu.box.styles.width = 78
        self.app.ask(menu, lambda action: getattr(self, f"action_{action}")())

    def _running_bet(self) -> Bet:
        bet = self.chosen_bet()
        require_running(bet)
        return bet

    def _with_leg(
        self, bet: Bet, form: Callable[[int | None], Any], *, whole: bool = False
    ) -> None:
        """Asks which leg of an accumulator. The form gets None for the bet as a whole."""
        if len(bet.legs) == 1:
            self.app.ask(form(None))
            return
        rows = [Row(_WHOLE, ["The whole bet"])] if whole else []
        rows += [Row(n, [leg.title, leg.pick, leg.result or ""]) for n, leg in enumerate(bet.legs)]
        waiting = next((n for n, leg in enumerate(bet.legs) if not leg.result), None)
        columns = [Column(shrink=12), Column(shrink=8), Column()]
        picker = Picker("Which leg?", rows, columns, current=None if whole else waiting)
        self.app.ask(picker, lambda place: self.app.ask(form(None if place == _WHOLE else place)))
