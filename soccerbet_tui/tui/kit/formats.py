"""Numbers and times as the user has chosen to see them. A missing value is empty."""

import math
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.money import Money, format_money
from soccerbet_tui.core.prices.odds import Odds, format_odds
from soccerbet_tui.core.prices.value import Tier, least_odds_text
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.columns import Name
from soccerbet_tui.tui.kit.spans import Span

if TYPE_CHECKING:
    from soccerbet_tui.core.ledger.bets import Bet

TIER_MARKS = {Tier.VALUE: Span("◆", "value"), Tier.LEAD: Span("◇", "lead")}
HELD_MARK = Span("●", "accent")
_LEVELS = " ▁▂▃▄▅▆▇█"


class Formats:
    """Make one for each redraw: it reads the settings and the clock once."""

    def __init__(self, workspace: Workspace) -> None:
        self.settings = workspace.settings
        self.now = workspace.clock.now()

    def _local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.settings.zone)

    def money(self, amount: Money | None, *, signed: bool = False) -> str:
        return "" if amount is None else format_money(amount, self.settings.currency, signed=signed)

    def profit(self, amount: Money | None) -> Span:
        return Span(self.money(amount, signed=True), sign_tone(amount))

    def odds(self, odds: Odds | float | None) -> str:
        if odds is None or not math.isfinite(odds):
            return ""
        return format_odds(odds, self.settings.odds_format)

    def least_odds(self, odds: float | None) -> str:
        return least_odds_text(odds, self.settings.odds_format)

    def kickoff(self, match: Match) -> str:
        return match.when(self.settings.zone)

    def match_day(self, match: Match) -> date:
        return self._local(match.kickoff).date() if match.kickoff else match.date

    def moment(self, moment: datetime) -> str:
        local = self._local(moment)
        return f"{day_text(local, year=True)} {local:%H:%M}"

    def age(self, moment: datetime) -> str:
        """`5 min`, `3 h` or `2 days`."""
        minutes = max(self.now - moment, timedelta()) // timedelta(minutes=1)
        if minutes < 60:
            return f"{minutes} min"
        return f"{minutes // 60} h" if minutes < 48 * 60 else f"{minutes // (24 * 60):,} days"


def pairing(match: Match) -> list[Span]:
    if not match.away:
        return [Span(match.home)]
    return [Name(match.home), Span(" v ", "muted"), Name(match.away)]


def bet_title(bet: "Bet") -> list[Span]:
    return pairing(bet.legs[0].match) if len(bet.legs) == 1 else [Span(bet.title)]


def sign_tone(number: float | None) -> str:
    return "" if not number else "gain" if number > 0 else "loss"


def percent(rate: float | None, places: int = 1) -> str:
    return "" if rate is None or math.isnan(rate) else f"{rate:.{places}%}"


def signed_percent(rate: float | None) -> Span:
    if rate is None or math.isnan(rate):
        return Span("")
    return Span(f"{rate:+.1%}", sign_tone(rate)) if round(rate, 3) else Span("0.0%")


@lru_cache(512)
def day_text(day: date, *, year: bool = False) -> str:
    # Not %-d, which Windows lacks.
    return f"{day.day} {day:%b %Y}" if year else f"{day.day} {day:%b}"


def days_text(first: date, last: date) -> str:
    start = str(first.day) if first.month == last.month else day_text(first)
    return f"{start}-{day_text(last)}"


def bar(share: float, width: int) -> str:
    """A bar of exactly this width, filled from the left in eighths of a cell."""
    whole, part = divmod(round(min(max(share, 0.0), 1.0) * width * 8), 8)
    return ("█" * whole + " ▏▎▍▌▋▊▉"[part].strip()).ljust(width)


def resample(values: Sequence[float], width: int) -> list[float]:
    return [values[round(x * (len(values) - 1) / max(width - 1, 1))] for x in range(width)]


def sparkline(values: Sequence[float], width: int, height: int = 1) -> list[str]:
    """Lines of blocks, top first, with the values stretched or thinned to the width."""
    low, high = min(values), max(values)
    steps = 8 * height - 1
    picked = resample(values, width)
    levels = [1 + round((value - low) / (high - low or 1) * steps) for value in picked]
    return [
        "".join(_LEVELS[min(max(level - 8 * row, 0), 8)] for level in levels)
        for row in reversed(range(height))
    ]
