"""Finding and reading the odds in a table of matches."""

import math
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core import books
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.forecasts import Floats
from soccerbet_tui.core.odds import parse_odds
from soccerbet_tui.core.price_table import PriceTable
from soccerbet_tui.core.selections import MAX_LINE, PRICED_MARKETS, Market
from soccerbet_tui.sources.cells import NumberReader, parse_number
from soccerbet_tui.sources.table import Table

BOOK = ("Bookmaker", "Book", "Bookie")
UNNAMED_BOOK = "own"

# football-data.co.uk's prefixes. A further C marks closing prices, but VC and CL are bookmakers.
_PREFIXES = {
    "1xb": "1xbet",
    "b365": "bet365",
    "bbav": books.AVERAGE,
    "avg": books.AVERAGE,
    "bbmx": books.MAX,
    "max": books.MAX,
    "bf": "betfairsportsbook",
    "bfd": "betfred",
    "bfe": books.BETFAIR,
    "bmgm": "betmgm",
    "bs": "bluesquare",
    "bv": "betvictor",
    "vc": "betvictor",
    "bw": "bwin",
    "cl": "coral",
    "gb": "gamebookers",
    "iw": "interwetten",
    "lb": "ladbrokes",
    "p": books.PINNACLE,
    "ps": books.PINNACLE,
    "pp": "paddypower",
    "sb": "sportingbet",
    "sj": "stanjames",
    "skb": "skybet",
    "so": "sportingodds",
    "sy": "stanleybet",
    "wh": "williamhill",
}
# How the names of one market's columns end. Longer endings come first.
_SIDES = (
    (Market.HANDICAP, ("ahh", "aha")),
    (Market.HANDICAP, ("ahhome", "ahaway")),
    (Market.HANDICAP, ("handicaphome", "handicapaway")),
    (Market.RESULT, ("homewin", "draw", "awaywin")),
    (Market.RESULT, ("home", "draw", "away")),
    (Market.RESULT, ("h", "d", "a")),
    (Market.RESULT, ("1", "x", "2")),
)
_OVER = re.compile(r"(.*?)(>|over|o)(\d(?:\.\d\d?)?)")
_UNDER = {">": "<", "over": "under", "o": "u"}
_FILLER = re.compile("odds|price|opening|early")
_CLOSING = re.compile("closing|close")
_LONGEST_PRICE = 10_000
_USUAL_BOOKSUM = (1.005, 1.3)


class _Family(NamedTuple):
    """The columns of one book's market."""

    prefix: str
    market: Market
    columns: tuple[str, ...]
    line: float = 0.0


class Prices(NamedTuple):
    early: PriceTable
    closing: PriceTable
    unusable: list[int]  # Indexes of rows with a market that is partly filled or not odds.


def read_prices(table: Table, taken: Collection[str], *, all_closing: bool = False) -> Prices:
    """Every complete market, by the table's own rows. `taken` columns are not prices."""
    families = list(_families([name for name in table.headings if name and name not in taken]))
    prefixes = {family.prefix for family in families}
    row_books = table.cells(*BOOK)
    codes: dict[str, int] = {}
    parts: dict[bool, list[tuple[NDArray[Any], ...]]] = {False: [], True: []}
    unusable = np.zeros(len(table), bool)
    names = [name for family in families for name in family.columns]
    numbers = _read_odds(table.block(names)).reshape(len(table), len(names))
    for family in families:
        odds = np.full((len(table), 3), np.nan)
        sides = numbers.T[[names.index(name) for name in family.columns]]
        odds[:, : len(sides)] = sides.T
        book, closing = _book_of(family.prefix, prefixes)
        lines = _lines(table, family, closing)
        priced = ~np.isnan(sides)
        whole = priced.all(axis=0) & ~np.isnan(lines)
        rows = np.flatnonzero(whole)
        if book and book not in (*books.NAMED, *books.AGGREGATES) and not _is_book(odds[rows]):
            continue
        unusable |= priced.any(axis=0) & ~whole
        if book:
            booked = np.full(len(rows), codes.setdefault(book, len(codes)))
        else:
            keys = (books.book_key(row_books[row]) or UNNAMED_BOOK for row in rows.tolist())
            booked = np.array([codes.setdefault(key, len(codes)) for key in keys], np.intp)
        markets = np.full(len(rows), PRICED_MARKETS.index(family.market))
        parts[closing or all_closing].append((rows, booked, markets, lines[rows], odds[rows]))
    early, late = (_joined(tuple(codes), parts[closing]) for closing in (False, True))
    return Prices(early, late, np.flatnonzero(unusable).tolist())


