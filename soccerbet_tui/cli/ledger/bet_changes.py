"""The `bet` commands that change a bet, or show how it has changed."""

from datetime import date
from typing import Any

import click

from soccerbet_tui.cli.columns import columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.ledger.options import (
    AMOUNT,
    MINUS_IS_A_SIGN,
    MONEY,
    NUMBER,
    ODDS,
    PLACE_TERMS,
    RATE,
    bet_argument,
    leg_option,
    print_numbered,
    show,
)
from soccerbet_tui.cli.options import DAY, Parsed, format_option
from soccerbet_tui.cli.output import is_table, say
from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Leg, outside_match
from soccerbet_tui.core.ledger.rules import (
    parse_pick,
    parse_score,
    parse_verdict,
    selection_or_text,
)
from soccerbet_tui.core.ledger.words import REASON_WORDS
from soccerbet_tui.core.money import Money
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.ledger import corrections
from soccerbet_tui.services.ledger.recording import get_bet, leg_of
from soccerbet_tui.services.ledger.review import Decision, decide, review_queue
from soccerbet_tui.services.ledger.settlement import type_bet_score
from soccerbet_tui.services.ledger.undo import bet_history
from soccerbet_tui.services.workspace import Workspace

_HISTORY_COLUMNS = columns_of("action_id at action status cash change")
_REVIEW_COLUMNS = columns_of("bet_id leg reason question choices")

_paid_option = click.option(
    "--paid", type=MONEY, help="What really came back, with the stake and before commission."
)


def _one_leg(workspace: Workspace, bet_id: int, leg: int | None) -> int:
    """The leg's place, which only a single may leave unsaid."""
    if leg is None and len(get_bet(workspace, bet_id).legs) > 1:
        raise UserError(f"Bet {bet_id} has several legs. Say which leg, as --leg 2.")
    return (leg or 1) - 1


@click.command()
@bet_argument
@click.option("--stake", type=AMOUNT, help="On each line, and each way.")
@click.option("--odds", type=ODDS)
@click.option("--selection")
@click.option("--match", help="A match id or, for an outside bet, new words.")
@click.option("--date", "day", type=DAY, help="The match's date.")
@leg_option
@click.option("--account")
@click.option("--commission", type=RATE)
@click.option("--lay/--back", default=None)
@click.option("--free/--cash", default=None)
@click.option("--boost/--no-boost", default=None)
@click.option("--each-way", type=PLACE_TERMS, help="What a place pays, such as 1/4.")
@click.option("--win-only", is_flag=True, default=None, help="It is not each-way.")
@click.option("--paper/--real", default=None)
@click.option("--tag", "tags", multiple=True, help="Replaces its tags. May repeat; '' clears them.")
@click.option("--note")
@click.option("--placed", "placed_at", type=Parsed("when", parse_moment), help="In UTC.")
@_paid_option
@pass_workspace
def edit(
    workspace: Workspace, bet_id: int, leg: int | None, day: date | None, **given: Any
) -> None:
    """Correct a bet, open or settled."""
    changes = {name: value for name, value in given.items() if value not in (None, ())}
    if not changes and not day:
        raise UserError("Say what to change, such as --stake 20. `bet edit --help` lists the rest.")
    if changes.pop("win_only", False):
        changes["each_way"] = None
    of_a_leg = day or {"odds", "selection", "match"} & set(changes)
    place = _one_leg(workspace, bet_id, leg) if of_a_leg else 0
    old = leg_of(get_bet(workspace, bet_id), place)
    if "selection" in changes:
        free_text = isinstance(old.selection, str) or not old.match.match_id
        read = selection_or_text if free_text else parse_pick
        changes["selection"] = read(changes["selection"])
    if day or "match" in changes:
        changes["match"] = _new_match(workspace, old, changes.get("match"), day)
    show(corrections.edit_bet(workspace, bet_id, leg=place, **changes))


def _new_match(workspace: Workspace, old: Leg, text: str | None, day: date | None) -> Match:
    match = old.match
    if text is not None and not match.match_id and " v " in text.lower():
        match = outside_match(text, match.date, match.league)  # Only an id joins it to our data.
    elif text is not None:
        try:
            match = find_match(workspace, text)
        except UserError:
            if match.match_id:
                raise
            match = outside_match(text, match.date, match.league)
    return match if day in (None, match.date) else match._replace(date=day, kickoff=None)


@click.command()
@bet_argument
@click.argument("result")
@leg_option
@_paid_option
@pass_workspace
def settle(
    workspace: Workspace, bet_id: int, result: str, leg: int | None, paid: Money | None
) -> None:
    """Settle a bet by hand, or correct its settlement.

    RESULT is won, half-won, push, half-lost, lost or void, from your side of the bet; placed,
    for an each-way bet; or a score such as 2-1, which settles every bet on that match.
    """
    if not result[:1].isdigit():
        verdict, place = parse_verdict(result), leg and leg - 1
        show(corrections.settle_by_hand(workspace, bet_id, verdict, paid=paid, leg=place))
    elif paid is not None:
        raise UserError("Type the score first, and then use `bet edit --paid`.")
    else:
        place = _one_leg(workspace, bet_id, leg)
        show(type_bet_score(workspace, bet_id, parse_score(result), place))


@click.command("cash-out", context_settings=MINUS_IS_A_SIGN)
@bet_argument
@click.argument("amount", type=MONEY)
@click.option("--stake", type=AMOUNT, help="The part of the stake closed. Default: all of it.")
@pass_workspace
def cash_out(workspace: Workspace, bet_id: int, amount: Money, stake: Money | None) -> None:
    """Close all or part of a bet for AMOUNT."""
    show(corrections.cash_out(workspace, bet_id, amount, stake))


@click.command()
@bet_argument
@pass_workspace
def reopen(workspace: Workspace, bet_id: int) -> None:
    """Take back a settlement or a cash-out."""
    show(corrections.reopen_bet(workspace, bet_id))


@click.command()
@bet_argument
@pass_workspace
def remove(workspace: Workspace, bet_id: int) -> None:
    """Strike out a bet that was never placed."""
    show(corrections.remove_bet(workspace, bet_id))


@click.command()
@bet_argument
@format_option
@pass_workspace
def history(workspace: Workspace, bet_id: int) -> None:
    """Show every change to a bet, with the cash it moved."""
    rows = (
        {
            **step._asdict(),
            **step.action._asdict(),
            "action": step.action.kind,
            "status": "" if step.bet.removed else step.bet.status,
        }
        for step in bet_history(workspace, bet_id)
    )
    print_numbered(_HISTORY_COLUMNS, rows)


@click.command()
@click.argument("bet_id", type=NUMBER, required=False)
@click.argument("decision", type=click.Choice(Decision, case_sensitive=False), required=False)
@leg_option
@format_option
@pass_workspace
def review(
    workspace: Workspace, bet_id: int | None, decision: Decision | None, leg: int | None
) -> None:
    """List the bets in doubt, or decide one."""
    if bet_id and decision:
        show(decide(workspace, bet_id, decision, leg and leg - 1))
        return
    rows = [
        {
            "bet_id": question.bet.bet_id,
            "leg": question.leg + 1,
            "reason": REASON_WORDS[question.reason] if is_table() else question.reason,
            "question": question.text,
            "choices": "; ".join(f"{name}: {label}" for name, label in question.choices),
        }
        for question in review_queue(workspace)
        if bet_id in (None, question.bet.bet_id)
    ]
    print_numbered(_REVIEW_COLUMNS, rows)
    if rows and is_table():
        say(f"To decide, name the bet and a choice: `bet review {rows[0]['bet_id']} CHOICE`.")
