"""How a match's prices and statistics are laid out as bytes."""

import math
import struct

from soccerbet_tui.core.reports import STATISTICS
from soccerbet_tui.store.database import Database

# One book's market: the book's code, the market's, the line in quarters, and three prices in
# ten-thousandths, of which a two-way market's last is 0. Whole numbers keep prices exact.
LINE = struct.Struct("<HBb3I")
LINE_FIELDS = [("book", "<u2"), ("market", "u1"), ("quarters", "i1"), ("odds", "<u4", 3)]
ODDS_SCALE = 10_000

# Hundredths, home then away, for each of STATISTICS.
PACKED_STATISTICS = struct.Struct(f"<{2 * len(STATISTICS)}H")
STATISTIC_SCALE = 100
UNKNOWN = 0xFFFF
NO_STATISTICS = b"\xff" * PACKED_STATISTICS.size


def book_names(cache: Database) -> tuple[str, ...]:
    """A book's code is its place here."""
    return tuple(book for (book,) in cache.query("SELECT book FROM books ORDER BY code"))


def merge_statistics(preferred: bytes | None, other: bytes | None) -> bytes | None:
    if preferred is None or other is None or preferred == other:
        return preferred or other
    pairs = zip(PACKED_STATISTICS.unpack(preferred), PACKED_STATISTICS.unpack(other), strict=True)
    return PACKED_STATISTICS.pack(
        *(second if first == UNKNOWN else first for first, second in pairs)
    )


def unpack_statistics(packed: bytes) -> dict[str, tuple[float, float]]:
    values = [
        math.nan if value == UNKNOWN else value / STATISTIC_SCALE
        for value in PACKED_STATISTICS.unpack(packed)
    ]
    return dict(zip(STATISTICS, zip(values[::2], values[1::2], strict=True), strict=True))