def by_match(prices: PriceTable, match_of_row: NDArray[np.intp]) -> PriceTable:
    """Under their matches' numbers (-1 for none), in order. A line given twice counts once."""
    kept = prices[match_of_row[prices.row] >= 0]
    rows = match_of_row[kept.row]
    ranks = np.argsort(np.argsort(prices.books)) if prices.books else kept.book
    market = (rows * len(ranks) + ranks[kept.book]) * len(PRICED_MARKETS) + kept.market
    keys = market * 256 + (kept.line * 4).astype(np.intp) + 128
    last = len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1]
    return PriceTable(kept.books, rows, kept.book, kept.market, kept.line, kept.odds)[last]


def _joined(names: tuple[str, ...], parts: list[tuple[NDArray[Any], ...]]) -> PriceTable:
    if not parts:
        return PriceTable.from_lines([])
    row, book, market, line, odds = map(np.concatenate, zip(*parts, strict=True))
    return PriceTable(names, row, book, market, line, odds)


def _families(headings: list[str]) -> Iterator[_Family]:
    columns = {}
    for name in sorted(headings, key=len):  # Of `Home` and `Home odds`, the second is the price.
        columns[("closing" if _CLOSING.search(name) else "") + _plain(name)] = name
    for name in columns:
        if over := _OVER.fullmatch(name):
            if (under := over[1] + _UNDER[over[2]] + over[3]) in columns:
                line = _parse_line(over[3])
                yield _Family(over[1], Market.TOTALS, (columns[name], columns[under]), line)
            continue
        for market, endings in _SIDES:
            prefix = name.removesuffix(endings[0])
            if prefix != name and all(prefix + ending in columns for ending in endings):
                yield _Family(prefix, market, tuple(columns[prefix + end] for end in endings))
                break


def _plain(name: str) -> str:
    return _CLOSING.sub("", _FILLER.sub("", name))


def _book_of(prefix: str, others: Collection[str]) -> tuple[str, bool]:
    """The book, or "" for one named row by row, and whether these are its closing prices."""
    stem = prefix.removeprefix("closing")
    closing = stem != prefix
    if (
        stem not in _PREFIXES
        and stem[-1:] == "c"
        and (stem[:-1] in _PREFIXES or stem[:-1] in others)
    ):
        stem, closing = stem[:-1], True
    return _PREFIXES.get(stem) or books.book_key(stem), closing


def _is_book(odds: Floats) -> bool:
    """Columns under an unknown name are odds if they have a margin; forecasts have none."""
    low, high = _USUAL_BOOKSUM
    return len(odds) > 0 and low <= float(np.median(np.nansum(1 / odds, axis=1))) <= high


def _lines(table: Table, family: _Family, closing: bool) -> Floats:
    if family.market is not Market.HANDICAP:
        return np.full(len(table), family.line)
    shared = ("AHCh", "Closing handicap") if closing else ("AHh", "BbAHh", "Handicap", "AH", "Line")
    return _read_lines(table.cells(f"{family.prefix}ah", *shared))


def _parse_price(text: str) -> float:
    price = parse_number(text)
    if math.isnan(price) or text.strip()[0] in "+-−":
        try:
            price = float(parse_odds(text))
        except UserError:
            return math.nan
    return price if 1.0001 <= price <= _LONGEST_PRICE else math.nan


def _parse_line(text: str) -> float:
    """`-0.75`, or the two halves of that stake: `-0.5,-1` or `-0.5/1`."""
    line = parse_number(text)
    halves = [parse_number(half) for half in re.split("[/;]" if "/" in text else ",", text)]
    if math.isnan(line) and len(halves) == 2 and abs(abs(halves[0]) - abs(halves[1])) == 0.5:
        size = (abs(halves[0]) + abs(halves[1])) / 2
        line = -size if "-" in text else size
    return line if line * 4 % 1 == 0 and abs(line) <= MAX_LINE else math.nan


_read_odds = NumberReader(_parse_price)
_read_lines = NumberReader(_parse_line)
