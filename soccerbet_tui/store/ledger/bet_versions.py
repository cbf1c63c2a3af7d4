"""Reading bets: by id, by filter, and their past versions."""

import json
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from typing import Any

from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.documents import read_bet
from soccerbet_tui.core.ledger.entries import BetFilter, BetOrder, account_key
from soccerbet_tui.core.text import clean
from soccerbet_tui.store.database import Database, Parameters

IN_LIST = "IN (SELECT value FROM json_each(?))"  # One parameter, however long the list.

_DOCUMENT = "(SELECT document FROM bet_versions WHERE version_id = bets.version_id)"
_ORDERS: dict[BetOrder, str] = {
    "placed": "placed_at",
    "date": "day",
    "match": "home COLLATE NOCASE",
    "selection": "selection COLLATE NOCASE",
}


def as_list(values: Iterable[Any]) -> str:
    """The parameter for `IN_LIST`."""
    return json.dumps(list(values))


def decode(document: str) -> Bet:
    try:
        return read_bet(document)
    except (ValueError, TypeError, KeyError, AttributeError, ArithmeticError) as error:
        raise UserError("A bet in your records is damaged. Use `check`, then `restore`.") from error


def select_bets(records: Database, tail: str, parameters: Parameters = ()) -> list[Bet]:
    """`tail` is what follows WHERE, over the columns of `bets`."""
    rows = records.query(f"SELECT {_DOCUMENT} FROM bets WHERE {tail}", parameters)
    return [decode(text) for (text,) in rows]


def every_bet(records: Database) -> Iterator[Bet]:
    """Real and paper, one at a time in the order recorded. Read them within a snapshot."""
    rows = records.connection.execute(f"SELECT {_DOCUMENT} FROM bets ORDER BY bet_id")
    return (decode(text) for (text,) in rows)


def bets_by_id(records: Database, bet_ids: Iterable[int]) -> dict[int, Bet]:
    """Removed bets are absent."""
    found = select_bets(records, f"bet_id {IN_LIST} ORDER BY bet_id", [as_list(bet_ids)])
    return {bet.bet_id: bet for bet in found}


def unsettled_bets(records: Database) -> list[Bet]:
    """Real and paper, soonest first."""
    return select_bets(records, "settled_at IS NULL ORDER BY day, bet_id")


def unsettled_ids(records: Database) -> set[int]:
    return {row[0] for row in records.query("SELECT bet_id FROM bets WHERE settled_at IS NULL")}


def soonest_and_latest(records: Database, limit: int) -> list[Bet]:
    """Real bets: the unsettled, soonest first, and then the most recently settled."""
    bets = select_bets(
        records, "settled_at IS NULL AND NOT paper ORDER BY day, bet_id LIMIT ?", [limit]
    )
    latest = "settled_at IS NOT NULL AND NOT paper ORDER BY settled_at DESC, bet_id DESC LIMIT ?"
    return bets + select_bets(records, latest, [limit - len(bets)])


def settled_bets_in_markets(
    records: Database, markets: Collection[str], besides: Collection[int]
) -> list[Bet]:
    tail = f"commission_market {IN_LIST} AND profit IS NOT NULL AND bet_id NOT {IN_LIST}"
    return select_bets(records, tail, [as_list(markets), as_list(besides)])


def count_open_on(records: Database, match_id: str, *, paper: bool) -> int:
    return records.number(
        "SELECT count(DISTINCT bet_id) FROM legs JOIN bets USING (bet_id) "
        "WHERE match_id = ? AND profit IS NULL AND +paper = ?",
        (match_id, paper),
    )


