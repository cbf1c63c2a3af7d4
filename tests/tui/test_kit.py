import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.money import parse_amount
from soccerbet_tui.tui.kit.chart import Chart
from soccerbet_tui.tui.kit.columns import (
    Column,
    Name,
    Row,
    fit_names,
    lay_out,
    natural_widths,
    note,
)
from soccerbet_tui.tui.kit.dialogs import Confirm, Form, Picker
from soccerbet_tui.tui.kit.drawing import Series
from soccerbet_tui.tui.kit.fields import Field
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.screen import BaseScreen
from soccerbet_tui.tui.kit.spans import joined, plain, spans, width_of, wrap
from soccerbet_tui.tui.kit.widgets import Pane
from tests.tui.driving import drive_screen

COLUMNS = [
    Column("club", shrink=4),
    Column("stake", right=True),
    Column("odds", right=True, drop=1),
]
HOSTILE = "[/] Ajax [U21] \x1b[31m$x"


class Sample(BaseScreen):
    HEADING = "Sample"

    def compose_body(self):
        self.rows, self.chart = RowList(COLUMNS, empty="Nothing yet."), Chart()
        yield Pane(self.rows, title=HOSTILE)
        yield Pane(self.chart)


def clubs(numbers):
    return [Row(n, [f"Club {n}", f"{n * 1000.5:,.2f}", "2.375"]) for n in numbers]


@given(st.text(max_size=40), st.integers(0, 10**12), st.integers(20, 60))
def test_a_number_is_shown_whole_or_not_at_all(name, stake, room):
    cells = [spans(name), spans(f"{stake:,}"), spans("2.375")]
    line = lay_out(COLUMNS, natural_widths(COLUMNS, [cells]), room).line(cells)
    assert width_of(line) <= room
    assert f"{stake:,}" in plain(line)


def test_a_long_name_runs_on_into_the_blank_before_a_short_number():
    rows = [[spans("Ashford Wanderers"), spans(stake)] for stake in ("5", "1,000.00")]
    layout = lay_out(COLUMNS[:2], natural_widths(COLUMNS[:2], rows), 19)
    assert [plain(layout.line(row)) for row in rows] == [
        "Ashford Wanderers 5",
        "Ashford W… 1,000.00",
    ]


@given(st.lists(st.text("abc1.", min_size=1, max_size=8), max_size=30), st.integers(8, 40))
def test_wrapping_keeps_every_word_whole(words, width):
    lines = wrap(spans(" ".join(words)), width)
    assert all(width_of(line) <= width for line in lines)
    assert " ".join(map(plain, lines)).split() == words


async def test_the_cursor_keeps_its_row_and_passes_over_notes(workspace):
    async with drive_screen(workspace, Sample(workspace), (80, 24)) as user:
        rows = user.screen.rows
        assert "Nothing yet." in user.text
        rows.show([note("Heading"), *clubs(range(2)), note("More"), *clubs(range(2, 50))])
        await user.press("j", "down")
        assert rows.key == 2
        rows.show(clubs(reversed(range(50))))
        await user.settle()
        assert rows.key == 2
        assert "2,001.00" in user.line("Club 2 ")
        await user.press("g")
        assert rows.key == 49
        await user.pilot.click(rows, (4, 3))
        assert rows.key == 47


async def test_hostile_text_stays_text(workspace):
    async with drive_screen(workspace, Sample(workspace)) as user:
        user.screen.rows.show([Row(1, [HOSTILE, "1", "2"])])
        user.screen.notify(HOSTILE)
        await user.settle()
        assert user.text.count("[/] Ajax [U21] [31m$x") == 2
        assert "\x1b" not in user.text + user.toasts


async def test_a_form_typed_in_one_burst_fills_the_right_fields(workspace):
    fields = [Field("odds", "Odds", "2.00"), Field("stake", "Stake", read=parse_amount)]
    async with drive_screen(workspace, lambda: Form("Slip", fields, dict)) as user:
        await user.press(*"1.9", "tab", *"ten", "enter")
        assert "Stake: 'ten' is not an amount" in user.text
        await user.press("ctrl+u", *"100", "enter", "enter")
        assert user.answers == [{"odds": "1.9", "stake": 10000}]


