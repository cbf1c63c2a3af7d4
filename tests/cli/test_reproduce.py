import json

import pytest
from click.testing import CliRunner

from soccerbet_tui.cli import reproduce as command
from soccerbet_tui.cli.main import cli
from soccerbet_tui.services.files.importing import import_paths
from soccerbet_tui.services.reproduction.report import Figure, Reproduction
from soccerbet_tui.services.workspace import Workspace


def test_notes_go_below_a_table_that_is_too_wide(run, monkeypatch):
    note = "fair: squads were not known in time for any of these matches"
    figures = [Figure(name, "score", 0.25, 0.26, 0.27, True, note=note) for name in "AB"]
    findings = Reproduction("A long method. " * 9, figures)
    monkeypatch.setattr(command, "reproduce", lambda *_: findings)
    assert run("reproduce", "poisson").stdout.count(f"HINDSIGHT; {note}") == 2
    monkeypatch.setattr(command, "room", lambda: 80)
    text = run("reproduce", "poisson").stdout
    assert max(map(len, text.splitlines())) <= 80
    assert text.count("HINDSIGHT [1]") == 2 and f"\n[1] {note}\n" in text


def test_with_no_files_it_gives_the_worked_example_and_names_what_it_lacks(run, rows):
    text = run("reproduce").stdout
    for name in ("mmz4281/2324/I1.csv", "mmz4281/0304/E0.csv", "spi_matches", "fifaindex"):
        assert name in text
    assert "league-matches-2018" in text
    assert "league-players-2018" in text

    worked = [row for row in rows("reproduce") if row["ours"]]
    assert {row["system"] for row in worked} == {"poisson"}
    assert len(worked) == 7
    for row in worked:
        assert float(row["ours"]) == pytest.approx(float(row["published"]), abs=1e-9)


@pytest.fixture(scope="module")
def reproduce(real_data, tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("real"))
    seasons = real_data / "football-data" / "mmz4281"
    paths = [seasons / f"{y % 100:02}{(y + 1) % 100:02}" / "E0.csv" for y in range(1999, 2021)]
    paths += [seasons / "2324" / "I1.csv", real_data / "fifa", real_data / "footystats"]
    assert not import_paths(workspace, paths).failed
    workspace.close()

    def figures(system):
        arguments = ["--data-dir", workspace.folder, "reproduce", system, "--format", "json"]
        result = CliRunner().invoke(cli, arguments)
        return {row["figure"]: row for row in json.loads(result.stdout)}

    return figures


def test_serie_a_averages(reproduce):
    figures = reproduce("poisson")
    for name in ("Inter, goals a game", "Milan, goals a game"):
        assert figures[name]["ours"] == pytest.approx(figures[name]["published"], abs=1e-9)


def test_rankings_are_near_the_article_and_only_hindsight_profits_at_real_odds(reproduce):
    rows = list(reproduce("rankings").values())
    assert [row["hindsight"] for row in rows[:8]] == [1, 1, 1, 0, 0, 0, 0, 0]
    for row in rows[:8]:
        assert row["ours"] == pytest.approx(
            row["published"], abs=0.03 if row["hindsight"] else 0.06
        )
        assert row["fair"] < 0
    for row in rows[10:15]:
        assert row["ours"] == pytest.approx(row["published"], abs=1.1)


def test_ddr_returns_what_was_published_in_its_one_season(reproduce):
    figures = reproduce("ddr")
    assert figures["Bets"]["ours"] == 272
    assert 0.12 <= figures["Side with the larger edge"]["ours"] <= 0.24
    assert figures["Always the underdog"]["ours"] == pytest.approx(0.286, abs=0.001)
    assert "mmz4281/2122/E0.csv" in figures["Bets"]["lacks"]


def test_the_regressions_score_as_reported_and_the_fair_test_has_no_squads(reproduce):
    figures = reproduce("regressions")
    regressions = [row for name, row in figures.items() if name.startswith(("multinomial", "gam"))]
    assert len(regressions) == 12
    assert all(0.25 <= row["ours"] <= 0.27 for row in regressions)
    assert figures["gam: odds, squads"]["hindsight"]
    assert figures["gam: odds, squads"]["fair"] == figures["gam: odds"]["fair"]
    assert figures["forest: the same, as hard labels"]["ours"] > 0.4
