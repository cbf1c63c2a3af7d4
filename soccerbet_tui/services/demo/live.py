"""The demo's prediction market: prices that drift from Friday's to the close, and live scores."""

import csv
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from soccerbet_tui.core.competitions import cutoff
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.prices.books import POLYMARKET
from soccerbet_tui.core.prices.order_books import OrderBook, market_lines, why_ignored
from soccerbet_tui.core.prices.snapshots import LiveEvent, LiveScore, Snapshot
from soccerbet_tui.services.demo.leagues import WORLD
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.simulated.calendar import opening_year
from soccerbet_tui.sources.simulated.files import season_files
from soccerbet_tui.store.live.snapshots import lines_over_time
from soccerbet_tui.store.matches import list_matches

_STEP = timedelta(hours=6)
_THIN_SHARE = 0.2
_DEEP, _THIN = 100_000, 300  # Dollars.
_NOISE = 0.004  # In probability.
_COLUMNS = {(Market.RESULT, 0.0): ("H", "D", "A"), (Market.TOTALS, 2.5): (">2.5", "<2.5")}
_BREAK = 15  # Minutes.

FeedRow = dict[str, str]


def simulated_snapshots(workspace: Workspace, leagues: Sequence[str]) -> Iterator[Snapshot]:
    """Each league's for now, after any that a watch would have fetched earlier in the round."""
    now, today = workspace.clock.now(), workspace.clock.today()
    first, last = cutoff.round_start(today), cutoff.round_end(today)
    years = sorted({opening_year(first), opening_year(last)})
    rows = {
        (row["Div"], row["Date"], row["HomeTeam"]): row
        for _, content in season_files(replace(WORLD, slip_round=None), years)
        for row in csv.DictReader(content.decode().splitlines())
    }
    opened = cutoff.collected_at(today)
    for league in leagues:
        played = [
            (match, row)
            for match in list_matches(workspace.cache, workspace.clock, [league], first, last)
            if (row := rows.get((league, f"{match.date:%d/%m/%Y}", match.home)))
        ]
        stored = (lines_over_time(workspace.prices, match.match_id, now) for match, _ in played)
        newest = max((at for times in stored for at in times), default=opened)
        steps = (opened + step * _STEP for step in range((now - opened) // _STEP + 1))
        for at in (*(at for at in steps if newest < at < now), now):
            events = [
                _event(match, row, opened, at)
                for match, row in played
                if not match.score or at < now
            ]
            coming = [event for event in events if event.kickoff > at]
            started = [event for event in events if event.kickoff <= at == now]
            yield Snapshot(POLYMARKET, league, at, coming, started)


def _event(match: Match, row: FeedRow, opened: datetime, at: datetime) -> LiveEvent:
    kickoff = cutoff.starts_at(match.date, match.kickoff)
    event = LiveEvent(match.match_id, match.league, match.home, match.away, kickoff)
    if kickoff <= at:
        return event._replace(score=_score(match, row, (at - kickoff) // timedelta(minutes=1)))
    share = (at - opened) / (kickoff - opened) if at > opened else 0.0
    depth = _THIN if random.Random(match.match_id).random() < _THIN_SHARE else _DEEP
    chance = random.Random(f"{match.match_id} {at:%j %H}")
    for (market, line), names in _COLUMNS.items():
        early, close = (_fair(row, f"BFE{when}", names) for when in ("", "C"))
        mids = [
            a + share * (b - a) + chance.gauss(0, _NOISE) for a, b in zip(early, close, strict=True)
        ]
        bids = [int(100 * mid / sum(mids)) / 100 for mid in mids]
        books = [OrderBook(bid, bid + 0.01, depth, depth, at) for bid in bids]
        if ignored := why_ignored(books, at):
            return event._replace(lines=(), ignored=ignored)
        event = event._replace(lines=(*event.lines, *market_lines(market, line, books)))
    return event


def _fair(row: FeedRow, prefix: str, names: Sequence[str]) -> list[float]:
    implied = [1 / float(row[prefix + name]) for name in names]
    return [each / sum(implied) for each in implied]


def _score(match: Match, row: FeedRow, elapsed: int) -> LiveScore:
    """The simulated goals of each half, at minutes that never change."""
    minute = min(elapsed if elapsed <= 45 else max(elapsed - _BREAK, 45), 90)
    chance, goals = random.Random(match.match_id), []
    for side in "HA":
        early, total = int(row[f"HT{side}G"]), int(row[f"FT{side}G"])
        scored = (chance.randint(1, 45) + 45 * (goal >= early) for goal in range(total))
        goals.append(sum(when <= minute for when in scored))
    return LiveScore((goals[0], goals[1]), "HT" if 45 < elapsed <= 45 + _BREAK else f"{minute}'")
