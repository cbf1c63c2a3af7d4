"""Our own export, in CSV or JSON, read back into the bets and movements that it came from."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, time
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger import rules
from soccerbet_tui.core.ledger.bets import Bet, CashOut, Doubt, Leg, Reason, Status
from soccerbet_tui.core.ledger.builders import LegSelection
from soccerbet_tui.core.ledger.entries import EntryKind, Movement
from soccerbet_tui.core.ledger.systems import line_places
from soccerbet_tui.core.markets.facts import MatchFacts
from soccerbet_tui.core.markets.selections import parse_selection
from soccerbet_tui.core.money import format_money, parse_amount, parse_money
from soccerbet_tui.core.prices.odds import Odds, parse_odds
from soccerbet_tui.core.probability.grid import Chances
from soccerbet_tui.core.progress import Progress
from soccerbet_tui.core.text import clean, from_spreadsheet_text, quoted
from soccerbet_tui.sources.histories.history import History, check_rows
from soccerbet_tui.sources.histories.ledger_file import COLUMNS, FREE_TEXT, LATER_COLUMNS
from soccerbet_tui.sources.tables.cells import parse_number
from soccerbet_tui.sources.tables.dates import DateAndTime, DateOrder, read_dates
from soccerbet_tui.sources.tables.table import Table
from soccerbet_tui.sources.tables.unpacking import check_cells, decode

Value = TypeVar("Value")
CellsByField = Mapping[str, Sequence[str]]

_MOST_JSON_VALUES = 6_000_000
_TIMES = ("placed_at", "date", "settled_at", "kickoff")
_MOVEMENTS = set(EntryKind) - {EntryKind.STAKE, EntryKind.RETURN, EntryKind.COMMISSION}
_selection = lru_cache(1024)(parse_selection)
_decimal_odds = lru_cache(4096)(parse_odds)
_stake = lru_cache(4096)(parse_amount)
_number = lru_cache(16_384)(parse_number)


def is_export(table: Table) -> bool:
    return table.has("record", "key", "exact_odds")


def is_json(raw: bytes) -> bool:
    return bool(re.match(r"\s*\[\s*[{\]]", decode(raw[:1024])))


def read_export_table(table: Table, order: DateOrder | None, progress: Progress) -> History:
    if missing := [name for name in COLUMNS if not table.has(name) and name not in LATER_COLUMNS]:
        raise UserError(f"It is an export of ours without its {missing[0]} column.")
    check_rows(sum(record.lower() == "bet" for record in table.column("record")))
    blank = [""] * len(table.row_numbers)
    columns = {name: table.column(name) if table.has(name) else blank for name in COLUMNS}
    columns |= {name: list(map(from_spreadsheet_text, columns[name])) for name in FREE_TEXT}
    return _read(columns, [f"Row {number}" for number in table.row_numbers], order, progress)


def read_export_json(raw: bytes, progress: Progress) -> History:
    columns = _json_columns(raw)
    return _read(columns, [f"Record {n + 1}" for n in range(len(columns["key"]))], None, progress)


def _json_columns(raw: bytes) -> CellsByField:
    """Its size is counted in the bytes, since parsing can take twenty times their memory."""
    check_rows(raw.count(b'"record"'))
    check_cells(sum(map(raw.count, b",[{")), _MOST_JSON_VALUES)
    try:
        items = json.loads(decode(raw), parse_float=str, parse_int=str)
    except (ValueError, RecursionError) as error:
        raise UserError(f"It is damaged or cut-off JSON ({error}).") from None
    if not all(isinstance(item, dict) and "record" in item for item in items):
        raise UserError("It is JSON, but was not written by `export`.")
    return {
        name: ["" if (value := item.get(name)) is None else clean(str(value)) for item in items]
        for name in COLUMNS
    }


class _Row(dict[str, str]):
    """One row's cells. A fault names its column."""

    times: Mapping[str, datetime | None]

    def read(self, name: str, parse: Callable[[str], Value]) -> Value:
        try:
            return parse(self[name])
        except UserError as error:
            raise UserError(f"In {name}, {error}") from None
        except (ValueError, ArithmeticError):
            raise UserError(f"In {name}, {quoted(self[name])} cannot be read.") from None

    def optional(self, name: str, parse: Callable[[str], Value]) -> Value | None:
        return self.read(name, parse) if self[name] else None

    def flag(self, name: str) -> bool:
        return self.read(name, _flag)

    def moment(self, name: str) -> datetime:
        if (moment := self.times[name]) is None:
            raise UserError(f"In {name}, {quoted(self[name])} is not a date.")
        return moment

    def chances(self, source: str) -> Chances | None:
        if not self[f"{source}_win"]:
            return None
        return Chances(self.read(f"{source}_win", _share), self.read(f"{source}_lose", _share))


