"""What a slip is opened with."""

from typing import NamedTuple

from soccerbet_tui.core.matches import Match
from soccerbet_tui.core.money import Money
from soccerbet_tui.core.odds import Odds
from soccerbet_tui.core.selections import Selection


class Pick(NamedTuple):
    match: Match
    selection: Selection
    odds: Odds | None = None
    book: str = ""
    stake: Money | None = None  # The suggestion.