def conditions(where: BetFilter) -> tuple[str, list[Any]]:
    """The filter as SQL over `bets`, with its parameters."""
    tag = clean(where.tag).lower()
    tests = [
        ("account = ?", where.account and account_key(clean(where.account))),
        ("league = ? COLLATE NOCASE", clean(where.league)),
        (f"league COLLATE NOCASE {IN_LIST}", where.leagues and as_list(where.leagues)),
        ("market = ? COLLATE NOCASE", clean(where.market)),
        ("model = ? COLLATE NOCASE", clean(where.model)),
        ("instr(tags, ?)", tag and f",{tag},"),
        ("bet_id IN (SELECT bet_id FROM legs WHERE match_id = ?)", clean(where.match_id)),
        ("day >= ?", where.first and where.first.toordinal()),
        ("day <= ?", where.last and where.last.toordinal()),
        *(("instr(search, ?)", word) for word in clean(where.text).casefold().split()[:50]),
    ]
    clauses = [clause for clause, value in tests if value]
    if where.paper is not None:
        clauses.append("paper" if where.paper else "NOT paper")
    if where.statuses:
        # Written out, so that SQLite can see when the index of reviews applies.
        either = " OR ".join(f"status = '{status.value}'" for status in where.statuses)
        clauses.append(f"({either})")
    return " AND ".join(clauses) or "1", [value for _, value in tests if value]


def _page(
    where: BetFilter, order: BetOrder, descending: bool, limit: int | None, offset: int
) -> tuple[str, list[Any]]:
    clause, parameters = conditions(where)
    way = "DESC" if descending else "ASC"
    blanks = " NULLS LAST" if order in ("profit", "edge", "clv") else ""
    ordering = f"{_ORDERS.get(order, order)} {way}{blanks}, bet_id {way}"
    page = f"{clause} ORDER BY {ordering} LIMIT ? OFFSET ?"
    return page, [*parameters, -1 if limit is None else limit, offset]


def list_bets(
    records: Database,
    where: BetFilter,
    order: BetOrder,
    descending: bool,
    limit: int | None,
    offset: int,
) -> list[Bet]:
    # Ids first: sorting must not carry every bet's document with it.
    page, parameters = _page(where, order, descending, limit, offset)
    with records.snapshot():
        ids = [row[0] for row in records.query(f"SELECT bet_id FROM bets WHERE {page}", parameters)]
        found = bets_by_id(records, ids)
    return [found[bet_id] for bet_id in ids]


def flat_bets(
    records: Database, where: BetFilter, order: BetOrder, limit: int | None
) -> Iterator[dict[str, Any]]:
    """Plain rows in descending order, which is many times quicker than building each bet."""
    names = (
        "bet_id, home, away, selection, odds, stake, account, status, profit, clv, edge, kind, "
        "paper, league, market, model, note, charged, day, placed_at, tags"
    )
    page, parameters = _page(where, order, True, limit, 0)
    with records.snapshot():
        accounts = dict(records.query("SELECT account, name FROM accounts"))
        rows = records.query(f"SELECT {names} FROM bets WHERE {page}", parameters)
    columns = names.split(", ")
    for values in rows:
        row = dict(zip(columns, values, strict=True))
        row["account"] = accounts.get(row["account"], row["account"])
        row["date"] = date.fromordinal(row.pop("day"))
        row["placed_at"] = from_epoch(row["placed_at"])
        row["commission"] = row.pop("charged")
        row["tags"] = row["tags"].strip(",")
        yield row


def removed_keys(records: Database) -> set[str]:
    """Those of the bets that the user removed one by one, as opposed to undoing their import."""
    rows = records.query(
        "SELECT document FROM standing_actions CROSS JOIN bet_versions USING (action_id) "
        "WHERE (kind = 'remove' OR kind = 'redo' AND summary NOT LIKE 'Redone: Imported %') "
        """AND instr(document, '"removed":true')"""
    )
    return {decode(document).key for (document,) in rows}


def count_bets(records: Database, where: BetFilter) -> int:
    clause, parameters = conditions(where)
    return records.number(f"SELECT count(*) FROM bets WHERE {clause}", parameters)


def values_in_use(records: Database) -> dict[str, list[str]]:
    rows = records.query("SELECT DISTINCT account, league, market, model, tags FROM bets")
    names = dict(records.query("SELECT account, name FROM accounts"))
    found = {
        "account": {names[row[0]] for row in rows},
        "league": {row[1] for row in rows},
        "market": {row[2] for row in rows},
        "model": {row[3] for row in rows},
        "tag": {tag for row in rows for tag in row[4].split(",")},
    }
    return {field: sorted(values - {""}, key=str.casefold) for field, values in found.items()}


def next_bet_id(records: Database) -> int:
    """The ids of removed bets are never used again."""
    return records.number("SELECT ifnull(max(bet_id), 0) + 1 FROM bet_versions")
