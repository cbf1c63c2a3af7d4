"""What a row of a file says about a bet or a movement, in a form that can be compared."""

from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from soccerbet_tui.core.ledger.bets import Bet, Status
from soccerbet_tui.core.ledger.entries import Movement, account_key
from soccerbet_tui.core.money import Money, format_money
from soccerbet_tui.core.prices.odds import Odds, format_odds
from soccerbet_tui.core.settings.settings import Settings

BetOrMovement = Bet | Movement

_NO_TIME = time(12)  # What a row with only a date is given.


class RowFacts(NamedTuple):
    """A movement has its kind as its match, and its amount as its stake."""

    day: date  # The match's.
    date: date  # Of placing.
    time: time | None
    match: str
    selection: str
    odds: tuple[Odds, ...]
    stake: Money
    account: str
    type: str
    result: tuple[Status, Money] | None  # With the profit.
    note: str
    tags: tuple[str, ...]


def facts_of(record: BetOrMovement, zone: tzinfo | None) -> RowFacts:
    account = account_key(record.account)
    if isinstance(record, Movement):
        day, clock = _local(record.at, zone)
        return RowFacts(
            day, day, clock, record.kind, "", (), record.amount, account, "", None, record.note, ()
        )
    return RowFacts(
        record.day,
        *_local(record.placed_at, zone),
        match=record.title.casefold(),
        selection=" + ".join(str(leg.selection) for leg in record.legs).casefold(),
        odds=tuple(leg.odds for leg in record.legs),
        stake=record.stake,
        account=account,
        type="paper " * record.paper + ("lay" if record.lay else "free" if record.free else "back"),
        result=(record.result, record.profit or 0) if record.result else None,
        note=record.note,
        tags=record.tags,
    )


def _local(moment: datetime, zone: tzinfo | None) -> tuple[date, time | None]:
    """To the minute, since a spreadsheet drops the seconds when it saves."""
    local = moment.astimezone(zone)
    return local.date(), None if local.time() == _NO_TIME else time(local.hour, local.minute)


def describe_facts(record: BetOrMovement, settings: Settings) -> dict[str, str]:
    """Each fact as a user reads it."""
    facts = facts_of(record, settings.zone)
    words = {
        "date": str(facts.date),
        "time": f"{facts.time:%H:%M}" if facts.time else "",
        "stake": format_money(facts.stake, settings.currency),
        "account": record.account,
        "type": facts.type,
        "note": facts.note,
        "tags": ", ".join(facts.tags),
    }
    if isinstance(record, Movement):
        return words | {"match": record.kind.capitalize()}
    profit = format_money(record.profit or 0, settings.currency, signed=True)
    return words | {
        "match": record.title,
        "selection": record.pick,
        "odds": format_odds(record.odds, settings.odds_format),
        "result": f"{record.result} {profit}" if record.result else "open",
        "commission": f"{record.commission * 100:g}%",
    }


def describe_record(record: BetOrMovement, settings: Settings) -> str:
    """`2026-02-07 Ashford v Belmont, Home, £10.00 at 2.10 with Bet365`."""
    wording = "{date} {match} of {stake}, {account}"
    if isinstance(record, Bet):
        wording = "{date} {match}, {selection}, {stake} at {odds} with {account}"
    return wording.format_map(describe_facts(record, settings))
