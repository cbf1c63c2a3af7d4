"""Files read on other cores give the same import as files read in turn."""

import os
from contextlib import closing

import pytest

from soccerbet_tui.core.progress import Cancelled
from soccerbet_tui.services.files import importing, read_ahead
from soccerbet_tui.services.files.importing import import_paths
from soccerbet_tui.services.worker import sharing
from soccerbet_tui.services.worker.sharing import Part, stream
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.simulated.files import World, season_files

OWN = "League,Date,Home,Away,HG,AG\nPark League,2024-09-{},Red Lion,Crown,2,1\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    files = season_files(World(("E0", "E1", "D1"), clubs=4), range(2005, 2025))
    for number, (_, content) in enumerate(files):
        (folder / f"{number:02}.csv").write_bytes(content)
    (folder / "20-copy.csv").write_bytes(content)
    (folder / "30-empty.csv").write_text("")
    (folder / "50-own.csv").write_text(OWN.format(14))
    (folder / "55-own.csv").write_text(OWN.format(21))
    return folder


def use_cores(monkeypatch, count):
    for module in (sharing, read_ahead):
        monkeypatch.setattr(module, "cores", lambda: count)


def imported(home, folder):
    with closing(Workspace(home)) as workspace:
        report = import_paths(workspace, [folder])
        tables = ("reports", "matches", "prices", "imported_files")
        return report.files, [workspace.cache.query(f"SELECT * FROM {name}") for name in tables]


def test_two_cores_store_and_report_what_one_does(folder, tmp_path, monkeypatch):
    use_cores(monkeypatch, 1)
    alone = imported(tmp_path / "one", folder)
    use_cores(monkeypatch, 2)
    in_turn, read = [], importing.read_by_kind
    monkeypatch.setattr(importing, "read_by_kind", lambda *x: in_turn.append(x[1]) or read(*x))
    assert imported(tmp_path / "two", folder) == alone
    assert str(folder / "40.csv") not in in_turn
    assert str(folder / "55-own.csv") in in_turn


def test_a_cancelled_import_leaves_no_temporary_files(folder, tmp_path, monkeypatch):
    def cancel(done, *_):
        if done == 8:
            assert list(scratch.iterdir())
            raise Cancelled

    use_cores(monkeypatch, 2)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with closing(Workspace(tmp_path / "home")) as workspace, pytest.raises(Cancelled):
        import_paths(workspace, [folder], cancel)
    assert not list(scratch.iterdir())


def numbered(workspace, number, home):
    if number == 5 and os.getpid() != home:
        raise ValueError
    return number


def test_a_stream_longer_than_its_lead_comes_in_order(tmp_path, monkeypatch):
    use_cores(monkeypatch, 2)
    parts = [Part(Task(numbered, number, os.getpid()), 4_000) for number in range(60)]
    assert list(stream(Workspace(tmp_path), parts)) == list(range(60))


def test_files_stored_a_few_at_a_time_give_the_same_matches(folder, tmp_path, monkeypatch):
    use_cores(monkeypatch, 1)
    files, tables = imported(tmp_path / "at once", folder)
    monkeypatch.setattr(importing, "_FEWEST_AT_ONCE", 30)
    in_parts = imported(tmp_path / "in parts", folder)
    matches = [{row[:15] for row in each[1]} for each in (tables, in_parts[1])]
    assert len(matches[0]) > 700
    assert (files[:20], matches[0]) == (in_parts[0][:20], matches[1])
    assert not (tmp_path / "in parts" / "cache.sqlite-wal").exists()
