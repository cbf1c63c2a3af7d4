"""Sums over settled bets: in all, by group and by day."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from operator import add

from soccerbet_tui.core.ledger.bets import OFFER_TAG
from soccerbet_tui.core.ledger.entries import BetFilter, Grouping
from soccerbet_tui.core.ledger.performance import ODDS_BAND_EDGES
from soccerbet_tui.core.ledger.tallies import Tally
from soccerbet_tui.core.money import Money
from soccerbet_tui.store.database import Database
from soccerbet_tui.store.ledger.bet_versions import conditions

NO_OFFER = "no offer"
DAY_SECONDS = 86_400
# Rounded down even before 1970, where SQLite's division would round up.
SETTLED_DAY = f"(settled_at + 100000 * {DAY_SECONDS}) / {DAY_SECONDS} - 100000"
# In the order of Tally's fields.
SUMS = """
    count(*), sum(profit > 0), sum(risk), sum(profit - charged), sum(charged), sum(expected),
    count(clv), total(clv), total(clv * clv), total(1.0 * risk * risk),
    total(1.0 * risk * (profit - charged)), total(1.0 * (profit - charged) * (profit - charged))
"""

_OFFER = (
    "CASE WHEN kind = 'free' THEN 'free bets' WHEN kind = 'boost' THEN 'boosts' "
    f"WHEN instr(tags, ',{OFFER_TAG},') THEN 'hedges and qualifiers' ELSE '{NO_OFFER}' END"
)
_EPOCH = date(1970, 1, 1).toordinal()
_GROUPS: dict[Grouping, str] = {
    "month": "strftime('%Y-%m', day + 1721425)",  # An ordinal, as a Julian day.
    "league": "league",
    "market": "market",
    "bookmaker": "(SELECT name FROM accounts WHERE account = bets.account)",
    "model": "model",
    "odds": " + ".join(f"(odds >= {edge})" for edge in ODDS_BAND_EDGES),
    "tag": "tags",
    "offer": _OFFER,
}

# One step of a curve: its day's ordinal, and its bets, profit and expected profit.
Step = tuple[int, int, Money, Money]


def recount_days(records: Database, moments: Iterable[datetime]) -> None:
    days = [(day,) for day in {int(moment.timestamp()) // DAY_SECONDS for moment in moments}]
    records.connection.executemany("DELETE FROM days WHERE day = ?", days)
    records.connection.executemany(
        f"INSERT INTO days SELECT {SETTLED_DAY}, {SUMS} FROM bets WHERE counted AND NOT paper "
        f"AND settled_at >= ?1 * {DAY_SECONDS} AND settled_at < (?1 + 1) * {DAY_SECONDS} "
        "GROUP BY 1",
        days,
    )


def tally(records: Database, where: BetFilter) -> Tally:
    if where == BetFilter():
        [row] = records.query(f"SELECT {', '.join(f'sum({x})' for x in Tally._fields)} FROM days")
    else:
        clause, parameters = conditions(where)
        [row] = records.query(f"SELECT {SUMS} FROM bets WHERE counted AND {clause}", parameters)
    return Tally(*row) if row[0] else Tally()


def tallies_by(records: Database, by: Grouping, where: BetFilter) -> dict[str, Tally]:
    """An odds band is named by its place. A bet counts under each of its tags."""
    clause, parameters = conditions(where)
    sql = f"SELECT {_GROUPS[by]}, {SUMS} FROM bets WHERE counted AND {clause} GROUP BY 1"
    groups: dict[str, Tally] = defaultdict(Tally)
    for group, *sums in records.query(sql, parameters):
        for name in group.strip(",").split(",") if by == "tag" else [str(group)]:
            groups[name] = Tally(*map(add, groups[name], sums))
    return groups


def tally_by_match(records: Database, where: BetFilter) -> Tally:
    """Without offers, and with all bets on one match taken as one: they stand or fall together."""
    clause, parameters = conditions(where)
    [row] = records.query(
        f"SELECT {SUMS} FROM (SELECT sum(risk) AS risk, sum(profit) AS profit, "
        "sum(charged) AS charged, sum(expected) AS expected, avg(clv) AS clv "
        f"FROM bets WHERE counted AND risk > 0 AND {_OFFER} = '{NO_OFFER}' AND {clause} "
        "GROUP BY day, home, away)",
        parameters,
    )
    return Tally(*row) if row[0] else Tally()


def steps_by_bet(records: Database, where: BetFilter) -> list[Step]:
    clause, parameters = conditions(where)
    return records.query(
        f"SELECT {SETTLED_DAY} + {_EPOCH}, 1, profit - charged, expected FROM bets "
        f"WHERE counted AND {clause} ORDER BY settled_at, bet_id",
        parameters,
    )


def steps_by_period(records: Database, periods: int) -> list[Step]:
    """Real bets, in at most this many equal periods of days."""
    [(first, last)] = records.query("SELECT (SELECT min(day) FROM days), max(day) FROM days")
    return records.query(
        f"SELECT max(day) + {_EPOCH}, sum(bets), sum(profit), sum(expected) FROM days "
        "GROUP BY (day - ?1) * ?3 / (?2 - ?1 + 1) ORDER BY 1",
        (first, last, periods),
    )
