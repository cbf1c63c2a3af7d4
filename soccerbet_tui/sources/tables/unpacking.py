"""A file's bytes as rows of text, whether it is CSV, a workbook or a zip of either."""

import csv
import io
import logging
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from functools import partial
from itertools import chain, islice
from pathlib import Path

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.sources.tables.sheets import RawSheet

MAX_BYTES = 100_000_000
LARGE_BYTES = 2_000_000
MAX_ROWS = 500_000
MAX_CELLS = 20_000_000
MAX_WORKBOOK_CELLS = 2_000_000  # A workbook's take far longer to read.
HEAD_ROWS = 60  # The header is looked for among this many rows that hold anything.
ROWS_BELOW = 5  # This many rows below one bear on whether it is the header.

_DELIMITERS = ",;\t|"
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORD = re.compile(r"[^\W\d_]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_OPENING = 4096
_SAMPLE = 65_536
_LINE_END = re.compile(rb"[\r\n]")
_MOST_STYLE_BYTES = 5_000_000


class NotDataError(UserError):
    """Plainly not a data file, as opposed to a data file with something wrong in it."""


def read_file(path: Path) -> bytes:
    _check_size(size := path.stat().st_size)
    with path.open("rb") as file:
        raw = file.read(size + 1)
        if len(raw) > size:  # A pipe has no size to check beforehand.
            raw += file.read(MAX_BYTES - size)
    _check_size(len(raw))
    return raw


def decode(raw: bytes) -> str:
    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It would write over the screen.
    return UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def read_sheets(raw: bytes, most_rows: int | None = None) -> list[RawSheet]:
    _check_size(len(raw))
    if raw.startswith(_OLD_EXCEL):
        raise UserError("It is an old or password-protected workbook. Save it as .xlsx or CSV.")
    if not raw.startswith(_ZIP):
        return _text_sheets({"": raw}, most_rows)
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()))
            if "xl/workbook.xml" in archive.namelist():
                _check_workbook(archive)
                return _workbook_sheets(raw, most_rows)
            names = [n for n in archive.namelist() if re.search(r"(^|/)[^./][^/]*\.csv$", n, re.I)]
            if not names:
                raise NotDataError("It holds no .xlsx sheet or CSV file.")
            return _text_sheets({name: archive.read(name) for name in names}, most_rows)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise UserError(f"It is a damaged or cut-off workbook or zip file ({error}).") from None


def header_score(rows: list[list[str]], index: int) -> float:
    """How like a header a row is: many different words, with rows about as wide below it."""
    row = rows[index]
    words = len(list(filter(_WORD.search, set(row))))
    below = rows[index + 1 : index + 1 + ROWS_BELOW]
    as_wide = sum(len(other) * 3 > words or len(other) > 4 for other in below if len(other) > 1)
    return words * (1 if as_wide or not below else 0.4)


def check_cells(cells: int, most: int = MAX_CELLS) -> None:
    if cells > most:
        raise UserError(f"It is over the limit of {most:,} cells. Split it, or remove columns.")


def _check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise UserError(
            f"It is over the limit of {MAX_ROWS:,} rows, counting blank ones. Split it, or "
            "remove those."
        )


def _check_workbook(archive: zipfile.ZipFile) -> None:
    """Counts the tags in its XML, which is far quicker than reading it."""
    rows = cells = strings = 0
    for member in archive.infolist():
        if member.filename == "xl/styles.xml" and member.file_size > _MOST_STYLE_BYTES:
            raise UserError("It has too much formatting to read. Save it as CSV.")
        xml = archive.read(member) if member.filename.endswith(".xml") else b""
        rows += xml.count(b"<row")
        cells += xml.count(b"<c ") + xml.count(b"<c>") + xml.count(b"<c/")
        strings += xml.count(b"<si")
    _check_rows(rows)
    if max(cells, strings) > MAX_WORKBOOK_CELLS:
        raise UserError(
            f"It is over a workbook's limit of {MAX_WORKBOOK_CELLS:,} cells. Save it as CSV."
        )


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise NotDataError(f"It is over the limit of {MAX_BYTES // 1_000_000} MB, unpacked.")


