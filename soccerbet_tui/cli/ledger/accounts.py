"""`deposit`, `withdraw`, `balance` and `account`."""

import click

from soccerbet_tui.cli.columns import columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.ledger.options import (
    AMOUNT,
    MINUS_IS_A_SIGN,
    MONEY,
    NUMBER,
    account_option,
    note_option,
    print_numbered,
    show,
)
from soccerbet_tui.cli.options import format_option, with_options
from soccerbet_tui.cli.output import is_table, print_rows
from soccerbet_tui.core.money import Money
from soccerbet_tui.services.ledger import accounts
from soccerbet_tui.services.workspace import Workspace

_BALANCE_COLUMNS = columns_of("account balance open")
_STATEMENT_COLUMNS = columns_of("action_id at account kind amount balance bet_id description")

_amount_argument = click.argument("amount", type=AMOUNT)
_movement = with_options(_amount_argument, account_option, note_option, pass_workspace)


@click.command("deposit", context_settings=MINUS_IS_A_SIGN)
@_movement
def deposit_command(workspace: Workspace, amount: Money, account: str, note: str) -> None:
    """Pay money into an account."""
    show(accounts.deposit(workspace, account, amount, note))


@click.command("withdraw", context_settings=MINUS_IS_A_SIGN)
@_movement
def withdraw_command(workspace: Workspace, amount: Money, account: str, note: str) -> None:
    """Take money out of an account."""
    show(accounts.withdraw(workspace, account, amount, note))


@click.command("balance")
@format_option
@pass_workspace
def balance_command(workspace: Workspace) -> None:
    """Each account's cash in hand, after commission, and the stakes still open."""
    rows = [row._asdict() for row in accounts.balances(workspace)]
    if is_table() and len(rows) > 1:
        total = accounts.bankroll(workspace)
        rows.append({"account": "(total)", "balance": total.cash, "open": total.open})
    print_rows(_BALANCE_COLUMNS, rows)


@click.group("account")
def account_command() -> None:
    """Transfers, bonuses, fees, reconciling and statements."""


@account_command.command(context_settings=MINUS_IS_A_SIGN)
@_amount_argument
@click.option("--from", "source", required=True, metavar="ACCOUNT")
@click.option("--to", "target", required=True, metavar="ACCOUNT")
@note_option
@pass_workspace
def transfer(workspace: Workspace, amount: Money, source: str, target: str, note: str) -> None:
    """Move money between two accounts."""
    show(accounts.transfer(workspace, source, target, amount, note))


@account_command.command(context_settings=MINUS_IS_A_SIGN)
@_movement
def bonus(workspace: Workspace, amount: Money, account: str, note: str) -> None:
    """Record cash that a bookmaker gave you."""
    show(accounts.add_bonus(workspace, account, amount, note))


@account_command.command(context_settings=MINUS_IS_A_SIGN)
@_movement
def fee(workspace: Workspace, amount: Money, account: str, note: str) -> None:
    """Record a charge."""
    show(accounts.charge_fee(workspace, account, amount, note))


@account_command.command(context_settings=MINUS_IS_A_SIGN)
@click.argument("balance", type=MONEY)
@account_option
@note_option
@pass_workspace
def reconcile(workspace: Workspace, balance: Money, account: str, note: str) -> None:
    """Match the cash balance that the bookmaker shows."""
    show(accounts.reconcile(workspace, account, balance, note))


@account_command.command()
@click.option("--account", default="", help="Default: all of them.")
@click.option("--limit", type=NUMBER, metavar="N", help="Only the latest N entries.")
@format_option
@pass_workspace
def statement(workspace: Workspace, account: str, limit: int | None) -> None:
    """List every entry, with the balance after it."""
    entries = reversed(accounts.statement(workspace, account, limit))
    spare = ("action_id", "account" * bool(account)) if is_table() else ()
    columns = {name: kind for name, kind in _STATEMENT_COLUMNS.items() if name not in spare}
    print_numbered(columns, (entry._asdict() for entry in entries))
