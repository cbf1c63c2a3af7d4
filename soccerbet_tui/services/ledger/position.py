"""The ledger at a glance."""

from typing import NamedTuple

from soccerbet_tui.core.ledger.bets import Bet, Status
from soccerbet_tui.core.ledger.entries import BetFilter
from soccerbet_tui.core.prices.snapshots import EventState
from soccerbet_tui.services.ledger.performance import Overview, overview
from soccerbet_tui.services.ledger.recording import count_bets, recent_bets
from soccerbet_tui.services.prices.history import event_states
from soccerbet_tui.services.workspace import Workspace

_BETS_SHOWN = 30


class Position(NamedTuple):
    overview: Overview
    bets: list[Bet]
    in_review: int
    states: dict[str, EventState]  # Of the open bets' matches.


def read_position(workspace: Workspace) -> Position:
    bets = recent_bets(workspace, _BETS_SHOWN)
    playing = [leg.match.match_id for bet in bets if bet.status is Status.OPEN for leg in bet.legs]
    return Position(
        overview(workspace, points=120),
        bets,
        count_bets(workspace, BetFilter(statuses=(Status.REVIEW,), paper=None)),
        event_states(workspace, playing),
    )
