"""Reading accounts: balances, money movements and statements."""

from collections.abc import Iterable

from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.core.ledger.entries import Balance, Entry, EntryKind, Movement, account_key
from soccerbet_tui.store.database import Database, Parameters
from soccerbet_tui.store.ledger.bets import IN_LIST, as_list

_STANDS = "EXISTS (SELECT 1 FROM standing_actions WHERE action_id = entries.action_id)"


def balances(records: Database) -> list[Balance]:
    """An account disappears once everything that used it has been undone."""
    with records.snapshot():
        riding = dict(
            records.query(
                "SELECT account, sum(exposure) FROM bets "
                "WHERE settled_at IS NULL AND NOT paper GROUP BY +account"
            )
        )
        rows = records.query(
            f"""
            SELECT account, name, balance FROM accounts WHERE balance != 0
            OR EXISTS (SELECT 1 FROM bets WHERE account = accounts.account AND paper = 0)
            OR EXISTS (SELECT 1 FROM entries
                       WHERE account = accounts.account AND bet_id IS NULL AND {_STANDS})
            ORDER BY account
            """
        )
    return [Balance(name, balance, riding.get(key, 0)) for key, name, balance in rows]


def standing_movements(records: Database) -> list[Movement]:
    return _movements(records, f"{_STANDS} ORDER BY entry_id")


def movements_of(records: Database, action_id: int) -> list[Movement]:
    return _movements(records, "action_id = ? ORDER BY entry_id", [action_id])


def movements_undone_by(records: Database, action_id: int) -> list[Movement]:
    undone = "action_id = (SELECT undoes FROM actions WHERE action_id = ?)"
    return _movements(records, f"{undone} ORDER BY entry_id", [action_id])


def _movements(records: Database, tail: str, parameters: Parameters = ()) -> list[Movement]:
    rows = records.query(
        "SELECT kind, name, amount, at, note, key FROM entries INDEXED BY movements_by_action "
        f"JOIN accounts USING (account) WHERE bet_id IS NULL AND {tail}",
        parameters,
    )
    return [
        Movement(EntryKind(kind), name, amount, from_epoch(at), note, key)
        for kind, name, amount, at, note, key in rows
    ]


def known_keys(records: Database, keys: Iterable[str]) -> set[str]:
    """Those that belong to a bet or a movement that still stands."""
    wanted = set(keys)
    rows = records.query(f"SELECT key FROM bets WHERE key {IN_LIST}", [as_list(wanted)])
    return {key for (key,) in rows} | wanted & {x.key for x in standing_movements(records)}


def statement(records: Database, account: str, limit: int | None) -> list[Entry]:
    """Newest first, for one account or for all."""
    with records.snapshot():
        running = dict(records.query("SELECT name, balance FROM accounts"))
        rows = records.query(
            """
            SELECT entry_id, action_id, entries.at, name, entries.kind,
                amount, bet_id,
                CASE WHEN undoes THEN summary
                     WHEN home != '' THEN
                         home || iif(away = '', '', ' v ' || away) || ', ' || selection
                     ELSE iif(entries.note = '', summary, entries.note) END
            FROM entries JOIN accounts USING (account) JOIN actions USING (action_id)
            LEFT JOIN bets USING (bet_id)
            WHERE ?1 IN ('', +entries.account) ORDER BY entries.at DESC, entry_id DESC LIMIT ?2
            """,
            (account and account_key(account), -1 if limit is None else limit),
        )
    entries = []
    for entry_id, action_id, at, name, kind, amount, bet_id, text in rows:
        facts = from_epoch(at), name, EntryKind(kind), amount
        entries.append(Entry(entry_id, action_id, *facts, running[name], bet_id, text))
        running[name] -= amount
    return entries
