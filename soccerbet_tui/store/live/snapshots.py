"""Each event's lines, snapshot by snapshot."""

import json
import math
import zlib
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.core.markets.selections import Market
from soccerbet_tui.core.prices.quotes import BookLine
from soccerbet_tui.core.prices.snapshots import STALLED_AFTER, Snapshot, with_withdrawals
from soccerbet_tui.store.database import Database

_moment = lru_cache(4096)(from_epoch)
_NAME = attrgetter("book", "market", "line", "lay")
_MARKETS = {str(market): market for market in Market}  # Several times quicker than Market(code).

_LISTED = """
    SELECT match_id, provider, first.updated_at, first.lines, newest.updated_at, newest.lines
    FROM json_each(?) AS ends CROSS JOIN links ON match_id = ends.key AND NOT reversed
    JOIN snapshots AS first ON first.snapshot_id = (
        SELECT min(snapshot_id) FROM snapshots WHERE link_id = links.link_id
    )
    JOIN snapshots AS newest ON newest.snapshot_id = (
        SELECT snapshot_id FROM snapshots WHERE link_id = links.link_id AND updated_at <= ends.value
        ORDER BY updated_at DESC, snapshot_id DESC LIMIT 1
    )
    ORDER BY newest.updated_at, newest.snapshot_id
"""


class LivePrices(NamedTuple):
    firsts: list[tuple[int, bytes]]  # Each provider's first snapshot, still packed.
    newest: list[BookLine]

    def opening(self) -> list[BookLine]:
        """As withdrawn."""
        lines = (line for at, packed in self.firsts for line in _unpack(at, packed, b""))
        return [line._replace(withdrawn_at=line.seen_at) for line in lines]


def note_poll(prices: Database, snapshot: Snapshot) -> tuple[datetime, datetime]:
    """Returns the time of the snapshot's prices, and the latest update that counts as stalled.

    A price has stalled if it lags the others, or has not advanced since an earlier reply.
    """
    feed, now = (snapshot.provider, snapshot.league), int(snapshot.fetched_at.timestamp())
    lag, of_feed = STALLED_AFTER.total_seconds(), "provider = ? AND league = ?"
    with prices.transaction() as connection:
        polls = connection.execute(
            f"SELECT fetched_at, updated_at FROM polls WHERE {of_feed} AND fetched_at <= ?",
            (*feed, now),
        ).fetchall()
        at = max([int(snapshot.updated_at.timestamp()), *(updated for _, updated in polls)])
        fetched_before, updated_before = max((p for p in polls if p[0] < now - lag), default=(0, 0))
        if at <= updated_before:  # All have stalled, which was not known until now.
            at = max(at, now)
        connection.execute(
            f"DELETE FROM polls WHERE {of_feed} AND fetched_at < ?", (*feed, fetched_before)
        )
        connection.execute("INSERT OR REPLACE INTO polls VALUES (?, ?, ?, ?)", (*feed, now, at))
    return from_epoch(at), from_epoch(max(at - lag - 1, updated_before))


def add_lines(
    prices: Database, link_id: int, listed: Sequence[BookLine], at: datetime, stalled_by: datetime
) -> None:
    """Store what a snapshot lists for an event, with whatever it no longer lists as withdrawn."""
    seconds = int(at.timestamp())
    with prices.transaction() as connection:
        first = connection.execute(
            "SELECT lines FROM snapshots WHERE snapshot_id ="
            " (SELECT min(snapshot_id) FROM snapshots WHERE link_id = ?)",
            (link_id,),
        ).fetchone()
        last = connection.execute(
            "SELECT updated_at, lines FROM snapshots WHERE link_id = ? AND updated_at <= ?"
            " ORDER BY updated_at DESC, snapshot_id DESC LIMIT 1",
            (link_id, seconds),
        ).fetchone()
        dictionary = zlib.decompress(first[0]) if first else b""
        before = _unpack(last[0], last[1], dictionary) if last else []
        if listed or any(not line.withdrawn_at for line in before):
            packed = _pack(seconds, with_withdrawals(before, listed, at, stalled_by), dictionary)
            connection.execute(
                "INSERT INTO snapshots VALUES (NULL, ?, ?, ?)", (link_id, seconds, packed)
            )


def live_prices(prices: Database, ends: Mapping[str, float]) -> dict[str, LivePrices]:
    """Each match's first and newest lines from every provider, up to its time in `ends`."""
    # Of two events that a provider has had for one match, the later stands.
    rows = {row[:2]: row for row in prices.query(_LISTED, (json.dumps(ends),))}
    found: dict[str, LivePrices] = {}
    for match_id, _, first_at, first, newest_at, newest in rows.values():
        lines = found.setdefault(match_id, LivePrices([], []))
        if first_at <= newest_at and first != newest:
            lines.firsts.append((first_at, first))
        lines.newest.extend(_unpack(newest_at, newest, zlib.decompress(first)))
    return found


def lines_over_time(
    prices: Database, match_id: str, end: datetime
) -> dict[datetime, list[BookLine]]:
    """A match's lines in every snapshot up to that moment."""
    rows = prices.query(
        "SELECT link_id, updated_at, lines FROM links JOIN snapshots USING (link_id)"
        " WHERE match_id = ? AND NOT reversed ORDER BY snapshot_id",
        (match_id,),
    )
    dictionaries: dict[int, bytes] = {}
    found: dict[datetime, list[BookLine]] = {}
    for link_id, at, packed in rows:
        if link_id not in dictionaries:
            dictionaries[link_id] = zlib.decompress(packed)
        if at <= end.timestamp():
            found.setdefault(_moment(at), []).extend(_unpack(at, packed, dictionaries[link_id]))
    return found


def snapshots_token(prices: Database) -> int:
    return prices.number("SELECT max(snapshot_id) FROM snapshots")


def _pack(at: int, lines: Sequence[BookLine], dictionary: bytes) -> bytes:
    """Sorted columns, with updates as whole minutes before `at`, so that most bytes repeat."""
    lines = sorted(lines, key=_NAME)
    columns = [
        list(map(_NAME, lines)),
        [line.odds for line in lines],
        [at // 60 - math.floor(line.seen_at.timestamp() / 60) for line in lines],
        [line.withdrawn_at and int(line.withdrawn_at.timestamp()) for line in lines],
    ]
    packer = zlib.compressobj(9, zdict=dictionary) if dictionary else zlib.compressobj(9)
    return packer.compress(json.dumps(columns, separators=(",", ":")).encode()) + packer.flush()


def _unpack(at: int, packed: bytes, dictionary: bytes) -> list[BookLine]:
    columns = json.loads(zlib.decompressobj(zdict=dictionary).decompress(packed))
    return [
        BookLine(
            book,
            _MARKETS[market],
            line,
            tuple(odds),
            _moment((at // 60 - minutes) * 60),
            "live",
            lay,
            withdrawn_at and _moment(withdrawn_at),
        )
        for (book, market, line, lay), odds, minutes, withdrawn_at in zip(*columns, strict=True)
    ]
