"""Changing a recorded bet. Each change is a new version, and the old ones stay in its history."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet, CashOut, Leg, Status
from soccerbet_tui.core.ledger.entries import Receipt, account_key
from soccerbet_tui.core.ledger.rules import checked
from soccerbet_tui.core.ledger.settlement import reopened, with_legs
from soccerbet_tui.core.ledger.words import describe_change
from soccerbet_tui.core.money import Money, format_money
from soccerbet_tui.services.ledger.estimates import with_edge_cut, with_estimate
from soccerbet_tui.services.ledger.recording import get_bet, leg_of
from soccerbet_tui.services.ledger.settlement import ResultLookup
from soccerbet_tui.services.ledger.settling_time import with_settling_time
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.ledger.journal import append

_TERMS = {"stake", "odds", "lay", "free", "each_way", "system"}  # These decide what is due.
_LEG_FIELDS = ("match", "selection", "odds")


def revise(workspace: Workspace, bet_id: int, kind: str, change: Callable[[Bet], Bet]) -> Receipt:
    """Apply the change to the bet as it stands under the write lock."""
    with workspace.records.transaction():
        before = get_bet(workspace, bet_id)
        after = checked(change(before))
        if after == before:
            return Receipt(None, f"Bet {bet_id} is unchanged.", (before,))
        after = with_settling_time(workspace, after)
        # The journal works out the commission, so the summary leaves it aside.
        summary = f"Bet {bet_id}: {describe_change(before, after, workspace.settings)}."
        return append(workspace.records, workspace.clock.now(), kind, summary, [after])


def edit_bet(workspace: Workspace, bet_id: int, *, leg: int = 0, **changes: Any) -> Receipt:
    """`changes` are fields of the bet, or the `match`, `selection` or `odds` of that leg.

    A `stake` is that on each line, and it stays the same when the lines change.
    """
    of_leg = {name: changes.pop(name) for name in _LEG_FIELDS if name in changes}

    def edit(bet: Bet) -> Bet:
        old = leg_of(bet, leg)
        new = _retargeted(old, old._replace(**of_leg))
        retargeted = new._replace(odds=old.odds) != old
        if retargeted:
            new = with_estimate(workspace, new, bet.model, bet.placed_at)
        edited = replace(with_legs(bet, {leg: new}), **changes)
        if len(edited.lines) != len(bet.lines) or "stake" in changes:
            unit = changes.get("stake", bet.unit_stake)
            edited = replace(edited, stake=unit * len(edited.lines))
        if "paid" not in changes and edited.result != bet.result:
            edited = replace(edited, paid=None)
        if edited.day != bet.day:
            edited = replace(edited, settled_at=None)
        if "commission" not in changes and account_key(edited.account) != account_key(bet.account):
            rate = workspace.settings.commission(account_key(edited.account))
            edited = replace(edited, commission=rate)
        if retargeted:
            edited = with_edge_cut(workspace, edited, bet.legs)
        return ResultLookup(workspace).applied_to(edited) if retargeted and bet.result else edited

    receipt = revise(workspace, bet_id, "edit", edit)
    [bet] = receipt.bets
    if bet.paid not in (None, bet.due) and _TERMS & {*changes, *of_leg}:
        paid = format_money(bet.paid or 0, workspace.settings.currency)
        reminder = f"The amount paid is still the {paid} entered before."
        return receipt._replace(warnings=(*receipt.warnings, reminder))
    return receipt


def _retargeted(old: Leg, new: Leg) -> Leg:
    """What was known about another match or selection does not carry over."""
    if not (new.match.match_id or old.match.match_id):
        # Only the user's own words have changed, but an outright's chance was for the old ones.
        return new if new._replace(odds=old.odds) == old else new._replace(estimate=None)
    if (new.match.match_id, new.match.date) != (old.match.match_id, old.match.date):
        return Leg(new.match, new.selection, new.odds, new.market_name)
    if new.selection != old.selection:
        return new._replace(match=old.match, estimate=None, closing=None)
    return new._replace(match=old.match)


def settle_by_hand(
    workspace: Workspace,
    bet_id: int,
    verdict: Status,
    *,
    paid: Money | None = None,
    leg: int | None = None,
) -> Receipt:
    """Settle the bet or one leg, or correct how it was settled. No result overrules this."""

    def settle(bet: Bet) -> Bet:
        require_running(bet)
        if leg is not None:
            leg_of(bet, leg)
        in_one = leg is None and verdict is not Status.VOID
        if in_one and paid is None and (bet.system or (bet.each_way and len(bet.legs) > 1)):
            raise UserError(
                f"Bet {bet_id} has {len(bet.lines)} lines. Settle each leg, or give what was paid."
            )
        if len(bet.legs) == 1 or (
            leg is None and (verdict is not Status.WON or len(bet.lines) > 1)
        ):
            return replace(bet, verdict=verdict, paid=paid)
        # When a whole accumulator wins, legs that were void or half won still shorten its price.
        unpaid = [n for n, each in enumerate(bet.legs) if each.result in (None, Status.LOST)]
        places = unpaid if leg is None else [leg]
        legs = {n: bet.legs[n]._replace(verdict=verdict) for n in places}
        return replace(with_legs(bet, legs), verdict=None, paid=paid)

    return revise(workspace, bet_id, "result", settle)


def cash_out(
    workspace: Workspace, bet_id: int, amount: Money, stake: Money | None = None
) -> Receipt:
    """Close all of the running stake, or a part. This works after the result has arrived, too."""

    def close(bet: Bet) -> Bet:
        require_running(bet)
        closed = CashOut(bet.running_stake if stake is None else stake, amount)
        return replace(bet, cash_outs=(*bet.cash_outs, closed), paid=None)

    return revise(workspace, bet_id, "cash-out", close)


def require_running(bet: Bet) -> None:
    if not bet.running_stake:
        raise UserError(f"Bet {bet.bet_id} is cashed out in full. Reopen it first.")


def reopen_bet(workspace: Workspace, bet_id: int) -> Receipt:
    """Take back what was settled by hand or cashed out or, failing that, the scores."""

    def reopen(bet: Bet) -> Bet:
        legs = tuple(leg._replace(verdict=None) for leg in bet.legs)
        by_scores = replace(bet, legs=legs, verdict=None, cash_outs=())
        if by_scores == bet:
            return replace(bet, legs=tuple(map(reopened, legs)), paid=None)
        return replace(by_scores, paid=None)

    return revise(workspace, bet_id, "reopen", reopen)


def remove_bet(workspace: Workspace, bet_id: int) -> Receipt:
    """For a bet that was never placed. Its money is reversed and its history stays."""
    return revise(workspace, bet_id, "remove", lambda bet: replace(bet, removed=True))
