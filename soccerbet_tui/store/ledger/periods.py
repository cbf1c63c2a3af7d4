"""Stakes and profit between two moments, for the user's limits."""

from datetime import datetime

from soccerbet_tui.core.money import Money
from soccerbet_tui.store.database import Database


def staked_between(records: Database, start: datetime, end: datetime) -> Money:
    [(staked,)] = records.query(
        "SELECT sum(risk) FROM bets "
        "WHERE placed_at >= ? AND placed_at < ? AND NOT paper AND status != 'void'",
        (start.timestamp(), end.timestamp()),
    )
    return int(staked or 0)


def profit_between(records: Database, start: datetime, end: datetime) -> Money:
    [(profit,)] = records.query(
        "SELECT sum(profit - charged) FROM bets "
        "WHERE settled_at >= ? AND settled_at < ? AND NOT paper",
        (start.timestamp(), end.timestamp()),
    )
    return int(profit or 0)
