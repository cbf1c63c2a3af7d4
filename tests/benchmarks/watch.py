"""The watch on loopback: `python -m tests.benchmarks.watch round|season|start|world-cup`.

Each reads The Odds API's real replies from SOCCERBET_REAL_DATA.
"""

import csv
import gzip
import json
import os
import random
import resource
import sys
import threading
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from soccerbet_tui.core.clock import UK, parse_moment
from soccerbet_tui.core.prices.odds import parse_odds
from soccerbet_tui.core.prices.snapshots import Snapshot
from soccerbet_tui.core.process import tune_process
from soccerbet_tui.services.demo.opening import open_demo
from soccerbet_tui.services.prices.live_links import keep_snapshot
from soccerbet_tui.services.watch.rounds import tidy, watch_once
from soccerbet_tui.services.week.tip_log import live_record, logged_tips
from soccerbet_tui.services.week.value import find_value
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.providers.odds_api import OddsApi
from soccerbet_tui.sources.providers.odds_replies import read_odds, venue_key
from soccerbet_tui.store.live.links import LiveEventLink, save_link
from soccerbet_tui.store.live.snapshots import add_lines
from tests.benchmarks import app
from tests.odds_replies import book, event, market
from tests.odds_service import OddsService
from tests.server import Server

HOUR = timedelta(hours=1)
REPLIED = datetime(2026, 8, 21, 5, 53, tzinfo=UTC)


def real(name):
    return Path(os.environ["SOCCERBET_REAL_DATA"], "odds-api", name)


def serve(listing, quota):
    server = Server()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ["SOCCERBET_ODDS_API_URL"] = server.url
    return OddsService(server, listing, quota)


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def real_entries():
    replies = sorted(real("2026-08").glob("*08-21*"))
    entries = [entry for path in replies for entry in json.loads(path.read_text())]
    return sorted(entries, key=lambda each: -len(each["bookmakers"]))[:30]


def _reply(code, entries, late):
    """Real matches under invented names, as if fetched that much later."""
    renamed = []
    for n, entry in enumerate(entries):
        text = json.dumps(entry | {"id": f"{code}{n}", "commence_time": f"{REPLIED + 32 * HOUR}"})
        for side, letter in (("home", chr(65 + n)), ("away", chr(75 + n))):
            text = text.replace(json.dumps(entry[f"{side}_team"]), f'"{code} {side} {letter * 4}"')
        renamed.append(text.replace("2026-08-21T05", f"2026-08-21T{5 + late:02}"))
    return f"[{','.join(renamed)}]"


def judged_round(workspace):
    """Forty competitions of ten matches, each with a real match's 50 bookmakers."""
    codes, samples = (*OddsApi.leagues, "EC", "SC1")[:40], real_entries()
    own = ("skybet", "betfred", "betfair")
    for late, books in enumerate(((), (), (), own, own)):
        workspace.update_settings(leagues=codes, books=books)
        replies = {code: _reply(code, samples[n % 3 :: 3], late) for n, code in enumerate(codes)}
        now = REPLIED + late * HOUR
        then, began = workspace.replaying(now), time.process_time()
        for code, text in replies.items():
            events = read_odds(code, json.loads(text), now)
            keep_snapshot(then, Snapshot(OddsApi.name, code, now, events))
        stored = time.process_time()
        board = find_value(then, codes, extras=False)
        print(
            f"{board.priced} matches: {(stored - began) / len(codes) * 1000:.0f} ms to read and "
            f"store each reply, judged in {time.process_time() - stored:.2f} s, "
            f"{len(board.value)} value"
        )
        del board


def season(workspace, looks=24):
    """Ten matches a week for 38 weeks, with a tenth of 50 bookmakers' prices moving at each look.

    Storage is in proportion to the leagues, so one is simulated.
    """
    chance, prices = random.Random(1), workspace.prices
    samples = read_odds("E0", real_entries(), REPLIED)
    workspace.update_settings(leagues=("E0",))
    for week in range(38):
        kickoff = REPLIED + timedelta(weeks=week)
        for sample in chance.sample(samples, 10):
            link = LiveEventLink(OddsApi.name, sample._replace(kickoff=kickoff), f"{week}")
            link_id, lines = save_link(prices, link), sample.lines
            for look in range(looks, 0, -1):
                at = kickoff - 72 * HOUR * (look / looks) ** 2
                lines = [_moved(line, at, chance) for line in lines]
                add_lines(prices, link_id, lines, at, at - HOUR)
        tidy(workspace.replaying(kickoff + 72 * HOUR))
        if week in (0, 37):
            prices.query("PRAGMA wal_checkpoint(TRUNCATE)")
            size = prices.path.stat().st_size / 1e6
            print(f"Week {week + 1}: {size:.2f} MB stored, {megabytes()} MB held")


