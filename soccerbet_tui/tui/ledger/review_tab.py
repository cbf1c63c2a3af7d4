"""Bets that bookmakers settle in different ways. One key decides each."""

from textual.app import ComposeResult

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.words import REASON_WORDS, describe_bet
from soccerbet_tui.services.ledger.recording import get_bet
from soccerbet_tui.services.ledger.review import Decision, ReviewQuestion, decide, review_queue
from soccerbet_tui.tui.kit.columns import Column, Row
from soccerbet_tui.tui.kit.formats import day_text, pairing
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.spans import Span, Styled, spans
from soccerbet_tui.tui.kit.widgets import Pane, TextView
from soccerbet_tui.tui.ledger.bet_actions import SETTLING_KEYS, BetTab
from soccerbet_tui.tui.ledger.bet_views import short_account
from soccerbet_tui.tui.ledger.tab import TabHost, key

_COLUMNS = [
    Column("Date", drop=2),
    Column("Match", shrink=14, grow=True, wants=22),
    Column("Selection", shrink=9),
    Column("Stake", right=True),
    Column("Account", shrink=8, drop=1),
    Column("Why"),
]
_EMPTY = "Nothing to decide. A bet comes here when only you can say how it was settled."
_SHOWN = 300


class ReviewTab(BetTab):
    DEFAULT_CSS = """
    ReviewTab > Pane { max-height: 16; }
    ReviewTab #question { height: auto; min-height: 10; padding: 0 1; }
    """
    # Not k for keep, which moves the cursor and would decide by accident.
    # The footer leaves out the keys that only some questions offer.
    BINDINGS = [
        key("a", "decide('accept')", "accept", "Take the source's date and score.", show=False),
        key("n", "decide('keep')", "no change", "Keep the bet as it stands.", show=False),
        key("v", "decide('void')", "void", "The bookmaker returned the stake."),
        key("w", "decide('won')", "came in", "A builder or an outright came in.", show=False),
        key("p", "decide('placed')", "placed", "An each-way bet was placed.", show=False),
        key("l", "decide('lost')", "failed", "It did not come in.", show=False),
        *SETTLING_KEYS,
    ]

    def __init__(self, ledger: TabHost) -> None:
        super().__init__(ledger)
        self.list, self.question = RowList(_COLUMNS, empty=_EMPTY), TextView()
        self.list_pane = Pane(self.list, title="To review")
        self.question_pane = Pane(self.question, title="What did the bookmaker do?", id="question")
        self._questions: dict[object, ReviewQuestion] = {}

    def compose(self) -> ComposeResult:
        yield self.list_pane
        yield self.question_pane

    def reload(self) -> None:
        formats, queue = self.formats, review_queue(self.workspace)
        self._questions = {(each.bet.bet_id, each.leg): each for each in queue[:_SHOWN]}
        rows = []
        for place, question in self._questions.items():
            bet, leg = question.bet, question.bet.legs[question.leg]
            day = Span(day_text(leg.match.date, year=True).rjust(11), "muted")
            why = Span(REASON_WORDS[question.reason], "warning")
            account = [short_account(bet.account), Span(" (paper)" * bet.paper)]
            rows.append(
                Row(
                    place,
                    [day, pairing(leg.match), leg.pick, formats.money(bet.stake), account, why],
                )
            )
        self.list.show(rows)
        self.list_pane.set_title("To review", f"the first {_SHOWN}" if len(queue) > _SHOWN else "")
        self.on_row_list_highlighted()

    def on_row_list_highlighted(self) -> None:
        question = self._questions.get(self.list.key)
        self.question_pane.display = question is not None
        if question is None:
            return
        options = [(f"decide('{choice.decision}')", choice.label) for choice in question.choices]
        options += [("result", "Settle it by hand"), ("score", "Type the score")]
        keys = {
            each.binding.action: self.app.get_key_display(each.binding)
            for each in self.screen.active_bindings.values()
        }
        lines: list[Styled] = [
            Span(question.text, "strong"),
            Span(describe_bet(question.bet, self.workspace.settings), "muted"),
            "",
        ]
        lines += [
            spans(Span(f" {keys.get(act, ' ')}  ", "accent strong"), text) for act, text in options
        ]
        self.question.show(*lines)

    def chosen_bet(self) -> Bet:
        return get_bet(self.workspace, self._chosen().bet.bet_id)

    def _chosen(self) -> ReviewQuestion:
        if self.list.key not in self._questions:
            raise UserError("There is nothing to review.")
        return self._questions[self.list.key]

    def action_decide(self, decision: str) -> None:
        question = self._chosen()
        receipt = decide(self.workspace, question.bet.bet_id, Decision(decision), question.leg)
        self.app.announce(receipt)
