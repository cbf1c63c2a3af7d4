"""What a slip is opened with."""

from collections.abc import Sequence
from typing import NamedTuple

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.ledger.builders import Builder, LegSelection, parts_of
from soccerbet_tui.core.money import Money
from soccerbet_tui.core.prices.odds import Odds


class Pick(NamedTuple):
    match: Match
    selection: LegSelection
    odds: Odds | None = None
    book: str = ""
    stake: Money | None = None  # The suggestion.


def one_for_each_match(picks: Sequence[Pick]) -> list[Pick]:
    """Several on one match make a builder, whose price only the bookmaker can give."""
    joined: dict[object, Pick] = {}
    for place, pick in enumerate(picks):
        key = pick.match.match_id or place  # A leg outside our data has a price of its own.
        if first := joined.get(key):
            builder = Builder((*parts_of(first.selection), *parts_of(pick.selection)))
            pick = Pick(pick.match, builder, book=first.book)
        joined[key] = pick
    return list(joined.values())
