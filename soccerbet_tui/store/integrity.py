"""Small separate checks of the files, and of everything that the ledger derives."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.commission import share_commission
from soccerbet_tui.store.database import Database
from soccerbet_tui.store.ledger.bet_rows import SqlRow, bet_cash, bet_row, leg_rows
from soccerbet_tui.store.ledger.bet_versions import decode
from soccerbet_tui.store.ledger.tallies import SETTLED_DAY, SUMS

# Each query finds the subjects of its complaint.
_SUMS_THAT_MUST_HOLD = {
    "The balance of {} is not the sum of its entries.": """
        SELECT name FROM accounts
        LEFT JOIN (SELECT account, sum(amount) AS total FROM entries GROUP BY 1) USING (account)
        WHERE balance != ifnull(total, 0)
    """,
    "The two ends of the transfer in action {} differ.": """
        SELECT action_id FROM entries WHERE kind = 'transfer' GROUP BY 1 HAVING sum(amount) != 0
    """,
    "Action {} does not cancel the money that it undoes.": """
        SELECT a.action_id FROM actions AS a JOIN entries AS e
        ON e.action_id IN (a.action_id, a.undoes) AND bet_id IS NULL AND e.kind != 'adjustment'
        WHERE undoes IS NOT NULL GROUP BY a.action_id, account HAVING sum(amount) != 0
    """,
    "A reconcile of {} still moves money, though it was undone or never made.": """
        SELECT name FROM entries JOIN accounts USING (account)
        WHERE bet_id IS NULL AND kind = 'adjustment' GROUP BY key HAVING sum(amount) != 0
        AND NOT max(NOT amends AND action_id IN (SELECT action_id FROM standing_actions))
    """,
    "Action {} cancels money that was not there.": """
        SELECT max(action_id) FROM entries JOIN standing_actions USING (action_id)
        WHERE bet_id IS NULL AND entries.kind != 'adjustment'
        GROUP BY key HAVING max(amends) AND sum(amount) != 0
    """,
    "Bet {} is listed or has money, but has no history.": """
        SELECT bet_id FROM entries WHERE bet_id IS NOT NULL UNION SELECT bet_id FROM bets
        UNION SELECT bet_id FROM legs EXCEPT SELECT bet_id FROM bet_versions
    """,
    "Rows have been deleted from {}.": """
        SELECT 'the entries' WHERE (SELECT max(entry_id) > count(*) FROM entries) UNION
        SELECT 'the actions' WHERE (SELECT max(action_id) > count(*) FROM actions) UNION
        SELECT 'the history of bets' WHERE (SELECT max(version_id) > count(*) FROM bet_versions)
    """,
}


def file_faults(database: Database) -> list[str]:
    try:
        found = [text for (text,) in database.query("PRAGMA integrity_check(3)") if text != "ok"]
        if not found and database.query("PRAGMA foreign_key_check"):
            found = ["some rows refer to others that are gone"]
    except UserError as error:
        return [str(error)]
    return [database.damage(found[0].splitlines()[-1])] if found else []


def record_faults(records: Database) -> list[str]:
    if faults := file_faults(records):
        return faults
    try:
        with records.snapshot():
            faults += _sum_faults(records)
            faults += _day_faults(records)
            faults += _bet_faults(records)
    except UserError as error:
        faults.append(str(error))
    return faults


def _sum_faults(records: Database) -> Iterator[str]:
    for complaint, sql in _SUMS_THAT_MUST_HOLD.items():
        yield from (complaint.format(subject) for (subject,) in records.query(sql))


def _day_faults(records: Database) -> Iterator[str]:
    kept = records.query("SELECT * FROM days ORDER BY day")
    summed = records.query(
        f"SELECT {SETTLED_DAY}, {SUMS} FROM bets WHERE counted AND NOT paper GROUP BY 1 ORDER BY 1"
    )
    if not _same(kept, summed):
        yield "The daily totals are not the sums of the settled bets."


def _bet_faults(records: Database) -> Iterator[str]:
    cash: dict[int, dict[tuple[str, str], int]] = defaultdict(dict)
    for bet_id, account, kind, amount in records.connection.execute(
        "SELECT bet_id, account, kind, sum(amount) FROM entries WHERE bet_id IS NOT NULL "
        "GROUP BY 1, 2, 3 HAVING sum(amount) != 0"
    ):
        cash[bet_id][account, kind] = amount
    legs: dict[int, list[SqlRow]] = defaultdict(list)
    for row in records.connection.execute("SELECT * FROM legs ORDER BY bet_id, place"):
        legs[row[0]].append(row)
    newest = records.connection.execute(
        "SELECT commission_market, document, v.version_id, bets.* FROM bet_versions AS v "
        "LEFT JOIN bets USING (bet_id) "
        "WHERE v.version_id IN (SELECT max(version_id) FROM bet_versions GROUP BY bet_id) "
        "ORDER BY commission_market, v.bet_id"
    )
    for _, rows in groupby(newest, key=lambda row: row[0]):
        market = []
        for _, document, version_id, *listed in rows:
            bet = decode(document)
            if {key: x for key, x in bet_cash(bet).items() if x} != cash.get(bet.bet_id, {}):
                yield f"The entries of bet {bet.bet_id} do not add up to its stake and return."
            if not _is_listed_rightly(bet, version_id, tuple(listed), legs[bet.bet_id]):
                yield f"Bet {bet.bet_id} is not listed as its history has it."
            if not bet.removed:
                market.append(bet)
        if share_commission(market) != [bet.charged for bet in market]:
            yield f"The commission on the market of bet {market[0].bet_id} is wrong."


def _is_listed_rightly(bet: Bet, version_id: int, listed: SqlRow, legs: list[SqlRow]) -> bool:
    if bet.removed:
        return listed[0] is None and not legs
    return _same(listed, bet_row(bet, version_id)) and legs == leg_rows(bet)


def _same(kept: Any, derived: Any) -> bool:
    """Exact, except that the last digits of a float may differ from one machine to another."""
    if kept == derived:
        return True
    if isinstance(kept, list | tuple):
        return len(kept) == len(derived) and all(map(_same, kept, derived))
    floats = isinstance(kept, float) and isinstance(derived, float)
    return floats and math.isclose(kept, derived, abs_tol=1e-9)
