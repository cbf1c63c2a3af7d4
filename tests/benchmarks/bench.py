"""The data that the benchmarks run on, and the timing of one command on it."""

import csv
import io
import os
import shutil
import statistics
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.core.competitions.catalogue import COMPETITIONS
from soccerbet_tui.services.demo.opening import open_demo
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.simulated.files import World, season_files
from tests.benchmarks import app
from tests.benchmarks.ledger import make_ledger

DIVISIONS = [code for code, league in COMPETITIONS.items() if league.football_data == "main"]
SEASONS = {"simulated": 12, "tenfold": 120}  # Of 22 leagues of 24 clubs: 146,000 matches, and 10x.
BETS = {"real": 1_000, "simulated": 1_000, "tenfold": 10_000}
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
CUP_FILES = ("cups", "internationals")


class Timing(NamedTuple):
    seconds: float
    megabytes: float = 0  # Of the largest process.

    def __str__(self):
        time = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1000:.0f} ms"
        return f"{time}, {self.megabytes:,.0f} MB" if self.megabytes else time


def python(*arguments, repeats=1, interpreter=sys.executable, **addresses):
    """The median time of a whole process, and what it printed."""
    runs = []
    for _ in range(repeats):
        command = app.weighed([interpreter, *arguments])
        done = subprocess.run(command, capture_output=True, env=app.environment(**addresses))
        assert done.returncode == 0, (arguments, done.stderr[-2000:])
        runs.append(app.last_weighed())
    seconds, peaks = zip(*runs, strict=True)
    printed = done.stdout[:100_000].decode(errors="replace")
    return Timing(statistics.median(seconds), statistics.median(peaks)), printed


@cache
def loading(modules):
    """A Python that only imports these."""
    return python("-c", f"import {modules}", repeats=5)[0]


def soccerbet(folder, *arguments, as_of=app.AS_OF, **how):
    options = ("--data-dir", folder, "--as-of", as_of)
    return python("-m", "soccerbet_tui", *options, *arguments, **how)


def simulated_files(folder, seasons):
    folder.mkdir(exist_ok=True)
    files = season_files(World(DIVISIONS, clubs=24), range(2026 - seasons, 2026))
    for number, (_, content) in enumerate(files):
        (folder / f"{number}.csv").write_bytes(content)
    return [folder]


class Bench:
    """Each part is made when a row first needs it."""

    def __init__(self, size, scratch, peer_python=None):
        self.size, self.scratch, self.peer_python = size, scratch, peer_python

    @cached_property
    def files(self):
        """The season files come first."""
        if self.size == "real":
            real = Path(os.environ["SOCCERBET_REAL_DATA"])
            return [real / name for name in (*REAL_FILES, *CUP_FILES)]
        return simulated_files(self.scratch / "files", SEASONS.get(self.size, 2))

    @cached_property
    def imported(self):
        """With nothing cached but the week's forecasts. Rows use copies of it."""
        folder, now = self.scratch / self.size, parse_moment(app.AS_OF)
        if folder.exists():
            return folder
        if self.size == "demo":
            open_demo(folder, now).close()
            return folder
        soccerbet(folder, "import", *self.files)
        with closing(Workspace(folder, now)) as workspace:
            workspace.update_settings(leagues=tuple(DIVISIONS))
            make_ledger(workspace, BETS[self.size])
        return folder

    @cached_property
    def folder(self):
        """The copy that most rows share."""
        shutil.rmtree(self.scratch / "used", ignore_errors=True)
        return shutil.copytree(self.imported, self.scratch / "used")

    @contextmanager
    def fresh(self):
        with TemporaryDirectory() as scratch:
            copy = shutil.copytree(self.imported, Path(scratch, "data"))
            os.sync()  # Or the job's first commit would wait for the copy to reach the disk.
            yield copy

    @cached_property
    def match(self):
        """The row of a coming fixture, with the ids of the first few as `match_0` and so on."""
        rows = self.rows("fixtures", "--league", "E0")
        return rows[0] | {f"match_{place}": row["match_id"] for place, row in enumerate(rows)}

    def rows(self, *arguments):
        printed = soccerbet(self.folder, *arguments, "--format", "csv")[1]
        return list(csv.DictReader(io.StringIO(printed)))
