"""Bets that go by two names, such as `home` and `home -0.5`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from soccerbet_tui.core.markets.selections import PRICED_MARKETS, Selection, parse_selection

if TYPE_CHECKING:
    from soccerbet_tui.core.ledger.bets import Bet

# The usual name, then the other. The two pay alike at every score.
PAIRS = tuple(
    (parse_selection(usual), parse_selection(other))
    for usual, other in (
        ("home", "home -0.5"),
        ("away", "away -0.5"),
        ("home dnb", "home 0"),
        ("away dnb", "away 0"),
        ("1x", "home +0.5"),
        ("x2", "away +0.5"),
        ("0-0", "under 0.5"),
    )
)
_NAMES = {name: pair for pair in PAIRS for name in pair}


def names(selection: Selection) -> tuple[Selection, ...]:
    """Every name of this bet, the usual one first."""
    return _NAMES.get(selection, (selection,))


def usual_name(selection: Selection) -> Selection:
    return names(selection)[0]


def is_backed(selection: Selection, bets_on_match: Iterable["Bet"]) -> bool:
    """Whether a single backs this very selection, under any of its names."""
    return any(
        len(bet.legs) == 1 and not bet.lay and bet.legs[0].selection in names(selection)
        for bet in bets_on_match
    )


def checked_name(selection: Selection) -> Selection:
    """The name whose market's prices and record judge this bet: the first that a feed prices."""
    both = names(selection)
    return next((name for name in both if name.market in PRICED_MARKETS), both[0])
