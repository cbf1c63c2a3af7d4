"""Each feature's rows: a function of the bench that yields them."""

import json
import re
import shlex
import statistics
import sys
from contextlib import closing
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from soccerbet_tui.services.workspace import Workspace
from tests.benchmarks import app, histories, peer
from tests.benchmarks.bench import Timing, loading, python, soccerbet
from tests.benchmarks.ledger import make_ledger

PLAIN, ARRAYS = "click, sqlite3", "click, sqlite3, numpy"
SEASON = "--league E0 --from 2024-08-01 --to 2025-06-30"
BUILDER = "--selection home --selection 'over 2.5' --selection 'corners over 9.5'"
LEGS = " ".join(f"--leg {{match_{place}}} home 2.1" for place in range(4))
READ_CSV = """
import pathlib, statistics, sys, time, pandas
def read_all():
    start = time.perf_counter()
    for file in pathlib.Path(sys.argv[1]).rglob("*.csv"):
        pandas.read_csv(file, encoding="latin1", on_bad_lines="skip")
    return time.perf_counter() - start
print(statistics.median(read_all() for _ in range(3)))
"""
IMPORT = """
import pathlib, sys, time
from soccerbet_tui.services.files.importing import import_paths
from soccerbet_tui.services.workspace import Workspace
start = time.perf_counter()
assert not import_paths(Workspace(pathlib.Path(sys.argv[1])), [sys.argv[2]]).failed
print(time.perf_counter() - start)
"""
API = """
import sys
from soccerbet_tui import api
api.connect(sys.argv[1], as_of=sys.argv[2]).value()
"""
DUMP = """
import csv, sqlite3, sys
csv.writer(sys.stdout).writerows(sqlite3.connect(sys.argv[1]).execute(
    "SELECT match_id, league, season, day, kickoff, home, away, home_goals, away_goals"
    " FROM matches WHERE league IN (SELECT value FROM json_each(?))"
    " ORDER BY day, kickoff, match_id", sys.argv[2:]))
"""

# The command, and what its baseline imports. These are the median of three runs.
QUICK = {
    "`--help`": ("--help", PLAIN),
    "`fixtures`, cached": ("fixtures", PLAIN),
    "`value`, cached": ("value", ARRAYS),
    "`quote`": ("quote {match_id} home --odds 2.1 --book Bet365", PLAIN),
    "`prices`": ("prices {match_id}", PLAIN),
    "`price --goals`": ("price --goals 1.5 1.1", PLAIN),
    "`balance`": ("balance", PLAIN),
    "`bet add`": ("bet add {match_id} home --odds 2.1 --stake 5 --account Bet365", PLAIN),
    "`bet list`": ("bet list", PLAIN),
    "`settle`": ("settle", PLAIN),
    "`report`": ("report", PLAIN),
    "`tips`": ("tips", PLAIN),
    "`alias`": ("alias", PLAIN),
    "`deposit`": ("deposit 10 --account Bet365", PLAIN),
    "`account reconcile`": ("account reconcile 500 --account Bet365", PLAIN),
    "`undo`": ("undo", PLAIN),
    "`bet system`, a Lucky 15": (f"bet system lucky15 {LEGS} --stake 1 --account Bet365", PLAIN),
    "`target add`": ("target add {match_id} home --odds 3", PLAIN),
    "`leagues`": ("leagues", PLAIN),
    "`settings`": ("settings", PLAIN),
    "`model list`": ("model list", PLAIN),
}
# These run once, since a second run would find the answer saved.
ONCE = {
    "`export`": ("export", PLAIN),
    "`backup`": ("backup", PLAIN),
    "`check`": ("check", PLAIN),
    "`watch --plan`": ("watch --plan", ARRAYS),
    "`price` a pairing": ("price --league E0 --home {away} --away {home}", ARRAYS),
    "`price` a builder": (f"price --match {{match_id}} {BUILDER}", ARRAYS),
    "`research`": ("research {match_id}", ARRAYS),
    "`club`": ("club {home}", ARRAYS),
    "`clubs`": ("clubs --league E0", ARRAYS),
    "`ranking`": ("ranking", ARRAYS),
    "`simulate`": ("simulate --league E0", ARRAYS),
    "`forecast` a season": (f"forecast {SEASON}", ARRAYS),
    "`compare` three models on it": (
        f"compare {SEASON} --model blend --model dixon-coles --model rankings",
        ARRAYS,
    ),
    "`backtest` a system on it": (f"backtest {SEASON} --where 'position <= 10' --save Top", ARRAYS),
    "`system qualifiers`": ("system qualifiers", ARRAYS),
}
ON_REAL_DATA = {
    "`forecast` a Champions League": "forecast --league UCL --from 2024-07-01 --to 2025-06-30",
    "`reproduce poisson`": "reproduce poisson",
}


