import csv
import io
import random

import pytest

from soccerbet_tui.sources.tables import sheets
from soccerbet_tui.sources.tables.sheets import from_plain_text

CELLS = ("", "", "0", "2.1", "a b ", "12345678", "123456789", "1234567é", "Kölner Süd", "\u2028\f")
ENDINGS = ("\n", "\r\n", "\r", "\n\n", "\r\r\n")


def rows_of(sheet):
    return [sheet.row(at) for at in range(len(sheet))]


@pytest.mark.parametrize("slots", [3, 16_381])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_plain_text_is_split_as_csv_splits_it(delimiter, slots, monkeypatch):
    monkeypatch.setattr(sheets, "_SLOTS", slots)  # With few, most cells share a slot.
    draw = random.Random(slots)
    for _ in range(100):
        lines = [draw.choices(CELLS, k=draw.randint(1, 6)) for _ in range(draw.randint(1, 8))]
        text = "".join(delimiter.join(cells) + draw.choice(ENDINGS) for cells in lines)
        text = text.rstrip("\r\n") + "end" if draw.random() < 0.5 else text
        expected = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        sheet = from_plain_text("", text, delimiter)
        assert rows_of(sheet) == [*(row or [""] for row in expected), []]
        assert sheet.leads == [next(filter(str.strip, row), "") for row in [*expected, []]]
        assert set(sheet.texts[sheet.codes(range(len(sheet)), [7]).ravel()]) == {""}


@pytest.mark.parametrize("cell", ['"a,b"', " a", "a\0", "a" * 200_000], ids=range(4))
def test_what_csv_treats_specially_is_left_to_it(cell):
    assert from_plain_text("", f"Home,Away\nAshford,{cell}\n", ",") is None
