"""A listing in the cache's own terms. Packing needs no database, so any process can do it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from soccerbet_tui.core.columns import Fields, to_columns
from soccerbet_tui.core.competitions.statistics import (
    NO_STATISTICS,
    STATISTIC_SCALE,
    STATISTICS,
    UNKNOWN,
)
from soccerbet_tui.core.identity.editions import Key
from soccerbet_tui.core.identity.reports import Listing, MatchReport, Source
from soccerbet_tui.store.prices import PackedPrices, pack_prices

_NO_SCORE = (None, None)


class PackedListing(NamedTuple):
    source: Source
    spans: dict[str, tuple[int, int]]  # Each league's first and last days.
    latest: int  # The day of its last result, or with no result, of its last match.
    rows: dict[str, list[int]]  # Each league's, with one row for a match that is listed twice.
    seasons: Sequence[str]  # These and the rest go row for row.
    facts: Fields  # The fields of `StoredReport` that do not depend on what is stored.
    early: PackedPrices
    closing: PackedPrices


def pack_listings(listings: Sequence[Listing]) -> list[PackedListing]:
    """Those that have any matches."""
    return [_pack(listing) for listing in listings if listing.reports]


def _pack(listing: Listing) -> PackedListing:
    said = to_columns(MatchReport, listing.reports)
    days = list(map(date.toordinal, said["date"]))
    seconds = {at: at and int(at.timestamp()) for at in set(said["kickoff"])}
    home_goals, away_goals = zip(*[score or _NO_SCORE for score in said["score"]], strict=True)
    facts: Fields = {
        "day": days,
        "kickoff": list(map(seconds.__getitem__, said["kickoff"])),
        "home_goals": home_goals,
        "away_goals": away_goals,
        "postponed": [1 if flag else 0 for flag in said["postponed"]],
        "looks_awarded": [1 if flag else 0 for flag in said["looks_awarded"]],
        "statistics": _pack_statistics(listing),
        "neutral": [None if flag is None else int(flag) for flag in said["neutral"]],
        "ending": [ending and ending.packed() for ending in said["ending"]],
        **{name: said[name] for name in ("home", "away", "referee", "round")},
    }
    rows = _rows_by_league(said["league"], facts)
    days_of = {league: [days[row] for row in own] for league, own in rows.items()}
    return PackedListing(
        listing.source,
        {league: (min(each), max(each)) for league, each in days_of.items()},
        max(compress(days, said["score"]), default=max(days)),
        rows,
        said["season"],
        facts,
        pack_prices(listing.early, len(days)),
        pack_prices(listing.closing, len(days)),
    )


def _rows_by_league(leagues: Sequence[str], facts: Fields) -> dict[str, list[int]]:
    """Of a match's rows, the last that has a score counts, or else the first."""
    keys = zip(facts["day"], facts["home"], facts["away"], strict=True)
    rows: dict[str, dict[Key, int]] = defaultdict(dict)
    for row, league, key, goals in zip(count(), leagues, keys, facts["home_goals"], strict=False):
        if goals is not None or key not in rows[league]:
            rows[league][key] = row
    return {league: list(own.values()) for league, own in rows.items()}


def _pack_statistics(listing: Listing) -> list[bytes | None]:
    values = np.full((len(listing.reports), len(STATISTICS), 2), np.nan)
    for name, pairs in listing.statistics.items():
        values[:, STATISTICS.index(name)] = pairs
    scaled = np.rint(values * STATISTIC_SCALE)
    packed = np.where((scaled >= 0) & (scaled < UNKNOWN), scaled, UNKNOWN)
    rows = packed.astype("<u2").reshape(len(values), -1).view(f"V{len(NO_STATISTICS)}")
    return [None if row == NO_STATISTICS else row for row in rows.ravel().tolist()]