class Row(NamedTuple):
    label: str
    ours: Timing
    baseline: str
    theirs: Timing
    target: str = ""
    remark: str = ""

    def __str__(self):
        ratio = self.ours.seconds / self.theirs.seconds
        times = f"{ratio:.2f}x" if ratio >= 0.5 else f"1/{1 / ratio:.0f}"
        baseline = f"{self.baseline}, {Timing(self.theirs.seconds)}"
        return f"| {self.label} | {self.ours}{self.remark} | {baseline} | {times} | {self.target} |"


def beside_loading(label, ours, modules=ARRAYS, target=""):
    return Row(label, ours, "NumPy" if modules == ARRAYS else "Python", loading(modules), target)


def command(label, text, modules, repeats, bench):
    words = [word.format_map(bench.match) if "{" in word else word for word in shlex.split(text)]
    yield beside_loading(label, soccerbet(bench.folder, *words, repeats=repeats)[0], modules)


@cache
def read_csv(bench):
    """Without the time to load pandas."""
    return "`read_csv`", Timing(float(python("-c", READ_CSV, bench.files[0])[1]))


def importing(bench):
    with TemporaryDirectory() as folder:
        for label, target in (("Import the season files", "4x"), ("The same, unchanged", "1 s")):
            process, printed = python("-c", IMPORT, folder, bench.files[0])
            yield Row(label, process._replace(seconds=float(printed)), *read_csv(bench), target)


def matches(bench):
    ours = soccerbet(bench.folder, "matches", "--format", "csv")[0]
    with closing(Workspace(bench.folder)) as workspace:
        leagues = json.dumps(workspace.settings.leagues)
        theirs = python("-c", DUMP, workspace.cache.path, leagues)[0]
    yield Row("`matches`, all as CSV", ours, "Raw rows", theirs, "60 MB")


def new_results(bench):
    # The import has priced the week of AS_OF, so an earlier one stands for new results.
    soccerbet(bench.folder, "value", as_of="2026-01-23T17:00")
    ours = soccerbet(bench.folder, "value", as_of="2026-01-30T17:00")[0]
    yield beside_loading("`value`, after a week's new results", ours, target="1 s")


def on_real_data(label, text, bench):
    if bench.size == "real":
        yield from command(label, text, ARRAYS, 1, bench)


def downloads(bench):
    """From a server on loopback, so this is all but the waiting."""
    with TemporaryDirectory() as scratch, app.mirror(Path(scratch), app.AS_OF) as address:
        run = partial(soccerbet, Path(scratch, "data"), football_data=address)
        Path(scratch, "site", "fixtures.csv").write_text("Div,Date,Time,HomeTeam,AwayTeam\n")
        leagues = [f"--league={code}" for code in app.DOWNLOADED]
        yield beside_loading("`sync` five leagues' five seasons", run("sync", *leagues)[0])
        yield beside_loading("`sync` with nothing new", run("sync")[0])
        yield beside_loading("`watch --once`", run("watch", "--once")[0])


def moving_the_ledger(bench):
    with TemporaryDirectory() as scratch:
        sheet, run = Path(scratch, "bets.csv"), partial(soccerbet, Path(scratch, "data"))
        soccerbet(bench.folder, "export", sheet)
        yield beside_loading("`import` an exported ledger", run("import", sheet)[0], PLAIN)
        run("backup", backup := Path(scratch, "backup.sqlite"))
        yield beside_loading("`restore`", run("restore", backup)[0], PLAIN)


def hedge(bench):
    terms = ("--odds", "2.1", "--stake", "5", "--account", "Bet365")
    soccerbet(bench.folder, "bet", "add", bench.match["match_id"], "draw", *terms)
    bet_id = max(int(row["bet_id"]) for row in bench.rows("bet", "list"))
    yield from command("`hedge`", f"hedge {bet_id} --odds 2", PLAIN, 3, bench)


