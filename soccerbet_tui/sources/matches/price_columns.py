"""Finding and reading the odds in a table of matches."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.markets.lines import MAX_LINE
from soccerbet_tui.core.markets.registry import MARKET_SLOTS, Market
from soccerbet_tui.core.prices import books
from soccerbet_tui.core.prices.odds import parse_odds
from soccerbet_tui.core.prices.price_table import PriceTable
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.sources.tables.cells import NumberReader, parse_number
from soccerbet_tui.sources.tables.columns import Columns
from soccerbet_tui.sources.tables.table import heading

# For `--column`. Any name that would be read as a heading of odds is a field too.
PRICE_FIELDS = (
    *(f"{when}{side}_odds" for when in ("", "closing_") for side in ("home", "draw", "away")),
    *("over_2.5", "under_2.5", "ah_home", "ah_away"),
)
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
    (Market.RESULT, ("casa", "empate", "fora")),
    (Market.RESULT, ("mandante", "empate", "visitante")),
    (Market.RESULT, ("local", "empate", "visitante")),
    (Market.RESULT, ("1", "n", "2")),
    (Market.RESULT, ("h", "d", "a")),
    (Market.RESULT, ("1", "x", "2")),
)
_KNOWN_BOOKS = frozenset({*books.NAMED, *books.AGGREGATES})
_OVER = re.compile(r"(.*?)(>|over|o)(\d(?:\.\d\d?|5)?)")
_UNDER = {">": "<", "over": "under", "o": "u"}
_FILLER = re.compile(
    "odds?|price|opening|early|quot[ae]|cuota|^cote|^ft|ft$|(?<=over)ft|(?<=under)ft|fulltime"
)
# Such columns have a margin like any bookmaker's, but are not prices on the match's goals.
_OTHER_MARKET = re.compile(
    "^(ht|[12]h|fh|eh|dnb|home|away|team)|(ht|lay)$|half|corner|card|booking|shot|foul|handicap"
)
_CLOSING = re.compile("closing|close")
_LONGEST_PRICE = 10_000
_USUAL_BOOKSUM = (1.005, 1.3)


class _Family(NamedTuple):
    """The columns of one book's market."""

    prefix: str
    market: Market
    columns: tuple[str, ...]
    line: float = 0.0
    book: str = ""  # Empty if it is named row by row.
    closing: bool = False


class Prices(NamedTuple):
    """By row of the table and family of columns."""

    books: tuple[str, ...]
    booked: NDArray[np.intp]  # Indexes into `books`.
    lines: Floats
    odds: Floats  # And by side.
    whole: NDArray[np.bool_]
    markets: NDArray[np.intp]  # This and the next are by family alone.
    closing: NDArray[np.bool_]
    unusable: list[int]  # Indexes of rows with a market that is partly filled or not odds.

    def by_match(self, rows: Sequence[int], matches: NDArray[np.intp], closing: bool) -> PriceTable:
        """These rows' prices under their matches' numbers (-1 for none), in order.

        Of a line that is given twice, the last counts.
        """
        chosen, width = np.array(rows), len(self.markets)
        wanted = self.whole[chosen] & (self.closing == closing) & (matches >= 0)[:, None]
        place, family = wanted.nonzero()
        cells = chosen[place] * width + family
        match, market = matches[place], self.markets[family]
        book, line = self.booked.take(cells), self.lines.take(cells)
        ranks = np.argsort(np.argsort(self.books))
        keys = (match * len(ranks) + ranks[book]) * MARKET_SLOTS + market
        keys = keys * (8 * MAX_LINE + 1) + ((line + MAX_LINE) * 4).astype(np.intp)
        order = keys.argsort(kind="stable")
        kept = order[np.diff(keys[order], append=-1) != 0]
        odds = self.odds.reshape(-1, 3).take(cells[kept], axis=0)
        return PriceTable(self.books, match[kept], book[kept], market[kept], line[kept], odds)


