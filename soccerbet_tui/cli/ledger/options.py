"""What the ledger's commands share: argument types, filters and receipts."""

import functools
from collections.abc import Iterable
from typing import Any

import click

from soccerbet_tui.cli.columns import Columns, Kind
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.options import Command, Parsed, from_option, to_option, with_options
from soccerbet_tui.cli.output import OutputRow, is_table, print_rows, say
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Status
from soccerbet_tui.core.ledger.entries import BetFilter, Receipt
from soccerbet_tui.core.ledger.rules import parse_place_terms
from soccerbet_tui.core.money import parse_amount, parse_money
from soccerbet_tui.core.prices.odds import parse_odds
from soccerbet_tui.core.settings.values import parse_commission
from soccerbet_tui.services.clubs.leagues import resolve_leagues
from soccerbet_tui.services.ledger.accounts import require_account
from soccerbet_tui.services.ledger.recording import count_bets
from soccerbet_tui.services.workspace import Workspace


def _currency() -> str:
    workspace: Workspace = click.get_current_context().obj.workspace
    return workspace.settings.currency


AMOUNT = Parsed("amount", lambda text: parse_amount(text, _currency()))
MONEY = Parsed("amount", lambda text: parse_money(text, _currency()))
ODDS = Parsed("odds", parse_odds)
PLACE_TERMS = Parsed("fraction", parse_place_terms)
RATE = Parsed("rate", parse_commission)
NUMBER = click.IntRange(1, 10**12)

# Lets `-5` reach our own parser, where click would call it an unknown option.
MINUS_IS_A_SIGN = {"ignore_unknown_options": True}

account_option = click.option("--account", required=True, help="A new name opens an account.")
note_option = click.option("--note", default="", help="Anything to remember it by.")
bet_argument = click.argument("bet_id", type=NUMBER)
leg_option = click.option("--leg", type=NUMBER, metavar="N", help="A multiple's leg, from 1.")


def show(receipt: Receipt) -> None:
    say(receipt.summary)
    for warning in receipt.warnings:
        say(f"Warning: {warning}")


def print_numbered(columns: Columns, rows: Iterable[OutputRow]) -> None:
    """`print_rows`, with ids shown as they are typed: 1042, not 1,042."""
    if is_table():
        columns = {x: Kind.TEXT if x.endswith("_id") else kind for x, kind in columns.items()}
    print_rows(columns, rows)


def _has_bets(workspace: Workspace, **filters: Any) -> bool:
    return count_bets(workspace, BetFilter(paper=None, **filters)) > 0


def _league_code(workspace: Workspace, name: str) -> str:
    """Bets outlive the cache, and one outside our data may name any league."""
    return name if _has_bets(workspace, league=name) else resolve_leagues(workspace, [name])[0]


_filter_options = with_options(
    click.option("--find", "text", default="", help="Words from the match, selection or note."),
    click.option(
        "--status",
        "statuses",
        multiple=True,
        type=click.Choice([status.value for status in Status], case_sensitive=False),
        help="May repeat.",
    ),
    click.option("--account", default="", help="Only this account."),
    click.option("--league", "leagues", multiple=True, help="A code or a name. May repeat."),
    click.option("--market", default="", help="Such as 1x2, totals, handicap or accumulator."),
    click.option("--model", default="", help="Only bets recorded under this model."),
    click.option("--tag", default="", help="Only bets with this tag."),
    from_option,
    to_option,
    click.option("--paper", is_flag=True, help="Paper bets in place of real ones."),
)


def filter_options(command: Command) -> Command:
    """Add the options that pick out bets, and give the command the workspace and their filter."""

    @functools.wraps(command)
    def with_filter(
        workspace: Workspace, statuses: tuple[str, ...], leagues: tuple[str, ...], **options: Any
    ) -> None:
        given = {name: options.pop(name) for name in BetFilter._fields if name in options}
        codes = tuple(_league_code(workspace, name) for name in leagues)
        where = BetFilter(statuses=tuple(map(Status, statuses)), leagues=codes, **given)
        if where.account and not _has_bets(workspace, account=where.account):
            require_account(workspace, where.account)  # A slip must not read as "no bets".
        if where.first and where.last and where.first > where.last:
            raise UserError(f"--from {where.first} is after --to {where.last}.")
        command(workspace, where, **options)

    return _filter_options(pass_workspace(with_filter))
