import csv
import io
import os
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from click.testing import CliRunner
from hypothesis import settings

from soccerbet_tui.cli.main import cli
from soccerbet_tui.services.workspace import Workspace

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

pytest_plugins = ["tests.demo", "tests.server"]

SERVICES = (
    "FOOTBALL_DATA",
    "OPENFOOTBALL",
    "OPENFOOTBALL_TEXT",
    "INTERNATIONALS",
    "ODDS_API",
    "POLYMARKET",
)


@pytest.fixture(autouse=True)
def sealed_environment(monkeypatch, tmp_path):
    """No test reaches a real service or the user's own data folder."""
    for service in SERVICES:
        monkeypatch.setenv(f"SOCCERBET_{service}_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("SOCCERBET_DATA_DIR", str(tmp_path / "home"))
    for name in ("SOCCERBET_ODDS_API_KEY", "NO_COLOR", "TEXTUAL_THEME"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def workspace(tmp_path):
    """An empty data folder: the same one that `run` uses."""
    workspace = Workspace(tmp_path / "home")
    yield workspace
    workspace.close()


@pytest.fixture
def run():
    """Run the command line, and expect success unless `fails`."""

    def run(*arguments, fails=False):
        result = CliRunner().invoke(cli, [str(argument) for argument in arguments])
        assert "Something went wrong" not in result.stderr, result.exception.__context__
        assert (result.exit_code != 0) == fails, result.output
        return result

    return run


@pytest.fixture
def rows(run):
    """Run a reporting command, and read its CSV."""
    return lambda *arguments: list(
        csv.DictReader(io.StringIO(run(*arguments, "--format", "csv").stdout))
    )


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("SOCCERBET_REAL_DATA")
    if not folder:
        pytest.skip("SOCCERBET_REAL_DATA does not name a folder of real files")
    return Path(folder)