def start(workspace, matches=40 * 380, runs=3):
    """First paint in the demo, without and with a season's snapshots and live scores."""
    now = parse_moment(app.AS_OF)
    demo = open_demo(workspace.folder / "demo", now)
    [sample] = read_odds("E0", real_entries()[:1], REPLIED)
    for count in (0, matches):
        with demo.prices.transaction() as connection:
            for n in range(count):
                kickoff = now - 72 * HOUR - n * HOUR / 2
                link = LiveEventLink(OddsApi.name, sample._replace(kickoff=kickoff), f"{n}")
                link_id, at = save_link(demo.prices, link), int(kickoff.timestamp())
                rows = [(link_id, at + 900 * step) for step in range(12)]
                filler = "INSERT INTO snapshots VALUES (NULL, ?, ?, zeroblob(500))"
                connection.executemany(filler, rows)
                connection.executemany("INSERT INTO states VALUES (?, ?, '', 0, 0, 'HT')", rows)
        demo.prices.query("PRAGMA wal_checkpoint(TRUNCATE)")
        ours, bare = app.first_paint(demo.folder, runs=runs)
        size = demo.prices.path.stat().st_size / 1e6
        print(f"{size:.0f} MB of history: {ours * 1000:.0f} ms, {ours / bare:.2f}x a bare app")


def _moved(line, at, chance):
    odds = line.odds
    if chance.random() < 0.1:
        odds = tuple(max(round(x * chance.uniform(0.98, 1.02), 2), 1.01) for x in odds)
    return line._replace(odds=odds, seen_at=at - timedelta(seconds=chance.randrange(120)))


class WorldCup:
    """The American series holds only changes. A European snapshot is whole, and lasts minutes."""

    def __init__(self):
        self.changes, european = (
            sorted(csv.DictReader(gzip.open(real(f"world-cup-2026-{n}.csv.gz"), "rt")), key=_at)  # noqa: SIM115
            for n in ("us-changes", "eu-books")
        )
        self.european = {at: list(rows) for at, rows in groupby(european, _at)}
        self.kickoffs = {row["event_id"]: _at(row, "commence_time") for row in self.changes}
        self._latest, self._read = {}, 0
        self.offered = set()

    def listing(self, league, now):
        while self._read < len(self.changes) and _at(row := self.changes[self._read]) <= now:
            price = _decimal(row["price"])
            key = row["event_id"], row["bookmaker"], row["market"], row["outcome"]
            self._latest[key] = row | {"price": price, "last_update": ""}
            self._read += 1
        events = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
        rows = [r for r in self._latest.values() if self.kickoffs[r["event_id"]] > now - 2 * HOUR]
        newest = {}
        for row in (*sorted(rows, key=_at), *self.european.get(now, ())):
            events[row["event_id"]][row["bookmaker"]][row["market"]].append(row)
            newest[row["event_id"]] = row
        self.offered = set()
        return [self._event(newest[key], books, now) for key, books in events.items()]

    def _event(self, newest, books, now):
        clubs, kickoff = (newest["home"], newest["away"]), newest["commence_time"]
        listed = []
        for name, markets in books.items():
            quoted = []
            for key, rows in markets.items():
                sides = [(r["outcome"], float(r["price"]), float(r["point"] or 0)) for r in rows]
                quoted.append(
                    market(key, *sides, updated=rows[0]["last_update"] or now.isoformat())
                )
                if parse_moment(kickoff) > now:
                    day = parse_moment(kickoff).astimezone(UK).date()
                    self.offered |= {(day, venue_key(name), price) for _, price, _ in sides}
            listed.append(book(name, *quoted))
        return event(*listed, kickoff=kickoff, clubs=clubs, id=newest["event_id"])


@cache
def _decimal(american):
    return round(float(parse_odds(f"{int(american):+}")), 3)


def _at(row, name="snapshot_at"):
    return datetime.fromisoformat(row[name])


def world_cup(workspace):
    """A round at each European snapshot, ten minutes before each kick-off, and during some."""
    series = WorldCup()
    workspace.update_settings(
        leagues=("E0",), odds_api_key="k", monthly_credits=10**6, timezone="America/Denver"
    )
    workspace.update_settings(model="market")
    service = serve(series.listing, 10**6)
    starts = sorted(set(series.kickoffs.values()))
    moments = {*(at - HOUR / 6 for at in starts), *(at + HOUR / 3 for at in starts[::10])}
    moments.update(series.european)
    subjects, offered = [], set()
    for service.now in sorted(moments):
        then, spent = workspace.replaying(service.now), service.spent.total()
        done = watch_once(then)
        assert not done.troubles, done.troubles
        offered = series.offered if service.spent.total() > spent else offered
        subjects += [alert.subject for alert in done.alerts]
        logged = logged_tips(then) if done.alerts else []
        tips = {f"value {tip.claim.match_id} {tip.claim.bet}": tip for tip in logged}
        print(f"{service.now:%d %b %H:%M}: {len(subjects)} alerts", file=sys.stderr)
        for claim, match, *_ in (tips[alert.subject] for alert in done.alerts):
            assert match.kickoff > service.now, claim
            assert (match.date, claim.book, claim.odds) in offered, claim
    assert len(subjects) == len(set(subjects))
    end = workspace.replaying(service.now + 24 * HOUR)
    closed = sum(tip.clv is not None for tip in logged_tips(end))
    print(f"{len(moments)} rounds, {len(subjects)} alerts, {closed} closed: {live_record(end)}")


if __name__ == "__main__":
    tune_process()
    benchmarks = {"round": judged_round, "season": season, "start": start, "world-cup": world_cup}
    with TemporaryDirectory() as folder:
        fresh = Workspace(Path(folder))
        fresh.update_settings(timezone="Europe/London")
        benchmarks[sys.argv[1]](fresh)
