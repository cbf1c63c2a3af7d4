"""Every feature, through the command line and the app, on four sizes of data.

    SOCCERBET_REAL_DATA=FOLDER python -m tests.benchmarks [demo] [real] [simulated] [tenfold]

It prints Markdown tables. Each command is a whole process, timed with its peak memory.
"""

import csv
import io
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.services.demo.opening import open_demo
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.simulated.files import World, season_files
from tests.benchmarks import app
from tests.benchmarks.importing import DIVISIONS
from tests.benchmarks.ledger import make_ledger

SEASONS = {"simulated": 12, "tenfold": 120}  # Of 22 leagues of 24 clubs: 146,000 matches, and 10x.
BETS = {"real": 1_000, "simulated": 1_000, "tenfold": 10_000}
SEASON = ("--league", "E0", "--from", "2024-08-01", "--to", "2025-06-30")
REAL_FILES = (
    "football-data/mmz4281",
    "football-data/new",
    "football-data/new-old-layout",
    "football-data/fixture-snapshots",
    "football-data/workbooks",
    "football-data/fixtures.csv",
    "football-data/new_league_fixtures.csv",
    "openfootball",
    "fivethirtyeight",
    "footystats",
    "fifa",
)


class Bench:
    def __init__(self, scratch):
        self.scratch, self.folder = scratch, scratch / "data"
        self.rows = {}

    def run(self, *arguments, as_of=app.AS_OF):
        """Seconds, peak MB and what it printed."""
        options = ("--data-dir", self.folder, "--as-of", as_of)
        command = [sys.executable, "-m", "soccerbet_tui", *options, *arguments]
        done = subprocess.run(app.weighed(command), capture_output=True, env=ENVIRONMENT)
        assert done.returncode == 0, (arguments, done.stderr[-2000:])
        return *app.last_weighed(), done.stdout[:100_000].decode(errors="replace")

    def time(self, label, *arguments, repeats=1, **options):
        seconds, peaks, _ = zip(
            *(self.run(*arguments, **options) for _ in range(repeats)), strict=True
        )
        self.rows[label] = f"{statistics.median(seconds):.2f} s, {max(peaks):,.0f} MB"
        print(f"  {label}: {self.rows[label]}", file=sys.stderr)


ENVIRONMENT = app.environment()


def fill(bench, size):
    if size == "demo":
        open_demo(bench.folder, parse_moment(app.AS_OF)).close()
        return
    if size == "real":
        paths = [Path(os.environ["SOCCERBET_REAL_DATA"], name) for name in REAL_FILES]
    else:
        paths = [bench.scratch / "files"]
        paths[0].mkdir()
        files = season_files(World(DIVISIONS, clubs=24), range(2026 - SEASONS[size], 2026))
        for number, (_, content) in enumerate(files):
            (paths[0] / f"{number}.csv").write_bytes(content)
    bench.time("`import` everything", "import", *paths)
    bench.time("`import` again, unchanged", "import", *paths)
    workspace = Workspace(bench.folder, parse_moment(app.AS_OF))
    workspace.update_settings(leagues=tuple(DIVISIONS))
    make_ledger(workspace, BETS[size])
    workspace.close()


def time_first_opening(bench):
    """On a copy, since the app works out and keeps its model's track record."""
    copy = shutil.copytree(bench.folder, bench.scratch / "copy")
    app.warmed(copy, app.AS_OF, weigh=True).close()
    seconds, peak = app.last_weighed()
    bench.rows["App: first opening, to its track record"] = f"{seconds:.1f} s, {peak:,.0f} MB"
    shutil.rmtree(copy)


def time_commands(bench):
    # `import` has priced the week of AS_OF, so an earlier one stands for new results.
    bench.run("value", as_of="2026-01-23T17:00")
    bench.time("`value`, after a week's new results", "value", as_of="2026-01-30T17:00")
    bench.run("value")
    bench.time("`value`, cached", "value", repeats=3)
    bench.time("`fixtures`, cached", "fixtures", repeats=3)
    listed = bench.run("fixtures", "--league", "E0", "--format", "csv")[2]
    match = next(csv.DictReader(io.StringIO(listed)))
    price = (match["match_id"], "home", "--odds", "2.1")
    pairing = ("--league", "E0", "--home", match["away"], "--away", match["home"])
    bench.time("`--help`", "--help", repeats=5)
    bench.time("`balance`", "balance", repeats=5)
    bench.time("`bet list`", "bet", "list", repeats=5)
    bench.time("`bet add`", "bet", "add", *price, "--stake", "5", "--account", "Bet365", repeats=5)
    bench.time("`quote`", "quote", *price, "--book", "Bet365", repeats=3)
    bench.time("`settle`", "settle", repeats=3)
    bench.time("`report`", "report", repeats=3)
    bench.time("`export`", "export")
    bench.time("`price` a pairing", "price", *pairing)
    bench.time("`simulate`", "simulate", "--league", "E0")
    bench.time("`forecast` a season", "forecast", *SEASON)
    models = ("--model", "blend", "--model", "dixon-coles", "--model", "rankings")
    bench.time("`compare` three models on it", "compare", *SEASON, *models)
    bench.time("`backtest` everything", "backtest", "--from", "1900-01-01", "--to", "2026-02-01")
    bench.time("`matches`, all as CSV", "matches", "--format", "csv")
    bench.time("`check`", "check")


def time_app(bench):
    ours, bare = app.first_paint(bench.folder)
    bench.rows["App: first paint"] = f"{ours * 1000:.0f} ms, {ours / bare:.2f}x bare"
    times, peak = app.key_times(bench.folder, repeats=3)
    print(f"  {bench.rows['App: first paint']}, {peak:.0f} MB", file=sys.stderr)
    for name, seconds in (times | app.busy_key_times(bench.folder)).items():
        median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
        bench.rows[f"App: {name}"] = f"{median:.0f} / {worst:.0f} ms"
    bench.rows["App: peak memory"] = f"{peak:.0f} MB"


def main(sizes):
    results = {}
    for size in sizes:
        print(size, file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(Path(scratch))
            fill(bench, size)
            time_first_opening(bench)
            time_commands(bench)
            time_app(bench)
            results[size] = bench.rows
    print(f"| | {' | '.join(sizes)} |\n|---|{'--:|' * len(sizes)}")
    for label in max(results.values(), key=len):
        print(f"| {label} | {' | '.join(rows.get(label, '') for rows in results.values())} |")


if __name__ == "__main__":
    real = ["real"] if os.environ.get("SOCCERBET_REAL_DATA") else []
    main(sys.argv[1:] or ["demo", *real, *SEASONS])
