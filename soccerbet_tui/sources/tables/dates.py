"""Dates and times in their usual spellings."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

from soccerbet_tui.core.clock import MATCH_YEARS, YEARS
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.questions import ImportAnswer, Question
from soccerbet_tui.core.text import quoted, slug

DateOrder = Literal["day-first", "month-first"]

_ORDERS = (
    ImportAnswer("03/04 is 3 April", "dates", "day-first"),
    ImportAnswer("03/04 is 4 March", "dates", "month-first"),
)

# These are the only spellings whose order is in doubt. A weekday may come first.
_NUMERIC = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? )?"
    r"(\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(\d{4}|\d\d)(?:(?:[ ,T]|- |at )+(.+))?",
    re.ASCII | re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.] ?(\d\d?) ?[-/.] ?(\d\d?)\.?", re.ASCII)
_TRAILING_TIME = re.compile(
    r"(?:,? (?:at |- )?|(?<=\d)T)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
    r"(?:Z|[+-]\d\d:\d\d)?)$"
)
_SERIAL = re.compile(r"[1-7]\d{4}([.,]\d+)?", re.ASCII)
_SERIAL_ZERO = datetime.fromisoformat("1899-12-30")
_HOURS_AND_MINUTES = re.compile(r"^(\d\d?)[.h]?(\d\d)\b(?!:)", re.ASCII)
_ZONES = {"UTC": 0, "GMT": 0, "BST": 3600, "CET": 3600, "CEST": 7200}
# A part that dateutil fills in from its default was not in the text.
_DEFAULTS = (datetime.fromisoformat("2004-01-01"), datetime.fromisoformat("2008-03-03T03:00"))
# In Italian, Portuguese, Spanish, French and German, without accents.
_MONTHS = {
    "jan": "gen gennaio janeiro ene enero janv janvier januar janner",
    "feb": "febbraio fev fevereiro febrero fevr fevrier februar",
    "mar": "marzo marco mars marz mrz",
    "apr": "aprile abr abril avr avril",
    "may": "mag maggio mai maio mayo",
    "jun": "giu giugno junho junio juin juni",
    "jul": "lug luglio julho julio juil juillet juli",
    "aug": "ago agosto aout",
    "sep": "set settembre setembro septiembre septembre",
    "oct": "ott ottobre out outubro octubre octobre okt oktober",
    "nov": "novembre novembro noviembre",
    "dec": "dic dicembre dez dezembro diciembre decembre dezember",
}
_IN_ENGLISH = {"de": ""} | {x: month for month, names in _MONTHS.items() for x in names.split()}
_LAST_SHORT_YEAR = 68
_LONGEST = 60


class DateAndTime(NamedTuple):
    date: date
    time: "time | None" = None  # It has a zone if the text gave one.


def read_dates(
    cells: Sequence[str], order: DateOrder | None = None, years: range = YEARS
) -> list[DateAndTime | None]:
    """None for a cell that is not a date. With no `order`, the column itself must show it."""
    parts = {text: _split_off_time(text.strip()) for text in dict.fromkeys(cells)}
    day_first = _order_of(dict.fromkeys(day for day, _ in parts.values()), order) == "day-first"
    moments = {}
    for text, (day, clock) in parts.items():
        moment = _parse_moment(day, day_first)
        moment = moment if moment and moment.date.year in years else None
        moments[text] = DateAndTime(moment.date, parse_time(clock)) if moment and clock else moment
    return [moments[cell] for cell in cells]


@lru_cache(maxsize=4096)
def parse_time(text: str) -> time | None:
    """`15:00`, `15.00`, `3pm`, `3:00 PM` or `15:00:00+01:00`."""
    typed = text.strip()
    if re.fullmatch(r"0[.,](\d{3,}|5|75)", typed, re.ASCII):  # A spreadsheet's part of a day.
        return _from_serial(typed).time
    typed = _HOURS_AND_MINUTES.sub(r"\1:\2", typed)
    if typed[2:3] == ":":
        with suppress(ValueError):
            return time.fromisoformat(typed)
    readings = _readings(typed)
    return readings[0].timetz() if readings and readings[0].hour == readings[1].hour else None


def order_of(cells: Iterable[str]) -> DateOrder:
    """The order that these dates show. It asks if they show none, or both."""
    return _order_of(dict.fromkeys(_split_off_time(text.strip())[0] for text in cells), None)


@lru_cache(maxsize=4096)
def _split_off_time(text: str) -> tuple[str, str]:
    """So that a column of many moments on few days has few dates to read."""
    parts = _TRAILING_TIME.search(text) if len(text) <= _LONGEST else None
    return (text[: parts.start()], parts[1]) if parts and parts.start() >= 6 else (text, "")


def _order_of(texts: Iterable[str], chosen: DateOrder | None) -> DateOrder:
    showing: dict[str, list[str]] = defaultdict(list)
    for text in texts:
        showing[_order_shown(text)].append(text)
    shown = {order: quoted(examples[0]) for order, examples in showing.items() if order}
    if chosen:
        other = "month-first" if chosen == "day-first" else "day-first"
        # One such date is a slip. Several mean that the doubtful ones would be misread.
        if chosen not in shown and len(showing[other]) > 1:
            raise UserError(f"Dates such as {shown[other]} are {other}. Pass --dates {other}.")
        return chosen
    if "day-first" in shown and "month-first" in shown:
        raise Question(
            f"The dates mix day-first ({shown['day-first']}) and month-first "
            f"({shown['month-first']}). Correct them, or leave one kind out.",
            _ORDERS,
        )
    if list(shown) == ["either"]:
        raise Question(
            f"Dates such as {shown['either']} could be day-first or month-first.", _ORDERS
        )
    return "month-first" if "month-first" in shown else "day-first"


@lru_cache(maxsize=16_384)
def _order_shown(text: str) -> str:
    """The one order in which it is a date, "either", or "" if the order makes no difference."""
    if not _NUMERIC.fullmatch(text):
        return ""
    by_day, by_month = _parse_moment(text, True), _parse_moment(text, False)
    if by_day == by_month:
        return ""
    return "either" if by_day and by_month else "day-first" if by_day else "month-first"


@lru_cache(maxsize=32_768)
def _parse_moment(text: str, day_first: bool) -> DateAndTime | None:
    moment = None
    try:
        if parts := _NUMERIC.fullmatch(text):
            first, second, year = map(int, parts.groups()[:3])
            if len(parts[3]) == 2:
                year += 2000 if year <= _LAST_SHORT_YEAR else 1900
            day = date(year, second, first) if day_first else date(year, first, second)
            moment = DateAndTime(day, parse_time(parts[4]) if parts[4] else None)
        elif parts := _YEAR_FIRST.fullmatch(text):
            moment = DateAndTime(date(*map(int, parts.groups())))
    except ValueError:
        return None
    if _SERIAL.fullmatch(text):
        moment = _from_serial(text)
    elif not moment and not re.fullmatch(r"\d{1,7}", text) and (readings := _readings(text)):
        one, other = readings
        if one.date() == other.date():
            moment = DateAndTime(one.date(), one.timetz() if one.hour == other.hour else None)
    return moment if moment and moment.date.year in MATCH_YEARS else None


def _from_serial(text: str) -> DateAndTime:
    seconds = round(float(text.replace(",", ".")) * 86_400)
    moment = _SERIAL_ZERO + timedelta(seconds=seconds)
    return DateAndTime(moment.date(), moment.time() if seconds % 86_400 else None)


@lru_cache(maxsize=256)
def _in_english(word: str) -> str:
    plain = slug(word)
    return _IN_ENGLISH.get(plain, word if word.isascii() else plain)


def _readings(text: str) -> list[datetime]:
    """The text read against each of the two defaults, or nothing if it cannot be."""
    if not 0 < len(text) <= _LONGEST:
        return []
    from dateutil.parser import parse

    text = re.sub(r"[^\W\d]{2,}", lambda word: _in_english(word[0]), text)
    try:
        with warnings.catch_warnings(action="error"):  # An unknown zone must not be dropped.
            readings = [parse(text, default=default, tzinfos=_ZONES) for default in _DEFAULTS]
        readings[0].utcoffset()  # Raises for an offset of more than a day.
    except (ValueError, ArithmeticError, Warning):
        return []
    return readings
