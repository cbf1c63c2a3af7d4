"""The judgement on a price. `tips.policy` reaches it."""

import math
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.core.money import Money
from soccerbet_tui.core.prices.odds import MAX_ODDS, Odds, OddsFormat, format_odds, parse_odds
from soccerbet_tui.core.prices.quotes import Offer


class Tier(StrEnum):
    VALUE = "value"
    LEAD = "lead"  # It clears the threshold, but something about it is unconfirmed.
    MISS = "miss"
    VOID = "void"  # There is nothing to judge: the match has started or the price is wrong.


class Judgement(NamedTuple):
    match: Match
    selection: Selection
    book: str
    odds: Odds  # As quoted, before commission.
    probability: float
    edge: float  # After commission and the correction.
    min_odds: float  # The lowest quote worth taking at this book; for a lay, the highest.
    tier: Tier
    reason: str = ""  # Why it is not value.
    lay: bool = False
    stake: Money | None = None
    correction: str = ""  # How much was taken off the model's claim, and why.
    claimed: float = 0.0  # The edge before that.
    offer: Offer | None = None  # The price judged, with its source and age.


def round_up_odds(odds: float) -> float:
    """To two places, so that a price shown as worth taking is."""
    return math.ceil(round(odds * 100, 6)) / 100 if math.isfinite(odds) else odds


@lru_cache(4096)
def _as_shown(odds: float, style: OddsFormat) -> float:
    return float(parse_odds(format_odds(odds, style)))


def least_odds_text(odds: float | None, style: OddsFormat) -> str:
    """Rounded up in any format. Empty where no price is worth taking."""
    if odds is None or not math.isfinite(odds):
        return ""
    least = round_up_odds(odds)
    while 1 < least < MAX_ODDS and _as_shown(least, style) < odds:
        least += 0.01
    return format_odds(least, style)
