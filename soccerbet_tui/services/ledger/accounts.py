"""Accounts, and money that moves other than through a bet."""

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.entries import (
    Balance,
    Entry,
    EntryKind,
    Movement,
    Receipt,
    account_key,
)
from soccerbet_tui.core.ledger.rules import account_name, check_amount, short_text
from soccerbet_tui.core.money import Bankroll, Money, format_money
from soccerbet_tui.core.text import quoted
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.ledger import accounts as stored
from soccerbet_tui.store.ledger.journal import append
from soccerbet_tui.store.ledger.reconciles import standing_reconciles


def balances(workspace: Workspace) -> list[Balance]:
    return stored.balances(workspace.records)


def balance_of(workspace: Workspace, account: str) -> Balance:
    """An account that is not open yet has nothing in it."""
    name = account_name(account)
    key = account_key(name)
    found = (row for row in balances(workspace) if account_key(row.account) == key)
    return next(found, Balance(name, 0, 0))


def require_account(workspace: Workspace, account: str) -> None:
    if balance_of(workspace, account) not in balances(workspace):
        raise UserError(f"There is no account {quoted(account)}. `balance` lists them.")


def bankroll(workspace: Workspace) -> Bankroll:
    rows = balances(workspace)
    return Bankroll(sum(row.balance for row in rows), sum(row.open for row in rows))


def movements(workspace: Workspace) -> list[Movement]:
    """Those that have not been undone, oldest first."""
    return stored.standing_movements(workspace.records)


def statement(workspace: Workspace, account: str = "", limit: int | None = None) -> list[Entry]:
    """Every entry, corrections included, newest first."""
    if account:
        require_account(workspace, account)
    return stored.statement(workspace.records, account and account_name(account), limit)


def deposit(workspace: Workspace, account: str, amount: Money, note: str = "") -> Receipt:
    return _move(workspace, EntryKind.DEPOSIT, "Deposited {} in {}", amount, note, (account, 1))


def withdraw(workspace: Workspace, account: str, amount: Money, note: str = "") -> Receipt:
    return _move(
        workspace, EntryKind.WITHDRAWAL, "Withdrew {} from {}", amount, note, (account, -1)
    )


def add_bonus(workspace: Workspace, account: str, amount: Money, note: str = "") -> Receipt:
    return _move(
        workspace, EntryKind.BONUS, "Added a bonus of {} to {}", amount, note, (account, 1)
    )


def charge_fee(workspace: Workspace, account: str, amount: Money, note: str = "") -> Receipt:
    return _move(workspace, EntryKind.FEE, "Took a fee of {} from {}", amount, note, (account, -1))


def transfer(
    workspace: Workspace, source: str, target: str, amount: Money, note: str = ""
) -> Receipt:
    if account_key(account_name(source)) == account_key(account_name(target)):
        raise UserError(f"{quoted(source)} and {quoted(target)} are the same account.")
    ends = (source, -1), (target, 1)
    return _move(workspace, EntryKind.TRANSFER, "Moved {} from {} to {}", amount, note, *ends)


def reconcile(workspace: Workspace, account: str, shown: Money, note: str = "") -> Receipt:
    """Bring the balance to the one that the bookmaker shows, by entering the difference.

    One that agrees is recorded too, so that it also holds when older rows arrive.
    """
    records, now, currency = workspace.records, workspace.clock.now(), workspace.settings.currency
    with records.transaction():
        ours = balance_of(workspace, account)
        summary = f"{ours.account} agrees, at {format_money(shown, currency)}."
        if difference := shown - ours.balance:
            check_amount(abs(difference))
            way, size = "up" if difference > 0 else "down", format_money(abs(difference), currency)
            summary = f"Reconciled {ours.account}, {way} by {size}."
        # In a replay, an earlier time would make this one give way to those already made.
        earlier = standing_reconciles(records).get(account_key(ours.account), [])
        at = max([now, *(each.at for each in earlier)])
        note = short_text(note, "note")
        adjustment = Movement(EntryKind.ADJUSTMENT, ours.account, difference, at, note)
        return append(records, now, EntryKind.ADJUSTMENT, summary, movements=[adjustment])


def _move(
    workspace: Workspace,
    kind: EntryKind,
    wording: str,
    amount: Money,
    note: str,
    *ends: tuple[str, int],
) -> Receipt:
    """`ends` are the accounts, each with the sign that the amount has there."""
    check_amount(amount)
    now, currency = workspace.clock.now(), workspace.settings.currency
    note = short_text(note, "note")
    with workspace.records.transaction():
        names = [balance_of(workspace, account).account for account, _ in ends]
        moved = [
            Movement(kind, name, sign * amount, now, note)
            for name, (_, sign) in zip(names, ends, strict=True)
        ]
        summary = wording.format(format_money(amount, currency), *names) + "."
        receipt = append(workspace.records, now, kind, summary, movements=moved)
        after = [balance_of(workspace, name) for name in names]
    warnings = [
        f"{row.account} is below zero, at {format_money(row.balance, currency)}."
        for row in after
        if row.balance < 0
    ]
    return receipt._replace(warnings=(*receipt.warnings, *warnings))
