"""Tables in a narrow terminal."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soccerbet_tui.cli import output
from soccerbet_tui.cli.columns import columns_of
from soccerbet_tui.cli.tables import TextTable
from tests.ledgers import ASHFORD, CORBY, load_fixtures, place

COLUMNS = columns_of("bet_id match_id note yield_low profit")
WORDS = st.lists(st.text("abc", min_size=1, max_size=30), max_size=8).map(" ".join)
FIGURES = st.integers(0, 10**7).map("{:,}.00".format)
LINES = st.lists(st.tuples(FIGURES, WORDS, WORDS, FIGURES, FIGURES).map(list), max_size=4)


@given(LINES, st.integers(30, 120))
def test_a_table_fits_and_a_number_is_whole_or_its_column_is_named(lines, room):
    table = TextTable(COLUMNS, iter(lines), room)
    shown = [*table.heading(), *table.body()]
    assert max(map(len, shown)) <= room
    for line in lines:
        for name, cell in zip(COLUMNS, line, strict=True):
            assert "." not in cell or cell in " ".join(shown).split() or name in table.left_out


@pytest.mark.parametrize("room", [50, 80])
def test_a_tables_only_figure_is_kept(room):
    line = ["2026-02-07", "Ashford Wanderers", "Belmont Athletic", "home & over 2.5 & btts yes"]
    columns = columns_of("date home away selection probability")
    assert "12.5%" in "".join(TextTable(columns, iter([[*line, "12.5%"]] * 2), room).body())


@pytest.mark.parametrize(
    "command",
    ["matches", "bet list", "bet history 1", "account statement", "undo --list", "report"],
)
def test_commands_fit_eighty_columns(workspace, run, monkeypatch, command):
    load_fixtures(workspace)
    place(workspace, ASHFORD)
    place(workspace, CORBY)
    monkeypatch.setattr(output, "room", lambda: 80)
    assert max(map(len, run(*command.split()).stdout.splitlines())) <= 80


def test_what_is_left_out_is_named_and_a_pipe_gets_it_all(workspace, run, monkeypatch):
    load_fixtures(workspace)
    monkeypatch.setenv("COLUMNS", "80")
    assert ASHFORD in run("matches").stdout
    monkeypatch.setattr(output, "room", lambda: 80)
    narrow = run("matches")
    assert "Ashford" in narrow.stdout and ASHFORD not in narrow.stdout
    assert "No room for season, match_id" in narrow.stderr


def test_a_remark_comes_after_the_rows_that_were_printed_before_it():
    command = [sys.executable, "-u", "-m", "soccerbet_tui", "backtest", "--format=csv"]
    said = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
    assert said.index("yield") < said.index("No played match")