async def test_a_picker_narrows_and_ticks(workspace):
    rows = [Row(name, [name]) for name in ("Süper Lig", "Serie A", "Serie B")]
    async with drive_screen(workspace, Picker("League", rows)) as user:
        await user.press(*"serie b", "enter")
        assert user.answers == ["Serie B"]
    async with drive_screen(workspace, Picker("Leagues", rows, ticked=["Serie A"])) as user:
        await user.press(*"super", "tab", *"serie", "up", "space", "enter")
        assert user.answers == [["Süper Lig"]]


@pytest.mark.parametrize(("key", "answer"), [("enter", True), ("n", False), ("escape", None)])
async def test_a_question(workspace, key, answer):
    async with drive_screen(workspace, Confirm("Sure?", "It costs 3 credits.")) as user:
        await user.press(key)
        assert user.answers == [answer]


async def test_a_replaced_job_is_never_heard_from(workspace):
    release, results = threading.Event(), []
    async with drive_screen(workspace, Sample(workspace)) as user:
        user.screen.jobs.start("fit", lambda _: release.wait() and "old", results.append)
        user.screen.jobs.start("fit", lambda _: "new", results.append)
        release.set()
        await user.settle()
        assert results == ["new"]


async def test_a_long_job_shows_progress_and_escape_cancels_it(workspace):
    results = []

    def forever(progress):
        while not threading.Event().wait(0.005):
            progress(1, 4, "E0.csv")

    async with drive_screen(workspace, Sample(workspace)) as user:
        user.screen.jobs.start("sync", forever, label="Sync", cancelled=lambda: results.append(0))
        while "25%" not in user.text:
            await user.pilot.pause(0.05)
        assert "E0.csv" in user.line("Sync")
        await user.app.push_screen(Sample(workspace))
        await user.press("escape", wait=False)
        assert user.screen.jobs.is_running("sync"), "Esc elsewhere only goes back"
        await user.press("escape")
        assert results == [0]
        assert isinstance(user.screen, Sample)


async def test_a_dialog_shows_its_jobs_progress_in_its_border(workspace):
    release = threading.Event()
    async with drive_screen(workspace, Confirm("Sure?", "Yes.")) as user:
        user.screen.jobs.start("read", lambda _: release.wait(), label="Reading")
        while "Reading" not in user.text:
            await user.pilot.pause(0.05)
        release.set()
        await user.settle()
        assert "enter yes" in user.text


async def test_faults_in_a_job_become_messages_and_never_show_the_key(workspace):
    workspace.update_settings(odds_api_key="k3ysecret")

    def fail(error):
        def work(_):
            raise error

        return work

    async with drive_screen(workspace, Sample(workspace)) as user:
        user.screen.jobs.start("a", fail(UserError("No such league.")))
        user.screen.jobs.start("b", fail(ValueError("k3ysecret")))
        await user.settle()
        log = workspace.folder / "errors.log"
        assert "No such league." in user.toasts
        assert str(log) in user.toasts
        assert "ValueError" in log.read_text()
        assert "k3ysecret" not in log.read_text() + user.toasts
        log.unlink()


async def test_a_chart_has_room_for_its_labels(workspace):
    async with drive_screen(workspace, Sample(workspace)) as user:
        series = [Series([0, 1, 2], [0, 2_000_000, 1_000_000], "profit")]
        user.screen.chart.show(series, y_format="£{:,.2f}".format)
        await user.settle()
        await user.pilot.pause(0.1)
        assert "£2,000,000.00" in user.text
        assert "━ profit" in user.text


def test_a_column_is_cut_below_what_it_wants_only_when_no_other_can_be():
    columns = [Column(shrink=8, wants=28), Column(shrink=7, drop=1)]
    assert lay_out(columns, [23, 9], 31).widths == {0: 23, 1: 7}


@pytest.mark.parametrize(
    ("names", "width", "shown"),
    [
        (["Ashford United"], 11, "Ashford Utd"),
        (["Ashford United"], 9, "Ashford U"),
        (["Eastleighton Rovers"], 9, "Eastle. R"),
        (["Corby Palace"], 9, "C. Palace"),
        (["Fairviewborough"], 9, "Fairview…"),
        (["Corby Palace", "Denholm Forest"], 21, "C. Palace v D. Forest"),
        (["Ashford", "Eastleighton"], 14, "Ashford v Eas…"),
    ],
)
def test_a_name_is_abbreviated_before_it_is_cut(names, width, shown):
    cell = joined(map(Name, names), " v ")
    assert plain(fit_names(cell, width)) == shown
