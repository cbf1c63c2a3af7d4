"""A clean CSV file, saved again as people and their spreadsheets save it."""

import csv
import io
import re
from datetime import datetime, time

import openpyxl

_DECIMAL = re.compile(r"-?\d+\.\d+")
_DAY = re.compile(r"\d\d/\d\d/\d{4}")


def write(rows, delimiter=",", ending="\n", encoding="utf-8", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(**sheets):
    """With real dates and numbers in its cells."""
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([_typed(cell) for cell in row])
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def _typed(cell):
    if _DAY.fullmatch(cell):
        return _day(cell)
    if re.fullmatch(r"\d\d:\d\d", cell):
        return time.fromisoformat(cell)
    return float(cell) if re.fullmatch(r"-?\d+(\.\d+)?", cell) else cell or None


def _day(cell):
    return datetime.fromisoformat("-".join(reversed(cell.split("/"))))


def _changed(rows, pattern, change):
    return [[change(cell) if pattern.fullmatch(cell) else cell for cell in row] for row in rows]


def _commas(rows):
    return _changed(rows, _DECIMAL, lambda cell: cell.replace(".", ","))


def _dates(spelling):
    return lambda rows: write(_changed(rows, _DAY, lambda cell: _day(cell).strftime(spelling)))


WAYS = {
    "semicolons": lambda rows: write(rows, ";", "\r\n"),
    "tabs": lambda rows: write(rows, "\t"),
    "decimal commas": lambda rows: write(_commas(rows), ";"),
    "quoted decimal commas": lambda rows: write(_commas(rows)),
    "currency signs": lambda rows: write(_changed(rows, _DECIMAL, lambda cell: f"£{cell}")),
    "capital headers": lambda rows: write([[cell.upper() for cell in rows[0]], *rows[1:]]),
    "small headers": lambda rows: write([[cell.lower() for cell in rows[0]], *rows[1:]]),
    "stray spaces": lambda rows: write([[f" {cell}\xa0" for cell in row] for row in rows]),
    "titles": lambda rows: write([["Results, fixtures and odds"], [], ["Saved", "today"], *rows]),
    "separator line": lambda rows: b"sep=;\r\n" + write(rows, ";"),
    "empty rows": lambda rows: write([each for row in rows for each in (row, [""] * len(row), [])]),
    "empty columns": lambda rows: write([["", *row, "", ""] for row in rows]),
    "columns reversed": lambda rows: write([row[::-1] for row in rows]),
    "header repeated": lambda rows: write([*rows[:3], rows[0], *rows[3:]]),
    "all quoted": lambda rows: write(rows, quoting=csv.QUOTE_ALL),
    "old Mac": lambda rows: write(rows, ending="\r"),
    "byte order mark": lambda rows: write(rows, encoding="utf-8-sig"),
    "UTF-16": lambda rows: write(rows, "\t", "\r\n", "utf-16"),
    "cp1252": lambda rows: write(rows, encoding="cp1252"),
    "ISO dates": _dates("%Y-%m-%d"),
    "midnight dates": _dates("%Y-%m-%d 00:00:00"),
    "short years": _dates("%d/%m/%y"),
    "dotted dates": _dates("%d.%m.%Y"),
    "named months": _dates("%d-%b-%y"),
    "long dates": _dates("%A, %B %d, %Y"),
    "workbook": lambda rows: workbook(Notes=[["Read me"]], Matches=rows),
}
