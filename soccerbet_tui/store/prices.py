"""Price tables to and from their packed form, and the consensus readings kept beside them.

A reading is made when it is first needed, and then stored: most old seasons' never are.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.prices import consensus, readings
from soccerbet_tui.core.prices.price_table import PriceTable
from soccerbet_tui.core.prices.screening import screen, stale
from soccerbet_tui.store import packing
from soccerbet_tui.store.bulk import insert_columns
from soccerbet_tui.store.database import Database
from soccerbet_tui.store.visibility import IN_RANGE, in_range

_LINE = np.dtype(packing.LINE_FIELDS)
_MATCHES_AT_ONCE = 2_000
_RECENT_DAYS = 730
_WITH_IDS = "prices_id IN (SELECT value FROM json_each(?))"


class PackedPrices(NamedTuple):
    """Many matches' lines, whose books have yet to be given the cache's codes."""

    books: tuple[str, ...]
    lines: NDArray[np.void]
    edges: NDArray[np.intp]  # Where each match's lines start, and where the last one's end.


def pack_prices(prices: PriceTable | None, count: int) -> PackedPrices:
    prices = prices or PriceTable.from_lines([])
    lines = np.empty(len(prices), _LINE)
    lines["book"], lines["market"] = prices.book, prices.market
    lines["quarters"] = np.rint(prices.line * 4)
    lines["odds"] = np.rint(np.fmax(prices.odds, 0) * packing.ODDS_SCALE)  # NaN becomes 0.
    return PackedPrices(prices.books, lines, np.searchsorted(prices.row, np.arange(count + 1)))


def coded_prices(cache: Database, prices: PackedPrices) -> list[bytes]:
    """Each match's lines as they are stored; empty for one that has none."""
    books = packing.book_names(cache)
    if new := [book for book in prices.books if book not in books]:
        cache.execute_many("INSERT INTO books SELECT count(*), ? FROM books", zip(new))
    codes = np.array([(*books, *new).index(book) for book in prices.books], np.uint16)
    packed = bytearray(prices.lines.data)
    np.frombuffer(packed, _LINE)["book"] = codes[prices.lines["book"]]
    whole, edges = bytes(packed), (prices.edges * _LINE.itemsize).tolist()
    return [whole[start:stop] for start, stop in pairwise(edges)]


def unpack_prices(books: tuple[str, ...], packed: Sequence[bytes]) -> PriceTable:
    lines = np.frombuffer(b"".join(packed), _LINE)
    counts = np.fromiter(map(len, packed), np.intp, len(packed)) // _LINE.itemsize
    odds = lines["odds"] / packing.ODDS_SCALE
    odds[odds == 0] = np.nan
    return PriceTable(
        books,
        np.repeat(np.arange(len(packed)), counts),
        lines["book"].astype(np.intp),
        lines["market"].astype(np.intp),
        lines["quarters"] / 4,
        odds,
    )


def save_prices(cache: Database, prices: Mapping[int, bytes]) -> None:
    """Under ids that are not in use."""
    ids = sorted(prices)
    with cache.transaction() as connection:
        insert_columns(connection, "prices", {"prices_id": ids, "lines": [*map(prices.get, ids)]})


def delete_prices(cache: Database, ids: Sequence[int]) -> None:
    with cache.transaction() as connection:
        for table in ("prices", "readings"):
            connection.execute(f"DELETE FROM {table} WHERE {_WITH_IDS}", (json.dumps(ids),))


def drop_old_readings(cache: Database) -> None:
    """Those that another version of the consensus made."""
    if cache.query("SELECT version FROM readings_version") != [(readings.READINGS_VERSION,)]:
        with cache.transaction() as connection:
            connection.execute("DELETE FROM readings")
            connection.execute(
                "UPDATE readings_version SET version = ?", (readings.READINGS_VERSION,)
            )


def has_both_prices(cache: Database, leagues: Sequence[str], first: date, last: date) -> bool:
    """Whether any match of these dates has both early and closing prices stored."""
    sql = f"SELECT 1 FROM matches WHERE {IN_RANGE} AND early_id AND closing_id LIMIT 1"
    return bool(cache.query(sql, in_range(leagues, first, last)))


def read_closes(cache: Database, league: str, first_day: int, last_day: int) -> None:
    """Make any closing readings that these days' matches lack."""
    make_readings(cache, _unread_closes(cache, league, first_day, last_day))


def unread_recent_closes(cache: Database) -> list[list[int]]:
    """For each league, the ids of its last two years' closing prices that have no reading."""
    last_days = cache.query("SELECT league, max(last_day) FROM seasons GROUP BY 1")
    return [_unread_closes(cache, league, last - _RECENT_DAYS, last) for league, last in last_days]


def _unread_closes(cache: Database, league: str, first_day: int, last_day: int) -> list[int]:
    drop_old_readings(cache)
    rows = cache.query(
        "SELECT closing_id FROM matches WHERE league = ? AND day BETWEEN ? AND ? AND closing_id"
        " AND NOT EXISTS (SELECT 1 FROM readings WHERE prices_id = closing_id)",
        (league, first_day, last_day),
    )
    return [prices_id for (prices_id,) in rows]


def make_readings(cache: Database, ids: Sequence[int]) -> dict[int, bytes]:
    """Read and store the consensus of these prices: all early, or all closing."""
    readings: dict[int, bytes] = {}
    for start in range(0, len(ids), _MATCHES_AT_ONCE):
        batch = json.dumps(ids[start : start + _MATCHES_AT_ONCE])
        # Another process may have made some meanwhile.
        readings |= cache.query(
            f"SELECT prices_id, reading FROM readings WHERE {_WITH_IDS}", (batch,)
        )
        stored = cache.query(
            "SELECT prices_id, day, lines FROM prices JOIN reports ON report_id = prices_id / 2"
            f" WHERE {_WITH_IDS}",
            (batch,),
        )
        if entries := [entry for entry in stored if entry[0] not in readings]:
            made = _read(cache, entries)
            readings |= {prices_id: reading for reading, _, prices_id, _ in made}
            # They were read without the write lock, so an import may have changed the prices.
            with cache.transaction() as connection:
                connection.executemany(
                    "INSERT OR IGNORE INTO readings SELECT prices_id, ?, ? FROM prices"
                    " WHERE prices_id = ? AND lines = ?",
                    made,
                )
    return readings


def _read(
    cache: Database, entries: Sequence[tuple[int, int, bytes]]
) -> list[tuple[bytes, bytes, int, bytes]]:
    """Each one's reading, screen, id and lines. Only early prices keep their screen."""
    ids, days, lines = zip(*entries, strict=True)
    prices = unpack_prices(packing.book_names(cache), lines)
    if ids[0] % 2:
        read, flags = consensus.read_closing(prices, np.array(days)), b""
    else:
        screened = screen(prices, len(ids), stale(prices, np.array(days)))
        read, flags = consensus.pool_early(prices, screened), screened.believable.tobytes()
    edges = prices.row.searchsorted(np.arange(len(ids) + 1)).tolist()
    believed = (flags[first:stop] for first, stop in pairwise(edges))
    packed = map(np.ndarray.tobytes, read.values.astype("<f8"))
    return list(zip(packed, believed, ids, lines, strict=True))
