"""How a match's prices are laid out as bytes."""

import struct

from soccerbet_tui.store.database import Database

# One book's market: the book's code, the market's, the line in quarters, and three prices in
# ten-thousandths, of which a two-way market's last is 0. Whole numbers keep prices exact.
LINE = struct.Struct("<HBb3I")
LINE_FIELDS = [("book", "<u2"), ("market", "u1"), ("quarters", "i1"), ("odds", "<u4", 3)]
ODDS_SCALE = 10_000


def book_names(cache: Database) -> tuple[str, ...]:
    """A book's code is its place here."""
    return tuple(book for (book,) in cache.query("SELECT book FROM books ORDER BY code"))
