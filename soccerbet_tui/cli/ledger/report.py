"""`report`."""

from typing import Any, get_args

import click

from soccerbet_tui.cli.ledger.options import filter_options
from soccerbet_tui.cli.options import format_option
from soccerbet_tui.cli.output import Kind, print_rows, say
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.entries import BetFilter, Grouping
from soccerbet_tui.core.ledger.tallies import Tally
from soccerbet_tui.core.money import format_money
from soccerbet_tui.services.ledger import performance
from soccerbet_tui.services.ledger.limits import limit_reached, limit_usage
from soccerbet_tui.services.workspace import Workspace

_COLUMNS = {
    **dict.fromkeys(("bets", "won"), Kind.COUNT),
    **dict.fromkeys(("staked", "profit", "commission", "expected"), Kind.MONEY),
    **dict.fromkeys(("yield", "yield_low", "yield_high", "clv"), Kind.SIGNED_PERCENT),
}
_CURVE_COLUMNS = {
    "day": Kind.TEXT,
    "bets": Kind.COUNT,
    **dict.fromkeys(("profit", "expected", "drawdown"), Kind.MONEY),
}


@click.command("report")
@click.option("--by", type=click.Choice(get_args(Grouping)), help="A row for each group.")
@click.option("--curve", is_flag=True, help="Running profit, expected profit and drawdown instead.")
@filter_options
@format_option
def report_command(
    workspace: Workspace, where: BetFilter, by: Grouping | None, curve: bool, output_format: str
) -> None:
    """Profit after commission, yield and CLV of settled bets, and whether it is skill or luck."""
    if by and curve:
        raise UserError("Choose either --by or --curve.")
    if by:
        groups = performance.breakdown(workspace, by, where)
        rows = ({by: name, **_row(tally)} for name, tally in groups)
        print_rows({by: Kind.TEXT, **_COLUMNS}, rows, output_format)
        return
    points = performance.curve(workspace, where)
    if curve:
        print_rows(_CURVE_COLUMNS, (point._asdict() for point in points), output_format)
        return
    deepest = max((point.drawdown for point in points), default=0)
    row = {**_row(performance.tally(workspace, where)), "max_drawdown": deepest}
    print_rows({**_COLUMNS, "max_drawdown": Kind.MONEY}, [row], output_format)
    if output_format == "table":
        _explain(workspace, where)


def _row(tally: Tally) -> dict[str, Any]:
    _, low, high = tally.yield_interval or (None, None, None)
    rates = {"yield": tally.yield_, "yield_low": low, "yield_high": high, "clv": tally.clv}
    return tally._asdict() | rates


def _explain(workspace: Workspace, where: BetFilter) -> None:
    answer, details = performance.skill_or_luck(workspace, where)
    say("\n".join(("", answer, *details)))
    currency = workspace.settings.currency
    for name, used, limit in limit_usage(workspace):
        amounts = f"{format_money(used, currency)} of {format_money(limit, currency)}"
        say(f"{name.capitalize()} limit: {amounts}.")
    if reason := limit_reached(workspace):
        say(reason)
