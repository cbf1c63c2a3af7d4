"""Fixtures for tests that need a full data folder: the demo, built once and copied for each."""

import shutil
from datetime import UTC, datetime

import pytest

from soccerbet_tui.services.demo.opening import open_demo

DEMO_MOMENT = datetime(2026, 2, 6, 18, tzinfo=UTC)  # A Friday, with the weekend priced.


@pytest.fixture(scope="session")
def built_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    open_demo(folder, DEMO_MOMENT).close()
    return folder


@pytest.fixture
def demo_folder(built_demo, tmp_path):
    """Where `--demo` looks, given the data folder that the tests use."""
    return shutil.copytree(built_demo, tmp_path / "home" / "demo")


@pytest.fixture
def demo_workspace(demo_folder):
    workspace = open_demo(demo_folder, DEMO_MOMENT)
    yield workspace
    workspace.close()


@pytest.fixture
def demo_options(demo_folder):
    """For `run` and `rows`: `run(*demo_options, "value")`."""
    return "--demo", "--as-of", DEMO_MOMENT.isoformat()