def api(bench):
    ours = python("-c", API, bench.folder, app.AS_OF, repeats=3)[0]
    yield Row("`value` from Python", ours, "pandas", loading("pandas"))


def whole_history(label, arguments, target, bench):
    with bench.fresh() as folder, histories.measured() as cost:
        soccerbet(folder, *arguments)
    yield Row(label, Timing(cost.seconds, cost.megabytes), *read_csv(bench), target)


def first_opening(bench):
    with bench.fresh() as folder, histories.measured() as cost:
        terminal = app.launch(folder, app.AS_OF)
        seconds = terminal.wait_for(r"a month|no track record|no tips")
        terminal.close()
    yield Row("First opening, to its record", Timing(seconds, cost.megabytes), *read_csv(bench))


def dixon_coles(bench):
    if bench.size == "demo":  # It has too few seasons.
        return
    if not (bench.peer_python or find_spec("penaltyblog")):
        print("Dixon-Coles needs the `bench` extra, or --peer-python.", file=sys.stderr)
        return
    costs = histories.refit_costs(bench.imported, peer.LEAGUE, bench.peer_python or sys.executable)
    ours, theirs = (Timing(cost.seconds, cost.megabytes) for cost in costs)
    yield Row("Seven seasons of Dixon-Coles", ours, "penaltyblog", theirs, "1/45")


def watch_round(bench):
    if bench.size == "real":
        process, printed = python("-m", "tests.benchmarks.watch", "round")
        seconds = statistics.median(map(float, re.findall(r"judged in ([\d.]+) s", printed)))
        yield beside_loading("Judge a watch's 400 matches", process._replace(seconds=seconds))


def many_bets(bench):
    with TemporaryDirectory() as folder:
        with closing(Workspace(Path(folder))) as workspace:
            make_ledger(workspace, 100_000)
        for text in ("balance", "bet list", "report"):
            ours, theirs = (
                soccerbet(each, *text.split(), repeats=3)[0] for each in (folder, bench.folder)
            )
            yield Row(f"`{text}`, 100,000 bets", ours, "The usual ledger", theirs)


def first_paint(bench):
    ours, bare = app.first_paint(bench.folder, runs=31)
    yield Row("First paint", Timing(ours), "Textual", Timing(bare), "1.3x")


def key_rows(times):
    bare = Timing(app.bare_key())
    for name, seconds in times.items():
        median, worst = Timing(statistics.median(seconds)), Timing(max(seconds))
        yield Row(f"Key: {name}", median, "Textual", bare, "50 ms", f", worst {worst}")


def keys(bench):
    yield from key_rows(app.key_times(bench.folder, repeats=2)[0])


def busy_keys(bench):
    yield from key_rows(app.busy_key_times(bench.imported))


FEATURES = {
    "import": importing,
    "matches": matches,
    "value, new results": new_results,
    **{label: partial(command, label, *row, 3) for label, row in QUICK.items()},
    "hedge": hedge,
    **{label: partial(command, label, *row, 1) for label, row in ONCE.items()},
    **{label: partial(on_real_data, label, text) for label, text in ON_REAL_DATA.items()},
    "sync, watch --once": downloads,
    "ledger file, restore": moving_the_ledger,
    "api": api,
    "watch round": watch_round,
    "backtest everything": partial(
        whole_history, "`backtest` everything", histories.EVERYTHING, "250 MB"
    ),
    "forecast everything": partial(
        whole_history,
        "`forecast` everything, as CSV",
        ("forecast", *histories.ALL_DATES, "--format=csv"),
        "",
    ),
    "compare everything": partial(
        whole_history,
        "`compare` two models on everything",
        ("compare", *histories.ALL_DATES, "--model=blend", "--model=poisson"),
        "",
    ),
    "backtest reference": partial(
        whole_history, "`backtest` the reference set", histories.REFERENCE, ""
    ),
    "dixon-coles": dixon_coles,
    "first opening": first_opening,
    "first paint": first_paint,
    "idle keys": keys,
    "busy keys": busy_keys,
}
ONLY_BY_NAME = {"many bets": many_bets}