def read_prices(columns: Columns, *, all_closing: bool = False) -> Prices:
    """Every complete market among the columns not yet read, by the table's own rows."""
    table = columns.table
    places = {
        name: place
        for place, name in reversed(list(enumerate(table.headings)))
        if name and place not in columns.read and place not in columns.chosen.values()
    }
    places |= {heading(f): at for f, at in columns.chosen.items() if at not in columns.read}
    for field, found in columns.places.items():
        if not found:
            places.pop(heading(field), None)
    families = _families(tuple(reversed(places)), frozenset(map(heading, columns.chosen)))
    odds = _odds(columns, families, places)
    lines = _lines(columns, families)
    sides = (~np.isnan(odds)).view(np.uint8) @ np.ones(3, np.uint8)
    whole = (sides == [len(family.columns) for family in families]) & ~np.isnan(lines)
    partial = (sides > 0) & ~whole
    codes: dict[str, int] = {}
    booked = np.zeros(whole.shape, np.intp)
    for at, family in enumerate(families):
        if not family.book:
            has_own = family.market is Market.TOTALS and columns.has("totals_bookmaker")
            names = columns["totals_bookmaker" if has_own else "bookmaker"]
            keys = (books.book_key(name) or UNNAMED_BOOK for name in names)
            booked[:, at] = [codes.setdefault(key, len(codes)) for key in keys]
        elif family.book in _KNOWN_BOOKS or _is_book(odds[whole[:, at], at]):
            booked[:, at] = codes.setdefault(family.book, len(codes))
        else:
            whole[:, at] = partial[:, at] = False
            continue
        columns.read.update(places[name] for name in family.columns)
    markets = np.array([family.market.number for family in families], np.intp)
    closing = np.array([family.closing or all_closing for family in families], bool)
    unusable = np.flatnonzero(partial.any(axis=1)).tolist()
    return Prices(tuple(codes), booked, lines, odds, whole, markets, closing, unusable)


@lru_cache(maxsize=64)
def _families(headings: tuple[str, ...], chosen: frozenset[str]) -> tuple[_Family, ...]:
    # Of `Home` and `Home odds`, the second is the price; and a chosen column comes before either.
    found = list(_column_sets(sorted(headings, key=lambda name: (name in chosen, len(name)))))
    prefixes = {family.prefix for family in found}
    families = (_with_book(family, prefixes) for family in found)
    return tuple(f for f in families if f.book in _KNOWN_BOOKS or not _OTHER_MARKET.search(f.book))


def _column_sets(headings: Sequence[str]) -> Iterator[_Family]:
    columns = {}
    for name in headings:
        columns[("closing" if _CLOSING.search(name) else "") + _plain(name)] = name
    for name in columns:
        if over := _OVER.fullmatch(name):
            if (under := over[1] + _UNDER[over[2]] + over[3]) in columns:
                line = _parse_line(re.sub(r"^(\d)5$", r"\1.5", over[3]))  # Over25 is over 2.5.
                yield _Family(over[1], Market.TOTALS, (columns[name], columns[under]), line)
            continue
        for market, endings in _SIDES:
            prefix = name.removesuffix(endings[0])
            if prefix != name and all(prefix + ending in columns for ending in endings):
                yield _Family(prefix, market, tuple(columns[prefix + end] for end in endings))
                break


def _plain(name: str) -> str:
    return _CLOSING.sub("", _FILLER.sub("", name))


def _with_book(family: _Family, others: Collection[str]) -> _Family:
    stem = family.prefix.removeprefix("closing")
    closing = stem != family.prefix
    if (
        stem not in _PREFIXES
        and stem[-1:] == "c"
        and (stem[:-1] in _PREFIXES or stem[:-1] in others)
    ):
        stem, closing = stem[:-1], True
    return family._replace(book=_PREFIXES.get(stem) or books.book_key(stem), closing=closing)


def _is_book(odds: Floats) -> bool:
    """Columns under an unknown name are odds if they have a margin; forecasts have none."""
    low, high = _USUAL_BOOKSUM
    return len(odds) > 0 and low <= float(np.median(np.nansum(1 / odds, axis=1))) <= high


def _odds(columns: Columns, families: Sequence[_Family], places: Mapping[str, int]) -> Floats:
    """By row, family and side. A two-way market's third side is NaN."""
    sides = [[*map(places.get, family.columns), None][:3] for family in families]
    odds = columns.table.numbers([place for each in sides for place in each], _read_odds)
    return odds.reshape(len(columns.table), len(families), 3)


def _lines(columns: Columns, families: Sequence[_Family]) -> Floats:
    """By row and family. A book's own handicap column comes before the one that all share."""
    lines = np.tile([family.line for family in families], (len(columns.table), 1))
    column = cache(lambda place: _read_lines(columns.take(place)))
    for at, family in enumerate(families):
        if family.market is Market.HANDICAP:
            own = columns.table.place(f"{family.prefix}ah") if family.prefix else None
            shared = columns.place("closing_handicap" if family.closing else "handicap")
            lines[:, at] = column(shared if own is None else own)
    return lines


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
    if round(abs(line) % 1, 6) in (0.3, 0.8):  # A quarter line, shown to one decimal place.
        line = round(line * 4) / 4
    halves = [parse_number(half) for half in re.split("[/;]" if "/" in text else ",", text)]
    if math.isnan(line) and len(halves) == 2 and abs(abs(halves[0]) - abs(halves[1])) == 0.5:
        size = (abs(halves[0]) + abs(halves[1])) / 2
        line = -size if "-" in text else size
    return line if line * 4 % 1 == 0 and abs(line) <= MAX_LINE else math.nan


_read_odds = NumberReader(_parse_price)
_read_lines = NumberReader(_parse_line)
