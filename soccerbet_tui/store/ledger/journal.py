"""The one way to change the ledger: append an action, with its bets and its money."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.commission import commission_market, share_commission
from soccerbet_tui.core.ledger.documents import write_bet
from soccerbet_tui.core.ledger.entries import EntryKind, Movement, Receipt, account_key
from soccerbet_tui.core.ledger.rules import checked_moment
from soccerbet_tui.core.money import format_money
from soccerbet_tui.store.database import Database
from soccerbet_tui.store.ledger import bet_versions as stored
from soccerbet_tui.store.ledger.audit import newest_version
from soccerbet_tui.store.ledger.bet_rows import SqlRow, bet_cash, bet_row, leg_rows
from soccerbet_tui.store.ledger.reconciles import resizings
from soccerbet_tui.store.ledger.tallies import recount_days


def append(
    records: Database,
    at: datetime,
    kind: str,
    summary: str,
    bets: Sequence[Bet] = (),
    movements: Sequence[Movement] = (),
    *,
    automatic: bool = False,
    undoes: int | None = None,
) -> Receipt:
    """Store each bet as it now stands, and enter whatever money that changes.

    Money that moved before a reconcile resizes its adjustment, and leaves the balance alone.
    A bet without an id is new. Read what the change depends on in the same transaction.
    """
    at = checked_moment(at)
    with records.transaction() as connection:
        [(action_id,)] = connection.execute(
            "INSERT INTO actions (at, kind, summary, automatic, undoes) VALUES (?, ?, ?, ?, ?) "
            "RETURNING action_id",
            (int(at.timestamp()), kind, summary, automatic, undoes),
        )
        names = _open_accounts(records, [x.account for x in bets] + [x.account for x in movements])

        before = stored.bets_by_id(records, [bet.bet_id for bet in bets if bet.bet_id])
        after = _completed(bets, names, stored.next_bet_id(records), at)
        given = list(after)
        _charge_commission(records, before, after)
        resized = resizings(records, action_id, at, movements, before, after)
        # An undo's movements carry the times of those that they reverse, but are entered now.
        entered = [x._replace(at=at) for x in movements] if kind == "undo" else movements
        _append_movements(records, action_id, entered)
        _append_bets(records, action_id, at, before, after)
        _append_movements(records, action_id, resized)
        versions = (*before.values(), *after.values())
        recount_days(records, [bet.settled_at for bet in versions if bet.settled_at])
    warnings = tuple(
        f"{names[x.account]} was reconciled on {x.at:%Y-%m-%d}, and that balance already counted "
        f"this {format_money(-x.amount, signed=True)}. If it did not, reconcile again."
        for x in resized
    )
    return Receipt(action_id, summary, tuple(after[bet_id] for bet_id in given), warnings)


def new_key() -> str:
    return os.urandom(10).hex()


def _open_accounts(records: Database, spellings: Iterable[str]) -> dict[str, str]:
    """Each account's name, which is the spelling that first opened it."""
    records.connection.executemany(
        "INSERT OR IGNORE INTO accounts (account, name) VALUES (?, ?)",
        [(account_key(name), name) for name in dict.fromkeys(spellings)],
    )
    return dict(records.query("SELECT account, name FROM accounts"))


def _append_movements(records: Database, action_id: int, movements: Iterable[Movement]) -> None:
    records.connection.executemany(
        "INSERT INTO entries (action_id, at, account, kind, amount, note, key, amends) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                action_id,
                int(at.timestamp()),
                account_key(name),
                kind,
                amount,
                note,
                key or new_key(),
                amends,
            )
            for kind, name, amount, at, note, key, amends in movements
        ),
    )


def _completed(
    bets: Iterable[Bet], names: dict[str, str], next_id: int, at: datetime
) -> dict[int, Bet]:
    completed = {}
    for bet in bets:
        bet_id = bet.bet_id or next_id
        next_id += not bet.bet_id
        completed[bet_id] = bet.labelled(
            bet_id=bet_id,
            key=bet.key or new_key(),
            account=names[account_key(bet.account)],
            settled_at=(bet.settled_at or at) if bet.result else None,
            paid=bet.paid if bet.result and bet.running_stake else None,
            charged=0,
        )
    return completed


def _charge_commission(records: Database, before: dict[int, Bet], after: dict[int, Bet]) -> None:
    """Share out the commission again in each market touched, adding bets whose share changes."""
    markets: dict[str, list[Bet]] = defaultdict(list)
    for bet in after.values():
        if bet.result and not bet.removed:
            markets[commission_market(bet)].append(bet)
    touched = {commission_market(bet) for bet in before.values() if bet.result} | set(markets)
    for bet in stored.settled_bets_in_markets(records, touched, besides=after):
        markets[commission_market(bet)].append(bet)
    for bets in markets.values():
        bets.sort(key=lambda bet: bet.bet_id)
        for bet, share in zip(bets, share_commission(bets), strict=True):
            if share != bet.charged:
                if bet.bet_id not in after:
                    before[bet.bet_id] = bet
                after[bet.bet_id] = bet.labelled(charged=share)


def _append_bets(
    records: Database, action_id: int, at: datetime, before: dict[int, Bet], after: dict[int, Bet]
) -> None:
    connection = records.connection
    first_new = stored.next_bet_id(records)

    versions = list(enumerate(after.values(), newest_version(records) + 1))
    connection.executemany(
        "INSERT INTO bet_versions VALUES (?, ?, ?, ?)",
        ((number, action_id, bet.bet_id, write_bet(bet)) for number, bet in versions),
    )
    connection.executemany(
        "INSERT INTO entries (action_id, at, account, kind, amount, bet_id) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (
            (action_id, *entry)
            for bet in after.values()
            for entry in _entries(before.get(bet.bet_id), bet, at, is_new=bet.bet_id >= first_new)
        ),
    )
    for table in ("bets", "legs"):
        sql = f"DELETE FROM {table} WHERE bet_id {stored.IN_LIST}"
        connection.execute(sql, [stored.as_list(before)])
    standing = [(number, bet) for number, bet in versions if not bet.removed]
    _insert(records, "bets", (bet_row(bet, number) for number, bet in standing))
    _insert(records, "legs", (row for _, bet in standing for row in leg_rows(bet)))


def _entries(before: Bet | None, after: Bet, now: datetime, *, is_new: bool) -> Iterator[SqlRow]:
    """The money between two versions. A past bet's first entries carry its own times."""
    old, new = bet_cash(before), bet_cash(after)
    for account, kind in old | new:
        if amount := new.get((account, kind), 0) - old.get((account, kind), 0):
            ended = after.settled_at if kind is not EntryKind.STAKE else None
            at = max(after.placed_at, ended or after.placed_at) if is_new else now
            yield int(at.timestamp()), account, kind, amount, after.bet_id


def _insert(records: Database, table: str, rows: Iterable[SqlRow]) -> None:
    marks = ", ".join("?" for _ in records.query(f"PRAGMA table_info({table})"))
    records.connection.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
