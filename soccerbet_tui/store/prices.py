"""Price tables to and from their packed form, and the consensus readings kept beside them."""

import json
from collections.abc import Mapping, Sequence

import numpy as np

from soccerbet_tui.core import consensus
from soccerbet_tui.core.price_table import PriceTable
from soccerbet_tui.store import packing
from soccerbet_tui.store.bulk import replace_rows
from soccerbet_tui.store.database import Database

_LINE = np.dtype(packing.LINE_FIELDS)
_MATCHES_AT_ONCE = 4_000
_WITH_IDS = "prices_id IN (SELECT value FROM json_each(?))"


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


def save_prices(cache: Database, prices: Mapping[int, tuple[int, bytes]]) -> None:
    """Store each id's (day, lines).

    Closing prices are read at once, since settling a bet needs their consensus and must not load
    NumPy. Early ones are read when a table first asks: most old seasons' never will be.
    """
    drop_old_readings(cache)
    entries = [(prices_id, *prices[prices_id]) for prices_id in sorted(prices)]
    closing = [entry for entry in entries if entry[0] % 2]
    with cache.transaction() as connection:
        replace_rows(connection, "prices", [entry[::2] for entry in entries])
        connection.execute(f"DELETE FROM readings WHERE {_WITH_IDS}", (json.dumps(list(prices)),))
        for start in range(0, len(closing), _MATCHES_AT_ONCE):
            _save_readings(cache, closing[start : start + _MATCHES_AT_ONCE])


def delete_prices(cache: Database, ids: Sequence[int]) -> None:
    with cache.transaction() as connection:
        for table in ("prices", "readings"):
            connection.execute(f"DELETE FROM {table} WHERE {_WITH_IDS}", (json.dumps(ids),))


def drop_old_readings(cache: Database) -> None:
    """Those that another version of the consensus made."""
    if cache.query("SELECT version FROM readings_version") != [(consensus.READINGS_VERSION,)]:
        with cache.transaction() as connection:
            connection.execute("DELETE FROM readings")
            connection.execute(
                "UPDATE readings_version SET version = ?", (consensus.READINGS_VERSION,)
            )


def make_readings(cache: Database, ids: Sequence[int]) -> dict[int, bytes]:
    """Read and store the consensus of these prices: all early, or all closing."""
    readings: dict[int, bytes] = {}
    for start in range(0, len(ids), _MATCHES_AT_ONCE):
        with cache.transaction():
            entries = cache.query(
                "SELECT prices_id, day, lines FROM prices JOIN reports ON report_id = prices_id / 2"
                f" WHERE {_WITH_IDS}",
                (json.dumps(ids[start : start + _MATCHES_AT_ONCE]),),
            )
            readings |= _save_readings(cache, entries) if entries else {}
    return readings


def _save_readings(cache: Database, entries: Sequence[tuple[int, int, bytes]]) -> dict[int, bytes]:
    ids, days, lines = zip(*entries, strict=True)
    read = consensus.read_closing if ids[0] % 2 else consensus.read_early
    values = read(unpack_prices(packing.book_names(cache), lines), np.array(days)).values
    readings = dict(zip(ids, map(np.ndarray.tobytes, values.astype("<f8")), strict=True))
    with cache.transaction() as connection:
        replace_rows(connection, "readings", list(readings.items()))
    return readings
