"""Stakes and profit between two moments, for the user's limits."""

from datetime import datetime

from soccerbet_tui.core.money import Money
from soccerbet_tui.store.database import Database


def staked_between(records: Database, start: datetime, end: datetime) -> Money:
    return records.number(
        "SELECT sum(risk) FROM bets "
        "WHERE placed_at >= ? AND placed_at < ? AND NOT paper AND status != 'void'",
        (start.timestamp(), end.timestamp()),
    )


def profit_between(records: Database, start: datetime, end: datetime) -> Money:
    return records.number(
        "SELECT sum(profit - charged) FROM bets "
        "WHERE settled_at >= ? AND settled_at < ? AND NOT paper",
        (start.timestamp(), end.timestamp()),
    )
