"""What a set of settled bets adds up to."""

from datetime import date
from typing import NamedTuple

from soccerbet_tui.core.ledger.performance import Interval, ratio_interval
from soccerbet_tui.core.money import Money


class Tally(NamedTuple):
    """Sums over settled bets. Void bets are left out, and free bets add no turnover."""

    bets: int = 0
    won: int = 0  # Bets that made a profit.
    staked: Money = 0
    profit: Money = 0  # After commission.
    commission: Money = 0
    expected: Money = 0  # By the model's edge, on the bets that have one.
    clv_bets: int = 0
    clv_sum: float = 0.0
    clv_squares: float = 0.0
    stake_squares: float = 0.0
    products: float = 0.0
    profit_squares: float = 0.0

    @property
    def yield_(self) -> float | None:
        return self.profit / self.staked if self.staked else None

    @property
    def yield_interval(self) -> Interval | None:
        """None until there are both wins and losses, which are where nearly all the spread is."""
        if self.won in (0, self.bets):
            return None
        spread = self.stake_squares, self.products, self.profit_squares
        interval = ratio_interval(self.bets, self.staked, self.profit, *spread)
        # Nobody can lose more than they staked.
        return interval and interval._replace(low=max(interval.low, -1.0))

    @property
    def clv(self) -> float | None:
        return self.clv_sum / self.clv_bets if self.clv_bets else None

    @property
    def clv_interval(self) -> Interval | None:
        count, total = self.clv_bets, self.clv_sum
        return ratio_interval(count, count, total, count, total, self.clv_squares)


class CurvePoint(NamedTuple):
    """Running totals, after a bet or a day's bets."""

    day: date
    bets: int
    profit: Money
    expected: Money
    drawdown: Money
