"""The model's view of a selection when a bet was placed, for the bet to keep."""

from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime
from functools import cache

from soccerbet_tui.core.competitions.cutoff import round_start
from soccerbet_tui.core.ledger.bets import Bet, Leg
from soccerbet_tui.core.ledger.builders import LegSelection, parts_of
from soccerbet_tui.core.ledger.entries import account_key
from soccerbet_tui.core.markets.selections import PRICED_MARKETS, Selection
from soccerbet_tui.core.prices.books import EXCHANGES
from soccerbet_tui.core.probability.forecast import Forecast
from soccerbet_tui.core.probability.grid import Chances
from soccerbet_tui.core.probability.joint import price_together
from soccerbet_tui.core.text import counted
from soccerbet_tui.models.catalogue import MODELS
from soccerbet_tui.services.clubs.matches import in_full
from soccerbet_tui.services.forecasts.available import is_available
from soccerbet_tui.services.forecasts.fixtures import load_fixtures
from soccerbet_tui.services.forecasts.model_choice import choose_model
from soccerbet_tui.services.week.edge_record import current_record
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.ledger.bet_versions import unsettled_bets
from soccerbet_tui.store.ledger.journal import append
from soccerbet_tui.tips.clv import placed_in_play, without_in_play_figures
from soccerbet_tui.tips.edge_record import EdgeRecord, Group
from soccerbet_tui.tips.policy import corrected_edge
from soccerbet_tui.tips.same_bet import checked_name


def pick_chances(forecast: Forecast | None, pick: LegSelection) -> Chances | None:
    """None unless every part has a price: a bound is no basis for an edge."""
    joint = price_together(forecast, parts_of(pick)) if forecast else None
    return joint.chances if joint and not joint.unpriced else None


def with_estimate(
    workspace: Workspace,
    leg: Leg,
    model: str,
    placed_at: datetime | None = None,
    *,
    compute: bool = False,
) -> Leg:
    """Recording a bet never waits for a model, so by default only a cached forecast is used."""
    if isinstance(leg.selection, str) or not leg.match.match_id:
        return leg
    then = workspace.replaying(placed_at) if placed_at else workspace
    placing = (then.clock.now(), workspace.settings.zone)
    if (
        not leg.estimate
        and model
        and is_available(workspace, model)
        and not placed_in_play(leg.match, *placing)
    ):
        [fixture] = load_fixtures(then, [in_full(then, leg.match)], model, compute=compute)
        leg = leg._replace(estimate=pick_chances(fixture.forecast, leg.selection))
    return without_in_play_figures(leg, *placing)


def with_edge_cut(workspace: Workspace, bet: Bet, already_cut: Collection[Leg] = ()) -> Bet:
    """Each leg's new estimate is moved until the leg's edge is the one that it shows as a tip."""
    if bet.model not in MODELS or not MODELS[bet.model].anchored:
        return bet

    @cache
    def record() -> EdgeRecord:
        """Recording never waits for it, so until it is saved its prior stands in."""
        then = workspace.replaying(bet.placed_at)
        cutoff = round_start(then.clock.today()).toordinal()
        return current_record(then, choose_model(then, bet.model)) or EdgeRecord(cutoff, {})

    legs = tuple(leg if leg in already_cut else _cut(bet, leg, record) for leg in bet.legs)
    return bet if legs == bet.legs else replace(bet, legs=legs)


def _cut(bet: Bet, leg: Leg, record: Callable[[], EdgeRecord]) -> Leg:
    if not (chances := leg.estimate) or not isinstance(leg.selection, Selection):
        return leg

    def moved(by: float) -> Leg:
        return leg._replace(estimate=Chances(chances.win - by, chances.lose + by))

    def edge(alone: Leg) -> float:
        return replace(bet, legs=(alone,), system="").edge or 0.0

    claimed, market = edge(leg), checked_name(leg.selection).market
    if claimed <= 0 or market not in PRICED_MARKETS:
        return leg
    share = record().trust(Group(market, account_key(bet.account) in EXCHANGES, "typed")).share
    # The edge is linear in the chances, for a lay too.
    return moved((corrected_edge(claimed, share) - claimed) / (edge(moved(1.0)) - claimed))


def fill_estimates(workspace: Workspace) -> int:
    """Work out what the open bets that lack one would have kept, and say how many gained it."""
    filled = {}
    for bet in unsettled_bets(workspace.records):
        terms = (bet.model, bet.placed_at)
        legs = tuple(with_estimate(workspace, leg, *terms, compute=True) for leg in bet.legs)
        if legs != bet.legs:
            filled[bet] = with_edge_cut(workspace, replace(bet, legs=legs), bet.legs)
    if not filled:
        return 0
    with workspace.records.transaction():
        # A bet that has changed meanwhile waits for the next time.
        if bets := [filled[bet] for bet in unsettled_bets(workspace.records) if bet in filled]:
            summary = f"Added the model's view to {counted(len(bets), 'bet')}."
            now = workspace.clock.now()
            append(workspace.records, now, "estimate", summary, bets, automatic=True)
    return len(bets)
