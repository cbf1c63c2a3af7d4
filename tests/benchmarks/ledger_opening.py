"""First paint with 100 bets and with 100,000: `python -m tests.benchmarks.ledger_opening`."""

import tempfile
from pathlib import Path

from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.services.demo.opening import open_demo
from tests.benchmarks import app
from tests.benchmarks.ledger import make_ledger


def against_bare(bets):
    with tempfile.TemporaryDirectory() as folder:
        workspace = open_demo(Path(folder), parse_moment(app.AS_OF))
        make_ledger(workspace, bets)
        workspace.close()
        ours, bare = app.first_paint(folder)
    print(f"{bets:7,} bets: {ours * 1000:.0f} ms, {ours / bare:.2f}x a bare app")
    return ours


if __name__ == "__main__":
    few, many = against_bare(100), against_bare(100_000)
    print(f"{many / few:.2f}x, target 1.2x")
