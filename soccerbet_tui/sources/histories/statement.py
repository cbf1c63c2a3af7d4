"""An exchange's statement, which has a row for placing a bet, for its result and for its market."""

from collections import defaultdict
from collections.abc import Sequence

from soccerbet_tui.core.money import parse_money, plain_money, round_money
from soccerbet_tui.core.prices.odds import parse_odds
from soccerbet_tui.sources.histories.history import History
from soccerbet_tui.sources.histories.rows import SheetRow
from soccerbet_tui.sources.histories.words import RESULTS, word_key
from soccerbet_tui.sources.tables.dates import read_dates

_TERMS = ("match", "market", "selection", "side", "stake", "odds")
_IN_ORDER = {"open": 0, "settled": 2}  # Within one minute. A bet's result comes between them.


def one_row_a_bet(rows: Sequence[SheetRow], history: History) -> list[SheetRow]:
    """Each bet with both of its dates, and with what its market really paid."""
    kept: list[SheetRow] = []
    waiting: dict[tuple[str, ...], list[SheetRow]] = defaultdict(list)
    decided: dict[tuple[str, str], list[SheetRow]] = defaultdict(list)
    for row in _oldest_first(rows):
        status, market = _status(row), (row["match"], row["market"])
        same = waiting[tuple(row[name] for name in _TERMS)]
        if status == "settled" and decided[market]:
            with history.reading(row.name):
                _share_out(parse_money(row["profit"] or "0"), decided.pop(market))
        elif not row["side"]:
            kept.append(row)
        elif status == "open":
            same.append(row)
            kept.append(row)
        else:
            if not same:  # It was placed before the statement starts.
                kept.append(row)
            bet = same.pop(0) if same else row
            bet.update(result=row["result"], settled=row["date"], profit="")
            decided[market].append(bet)
    return kept


def _status(row: SheetRow) -> str:
    return RESULTS.get(word_key(row["result"]), "")


def _oldest_first(rows: Sequence[SheetRow]) -> list[SheetRow]:
    moments = read_dates([row["date"] for row in rows], "day-first")
    order = [
        (str(at and at.date), str(at and at.time)[:8], _IN_ORDER.get(_status(row), 1), index)
        for index, (row, at) in enumerate(zip(rows, moments, strict=True))
    ]
    return [rows[index] for *_, index in sorted(order)]


def _share_out(paid: int, bets: Sequence[SheetRow]) -> None:
    """Commission and odd pennies go to the bet that won most."""
    profits = list(map(_profit, bets))
    best = profits.index(max(profits))
    bets[best]["profit"] = plain_money(profits[best] + paid - sum(profits))


def _profit(bet: SheetRow) -> int:
    stake = parse_money(bet["stake"])
    winnings = round_money(parse_odds(bet["odds"]) - 1, stake)
    won, lost = (stake, -winnings) if "lay" in bet.kinds else (winnings, -stake)
    return {"won": won, "lost": lost}.get(_status(bet), 0)