def _text_sheets(files: Mapping[str, bytes], most_rows: int | None) -> list[RawSheet]:
    """Rows and cells are counted in the bytes, before any is made."""
    files = {name: _without_blank_end(raw) for name, raw in files.items()}
    if sum(map(len, files.values())) > MAX_ROWS:  # Fewer bytes cannot pass either limit.
        _check_rows(sum(max(raw.count(b"\n"), raw.count(b"\r")) for raw in files.values()))
        check_cells(sum(max(map(raw.count, _DELIMITERS.encode())) for raw in files.values()))
    return [_text_sheet(name, raw, most_rows) for name, raw in files.items()]


def _without_blank_end(raw: bytes) -> bytes:
    """A spreadsheet may save a million empty rows below the last one that is used."""
    end = _LINE_END.search(raw, len(raw.rstrip(b" \r\n" + _DELIMITERS.encode())))
    return raw[: end.end()] if end and len(raw) - end.end() > _OPENING else raw


def _text_sheet(name: str, raw: bytes, most_rows: int | None) -> RawSheet:
    opening = decode(raw[:_OPENING]).rstrip("\x00").lstrip()
    if opening.casefold().startswith(("<!doctype", "<html", "<?xml", "<head")):
        raise NotDataError("It is a web page, not a table.")
    if len(_CONTROL.findall(opening)) * 100 > len(opening):
        raise NotDataError("It is not a table: it is neither text nor an .xlsx workbook.")
    text = decode(raw)
    if not (sample := text[:_SAMPLE].lstrip()):
        raise NotDataError("It is empty.")
    try:
        marks = [mark for mark in _DELIMITERS if mark in sample]
        delimiter = max(marks, key=partial(_fit, sample)) if len(marks) > 1 else "".join(marks)
        if not delimiter or (len(sample) == _SAMPLE and len(sample.splitlines()) == 1):
            raise NotDataError("It is not a table: no row has two column names.")
        unfinished = not raw.rstrip(b"\0").endswith((b"\n", b"\r"))
        sheet = RawSheet(name, islice(_split(text, delimiter), most_rows), unfinished)
    except csv.Error as error:
        raise NotDataError(f"It is not a table, or a quote is left open ({error}).") from None
    if sheet.widths[-1] and len(sheet) != most_rows:
        raise NotDataError(f"A quote is left open in row {len(sheet)}.")
    return sheet


def _fit(sample: str, delimiter: str) -> float:
    head = list(islice(filter(any, _split(sample, delimiter)), HEAD_ROWS))
    widest = sorted(range(len(head)), key=lambda row: head[row].count("") - len(head[row]))[:2]
    return max((header_score(head, row) for row in {0, *widest} if head), default=0)


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    """The last row is empty, unless an open quote has swallowed it."""
    # A StringIO would hold four bytes for each character.
    stream = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="")
    lines = chain(stream, ["\n"])
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _workbook_sheets(raw: bytes, most_rows: int | None) -> list[RawSheet]:
    import openpyxl

    sheets = []
    cells = 0
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            workbook = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()
                rows: list[list[str]] = []
                for values in islice(sheet.iter_rows(values_only=True), most_rows):
                    # Gaps are filled in, so a few far-flung cells can make millions.
                    cells += len(values)
                    _check_rows(len(rows))
                    check_cells(cells)
                    rows.append([_cell_text(value) for value in values])
                sheets.append(RawSheet(sheet.title, rows))
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML reader raises.
        raise UserError(f"The workbook cannot be read ({error}).") from None
    return sheets


def _cell_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, float):
        return f"{value:.15g}"  # As the spreadsheet shows it, without binary rounding.
    return "" if value is None else str(value)
