"""Saying what a builder, a multiple or an offer is worth."""

from soccerbet_tui.cli.output import say
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.builders import Builder
from soccerbet_tui.core.money import Money, format_money
from soccerbet_tui.services.clubs.matches import in_full
from soccerbet_tui.services.forecasts.fixtures import load_fixtures
from soccerbet_tui.services.ledger.appraisal import builder_remarks, price_remarks, stake_remarks
from soccerbet_tui.services.ledger.limits import limit_reached
from soccerbet_tui.services.ledger.offers import BoostValue, judge_boost
from soccerbet_tui.services.workspace import Workspace


def appraise(workspace: Workspace, bet: Bet, limit: Money | None, *, compute: bool) -> None:
    settings = workspace.settings
    matches = [in_full(workspace, leg.match) for leg in bet.legs if leg.match.match_id]
    found = load_fixtures(workspace, matches, bet.model, compute=compute) if matches else []
    fixtures = {fixture.match.match_id: fixture for fixture in found if not fixture.pending}
    remarks = []
    for number, leg in enumerate(bet.legs, 1):
        if isinstance(leg.selection, Builder):
            fixture = fixtures.get(leg.match.match_id)
            remarks += builder_remarks(
                leg.selection,
                fixture,
                None if bet.lay else leg.odds,
                settings,
                number * (len(bet.legs) > 1),
            )
    if bet.market != "builder" and (bet.probability is not None or len(bet.legs) > 1):
        remarks += price_remarks(bet, settings)
    for remark in (*remarks, *stake_remarks(bet, settings)):
        say(str(remark))
    if any(fixture.pending for fixture in found):
        say("No forecast is saved yet. The same command with --dry-run works out its price.")
    if compute and bet.boost and (judgement := judge_boost(workspace, bet, found, limit)):
        say(_boost_advice(workspace, judgement))


def _boost_advice(workspace: Workspace, boost: BoostValue) -> str:
    if boost.stake:
        return f"Suggested stake: {format_money(boost.stake, workspace.settings.currency)}."
    if boost.reason:
        return f"No stake: {boost.reason}."
    return f"No stake. {limit_reached(workspace) or 'Your bankroll and caps leave no room.'}"
