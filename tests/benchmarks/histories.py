"""Whole-history jobs with nothing cached, each beside its baseline.

    SOCCERBET_REAL_DATA=FOLDER python -m tests.benchmarks.histories --release SOURCE [--tenfold]

SOURCE is a checkout of the release to compare with. Memory is the peak of all of a job's
processes together, read from Linux's /proc. The rows of Dixon-Coles need the `bench` extra.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click

from soccerbet_tui.services.workspace import Workspace
from tests.benchmarks import app, peer, reference
from tests.benchmarks.bench import DIVISIONS, REAL_FILES, SEASONS, simulated_files

HERE = Path(__file__).parents[2]
ALL_DATES = ("--from=1900-01-01", "--to=2026-02-01")
EVERYTHING = ("backtest", *ALL_DATES)
REFERENCE = ("backtest", f"--from={reference.FIRST}", f"--to={reference.LAST}")
REFERENCE += tuple(f"--league={code}" for code in reference.LEAGUES)
ROWS = ("everything", "opening", "reference", "dixon-coles")


@dataclass
class Cost:
    seconds: float = 0.0
    cpu: float = 0.0
    megabytes: float = 0.0

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.cpu:.2f} s of CPU, {self.megabytes:,.0f} MB"


def descendants(pid):
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield child
            yield from descendants(child)


def resident_megabytes():
    pages = (Path(f"/proc/{pid}/statm").read_text().split()[1] for pid in descendants(os.getpid()))
    return sum(map(int, pages)) * resource.getpagesize() / 2**20


@contextmanager
def measured():
    """The cost of the processes that start and end inside it."""
    cost, ended = Cost(), threading.Event()

    def weigh():
        while not ended.wait(0.1):
            with suppress(OSError):  # One has just ended.
                cost.megabytes = max(cost.megabytes, resident_megabytes())

    threading.Thread(target=weigh, daemon=True).start()
    started, cpu = time.perf_counter(), sum(os.times()[2:4])
    yield cost
    ended.set()
    cost.seconds = cost.seconds or time.perf_counter() - started
    cost.cpu = sum(os.times()[2:4]) - cpu


def python(*arguments, interpreter=sys.executable):
    done = subprocess.run([interpreter, *arguments], capture_output=True, env=app.environment())
    assert done.returncode == 0, done.stderr[-2000:]


def run(folder, *arguments):
    python("-m", "soccerbet_tui", "--data-dir", folder, *arguments)


def imported(source, folder, paths):
    """The folder, filled by that source unless it is there already."""
    if not (folder / "settings.toml").exists():
        with chdir(source):
            run(folder, "import", *paths())
        (folder / "settings.toml").write_text(f"leagues = {DIVISIONS}\n")
    return folder


@contextmanager
def fresh(source, folder):
    """A copy of the folder, to use from that source once its modules are compiled."""
    with tempfile.TemporaryDirectory() as scratch, chdir(source):
        python("-m", "compileall", "-q", "soccerbet_tui")
        copy = shutil.copytree(folder, Path(scratch, "data"))
        run(copy, "forecast", "--from=1901-01-01", "--to=1901-01-01")
        os.sync()  # Or the job's first commit would wait for the copy to reach the disk.
        yield copy


def command_cost(source, folder, *arguments):
    with fresh(source, folder) as copy, measured() as cost:
        run(copy, *arguments)
    return cost


def opening_cost(source, folder):
    with fresh(source, folder) as copy, measured() as cost:
        terminal = app.launch(copy, app.AS_OF)
        cost.seconds = terminal.wait_for(r"a month|here: claimed|no track record|no tips", 600)
        terminal.rest(quiet=3)  # Until its spare workers have ended, so that their time counts.
        terminal.close()
    return cost


def peer_cost(folder, league, interpreter):
    with fresh(HERE, folder) as copy:
        matches = peer.save_rounds(peer.played_matches(Workspace(copy), league), copy)
        python("-c", "import penaltyblog", interpreter=interpreter)
        with measured() as cost:
            python("-c", peer.PEER_REFITS, matches, interpreter=interpreter)
    return cost


def refit_costs(folder, league, interpreter):
    """Ours, as the median of three, and penaltyblog's."""
    ours = [command_cost(HERE, folder, *peer.refits(league)) for _ in range(3)]
    return sorted(ours, key=lambda cost: cost.seconds)[1], peer_cost(folder, league, interpreter)


def show(job, ours, baseline, theirs, target):
    ratios = f"{theirs.seconds / ours.seconds:.2f}x, {theirs.cpu / ours.cpu:.2f}x by CPU"
    print(f"| {job} | {ours} | {baseline}: {theirs} | {ratios} | {target} |", flush=True)


@click.command(help=__doc__)
@click.option("--release", type=click.Path(exists=True, resolve_path=True), required=True)
@click.option("--row", "rows", type=click.Choice(ROWS), multiple=True, default=ROWS)
@click.option("--tenfold", is_flag=True, help="Also ten times the data, which takes minutes.")
@click.option("--peer-python", default=sys.executable, help="A Python with penaltyblog.")
@click.option("--keep", type=click.Path(resolve_path=True), help="Keep the imports here.")
@click.pass_context
def main(context, release, rows, tenfold, peer_python, keep):
    scratch = Path(keep or context.with_resource(tempfile.TemporaryDirectory()))
    real = [Path(os.environ["SOCCERBET_REAL_DATA"], name).resolve() for name in REAL_FILES]
    ours = HERE, imported(HERE, scratch / "now", lambda: real)
    theirs = release, imported(release, scratch / "release", lambda: real)
    print("| Job | Now | Baseline | Times as fast | Target |\n|---|--:|--:|--:|--:|")
    jobs = {
        "everything": (command_cost, ("--as-of", app.AS_OF, *EVERYTHING), "3.5x, 250 MB"),
        "opening": (opening_cost, (), "3x"),
        "reference": (command_cost, REFERENCE, "2.5x"),
    }
    for row, (cost, arguments, target) in jobs.items():
        if row in rows:
            show(row, cost(*ours, *arguments), "release", cost(*theirs, *arguments), target)
    if "dixon-coles" in rows:
        for league, target in (("E0", "45x"), ("D1", "30x")):
            median, other = refit_costs(ours[1], league, peer_python)
            show(f"dixon-coles, {league}", median, "penaltyblog", other, target)
    if tenfold:
        small, large = (
            imported(
                HERE, scratch / size, partial(simulated_files, scratch / f"{size}-files", count)
            )
            for size, count in SEASONS.items()
        )
        costs = (command_cost(HERE, folder, *EVERYTHING) for folder in (large, small))
        show("tenfold", next(costs), "a tenth", next(costs), "0.09x, 500 MB")


if __name__ == "__main__":
    main()
