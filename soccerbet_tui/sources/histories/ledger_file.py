"""The ledger as flat rows: the layout that `export` writes and `import` reads back.

A single is one row. A multiple's row is followed by a `leg` row for each selection.
Values are spelled so that a spreadsheet does not take them for dates: `10 to 11`, `score 2-1`.
"""

import csv
import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from fractions import Fraction
from typing import Any, TextIO

from soccerbet_tui.core.ledger.bets import Bet, Doubt, Leg
from soccerbet_tui.core.ledger.entries import Movement
from soccerbet_tui.core.ledger.words import score_text
from soccerbet_tui.core.markets.facts import MatchFacts
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.money import Money, plain_money
from soccerbet_tui.core.text import as_spreadsheet_text

ExportRow = dict[str, Any]

# Exports by the first release lack these.
LATER_COLUMNS = ("statistics", "system", "each_way", "boost", "hedges")
COLUMNS = (
    *("record", "bet_id", "placed_at", "date", "league", "home", "away", "market", "selection"),
    *("odds", "stake", "account", "status", "profit", "commission", "amount", "edge", "clv"),
    *("lay", "free", "paper", "tags", "note", "model", "settled_at"),
    # The rest lets an import rebuild each bet exactly.
    *("key", "leg", "exact_odds", "commission_rate", "cash_outs", "paid", "settled_as"),
    *("match_id", "season", "meeting", "kickoff", "market_name", "home_goals", "away_goals"),
    *("typed_score", "leg_settled_as", "model_win", "model_lose", "closing_win", "closing_lose"),
    *("in_review", "reviewed", *LATER_COLUMNS),
)
# These may hold anything that a user or a file wrote.
FREE_TEXT = (
    *("league", "home", "away", "selection", "account", "tags", "note", "model"),
    *("key", "match_id", "season", "market_name", "hedges"),
)


def ledger_rows(bets: Iterable[Bet], movements: Iterable[Movement]) -> Iterator[ExportRow]:
    for movement in movements:
        yield {
            "record": movement.kind.value,
            "placed_at": _time(movement.at),
            "account": movement.account,
            "amount": plain_money(movement.amount),
            "note": movement.note,
            "key": movement.key,
        }
    for bet in bets:
        if len(bet.legs) == 1:
            yield _bet_row(bet) | _leg_row(bet.legs[0])
            continue
        yield _bet_row(bet) | {"selection": bet.pick, "odds": float(bet.price)}
        for number, leg in enumerate(bet.legs, 1):
            yield {"record": "leg", "bet_id": bet.bet_id, "key": bet.key, "leg": number} | _leg_row(
                leg
            )


def write_csv(rows: Iterable[ExportRow], stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in rows:
        guarded = {name: as_spreadsheet_text(row[name]) for name in FREE_TEXT if row.get(name)}
        writer.writerow(map((row | guarded).get, COLUMNS))


def write_json(rows: Iterable[ExportRow], stream: TextIO) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    blank = dict.fromkeys(COLUMNS)
    stream.write("[")
    for index, row in enumerate(rows):
        filled = {name: value for name, value in row.items() if value != ""}
        stream.write((",\n " if index else "") + encode(blank | filled))
    stream.write("]\n")


def _bet_row(bet: Bet) -> ExportRow:
    cash_outs = (f"{plain_money(stake)} for {plain_money(got)}" for stake, got in bet.cash_outs)
    return {
        "record": "bet",
        "bet_id": bet.bet_id,
        "placed_at": _time(bet.placed_at),
        "date": bet.day.isoformat(),
        "league": bet.league,
        "market": bet.market,
        "stake": plain_money(bet.stake),
        "account": bet.account,
        "status": bet.status.value,
        "profit": _money(bet.profit),
        "commission": plain_money(bet.charged),
        "edge": bet.edge,
        "clv": bet.clv,
        "lay": bet.lay,
        "free": bet.free,
        "paper": bet.paper,
        "tags": ", ".join(bet.tags),
        "note": bet.note,
        "model": bet.model,
        "settled_at": _time(bet.settled_at),
        "key": bet.key,
        "commission_rate": bet.commission,
        "cash_outs": " and ".join(cash_outs),
        "paid": _money(bet.paid),
        "settled_as": bet.verdict,
        "system": bet.system,
        "each_way": bet.each_way and "{} of {}".format(*bet.each_way.as_integer_ratio()),
        "boost": bet.boost,
        "hedges": bet.hedges,
    }


def _leg_row(leg: Leg) -> ExportRow:
    match, selection, (top, bottom) = leg.match, leg.selection, leg.odds.as_integer_ratio()
    is_decimal = 100 % bottom == 0 or Fraction(f"{top / bottom:.9g}") == leg.odds
    market = leg.market
    row: ExportRow = {
        "date": match.date.isoformat(),
        "league": match.league,
        "home": match.home,
        "away": match.away,
        "market": market,
        "selection": f"score {selection}" if market == Market.CORRECT_SCORE else str(selection),
        "odds": top / bottom,
        "exact_odds": None if is_decimal else f"{top - bottom} to {bottom}",
        "match_id": match.match_id,
        "season": match.season,
        "meeting": match.meeting,
        "kickoff": _time(match.kickoff),
        "market_name": leg.market_name,
        "typed_score": leg.typed,
        "leg_settled_as": leg.verdict,
        "in_review": _doubt(leg.doubt),
        "reviewed": _doubt(leg.dismissed),
        "statistics": _statistics(leg.statistics),
    }
    row["home_goals"], row["away_goals"] = leg.score or (None, None)
    row["model_win"], row["model_lose"] = leg.estimate or (None, None)
    row["closing_win"], row["closing_lose"] = leg.closing or (None, None)
    return row


def _doubt(doubt: Doubt | None) -> str | None:
    if doubt is None:
        return None
    score = doubt.score and score_text(doubt.score)
    parts = (doubt.reason, str(doubt.day), score, _statistics(doubt.statistics))
    return " ".join(filter(None, parts))


def _statistics(facts: MatchFacts) -> str:
    return " and ".join(f"{name} {score_text(x)}" for name, x in facts._asdict().items() if x)


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def _money(amount: Money | None) -> str | None:
    return None if amount is None else plain_money(amount)
