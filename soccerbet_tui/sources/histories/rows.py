"""A table of bets as rows of fields, each in one form whatever the layout."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from soccerbet_tui.core.text import from_spreadsheet_text
from soccerbet_tui.sources.histories.layouts import OWN_SHEET, BetLayout
from soccerbet_tui.sources.histories.text import HomeAndAway, read_betfair, split_match
from soccerbet_tui.sources.histories.words import (
    KINDS,
    MOVEMENTS,
    PATTERNS,
    RESULTS,
    pattern,
    word_key,
)
from soccerbet_tui.sources.tables.cells import is_blank
from soccerbet_tui.sources.tables.columns import Columns
from soccerbet_tui.sources.tables.mapping import translator
from soccerbet_tui.sources.tables.table import Table

MONEY_FIELDS = ("stake", "profit", "returned", "potential", "liability", "cash_out")

_FREE_TEXT = ("match", "home", "away", "selection", "account", "tags", "note")
_FIGURES = ("odds", "line", "legs", *MONEY_FIELDS)
_OF_A_LEG = ("match", "whole_match", "home", "away", "selection", "odds", "line", "league", "label")
_BRACKETED = re.compile(r"(.+?) ?[(\[]([^()\[\]]+)[)\]]")
_LONGEST_SPLIT = 300
_FLAGS = {"1": "won", "1.0": "won", "0": "lost", "0.0": "lost"}
_MULTIPLES = {"accumulator", "builder", "system", "each_way"}


class SheetRow(dict[str, str]):
    """Cells by field, and empty for a field that the sheet lacks."""

    name = ""  # Such as `Row 7`.
    number = 0
    is_doubtful = False  # A remark or an unread cell hints at another market.
    legs: Sequence["SheetRow"] = ()
    kinds: frozenset[str] = frozenset()  # Such as `lay` and `accumulator`.
    markets: tuple[str, ...] = ()  # Whatever else its type, market and period say.

    def __missing__(self, field: str) -> str:
        return ""

    @property
    def clubs(self) -> HomeAndAway | None:
        is_pair = self["home"] and self["away"]
        return (self["home"], self["away"]) if is_pair else split_match(self["match"])

    @property
    def title(self) -> str:
        pair = f"{self['home']} v {self['away']}" if self["away"] else self["home"]
        return pair or self["match"] or self["selection"]

    @property
    def is_multiple(self) -> bool:
        return not self.kinds.isdisjoint(_MULTIPLES)

    @property
    def movement(self) -> str:
        """`deposit`, `withdrawal`, `bonus` or `fee`; empty for any other row."""
        fields = () if self["odds"] else ("match", "selection", "type", "market", "result")
        return next(filter(None, (MOVEMENTS.get(word_key(self[name])) for name in fields)), "")


def read_rows(
    columns: Columns, places: Mapping[str, int], layout: BetLayout, words: Mapping[str, str]
) -> list[SheetRow]:
    table = columns.table
    cells = {name: _cells(name, columns.take(at), layout, words) for name, at in places.items()}
    cautions = _cautions(columns, [cells.get(name, []) for name in ("tags", "note")])
    if "result" in places and table.headings[places["result"]] in ("won", "win"):
        cells["result"] = [_FLAGS.get(cell, cell) for cell in cells["result"]]
    translate = translator(words)
    rows = []
    for index, values in enumerate(zip(*cells.values(), strict=True)):
        row = SheetRow(zip(cells, values, strict=True))
        row.number, row.name = table.row_numbers[index], row_name(table, index)
        row["squad"] = next(filter(PATTERNS["other_squads"].fullmatch, cautions[index]), "")
        if row["time"] and row["date"] and ":" not in row["date"]:
            row["date"] += f" {row['time']}"
        _split_cells(row, layout)
        row["label"] = translate(row["label"])
        if PATTERNS["cautions"].fullmatch(row["label"]):
            cautions[index].append(row.pop("label"))
        said = {row["squad"].casefold(), *row["selection"].casefold().split()}
        doubts = [text for text in cautions[index] if text.casefold() not in said]
        row.is_doubtful = any(map(PATTERNS["cautions"].fullmatch, doubts))
        _read_kinds(row, doubts)
        rows.append(row)
    return rows


def row_name(table: Table, index: int) -> str:
    where = f"Sheet {table.name!r}, row" if table.name else "Row"
    return f"{where} {table.row_numbers[index]}"


def _cells(field: str, cells: list[str], layout: BetLayout, words: Mapping[str, str]) -> list[str]:
    """A word for a result is for that column alone, so that `1=won` leaves a pick of 1 alone."""
    if field == "result":
        words = {**{text.casefold(): x for text, x in layout.results.items()}, **words}
    else:
        words = {
            text: meaning
            for text, meaning in words.items()
            if meaning.casefold() not in RESULTS.values()
            and not (field in _FIGURES and re.search(r"\d", text))
        }
    translate = translator(words)
    meant = {cell: translate(cell) for cell in set(cells)}
    read = {
        cell: from_spreadsheet_text(text) if field in _FREE_TEXT or not is_blank(text) else ""
        for cell, text in meant.items()
    }
    return [read[cell] for cell in cells]


def _cautions(columns: Columns, remarks: Iterable[Sequence[str]]) -> dict[int, list[str]]:
    """By row, what remarks and unread columns say against its being a plain first-team bet."""
    found = defaultdict(list)
    unread = {place: columns.peek(place) for place in columns.unread()}
    seconds = {at for name in ("type", "market", "period") for at in columns.places.get(name, ())}
    for place, cells in [*unread.items(), *((-1, each) for each in remarks)]:
        names = [
            "cautions",
            "other_squads",
            *["negative"] * (place in columns.places.get("side", ())),
        ]
        words = {
            cell
            for cell in set(cells)
            if len(cell) > 1
            and (place in seconds or any(PATTERNS[x].fullmatch(cell) for x in names))
        }
        for index, cell in enumerate(cells if words else ()):
            if cell in words and not is_blank(cell):
                found[index].append(cell)
    return found


def _split_cells(row: SheetRow, layout: BetLayout) -> None:
    if betfair := read_betfair(row["match"]):
        row["match"], row["selection"], row["market_name"], row["betfair"] = betfair
        row["selection"] = row["selection"] or row["market_name"]
        return
    if layout.splits and layout is not OWN_SHEET:
        for field, patterns in layout.splits.items():
            row.update(_split(row[field], patterns))
    elif not (row["match"] and row["selection"]) and not row["home"]:
        row.update(_split(row["match"] or row["selection"], OWN_SHEET.splits["match"]))
    if row["match"].endswith((")", "]")) and len(row["match"]) <= _LONGEST_SPLIT:
        parts = _BRACKETED.fullmatch(row["match"])
        # Where both clubs have a bracket, it is part of their names.
        if parts and split_match(parts[1]) and "(" not in parts[1]:
            row["whole_match"] = row["match"]
            row["match"], row["label"] = parts.groups()


def _split(text: str, patterns: Sequence[str]) -> dict[str, str]:
    found = (pattern(each).fullmatch(text) for each in patterns if len(text) <= _LONGEST_SPLIT)
    return next((parts.groupdict() for parts in found if parts), {})


def _read_kinds(row: SheetRow, cautions: Sequence[str]) -> None:
    said = (row["market"], row["type"], row["side"], row["period"], *cautions)
    flags = (row["free"], row["paper"], row["each_way"], row["legs"])
    row.kinds, row.markets = _kinds(said, flags)
    row.kinds |= _kinds_in_pick(row["selection"])


@lru_cache(maxsize=4096)
def _kinds_in_pick(text: str) -> frozenset[str]:
    return frozenset(kind for kind in ("each_way", "system") if PATTERNS[kind].search(text))


@lru_cache(maxsize=4096)
def _kinds(said: tuple[str, ...], flags: tuple[str, ...]) -> tuple[frozenset[str], tuple[str, ...]]:
    free, paper, terms, legs = flags
    named = (("free", free), ("paper", paper))
    kinds = {kind for kind, mark in named if PATTERNS["yes"].fullmatch(mark)}
    if terms and not re.fullmatch(rf"(?i){PATTERNS['negative'].pattern}|false|win|0(\.0)?", terms):
        kinds.add("each_way")
    markets = ["each way"] * ("each_way" in kinds)
    for text in filter(None, said):
        whole = {"b": "plain", "l": "lay"}.get(text.casefold()) or KINDS.get(word_key(text))
        if re.fullmatch(r"(?i)\d+[- ]?(fold|leg)s?( \w+)?", text):
            whole = "accumulator"
        by_word = [KINDS.get(word_key(word), "") for word in re.findall(r"\w+", text)]
        its = {whole} if whole else set(by_word)
        if "" in its:  # Among other words, as in `Lay the draw`, only these keep their meaning.
            its &= {"", "lay", "free", "paper"} if re.search(r"(?i)lay|free|paper", text) else {""}
            its -= {"free"} if PATTERNS["own_stake"].search(text) else set()
        if PATTERNS["each_way"].search(text):
            its.add("each_way")
        kinds |= its
        if not its.isdisjoint({"", *_MULTIPLES}):
            markets.append(text)
    if re.fullmatch(r"([2-9]|[1-9]\d)(\.0)?", legs) and kinds.isdisjoint(_MULTIPLES):
        kinds.add("accumulator")
        markets.append(f"{legs.removesuffix('.0')} legs")
    return frozenset(kinds), tuple(dict.fromkeys(markets))


def with_legs_folded(rows: Iterable[SheetRow], *, by_id: bool) -> list[SheetRow]:
    """Rows under a multiple are its legs if they have no stake of their own, or repeat its id.

    With `by_id`, a repeated id is enough, though nothing calls the bet a multiple.
    """
    bets: list[SheetRow] = []
    legs: dict[int, list[SheetRow]] = defaultdict(list)
    for row in rows:
        if not (bets and _is_leg_of(bets[-1], row, by_id)):
            bets.append(row)
            continue
        parent = bets[-1]
        parent.legs = legs[parent.number]
        legs[parent.number].append(row)
        if not parent.is_multiple:
            parent.kinds |= {"accumulator"}
            parent.markets += ("multiple",)
    return list(map(_with_heading_row, bets))


def _with_heading_row(first: SheetRow) -> SheetRow:
    """Where each row under one id is a leg at its own odds, the bet has no row of its own."""
    rows = [first, *first.legs]
    if not (first["id"] and first.legs and all(x.clubs and x["id"] == first["id"] for x in rows)):
        return first
    if len({row["odds"] for row in rows} - {""}) < 2:
        return first
    bet = SheetRow({name: cell for name, cell in first.items() if name not in _OF_A_LEG})
    for name in ("profit", "returned"):
        bet[name] = next((row[name] for row in rows if re.search("[1-9]", row[name])), bet[name])
    bet.name, bet.number, bet.kinds, bet.legs = first.name, first.number, first.kinds, rows
    bet.markets = tuple(name for name in first.markets if _is_multiple(name))
    bet["result"], first.legs = "", ()
    return bet


def _is_multiple(text: str) -> bool:
    return not _kinds((text,), ("",) * 4)[0].isdisjoint(_MULTIPLES)


def is_same_ticket(one: SheetRow, other: SheetRow) -> bool:
    is_other_pick = (one.title, one["selection"]) != (other.title, other["selection"])
    return bool(one["id"]) and one["id"] == other["id"] and is_other_pick


def _is_leg_of(parent: SheetRow, row: SheetRow, by_id: bool) -> bool:
    if not (parent.is_multiple or parent["id"]):
        return False
    if not (parent["stake"] and row.title) or row.movement or is_summary(row):
        return False
    if parent["id"] and row["id"] == parent["id"]:
        return is_same_ticket(parent, row) and (by_id or parent.is_multiple or not row["stake"])
    has_money = any(re.search("[1-9]", row[name]) for name in ("stake", "profit", "returned"))
    is_full = parent["legs"].isdecimal() and len(parent.legs) >= int(parent["legs"][:3])
    is_own_bet = row.is_multiple and (row["stake"] or row["legs"])
    is_pick = row["odds"] or row.clubs
    return parent.is_multiple and bool(is_pick) and not (has_money or is_full or is_own_bet)


def is_summary(row: SheetRow) -> bool:
    cells = (cell for name, cell in row.items() if name not in ("note", "market", "type"))
    return not row.clubs and any(map(PATTERNS["summary"].fullmatch, cells))
