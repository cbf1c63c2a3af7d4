"""What the ledger derives from a bet: its rows in `bets` and `legs`, and its cash."""

import json
from typing import Any

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.ledger.bets import Bet, Status
from soccerbet_tui.core.ledger.commission import commission_market
from soccerbet_tui.core.ledger.entries import EntryKind, account_key
from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.core.money import Money

SqlRow = tuple[Any, ...]


def bet_cash(bet: Bet | None) -> dict[tuple[str, EntryKind], Money]:
    """What this version of a bet has moved in all. Its entries must add up to that."""
    if bet is None or bet.removed or bet.paper:
        return {}
    account = account_key(bet.account)
    return {
        (account, EntryKind.STAKE): -bet.risk,
        (account, EntryKind.RETURN): bet.returned,
        (account, EntryKind.COMMISSION): -bet.charged,
    }


def bet_row(bet: Bet, version_id: int) -> SqlRow:
    """In the order of the columns of `bets`."""
    risk, profit, edge, code = bet.risk, bet.profit, bet.edge, bet.league
    single = bet.legs[0].match if len(bet.legs) == 1 else None
    kind = bet.kind
    selection = " + ".join(str(leg.selection) for leg in bet.legs)
    if form := ", ".join(filter(None, (bet.system, "each way" if bet.each_way else ""))):
        selection += f" ({form})"
    words = (bet.title, selection, bet.account, code, competition(code).name, *bet.tags, bet.note)
    return (
        bet.bet_id,
        version_id,
        bet.paper,
        bool(profit) or bet.result not in (None, Status.VOID),
        risk,
        profit,
        bet.charged,
        round((edge or 0) * risk),
        bet.clv,
        edge,
        float(bet.price),
        bet.stake,
        bet.exposure,
        bet.day.toordinal(),
        int(bet.placed_at.timestamp()),
        bet.settled_at and int(bet.settled_at.timestamp()),
        bet.status.value,
        account_key(bet.account),
        code,
        bet.market,
        bet.model,
        kind,
        f",{','.join(bet.tags)},",
        " ".join((*words, "" if kind == "back" else kind)).casefold(),
        single.home if single else bet.title,
        single.away if single else "",
        selection,
        bet.note,
        commission_market(bet),
        bet.key,
    )


def leg_rows(bet: Bet) -> list[SqlRow]:
    return [
        (
            bet.bet_id,
            place,
            leg.match.match_id,
            leg.match.league,
            leg.match.season,
            leg.match.date.toordinal(),
            *(leg.score or (None, None)),
            leg.score is not None and not leg.typed and not leg.doubt,
            leg.closing is not None or not isinstance(leg.selection, Selection),
            json.dumps(leg.statistics) if any(leg.statistics) else None,
        )
        for place, leg in enumerate(bet.legs)
        if leg.match.match_id
    ]
