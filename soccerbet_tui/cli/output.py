"""Rows to stdout as a table, CSV or JSON; messages and progress to stderr."""

import csv
import json
import math
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import date, datetime
from fractions import Fraction
from typing import Any

import click

from soccerbet_tui.cli.columns import Columns, Kind, columns_of
from soccerbet_tui.cli.tables import TextTable
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.money import format_money, plain_money
from soccerbet_tui.core.prices.odds import format_odds
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.core.text import as_spreadsheet_text, clean

OutputRow = Mapping[str, Any]

MATCH_COLUMNS = columns_of("match_id league season date kickoff home away")
RESULT_COLUMNS = columns_of("p_home p_draw p_away")

_TABLE_FORMATS = {
    Kind.COUNT: ",",
    Kind.NUMBER: ",.2f",
    Kind.SCORE: ".4f",
    Kind.PERCENT: ".1%",
    Kind.SIGNED_PERCENT: "+.1%",
}


@dataclass
class Report:
    """What a command would have printed."""

    columns: Columns = field(default_factory=dict)
    rows: list[OutputRow] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)


_report: ContextVar[Report | None] = ContextVar("report", default=None)


@contextmanager
def collecting() -> Iterator[Report]:
    """Within it, rows and messages go into a report, and no progress is shown."""
    token = _report.set(report := Report())
    try:
        yield report
    finally:
        _report.reset(token)


def match_row(match: Match) -> dict[str, Any]:
    return {name: getattr(match, name) for name in MATCH_COLUMNS}


def output_format() -> str:
    """The running command's `--format`."""
    context = click.get_current_context(silent=True)
    return str(context.meta.get("format", "table")) if context else "table"


def is_table() -> bool:
    return output_format() == "table"


def print_rows(columns: Columns, rows: Iterable[OutputRow]) -> None:
    """A value that a row lacks, or that is None or NaN, is missing."""
    if report := _report.get():
        report.columns = {**report.columns, **columns}
        report.rows += rows
        return
    if is_table():
        _print_table(columns, rows)
        return
    if output_format() == "json":
        plain = ({x: plain_value(row.get(x), kind) for x, kind in columns.items()} for row in rows)
        lines = map(json.JSONEncoder(ensure_ascii=False).encode, plain)
        sys.stdout.write(f"[{next(lines, '')}")
        sys.stdout.writelines(f",\n {line}" for line in lines)
        sys.stdout.write("]\n")
        return
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    cells = [(name, _IN_CSV.get(kind, float)) for name, kind in columns.items()]
    writer.writerows([_converted(row.get(name), how) for name, how in cells] for row in rows)


def plain_value(value: Any, kind: Kind) -> Any:
    """As JSON holds it."""
    return _converted(value, _IN_JSON.get(kind, float))


def _converted(value: Any, convert: Callable[[Any], Any]) -> Any:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return convert(value)


def _text(value: Any) -> str:
    if not isinstance(value, date):
        return str(value)
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value.isoformat()


def _spreadsheet_text(value: Any) -> str:
    return as_spreadsheet_text(value if type(value) is str else _text(value))


# Any other kind is a float.
_IN_JSON: dict[Kind, Callable[[Any], Any]] = {
    Kind.TEXT: _text,
    Kind.MONEY: plain_money,
    Kind.COUNT: int,
}
_IN_CSV = _IN_JSON | {Kind.TEXT: _spreadsheet_text}


def _readable(value: Any, kind: Kind) -> str:
    if (plain := plain_value(value, kind)) is None:
        return ""
    if kind is Kind.TEXT:
        return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime) else clean(plain)
    if kind is Kind.MONEY:
        return format_money(value)
    if kind is Kind.ODDS:
        return format_odds(value if isinstance(value, Fraction) else plain)
    return format(plain, _TABLE_FORMATS[kind])


def _print_table(columns: Columns, rows: Iterable[OutputRow]) -> None:
    lines = ([_readable(row.get(name), kind) for name, kind in columns.items()] for row in rows)
    table = TextTable(columns, lines, room())
    for line in table.heading():
        click.secho(line, bold=True)
    sys.stdout.writelines(f"{line}\n" for line in table.body())
    if table.left_out:
        say(f"No room for {', '.join(table.left_out)}. Add `| less -S` to see all.")


def room() -> int:
    """The terminal's width, or 0 for a pipe or a command that was given `--wide`."""
    context = click.get_current_context(silent=True)
    is_wide = context and context.params.get("wide")
    return shutil.get_terminal_size().columns if sys.stdout.isatty() and not is_wide else 0


def say(message: str) -> None:
    if report := _report.get():
        report.messages.append(message)
    else:
        sys.stdout.flush()  # Or it would come before rows that were printed first.
        click.echo(message, err=True)


@contextmanager
def progress_line() -> Iterator[Progress]:
    """One line of stderr, rewritten in place on a terminal. A log gets every tenth of the way."""
    if _report.get():
        yield silent
        return
    on_terminal = sys.stderr.isatty()
    last_shown: object = None if on_terminal else 0

    def show(done: int, total: int, doing: str) -> None:
        nonlocal last_shown
        percent = 100 * done // max(total, 1)
        step = (percent, doing) if on_terminal else percent // 10
        if step != last_shown:
            last_shown = step
            line = f"{percent:3}% {clean(doing)[:70]}"
            click.echo(f"\r\x1b[K{line}" if on_terminal else line, err=True, nl=not on_terminal)

    try:
        yield show
    finally:
        if on_terminal:
            click.echo("\r\x1b[K", err=True, nl=False)
