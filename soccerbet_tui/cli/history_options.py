"""The options of `import` that are for bet histories, and their preview."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from soccerbet_tui.cli.output import Kind, print_rows
from soccerbet_tui.core.text import quoted
from soccerbet_tui.sources.histories.columns import FIELDS

if TYPE_CHECKING:
    from soccerbet_tui.services.ledger.history_import import HistoryReport

_PREVIEW_COLUMNS = {
    **dict.fromkeys(("date", "league", "match", "selection"), Kind.TEXT),
    "odds": Kind.ODDS,
    "stake": Kind.MONEY,
    **dict.fromkeys(("account", "status"), Kind.TEXT),
    "profit": Kind.MONEY,
}


def _read_columns(
    ctx: click.Context, param: click.Parameter, pairs: Sequence[str]
) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        name, equals, heading = pair.partition("=")
        if not equals or name.strip().casefold() not in FIELDS:
            fields = ", ".join(FIELDS)
            raise click.BadParameter(f"{quoted(pair)} is not FIELD=HEADING. Fields: {fields}.")
        columns[name.strip().casefold()] = heading.strip()
    return columns


def history_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option("--account", default="", help="Bets: the account for rows that name none."),
        click.option(
            "--column",
            "columns",
            multiple=True,
            metavar="FIELD=HEADING",
            callback=_read_columns,
            help="Bets: which column holds a field, as stake=Einsatz. May repeat.",
        ),
        click.option("--preview", is_flag=True, help="Bets: show what would be added, and stop."),
    ):
        command = option(command)
    return command


def print_preview(report: "HistoryReport") -> None:
    rows = (
        {"date": bet.day, "match": bet.title, "selection": bet.pick}
        | {
            name: getattr(bet, name)
            for name in ("league", "odds", "stake", "account", "status", "profit")
        }
        for bet in (*report.bets, *report.finished)
    )
    print_rows(_PREVIEW_COLUMNS, rows, "table")
