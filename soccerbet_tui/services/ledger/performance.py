"""How the user's betting has gone: totals, groups, the curve, and whether it is skill or luck."""

from datetime import date
from itertools import accumulate
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.ledger.entries import BetFilter, Grouping
from soccerbet_tui.core.ledger.performance import ODDS_BANDS, drawdowns
from soccerbet_tui.core.ledger.skill import Assessment, assess
from soccerbet_tui.core.ledger.tallies import CurvePoint, Tally
from soccerbet_tui.core.money import Bankroll, format_money
from soccerbet_tui.services.ledger.accounts import bankroll
from soccerbet_tui.services.ledger.recording import REAL_BETS
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.ledger import tallies

_BET_BY_BET = 500  # Beyond this many bets, the overview's curve is drawn from daily sums.


class Overview(NamedTuple):
    bankroll: Bankroll
    tally: Tally
    curve: list[CurvePoint]


def overview(workspace: Workspace, points: int = 60) -> Overview:
    """Real money at a glance, in a time that does not grow with the number of bets."""
    with workspace.records.snapshot():
        total = tally(workspace)
        if total.bets > _BET_BY_BET:
            steps = tallies.steps_by_period(workspace.records, points)
        else:
            steps = tallies.steps_by_bet(workspace.records, REAL_BETS)
        return Overview(bankroll(workspace), total, _curve(steps, points))


def tally(workspace: Workspace, where: BetFilter = REAL_BETS) -> Tally:
    return tallies.tally(workspace.records, where)


def breakdown(
    workspace: Workspace, by: Grouping, where: BetFilter = REAL_BETS
) -> list[tuple[str, Tally]]:
    """Months and odds bands in their order; other groups by turnover, largest first."""
    groups = sorted(tallies.tallies_by(workspace.records, by, where).items())
    if by == "odds":
        return [(ODDS_BANDS[int(place)], sums) for place, sums in groups]
    if by != "month":
        groups.sort(key=lambda group: -group[1].staked)
    return [
        ((competition(x).name if by == "league" else x) or "(none)", sums) for x, sums in groups
    ]


def curve(
    workspace: Workspace, where: BetFilter = REAL_BETS, points: int = 200
) -> list[CurvePoint]:
    """Profit, expected profit and drawdown, in the order that the bets were settled."""
    return _curve(tallies.steps_by_bet(workspace.records, where), points)


def _curve(steps: list[tallies.Step], points: int) -> list[CurvePoint]:
    """At most that many points, evenly spaced but for the one at the deepest drawdown."""
    if not steps:
        return []
    days, bets, profits, expected = zip(*steps, strict=True)
    falls = drawdowns(profits)
    totals = [list(accumulate(column)) for column in (bets, profits, expected)]
    count = len(steps)
    spaced = count if count <= points else max(points - 1, 1)
    places = {count * step // spaced - 1 for step in range(1, spaced + 1)}
    return [
        CurvePoint(date.fromordinal(days[n]), totals[0][n], totals[1][n], totals[2][n], falls[n])
        for n in sorted({*places, falls.index(max(falls))})
    ]


def skill_or_luck(workspace: Workspace, where: BetFilter = REAL_BETS) -> Assessment:
    """Offers are left out, and their profit is stated apart."""
    assessment = assess(tallies.tally_by_match(workspace.records, where))
    groups = tallies.tallies_by(workspace.records, "offer", where)
    rest = groups.pop(tallies.NO_OFFER, Tally())
    if not groups:
        return assessment
    offers, others = (
        format_money(profit, workspace.settings.currency, signed=True)
        for profit in (sum(each.profit for each in groups.values()), rest.profit)
    )
    apart = (
        f"Offers made {offers}, which is no sign of skill and is left out. The rest made {others}."
    )
    return assessment._replace(details=(*assessment.details, apart))