def _read(
    columns: CellsByField, names: Sequence[str], order: DateOrder | None, progress: Progress
) -> History:
    history = History()
    legs: dict[str, list[tuple[int, Leg]]] = defaultdict(list)
    accumulators: list[tuple[str, _Row]] = []
    bets: list[tuple[int, Bet]] = []
    for index, (name, row) in enumerate(zip(names, _rows(columns, order), strict=True)):
        if not index % 1000:
            progress(index, len(names), "Reading bets")
        with history.reading(name):
            record = row["record"].lower()
            if record == "leg":
                legs[row["key"]].append((row.read("leg", _count), _leg(row)))
            elif record != "bet":
                history.movements.append(_movement(record, row))
            elif row["market"].lower() in ("accumulator", "system"):
                accumulators.append((name, row))
            else:
                bets.append(_numbered_bet(history, name, row, (_leg(row),)))
    for name, row in accumulators:
        with history.reading(name):
            own = [leg for _, leg in sorted(legs[row["key"]], key=lambda pair: pair[0])]
            if not math.isclose(_price(row, own), row.read("odds", parse_number), rel_tol=0.005):
                raise UserError("The accumulator's legs do not make its odds. Is one missing?")
            bets.append(_numbered_bet(history, name, row, tuple(own)))
    history.bets = [bet for _, bet in sorted(bets, key=lambda pair: pair[0])]
    history.identified = {x.key for x in history.bets} | {x.key for x in history.movements}
    history.is_download = True
    return history


def _price(row: _Row, legs: Sequence[Leg]) -> float:
    lines = line_places(row["system"].lower(), len(legs))
    return sum(math.prod(float(legs[n].odds) for n in line) for line in lines) / len(lines)


def _rows(columns: CellsByField, order: DateOrder | None) -> Iterator[_Row]:
    times = {name: _times(columns[name], order) for name in _TIMES}
    for cells, moments in zip(
        zip(*columns.values(), strict=True), zip(*times.values(), strict=True), strict=True
    ):
        row = _Row(zip(columns, cells, strict=True))
        row.times = dict(zip(times, moments, strict=True))
        yield row


def _times(cells: Sequence[str], order: DateOrder | None) -> list[datetime | None]:
    return [moment and _in_utc(moment) for moment in read_dates(cells, order)]


def _in_utc(moment: DateAndTime) -> datetime:
    clock = moment.time or time()
    return datetime.combine(moment.date, clock, clock.tzinfo or UTC)


def _movement(record: str, row: _Row) -> Movement:
    if record not in _MOVEMENTS:
        raise UserError(f"{quoted(record)} is not a kind of record that `export` writes.")
    amount = row.read("amount", parse_money)
    if amount or record != EntryKind.ADJUSTMENT:  # A reconcile may have agreed.
        rules.check_amount(abs(amount))
    return Movement(
        EntryKind(record),
        rules.account_name(row["account"]),
        amount,
        rules.checked_moment(row.moment("placed_at")),
        rules.short_text(row["note"], "note"),
        row.read("key", _key),
    )


