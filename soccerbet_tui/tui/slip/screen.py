"""The slip: a single, a builder, a multiple, or a bet outside our data."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet, Leg
from soccerbet_tui.core.ledger.builders import Builder, LegSelection
from soccerbet_tui.core.ledger.entries import account_key
from soccerbet_tui.core.money import Money, plain_money
from soccerbet_tui.core.prices.books import book_key
from soccerbet_tui.core.prices.odds import parse_odds
from soccerbet_tui.core.prices.value import Judgement
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.services.ledger import slip
from soccerbet_tui.services.ledger.appraisal import builder_remarks, price_remarks, stake_remarks
from soccerbet_tui.services.ledger.offers import FreeBetUse, free_bet_uses, judge_boost
from soccerbet_tui.services.ledger.recording import bet_warnings, draft_bet, place_bet
from soccerbet_tui.services.ledger.settlement import settle
from soccerbet_tui.services.week.rounds import load_fixture
from soccerbet_tui.services.week.value import suggest_stake
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.dialogs import Form
from soccerbet_tui.tui.kit.fields import Field, FieldError, Fields
from soccerbet_tui.tui.kit.formats import TIER_MARKS, Formats
from soccerbet_tui.tui.kit.screen import Dialog
from soccerbet_tui.tui.kit.spans import Span, Styled
from soccerbet_tui.tui.kit.widgets import TextView
from soccerbet_tui.tui.slip import summary, terms
from soccerbet_tui.tui.slip.legs import leg_label, outside_fields, outside_pick, selection_field
from soccerbet_tui.tui.slip.picks import Pick, one_for_each_match

_NAMING_A_LEG = ("match", "selection", "day", "league")
_WARNINGS_SHOWN = 4
_USES_SHOWN = 3


def _load_priced(workspace: Workspace, matches: list[Match]) -> list[Fixture]:
    return [load_fixture(workspace, match, compute=True) for match in matches]


class SlipScreen(Dialog[bool]):
    """Until they are typed, the odds follow the selection and account, and the stake the odds."""

    DEFAULT_CSS = """
    SlipScreen > Pane { width: 76; }
    SlipScreen Fields {
        margin: 1 0; max-height: 50vh; overflow-y: auto; scrollbar-size-vertical: 1;
    }
    SlipScreen Fields.multiple { max-height: 40vh; }  /* Leaves room for each leg's warning. */
    SlipScreen #summary { min-height: 5; }
    """

    AUTO_FOCUS = ""
    SHOWS_BEHIND_DIALOGS = False  # One slip across another is hard to read.
    BINDINGS = [Binding("ctrl+n", "add_leg", "add a leg outside our data")]

    def __init__(
        self, workspace: Workspace, picks: Sequence[Pick] = (), typed: Mapping[str, str] = {}
    ) -> None:
        """`typed` is the text that fields start with, and keep."""
        self.workspace, self.picks = workspace, one_for_each_match(picks)
        self.formats = Formats(workspace)
        super().__init__(self._title(), "enter record · tab next · ctrl+n add a leg · esc cancel")
        stored = (pick.match for pick in picks if pick.match.match_id)
        self.fixtures = {match: load_fixture(workspace, match) for match in stored}
        self._in_replay = slip.replays_real_ledger(workspace)
        self._fields = self._starting_fields(typed)
        self.fields = Fields(self._fields, at_once=len(self.picks) + 3)
        self.fields.set_class(len(self.picks) > 1, "multiple")
        self.summary = TextView(id="summary")
        self._typed = set(typed)
        self._suggested: Money | None = None
        self._free_bet_uses: list[FreeBetUse] | None = None  # Until they are asked for.
        self._shown_for: object = None  # The field that had the cursor, and every field's text.

    def compose_body(self) -> ComposeResult:
        yield self.fields
        yield self.summary

    def on_mount(self) -> None:
        self.set_focus(self.fields.inputs["odds0" if self.picks else "match"])
        self._show()
        if pending := [match for match, fixture in self.fixtures.items() if fixture.pending]:
            self.jobs.start("price", Task(_load_priced, pending), self._priced)

    def on_input_changed(self, event: Input.Changed) -> None:
        name = next(name for name, box in self.fields.inputs.items() if box is event.input)
        # A field also reports the value that it is mounted with.
        starting = next(field.value for field in self._fields if field.name == name)
        if event.value != starting or (name == "stake" and event.input.has_focus):
            self._typed.add(name)
        if name in ("selection", "account") and name in self._typed:
            self._follow_prices()
            self._show()

    def on_descendant_focus(self) -> None:
        self._show_if_changed()

    def on_fields_changed(self) -> None:
        if self.fields.texts["kind"] == "free" and self._free_bet_uses is None:
            self._free_bet_uses = []
            self.jobs.start("uses", Task(free_bet_uses), self._found_uses)
        self._show_if_changed()

    def on_fields_submitted(self) -> None:
        if not self.is_active:
            return  # A second Enter.
        try:
            bet = self._draft(self.fields.read())
            receipt = place_bet(self.workspace, bet)
        except UserError as error:
            self._show(refusal=str(error))
            return
        self.close(True)
        with self.app.guard():
            if any(pick.match.score for pick in self.picks):
                settle(self.workspace)
        self.app.announce(receipt)

    def action_add_leg(self) -> None:
        """A longer slip opens over this one, so Esc there takes the leg off again."""
        texts, picks = self.fields.texts, self.picks
        if texts["kind"] == "lay":
            raise UserError("A lay has one leg. Change its type to add another.")
        if len(picks) <= 1:
            if not (texts["selection"] and (picks or texts["match"])):
                raise UserError("Describe the first leg, and then add another.")
            naming = (field for field in self._fields if field.name in _NAMING_A_LEG)
            picks = [self._typed_pick({x.name: x.read(texts[x.name]) for x in naming})]
        kept = {*self._typed, "account", "kind", "money", "system"}
        typed = {name: text for name, text in texts.items() if name in kept}
        if typed.get("system", "") not in terms.system_field(len(picks) + 1).choices:
            typed.pop("stake", None)  # It was for each line of a bet that no longer fits.

        def lengthen(leg: Pick) -> None:
            typed[f"odds{len(picks)}"] = form.fields.texts["odds0"]
            self.app.ask(SlipScreen(self.workspace, [*picks, leg], typed), self.close)

        fields = outside_fields(self.workspace)
        form = Form("A leg outside our data", fields, outside_pick, verb="add")
        self.app.ask(form, lengthen)

    def _title(self) -> str:
        if len(self.picks) == 1:
            match = self.picks[0].match
            return f"{match.title}, {self.formats.kickoff(match)}"
        return f"Multiple, {len(self.picks)} legs" if self.picks else "A bet outside our data"

    def _starting_fields(self, typed: Mapping[str, str]) -> list[Field]:
        workspace, picks = self.workspace, self.picks
        account = typed.get("account") or self._likely_account()
        values = {"money": "paper" if self._in_replay else "real", "account": account}
        fields = [] if picks else outside_fields(workspace)
        if len(picks) == 1:
            values["stake"] = plain_money(picks[0].stake) if picks[0].stake else ""
            fields.append(selection_field(str(picks[0].selection)))
        for place, pick in enumerate(picks):
            price = self._price(pick, pick.selection, account)
            label = "Odds" if len(picks) == 1 else leg_label(pick)
            fields.append(terms.odds_field(f"odds{place}", label, price))
        fields += [terms.system_field(len(picks))] if len(picks) > 2 else []
        fields += terms.term_fields(
            values,
            slip.account_names(workspace),
            workspace.settings.currency,
            can_lay=len(picks) <= 1,
            by_line=len(picks) > 2,
            with_limit=bool(picks),
        )
        return [field._replace(value=typed.get(field.name, field.value)) for field in fields]

    def _likely_account(self) -> str:
        if not self.picks:
            return slip.likely_account(self.workspace)
        first, *others = self.picks
        if others or isinstance(first.selection, Builder):
            return slip.likely_bookmaker(self.workspace, first.book)
        is_tip = bool(first.stake) or any(
            (tip.selection, tip.book) == (first.selection, first.book) and tip.tier in TIER_MARKS
            for tip in self.fixtures[first.match].claims
        )
        return slip.likely_account(self.workspace, first.book, is_tip=is_tip)

    def _priced(self, fixtures: list[Fixture]) -> None:
        self.fixtures.update({fixture.match: fixture for fixture in fixtures})
        self._show()

    def _found_uses(self, uses: list[FreeBetUse]) -> None:
        self._free_bet_uses = uses
        self._show()

    def _fill(self, name: str, text: str) -> None:
        with self.fields.inputs[name].prevent(Input.Changed):
            self.fields.set_text(name, text)

    def _price(self, pick: Pick, selection: LegSelection, account: str) -> str:
        """That account's price for that selection, or nothing: never another's."""
        is_picked = selection == pick.selection and account_key(account) in (pick.book, "")
        odds = pick.odds if is_picked else None
        if not odds and (fixture := self.fixtures.get(pick.match)):
            odds = slip.offered_odds(fixture, selection, account)
        return terms.odds_text(odds, self.formats.settings.odds_format)

    def _follow_prices(self) -> None:
        texts = self.fields.texts
        for place, pick in enumerate(self.picks):
            if f"odds{place}" not in self._typed:
                price = ""
                with suppress(UserError):
                    typed = texts.get("selection", str(pick.selection))
                    selection = slip.typed_selection(typed, pick.match)
                    price = self._price(pick, selection, texts["account"])
                self._fill(f"odds{place}", price)

    def _typed_pick(self, values: dict[str, Any]) -> Pick:
        """On a slip of one leg, whose selection can be changed."""
        if not self.picks:
            return outside_pick(values)
        match = self.picks[0].match
        return Pick(match, slip.typed_selection(values["selection"], match))

    def _legs(self, values: dict[str, Any]) -> list[Leg]:
        picks = self.picks if len(self.picks) > 1 else [self._typed_pick(values)]
        legs = (Leg(x.match, x.selection, values[f"odds{n}"]) for n, x in enumerate(picks))
        return [slip.with_view(self.fixtures.get(leg.match), leg) for leg in legs]

    def _draft(self, values: dict[str, Any]) -> Bet:
        legs, system = self._legs(values), values.get("system", "")
        return draft_bet(self.workspace, legs, system=system, **terms.bet_terms(values))

    def _show_if_changed(self) -> None:
        if (self.focused, self.fields.texts) != self._shown_for:
            self._show()

    def _show(self, refusal: str = "") -> None:
        lines: list[Styled] = []
        self._suggested = None
        with suppress(UserError):  # Half-typed text is no fault yet.
            lines += self._builder_lines()
            lines += self._worth_lines()
        if "stake" not in self._typed and self.focused is not self.fields.inputs["stake"]:
            self._fill("stake", plain_money(self._suggested) if self._suggested else "")
        self._shown_for = self.focused, self.fields.texts
        if self._in_replay and self.fields.texts["money"] == "paper":
            lines.append(Span("A replay: as a paper bet, it leaves your money alone.", "muted"))
        elif self._in_replay:
            lines.append(Span("! A replay, but this goes into your real ledger.", "warning"))
        try:
            bet = self._draft(self.fields.read(focus=False))
            lines += summary.remark_lines(stake_remarks(bet, self.formats.settings))
            lines.append(summary.payout_line(self.formats, bet))
            warnings = bet_warnings(self.workspace, bet)[-_WARNINGS_SHOWN:]
            lines += [Span(f"! {warning}", "warning") for warning in warnings]
        except UserError as error:
            lines += [Span(str(error), "muted")] if not refusal and self._is_due(error) else []
        self.summary.show(*lines, *([Span(refusal, "loss")] if refusal else self._use_lines()))

    def _use_lines(self) -> list[Styled]:
        texts = self.fields.texts
        book = book_key(texts["account"])
        uses = [use for use in self._free_bet_uses or () if use.book == book][:_USES_SHOWN]
        return summary.free_bet_lines(self.formats, uses) if texts["kind"] == "free" else []

    def _builder_lines(self) -> list[Styled]:
        """A builder has a fair price before the bookmaker's is typed."""
        texts, remarks = self.fields.texts, []
        for place, pick in enumerate(self.picks):
            typed, odds = texts.get("selection"), None
            selection = slip.typed_selection(typed, pick.match) if typed else pick.selection
            if isinstance(selection, Builder) and typed != "":
                with suppress(UserError):
                    odds = None if texts["kind"] == "lay" else parse_odds(texts[f"odds{place}"])
                fixture = self.fixtures.get(pick.match)
                fixture = fixture and replace(fixture, now=self.workspace.clock.now())
                number = place + 1 if len(self.picks) > 1 else 0
                remarks += builder_remarks(selection, fixture, odds, self.formats.settings, number)
        return summary.remark_lines(remarks)

    def _is_due(self, error: UserError) -> bool:
        """An empty field asks for its value only once the cursor is in it."""
        if not isinstance(error, FieldError):
            return True
        return bool(self.fields.texts[error.name]) or self.focused is self.fields.inputs[error.name]

    def _worth_lines(self) -> list[Styled]:
        """These need no stake, so that the user can judge a price before choosing one."""
        texts = self.fields.texts
        texts |= {"stake": "1", "account": texts["account"] or "?"}
        values = {field.name: field.read(texts[field.name]) for field in self._fields}
        bet = self._draft(values)
        leg = bet.legs[0]
        if len(bet.legs) == 1 and isinstance(leg.selection, str):
            return [Span("No score decides this selection: you will settle it by hand.", "warning")]
        if not self.picks:
            return [Span(f"{leg.pick}: to be settled by hand, or by typing the score.", "muted")]
        if bet.market == "builder" or len(bet.legs) > 1 or bet.free or bet.boost or bet.each_way:
            return self._ticket_lines(bet, values["limit"])
        fixture, judgement = slip.judge_leg(
            self.workspace,
            self.fixtures[self.picks[0].match],
            leg,
            bet.account,
            bet.commission,
            bet.lay,
        )
        if judgement is None:
            why = "is still working" if fixture.pending else "cannot price this selection"
            return [Span(f"The {fixture.model.name} model {why}.", "muted")]
        self._suggested = self._suggestion(fixture, judgement)
        return summary.judgement_lines(self.formats, judgement, self._suggested)

    def _ticket_lines(self, bet: Bet, limit: Money | None) -> list[Styled]:
        """For all but a plain single. Only a boost gets a suggested stake."""
        remarks = [] if bet.market == "builder" else price_remarks(bet, self.formats.settings)
        lines, fixtures = summary.remark_lines(remarks), list(self.fixtures.values())
        if bet.boost and (judgement := judge_boost(self.workspace, bet, fixtures, limit)):
            self._suggested = judgement.stake
            return [summary.boost_line(self.formats, judgement), *lines]
        return lines

    def _suggestion(self, fixture: Fixture, judgement: Judgement) -> Money | None:
        """The pick's own stake was weighed with the round's other bets, so it stands if it can."""
        pick = self.picks[0]
        offer = (judgement.selection, judgement.odds, judgement.book, judgement.lay)
        alone = suggest_stake(self.workspace, fixture, judgement)
        unchanged = offer == (pick.selection, pick.odds, pick.book, False)
        if alone is not None and pick.stake and unchanged and "commission" not in self._typed:
            return pick.stake
        return alone
