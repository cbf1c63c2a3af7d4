"""A missing file, a disk that cannot be written, and an old SQLite."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.services.ledger.accounts import deposit
from soccerbet_tui.services.ledger.exporting import write_ledger
from soccerbet_tui.services.workspace import Workspace
from tests.first_release.test_opening import HERE, REPORTS
from tests.ledgers import money

resource = pytest.importorskip("resource")
NOBODY = 65534


def test_missing_records_beside_backups_are_not_started_again(workspace, run, rows):
    run("deposit", 100, "--account", "Coral")
    backup = run("backup").stdout.strip()
    workspace.records.path.unlink()
    for command in (["balance"], ["deposit", 5, "--account", "Coral"]):
        assert "soccerbet-tui restore" in run(*command, fails=True).stderr
    assert not workspace.records.path.exists()
    assert Path(backup).name in run("restore", fails=True).stderr
    run("restore", backup)
    assert rows("balance")[0]["balance"] == "100.00"


def on_a_full_disk(*arguments):
    return subprocess.run(
        [sys.executable, "-B", "-m", "soccerbet_tui", *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        capture_output=True,
        text=True,
    )


def test_a_full_disk_can_be_read_even_before_an_upgrade(workspace):
    shutil.unpack_archive(HERE / "folder.zip", workspace.folder)
    before = workspace.records.path.read_bytes()
    assert REPORTS["balance"]["rows"][0]["balance"] in on_a_full_disk("balance").stdout
    assert "Opening balance" in on_a_full_disk("export").stdout
    assert "disk may be full" in on_a_full_disk("deposit", "5", "--account", "Coral").stderr
    assert workspace.records.path.read_bytes() == before


def test_a_full_disk_leaves_the_settings_as_they_were(workspace, run):
    run("settings", "min_edge", "3%")
    before = {x.name: x.read_bytes() for x in workspace.folder.glob("settings*")}
    assert on_a_full_disk("settings", "min_edge", "4%").returncode
    assert {x.name: x.read_bytes() for x in workspace.folder.glob("settings*")} == before


@contextmanager
def read_only(folder):
    user = os.geteuid()
    for path in (*folder.rglob("*"), folder):
        path.chmod(0o555)
    os.seteuid(user or NOBODY)  # Root may write anywhere.
    try:
        yield
    finally:
        os.seteuid(user)
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755)


@pytest.mark.parametrize("with_log", [False, True])
def test_a_read_only_disk_can_be_read_and_refuses_writes(workspace, with_log):
    deposit(workspace, "Coral", 100_00)
    if not with_log:  # Otherwise the deposit is only in the log, as after a kill.
        workspace.close()
    with TemporaryDirectory() as folder, closing(Workspace(Path(folder))) as copy:
        for path in workspace.folder.glob("records.sqlite*"):
            if not path.name.endswith("-shm"):
                shutil.copy(path, folder)
        with read_only(copy.folder):
            assert money(copy) == {"Coral": (100_00, 0)}
            assert "1 money movement" in write_ledger(copy, StringIO(), "csv")
            with pytest.raises(UserError, match="Could not use"):
                deposit(copy, "Coral", 1_00)
        deposit(copy, "Coral", 1_00)
        assert money(copy) == {"Coral": (101_00, 0)}


def test_records_that_were_read_while_read_only_can_be_written_again():
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        with TemporaryDirectory() as folder, closing(Workspace(Path(folder))) as workspace:
            deposit(workspace, "Coral", 100_00)
            workspace.close()
            workspace.records.path.chmod(0o444)
            with pytest.raises(UserError, match="permission"):
                deposit(workspace, "Coral", 1_00)
            workspace.close()
            workspace.records.path.chmod(0o644)
            deposit(workspace, "Coral", 1_00)
            assert money(workspace) == {"Coral": (101_00, 0)}
    finally:
        os.seteuid(user)


def test_an_old_sqlite_is_named_as_the_cause(run, monkeypatch):
    run("deposit", 100, "--account", "Coral")
    backup = run("backup").stdout.strip()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    for command in (["balance"], ["check"], ["restore", backup]):
        said = run(*command, fails=True).stderr
        assert "needs 3.37" in said and "damaged" not in said