def _numbered_bet(history: History, name: str, row: _Row, legs: tuple[Leg, ...]) -> tuple[int, Bet]:
    bet = Bet(
        legs,
        row.read("stake", _stake),
        row["account"],
        row.moment("placed_at"),
        lay=row.flag("lay"),
        free=row.flag("free"),
        paper=row.flag("paper"),
        commission=row.optional("commission_rate", _share) or 0.0,
        model=row["model"],
        tags=(row["tags"],),
        note=row["note"],
        cash_outs=row.optional("cash_outs", _cash_outs) or (),
        verdict=row.optional("settled_as", rules.parse_verdict),
        paid=row.optional("paid", parse_money),
        settled_at=row.moment("settled_at") if row["settled_at"] else None,
        key=row.read("key", _key),
        system=row["system"].lower(),
        each_way=row.optional("each_way", lambda x: rules.parse_place_terms(x.replace("of", "/"))),
        boost=row.flag("boost"),
        hedges=row.optional("hedges", _key) or "",
    )
    bet = rules.checked(bet)
    shown = row.optional("profit", lambda text: round(_number(text) * 100))
    is_half_lay = bet.lay and bet.paid is None and bet.result in (Status.HALF_WON, Status.HALF_LOST)
    if is_half_lay and shown is not None and abs(shown - (bet.profit or 0)) == 1:
        # The first release rounded these the other way, and its balances stand.
        bet = replace(bet, paid=(bet.due or 0) + shown - (bet.profit or 0))
    if shown is not None and shown != bet.profit:
        ours = "none yet" if bet.profit is None else format_money(bet.profit, signed=True)
        history.disagreements[bet.key] = (
            f"{name}, {bet.title}: its profit column is not read; the other columns make it {ours}."
        )
    return row.optional("bet_id", _count) or 0, bet


def _leg(row: _Row) -> Leg:
    match = Match(
        row["match_id"],
        row["league"],
        row["season"],
        row.moment("date").date(),
        row.moment("kickoff") if row["kickoff"] else None,
        row["home"],
        row["away"],
        row.optional("meeting", _count) or 1,
    )
    has_score = row["home_goals"] or row["away_goals"]
    return Leg(
        match,
        _pick(row),
        _odds(row),
        row["market_name"],
        row.chances("model"),
        row.chances("closing"),
        (row.read("home_goals", _count), row.read("away_goals", _count)) if has_score else None,
        row.flag("typed_score"),
        row.optional("leg_settled_as", rules.parse_verdict),
        row.optional("in_review", _doubt),
        row.optional("reviewed", _doubt),
        row.optional("statistics", _statistics) or MatchFacts(),
    )


def _pick(row: _Row) -> LegSelection:
    market = row["market"].lower()
    if market == "other":
        return row["selection"]
    if market == "builder":
        return rules.selection_or_text(row["selection"])
    return row.read("selection", lambda text: _selection(text.lower().removeprefix("score ")))


def _odds(row: _Row) -> Odds:
    """The exact odds, unless someone has since changed the decimal ones."""
    exact = row.optional("exact_odds", _fraction)
    if exact and abs(exact - row.read("odds", parse_number)) <= 0.005:
        return exact
    return row.read("odds", _decimal_odds)


def _fraction(text: str) -> Odds:
    profit, stake = text.lower().split(" to ")
    return 1 + Fraction(int(profit[:40]), int(stake))


def _flag(text: str) -> bool:
    return bool(("false", "true").index(text.lower() or "false"))


def _count(text: str) -> int:
    if not 0 <= (number := _number(text)) < 10**9 or not number.is_integer():
        raise ValueError(text)
    return int(number)


def _share(text: str) -> float:
    if not 0 <= (share := _number(text)) <= 1.000001:
        raise ValueError(text)
    return share


def _key(text: str) -> str:
    if not 0 < len(text) <= rules.MAX_NAME:
        raise UserError("every record needs a short text of its own.")
    return text


def _cash_outs(text: str) -> tuple[CashOut, ...]:
    pairs = (part.split(" for ") for part in text.lower().split(" and "))
    return tuple(CashOut(parse_amount(stake), parse_money(amount)) for stake, amount in pairs)


def _statistics(text: str) -> MatchFacts:
    counts = dict(part.split() for part in text.lower().split(" and "))
    if counts.keys() - MatchFacts._fields[1:]:
        raise ValueError(text)
    return MatchFacts(**{name: rules.parse_score(count) for name, count in counts.items()})


def _doubt(text: str) -> Doubt:
    reason, day, *figures = text.lower().split(maxsplit=3)
    when = rules.checked_moment(datetime.fromisoformat(day).replace(tzinfo=UTC)).date()
    score = rules.parse_score(figures[0]) if figures else None
    return Doubt(Reason(reason), when, score, *map(_statistics, figures[1:]))
