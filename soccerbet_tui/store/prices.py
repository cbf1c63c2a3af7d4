"""Price tables to and from their packed form, and the consensus readings kept beside them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core import consensus
from soccerbet_tui.core.price_table import PriceTable
from soccerbet_tui.store import packing
from soccerbet_tui.store.database import Database

_LINE = np.dtype(packing.LINE_FIELDS)
_MATCHES_AT_ONCE = 4_000


def pack_prices(cache: Database, prices: PriceTable | None, count: int) -> list[bytes]:
    """The lines of each of `count` matches; empty for one that has none."""
    if prices is None or not len(prices):
        return [b""] * count
    with cache.transaction() as connection:
        connection.executemany(
            "INSERT OR IGNORE INTO books SELECT count(*), ? FROM books",
            [(book,) for book in prices.books],
        )
    books = packing.book_names(cache)
    lines = np.empty(len(prices), _LINE)
    lines["book"] = np.array([books.index(book) for book in prices.books])[prices.book]
    lines["market"] = prices.market
    lines["quarters"] = np.rint(prices.line * 4)
    lines["odds"] = np.rint(np.nan_to_num(prices.odds) * packing.ODDS_SCALE)
    packed = lines.tobytes()
    edges = (np.searchsorted(prices.row, np.arange(count + 1)) * _LINE.itemsize).tolist()
    return [packed[edges[row] : edges[row + 1]] for row in range(count)]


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


def save_prices(cache: Database, entries: Sequence[tuple[int, int, bytes]]) -> None:
    """Store each (prices_id, day, lines), reading the consensus for many matches at once."""
    books = packing.book_names(cache)
    with cache.transaction() as connection:
        for start in range(0, len(entries), _MATCHES_AT_ONCE):
            rows: list[tuple[int, bytes, bytes]] = []
            for closing in (0, 1):
                part = [e for e in entries[start : start + _MATCHES_AT_ONCE] if e[0] % 2 == closing]
                if part:
                    ids, days, lines = zip(*part, strict=True)
                    readings = _read(unpack_prices(books, lines), np.array(days), closing)
                    rows += zip(ids, readings, lines, strict=True)
            connection.executemany("INSERT OR REPLACE INTO prices VALUES (?, ?, ?)", sorted(rows))


def renew_readings(cache: Database) -> None:
    """Read all prices again if another version of the consensus made the stored readings."""
    current = (str(consensus.READINGS_VERSION),)
    if cache.query("SELECT version FROM readings") == [current]:
        return
    with cache.transaction() as connection:
        done = -1
        while entries := cache.query(
            "SELECT prices_id, day, lines FROM prices JOIN reports ON report_id = prices_id / 2"
            " WHERE prices_id > ? ORDER BY prices_id LIMIT ?",
            (done, _MATCHES_AT_ONCE),
        ):
            save_prices(cache, entries)
            done = entries[-1][0]
        connection.execute("UPDATE readings SET version = ?", current)


def _read(prices: PriceTable, days: NDArray[np.intp], closing: int) -> list[bytes]:
    readings = (consensus.read_closing if closing else consensus.read_early)(prices, days)
    return [row.tobytes() for row in readings.values.astype("<f8")]
