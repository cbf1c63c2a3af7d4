"""Recording bets, and finding them again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from typing import Any

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet, Leg
from soccerbet_tui.core.ledger.entries import BetFilter, BetOrder, Movement, Receipt, account_key
from soccerbet_tui.core.ledger.rules import (
    account_name,
    check_amount,
    checked,
    checked_moment,
    short_text,
)
from soccerbet_tui.core.ledger.settlement import dated
from soccerbet_tui.core.ledger.systems import line_count
from soccerbet_tui.core.ledger.words import describe_bet
from soccerbet_tui.core.money import Money, format_money
from soccerbet_tui.core.text import clean, counted
from soccerbet_tui.services.ledger.accounts import balance_of
from soccerbet_tui.services.ledger.estimates import with_edge_cut, with_estimate
from soccerbet_tui.services.ledger.limits import limit_warnings
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.ledger import accounts, actions
from soccerbet_tui.store.ledger import bet_versions as stored
from soccerbet_tui.store.ledger.journal import append

REAL_BETS = BetFilter()


def draft_bet(
    workspace: Workspace,
    legs: Sequence[Leg],
    stake: Money,
    account: str,
    *,
    lay: bool = False,
    free: bool = False,
    paper: bool = False,
    commission: float | None = None,
    model: str | None = None,
    tags: Sequence[str] = (),
    note: str = "",
    placed_at: datetime | None = None,
    system: str = "",
    each_way: Fraction | None = None,
    boost: bool = False,
) -> Bet:
    """A bet as it would be recorded, with the account's commission and the model's view.

    `stake` is that on each line, as a bookmaker's slip asks for it.
    """
    settings = workspace.settings
    if commission is None:
        commission = settings.commission(account_key(account_name(account)))
    if model is None:
        model = settings.model if any(leg.match.match_id for leg in legs) else ""
    bet = Bet(
        tuple(with_estimate(workspace, leg, model, placed_at) for leg in legs),
        stake * line_count(system, len(legs), each_way),
        account,
        placed_at or workspace.clock.now(),
        lay=lay,
        free=free,
        paper=paper,
        commission=commission,
        model=model,
        tags=tuple(tags),
        note=note,
        system=system,
        each_way=each_way,
        boost=boost,
    )
    return with_edge_cut(workspace, checked(bet))


def bet_warnings(workspace: Workspace, bet: Bet) -> list[str]:
    """What the user should know first. None of it stops a bet from being recorded."""
    warnings = []
    for match in {leg.match.match_id: leg.match for leg in bet.legs if leg.match.match_id}.values():
        held = stored.count_open_on(workspace.records, match.match_id, paper=bet.paper)
        if held and not bet.hedges:
            warnings.append(f"You already hold {counted(held, 'bet')} on {match.title}.")
        if match.has_started(bet.placed_at):
            warnings.append(f"{match.title} {'has' if match.kickoff else 'may have'} started.")
    if bet.paper:
        return warnings
    account = balance_of(workspace, bet.account)
    if bet.risk > max(account.balance, 0):
        held_there = format_money(account.balance, workspace.settings.currency)
        warnings.append(f"This is more than the {held_there} in {account.account}.")
    return warnings + limit_warnings(workspace, bet.risk)


def place_bet(workspace: Workspace, bet: Bet) -> Receipt:
    bet = _as_new(bet, workspace.clock.now())
    records = workspace.records
    with records.transaction():
        warnings = bet_warnings(workspace, bet)
        bet = replace(bet, account=balance_of(workspace, bet.account).account, key="")
        number = stored.next_bet_id(records)
        summary = f"Recorded bet {number}: {describe_bet(bet, workspace.settings)}."
        receipt = append(records, workspace.clock.now(), "bet", summary, [bet])
    return receipt._replace(warnings=tuple(warnings))


def record_history(
    workspace: Workspace, summary: str, bets: Iterable[Bet], movements: Iterable[Movement] = ()
) -> Receipt:
    """Record many as one action, leaving out those whose keys the ledger already has."""
    now = workspace.clock.now()
    new_bets = [_as_new(bet, now) for bet in bets]
    new_movements = [_checked_movement(movement) for movement in movements]
    keys = [x.key for x in new_bets] + [x.key for x in new_movements]
    with workspace.records.transaction():
        seen = accounts.known_keys(workspace.records, keys)

        def is_new(key: str) -> bool:
            repeated = key in seen
            seen.add(key)
            return not key or not repeated

        new_bets = [bet for bet in new_bets if is_new(bet.key)]
        new_movements = [movement for movement in new_movements if is_new(movement.key)]
        if not new_bets and not new_movements:
            return Receipt(None, "There is nothing new to record.")
        return append(workspace.records, now, "import", clean(summary), new_bets, new_movements)


def _as_new(bet: Bet, now: datetime) -> Bet:
    return checked(dated(replace(bet, bet_id=0, removed=False) if bet.bet_id else bet, now))


def _checked_movement(movement: Movement) -> Movement:
    check_amount(abs(movement.amount))
    return movement._replace(
        account=account_name(movement.account),
        at=checked_moment(movement.at),
        note=short_text(movement.note, "note"),
    )


def get_bet(workspace: Workspace, bet_id: int) -> Bet:
    if bet := stored.bets_by_id(workspace.records, [bet_id]).get(bet_id):
        return bet
    was_there = 0 < bet_id < stored.next_bet_id(workspace.records)
    raise UserError(f"Bet {bet_id} was removed." if was_there else f"There is no bet {bet_id}.")


def leg_of(bet: Bet, place: int) -> Leg:
    if place not in range(len(bet.legs)):
        raise UserError(f"Bet {bet.bet_id} has only {counted(len(bet.legs), 'leg')}.")
    return bet.legs[place]


def list_bets(
    workspace: Workspace,
    where: BetFilter = REAL_BETS,
    *,
    order: BetOrder = "placed",
    descending: bool = True,
    limit: int | None = None,
    offset: int = 0,
) -> list[Bet]:
    return stored.list_bets(workspace.records, where, order, descending, limit, offset)


def flat_bets(
    workspace: Workspace, where: BetFilter, order: BetOrder, limit: int | None
) -> Iterator[dict[str, Any]]:
    """`list_bets` as plain rows, for printing a whole ledger quickly."""
    return stored.flat_bets(workspace.records, where, order, limit)


def count_bets(workspace: Workspace, where: BetFilter = REAL_BETS) -> int:
    return stored.count_bets(workspace.records, where)


def filter_choices(workspace: Workspace) -> dict[str, list[str]]:
    """The accounts, leagues, markets, models and tags in use, by BetFilter's field names."""
    return stored.values_in_use(workspace.records)


def open_bets(workspace: Workspace) -> list[Bet]:
    """Real bets whose money is not settled, soonest first."""
    return [bet for bet in stored.unsettled_bets(workspace.records) if not bet.paper]


def open_bets_by_match(workspace: Workspace) -> dict[str, list[Bet]]:
    held = defaultdict(list)
    for bet in open_bets(workspace):
        for match_id in {leg.match.match_id for leg in bet.legs} - {""}:
            held[match_id].append(bet)
    return dict(held)


def recent_bets(workspace: Workspace, limit: int) -> list[Bet]:
    """Open bets, soonest first, and then the most recently settled."""
    with workspace.records.snapshot():
        return stored.soonest_and_latest(workspace.records, limit)


def ledger_token(workspace: Workspace) -> int:
    """Differs after any change to the ledger, by any process. Cheap enough to poll."""
    return actions.token(workspace.records)
