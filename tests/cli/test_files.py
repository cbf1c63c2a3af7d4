import shutil
from pathlib import Path

import pytest

from soccerbet_tui.core.progress import Cancelled
from soccerbet_tui.services.files import joining
from soccerbet_tui.services.files.importing import import_paths

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir()
    for name in ("fixtures.csv", "my-league.csv"):
        shutil.copy(DATA / name, tmp_path / "files")
    return tmp_path / "files"


def test_every_sample_imports_and_its_league_is_followed(run, rows):
    assert "failed" not in run("import", DATA).stderr
    followed = {row["code"]: row["matches"] for row in rows("leagues") if row["followed"] == "yes"}
    assert followed == {"E0": "284", "NOR": "60", "UCL": "7", "Valley League": "27"}
    assert rows("alias") == []


def test_a_large_file_is_judged_by_its_first_rows_but_read_whole(run, rows, tmp_path, monkeypatch):
    monkeypatch.setattr("soccerbet_tui.services.files.file_kinds.LARGE_BYTES", 0)
    monkeypatch.setattr("soccerbet_tui.services.files.file_kinds._FIRST_ROWS", 5)
    (other := tmp_path / "other.csv").write_text("pet,age\n" + "cat,4\n" * 9 + '"never reached')
    assert (
        "not a table of matches" in run("import", other, DATA / "my-league.csv", fails=True).stderr
    )
    assert len(rows("matches")) == 27


def test_matches_lists_a_range_by_league_name(run, rows):
    run("import", DATA / "my-league.csv", "--timezone", "Europe/Madrid")
    days = ("--from", "2026-02-01", "--to", "2026-02-01")
    assert rows("matches", "--league", "valley", *days)[0] == {
        "match_id": "Valley League:2025-26:cafe-athletic:riverside:1",
        "league": "Valley League",
        "season": "2025-26",
        "date": "2026-02-01",
        "kickoff": "2026-02-01T09:30:00+00:00",
        "home": "Café Athletic",
        "away": "Riverside",
        "home_goals": "1",
        "away_goals": "2",
    }
    assert rows("--as-of", "2026-02-01", "matches", *days)[0]["home_goals"] == ""
    assert rows("matches", "--league", "Serie A") == []
    assert "no league 'Atlantis'" in run("matches", "--league", "Atlantis", fails=True).stderr


def test_details_add_the_statistics(run, rows):
    run("import", DATA / "season.csv")
    first = rows("matches", "--details")[0]
    assert float(first["home_xg"]) > 0
    assert int(first["home_shots"]) >= int(first["home_shots_on_target"])


def test_a_bad_file_is_named_and_the_others_load(folder, run, rows):
    (folder / "E1.csv").write_text("<html><body>Multiple choices</body></html>")
    (folder / "README.md").write_text("Results, fixtures and odds.\n")
    (folder / ".hidden.csv").write_text("")
    said = run("import", folder, folder / "absent.csv", fails=True).stderr
    assert "E1.csv: failed. It is a web page" in said
    assert "absent.csv: failed. No such file" in said
    assert "README.md: skipped" in said
    assert "2 files imported, 1 skipped, 2 failed, 37 matches added" in said
    assert len(rows("matches")) == 37
    run("import", folder / "README.md", fails=True)


def test_unchanged_files_are_skipped_but_an_edit_and_its_undoing_both_count(folder, run, rows):
    run("import", folder)
    before, sheet = rows("matches"), folder / "my-league.csv"
    assert "2 unchanged, 0 matches added" in run("import", folder).stderr
    original = sheet.read_bytes()
    sheet.write_bytes(original.replace(b"Riverside,The Plough,3,0", b"Riverside,The Plough,3,1"))
    assert "1 match added or changed" in run("import", folder).stderr
    sheet.write_bytes(original)
    run("import", folder)
    assert rows("matches") == before


def test_moving_a_fixture_in_an_own_sheet_moves_the_match(folder, run, rows):
    run("import", folder)
    before, sheet = rows("matches", "--league", "valley"), folder / "my-league.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"08/02/2026,14:00", b"19/04/2026,14:00"))
    run("import", sheet)
    after = rows("matches", "--league", "valley")
    assert [row["match_id"] for row in after] == [row["match_id"] for row in before]
    assert after[-1]["date"] == "2026-04-19"


def test_the_options_that_messages_name(tmp_path, run, rows):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("Date,Home,Away,Score\n03/04/2026,Ash,Bel,1-0\n")
    assert "--league" in run("import", sheet, fails=True).stderr
    assert "--dates" in run("import", sheet, "--league", "Park League", fails=True).stderr
    run("import", sheet, "--league", "Park League", "--dates", "month-first")
    run("import", sheet, "--league", "PARK league", "--dates", "month-first")
    assert [(row["league"], row["date"]) for row in rows("matches")] == [
        ("Park League", "2026-03-04")
    ]


def test_a_preview_writes_nothing(folder, run, rows):
    assert "24 results and 3 fixtures" in run("import", folder, "--preview").stderr
    assert rows("matches", "--league", "E0") == []


def test_an_import_that_is_stopped_leaves_no_part_of_a_file(workspace, folder, monkeypatch):
    def stop(*_):
        raise Cancelled

    with monkeypatch.context() as patch, pytest.raises(Cancelled):
        patch.setattr(joining, "replace_season", stop)
        import_paths(workspace, [folder])
    assert workspace.cache.query("SELECT count(*) FROM reports") == [(0,)]
    assert import_paths(workspace, [folder]).changed == 37


def test_leagues_are_found_followed_and_dropped_by_name(run, rows):
    assert [row["code"] for row in rows("leagues", "list", "germ")] == ["D1", "D2", "DFB"]
    run("leagues", "follow", "bundesliga", "Brazil", "super lig")
    assert "Süper Lig, Brasileirão." in run("leagues", "drop", "d1").stderr
    assert "SC0 (Scottish Premiership), SC1" in run("leagues", "follow", "scot", fails=True).stderr


@pytest.mark.parametrize("output_format", ["table", "csv", "json"])
def test_matches_printed_a_few_at_a_time_are_the_same(run, folder, monkeypatch, output_format):
    run("import", folder)
    whole = run("matches", "--details", "--format", output_format).stdout
    monkeypatch.setattr("soccerbet_tui.store.matches._BATCH", 4)
    monkeypatch.setattr("soccerbet_tui.cli.tables._LINES_A_BLOCK", 3)
    assert whole.count("\n") > 20
    assert run("matches", "--details", "--format", output_format).stdout == whole
