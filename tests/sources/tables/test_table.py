import contextlib
import io
import math
import zipfile
from datetime import date, time, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.sources.tables import unpacking
from soccerbet_tui.sources.tables.cells import parse_number
from soccerbet_tui.sources.tables.dates import DateAndTime, parse_time, read_dates
from soccerbet_tui.sources.tables.table import read_tables
from tests.resaving import workbook


def zipped(**members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def test_rows_keep_their_numbers_in_the_file():
    [table] = read_tables(
        b"My league\n\nDate;Home Team;Goals\n1;Corby;2\n;;\nDate;Home Team;Goals\n3; Bel\n"
    )
    assert table.row_numbers == [4, 7]
    assert table.column("home_team") == ["Corby", "Bel"]
    assert table.column("Score", "GOALS") == ["2", ""]
    assert table.column("Absent") == ["", ""]


def test_a_second_header_may_put_the_columns_in_another_order():
    [table] = read_tables(b"Date,Home,Away\n1,Ash,Bel\nAway,Time,Date,Home\nCor,9,2,Den\n")
    assert table.column("Home") == ["Ash", "Den"]
    assert table.column("Date") == ["1", "2"]


def test_only_numbers_beyond_the_last_column_mark_a_row():
    [table] = read_tables(b"Home,Away,Odds\nAsh,Bel,2,5\nCor,Den,2.5,,rain\n")
    assert table.overflowing == {0}


def test_each_sheet_and_each_zipped_file_is_a_table():
    rows = [["Date", "Odds"], ["07/02/2026", "2.1"]]
    tables = read_tables(workbook(E0=rows, Empty=[], E1=rows))
    assert [(t.name, t.column("Date"), t.column("Odds")) for t in tables] == [
        (name, ["2026-02-07"], ["2.1"]) for name in ("E0", "E1")
    ]
    archive = zipped(**{"a.csv": "x,y\n1,2\n", "notes.txt": "Hello", "b.CSV": "x;y\n3;4\n"})
    assert [table.column("y") for table in read_tables(archive)] == [["2"], ["4"]]


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b"Just a line of words\nand another\n", "not a table"),
        (b"<!DOCTYPE html><html><p>a, b, c</p>", "web page"),
        (bytes(range(256)) * 20, "neither text"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "xlsx or CSV"),
        (workbook(A=[["x", "y"]])[:900], "damaged"),
        (zipped(**{"xl/workbook.xml": "<"}), "cannot be read"),
        (b'a,b\n1,2\n3,"4\n5,6\n', "quote is left open in row 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_table_is_refused_with_the_cause(raw, cause):
    with pytest.raises(UserError, match=cause):
        read_tables(raw)


def test_the_size_limit_is_checked_before_anything_is_read(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(UserError, match="100 MB"):
        unpacking.read_file(tmp_path / "big.csv")
    monkeypatch.setattr(unpacking, "MAX_BYTES", 1_000_000)
    with pytest.raises(UserError, match="unpacked"):
        read_tables(zipped(**{"a.csv": "x,y\n" * 300_000}))


@pytest.mark.parametrize(
    ("filling", "limit"),
    [("\n" * 500_001, "500,000 rows"), ("," * 20_000_001, "20,000,000 cells")],
    ids=["rows", "cells"],
)
def test_rows_and_cells_are_counted_before_any_is_made(monkeypatch, filling, limit):
    monkeypatch.delattr(unpacking, "_text_sheet")
    with pytest.raises(UserError, match=limit):
        read_tables(zipped(**{"a.csv": f"x,y\n{filling}1,2\n"}))


def test_blank_rows_below_the_last_do_not_count():
    [table] = read_tables(b"x,y\n1,2\n" + b",\r\n" * 1_000_000)
    assert list(table.cells("y")) == ["2"]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("2,5", 2.5),
        (" £1,234.50 ", 1234.5),
        ("1.234,5 €", 1234.5),
        ("1,234,567", 1234567),
        ("2,375", 2.375),
        ("−0.75", -0.75),
        ("(0.5)", -0.5),
        ("２.５", 2.5),
    ],
)
def test_numbers(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize("text", ["", "#REF!", "nan", "inf", "1e999", "1_0", "2-1", "1.2.3"])
def test_what_is_not_a_number(text):
    assert math.isnan(parse_number(text))


@pytest.mark.parametrize(
    "text",
    [
        *("17/02/2026", "17/2/26", "17.02.2026", "02/17/2026", "Tue 17/02/26", "2026-02-17"),
        *("2026/2/17", "20260217", "17 Feb 2026", "17-Feb-26", "February 17th, 2026", "46070"),
    ],
)
def test_spellings_of_a_date(text):
    assert read_dates([text]) == [DateAndTime(date(2026, 2, 17))]


@pytest.mark.parametrize(
    "text",
    ["17/02/2026 15:30", "2026-02-17T15:30:00", "Feb 17 2026 - 3:30pm", "17-Feb-26 15:30:00"],
)
def test_spellings_of_a_moment(text):
    assert read_dates([text]) == [DateAndTime(date(2026, 2, 17), time(15, 30))]


@pytest.mark.parametrize("text", ["", "17 Feb", "Feb 2026", "2026", "31/02/2026", "15:30", "Total"])
def test_no_part_of_a_date_is_made_up(text):
    assert read_dates([text]) == [None]


def test_times():
    assert {parse_time(text) for text in ("15:00", "15.00", "3pm", "3:00 PM", "0.625")} == {
        time(15)
    }
    assert parse_time("19:00-06:00") == time(19, tzinfo=timezone(timedelta(hours=-6)))
    assert [parse_time(text) for text in ("", "TBC", "25:00")] == [None] * 3


def test_the_whole_column_decides_between_day_and_month():
    assert read_dates(["03/04/2026", "13/04/2026"])[0].date == date(2026, 4, 3)
    assert read_dates(["03/04/2026", "03/14/2026"])[0].date == date(2026, 3, 4)
    assert read_dates(["03/04/2026"], "month-first")[0].date == date(2026, 3, 4)
    assert read_dates(["04/04/2026"])[0].date == date(2026, 4, 4)


@pytest.mark.parametrize(
    ("cells", "order", "message"),
    [
        (["03/04/2026", "05/04/2026"], None, "'03/04/2026' could be .* --dates day-first"),
        (["13/04/2026", "04/14/2026"], None, "mix day-first"),
        (["03/04/2026", "03/14/2026", "03/15/2026"], "day-first", "are month-first"),
    ],
)
def test_an_order_in_doubt_names_the_option(cells, order, message):
    with pytest.raises(UserError, match=message):
        read_dates(cells, order)


@given(st.binary(max_size=200) | st.text('ab1,;\t"\r\n\x00 é', max_size=80).map(str.encode))
def test_any_bytes_are_a_table_or_a_clear_error(raw):
    with contextlib.suppress(UserError):
        for table in read_tables(raw):
            assert all(len(table.column(title)) == len(table) for title in table.titles)


@given(st.text("0123456789/-.,: TZ+apmFeb", max_size=30) | st.text(max_size=20))
def test_any_cell_is_read_or_passed_over(text):
    assert not math.isinf(parse_number(text))
    assert isinstance(parse_time(text), time | None)
    [moment] = read_dates([text], "day-first")
    assert moment is None or 1900 <= moment.date.year < 2200
