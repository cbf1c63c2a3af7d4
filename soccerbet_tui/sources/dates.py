"""Dates and times in their usual spellings."""

import re
import warnings
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

from soccerbet_tui.core.clock import YEARS
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import quoted

DateOrder = Literal["day-first", "month-first"]

# These are the only spellings whose order is in doubt. A weekday may come first.
_NUMERIC = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? )?"
    r"(\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(\d{4}|\d\d)(?:(?:[ ,T]|- |at )+(.+))?",
    re.ASCII | re.IGNORECASE,
)
_SERIAL = re.compile(r"[1-7]\d{4}([.,]\d+)?", re.ASCII)
_SERIAL_ZERO = datetime.fromisoformat("1899-12-30")
_HOURS_AND_MINUTES = re.compile(r"^(\d\d?)[.h]?(\d\d)\b(?!:)", re.ASCII)
_ZONES = {"UTC": 0, "GMT": 0, "BST": 3600, "CET": 3600, "CEST": 7200}
# A part that dateutil fills in from its default was not in the text.
_DEFAULTS = (datetime.fromisoformat("2004-01-01"), datetime.fromisoformat("2008-03-03T03:00"))
_LAST_SHORT_YEAR = 68


class Moment(NamedTuple):
    date: date
    time: time | None = None  # It has a zone if the text gave one.


def read_dates(cells: Sequence[str], order: DateOrder | None = None) -> list[Moment | None]:
    """None for a cell that is not a date. With no `order`, the column itself must show it."""
    texts = dict.fromkeys(cells)
    day_first = (order or _order_shown(texts)) == "day-first"
    moments = {text: _parse_moment(text.strip(), day_first) for text in texts}
    return [moments[cell] for cell in cells]


@lru_cache(maxsize=4096)
def parse_time(text: str) -> time | None:
    """`15:00`, `15.00`, `3pm`, `3:00 PM` or `15:00:00+01:00`."""
    typed = text.strip()
    if re.fullmatch(r"0[.,]\d{3,}|0[.,](5|75)", typed, re.ASCII):  # A spreadsheet's part of a day.
        return _from_serial(typed).time
    readings = _readings(_HOURS_AND_MINUTES.sub(r"\1:\2", typed))
    return readings[0].timetz() if readings and readings[0].hour == readings[1].hour else None


def _order_shown(texts: Iterable[str]) -> DateOrder:
    examples: dict[str, str] = {}
    for text in texts:
        if _NUMERIC.fullmatch(text.strip()):
            by_day, by_month = (_parse_moment(text.strip(), first) for first in (True, False))
            if by_day != by_month:
                shown = "either" if by_day and by_month else "day" if by_day else "month"
                examples.setdefault(shown, quoted(text))
    options = "Pass --dates day-first or --dates month-first."
    if "day" in examples and "month" in examples:
        raise UserError(
            f"The dates mix day-first ({examples['day']}) and month-first ({examples['month']}). "
            f"Correct them, or leave one kind out: {options}"
        )
    if list(examples) == ["either"]:
        raise UserError(
            f"Dates such as {examples['either']} could be day-first or month-first. {options}"
        )
    return "month-first" if "month" in examples else "day-first"


@lru_cache(maxsize=16_384)
def _parse_moment(text: str, day_first: bool) -> Moment | None:
    moment = None
    if parts := _NUMERIC.fullmatch(text):
        first, second, year = map(int, parts.groups()[:3])
        if len(parts[3]) == 2:
            year += 2000 if year <= _LAST_SHORT_YEAR else 1900
        try:
            day = date(year, second, first) if day_first else date(year, first, second)
        except ValueError:
            return None
        moment = Moment(day, parse_time(parts[4]) if parts[4] else None)
    elif _SERIAL.fullmatch(text):
        moment = _from_serial(text)
    elif not re.fullmatch(r"\d{1,7}", text) and (readings := _readings(text)):
        one, other = readings
        if one.date() == other.date():
            moment = Moment(one.date(), one.timetz() if one.hour == other.hour else None)
    return moment if moment and moment.date.year in YEARS else None


def _from_serial(text: str) -> Moment:
    seconds = round(float(text.replace(",", ".")) * 86_400)
    moment = _SERIAL_ZERO + timedelta(seconds=seconds)
    return Moment(moment.date(), moment.time() if seconds % 86_400 else None)


def _readings(text: str) -> list[datetime]:
    """The text read against each of the two defaults, or nothing if it cannot be."""
    if not 0 < len(text) <= 60:
        return []
    from dateutil.parser import parse

    try:
        with warnings.catch_warnings(action="error"):  # An unknown zone must not be dropped.
            readings = [parse(text, default=default, tzinfos=_ZONES) for default in _DEFAULTS]
        readings[0].utcoffset()  # Raises for an offset of more than a day.
    except (ValueError, ArithmeticError, Warning):
        return []
    return readings
