"""`bet`: recording and listing. Its other commands load only when called, to keep these quick."""

import sys
from datetime import date
from fractions import Fraction
from pkgutil import resolve_name
from typing import Any, get_args

import click

from soccerbet_tui.cli.columns import Kind, columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.ledger.options import (
    AMOUNT,
    NUMBER,
    ODDS,
    PLACE_TERMS,
    RATE,
    account_option,
    filter_options,
    note_option,
    print_numbered,
    show,
)
from soccerbet_tui.cli.options import DAY, Parsed, format_option, model_option, with_options
from soccerbet_tui.cli.output import is_table, say
from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet, Leg, outside_match
from soccerbet_tui.core.ledger.entries import BetFilter, BetOrder
from soccerbet_tui.core.ledger.rules import parse_pick, selection_or_text
from soccerbet_tui.core.ledger.systems import SYSTEMS
from soccerbet_tui.core.ledger.words import describe_bet
from soccerbet_tui.core.money import Money
from soccerbet_tui.core.prices.odds import Odds, format_odds
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.ledger import recording
from soccerbet_tui.services.ledger.estimates import with_estimate
from soccerbet_tui.services.workspace import Workspace

_MODULES = {
    **dict.fromkeys(("edit", "settle", "cash-out", "reopen", "remove"), "bet_changes"),
    **dict.fromkeys(("history", "review"), "bet_changes"),
    **dict.fromkeys(("worth", "free"), "hedge"),
    "outright": "outright",
}
_TABLE_LENGTH = 50
_COLUMNS = columns_of("bet_id home away selection odds stake account status profit clv")
_TABLE_COLUMNS = columns_of("bet_id match selection odds stake account status profit clv")
_MORE_COLUMNS = columns_of("kind date placed_at league market model edge commission tags note")

GivenLegs = tuple[tuple[str, str, Odds], ...]

odds_option = click.option("--odds", type=ODDS, required=True, help="2.5, 6/4, evens, +150, -110.")
lay_option = click.option("--lay", is_flag=True, help="Bet against it; give the backer's stake.")
_date_option = click.option("--date", "day", type=DAY, help="An outside match's. Default: today.")
term_options = with_options(
    click.option("--stake", type=AMOUNT, required=True, help="On each line, and each way."),
    account_option,
    click.option("--free", is_flag=True, help="A free bet, whose stake is not returned."),
    click.option("--boost", is_flag=True, help="The bookmaker has boosted the price."),
    click.option("--max-stake", type=AMOUNT, help="A boost's limit, for its suggested stake."),
    click.option("--each-way", type=PLACE_TERMS, help="What a place pays, such as 1/4."),
    click.option("--paper", is_flag=True, help="Track it without money."),
    click.option("--commission", type=RATE, help="As 0.02 or 2%. Default: from the settings."),
    click.option("--tag", "tags", multiple=True, help="May repeat."),
    note_option,
    click.option(
        "--placed", "placed_at", type=Parsed("when", parse_moment), help="In UTC. Default: now."
    ),
    click.option("--dry-run", is_flag=True, help="Say what it is worth, and record nothing."),
    model_option,
    pass_workspace,
)


class _BetGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *_MODULES])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return self.commands.get(cmd_name)
        function = cmd_name.replace("-", "_")
        command: click.Command = resolve_name(f"{__package__}.{_MODULES[cmd_name]}:{function}")
        return command


@click.group("bet", cls=_BetGroup)
def bet_command() -> None:
    """Record, list, correct and review bets."""


@bet_command.command()
@click.argument("match_id")
@click.argument("selection")
@odds_option
@lay_option
@click.option("--other", is_flag=True, help="SELECTION is free text, to be settled by hand.")
@term_options
def add(
    workspace: Workspace, match_id: str, selection: str, odds: Odds, other: bool, **terms: Any
) -> None:
    """Record a bet on a stored match. Join a builder's selections with &."""
    pick = selection if other else parse_pick(selection)
    record(workspace, [Leg(find_match(workspace, match_id), pick, odds)], terms)


@bet_command.command()
@click.argument("match")
@click.argument("selection")
@odds_option
@lay_option
@_date_option
@click.option("--league", default="", help="Any name, for reports.")
@click.option("--market", default="", help="Bets in one market share their commission.")
@term_options
def outside(
    workspace: Workspace,
    match: str,
    selection: str,
    odds: Odds,
    day: date | None,
    league: str,
    market: str,
    **terms: Any,
) -> None:
    """Record a bet on anything that is not stored.

    MATCH and SELECTION are your own words. Settle it with `bet settle`.
    """
    event = outside_match(match, day or workspace.clock.today(), league)
    record(workspace, [Leg(event, selection_or_text(selection), odds, market)], terms)


_legs_options = with_options(
    click.option(
        "--leg",
        "stored",
        type=(str, str, ODDS),
        multiple=True,
        metavar="MATCH_ID SELECTION ODDS",
        help="Repeat it for each leg.",
    ),
    click.option(
        "--outside",
        "others",
        type=(str, str, ODDS),
        multiple=True,
        metavar="MATCH SELECTION ODDS",
        help="A leg that is not stored, in your own words.",
    ),
    _date_option,
)


@bet_command.command()
@_legs_options
@term_options
def acca(workspace: Workspace, **terms: Any) -> None:
    """Record an accumulator."""
    _place_multiple(workspace, **terms)


@bet_command.command()
@click.argument("system", type=click.Choice(list(SYSTEMS), case_sensitive=False), metavar="KIND")
@_legs_options
@term_options
def system(workspace: Workspace, **terms: Any) -> None:
    """Record a system bet, such as a Lucky 15.

    KIND is doubles, trebles, trixie, patent, yankee, lucky15, canadian, lucky31, heinz or lucky63.
    """
    _place_multiple(workspace, **terms)


def _place_multiple(
    workspace: Workspace, stored: GivenLegs, others: GivenLegs, day: date | None, **terms: Any
) -> None:
    day = day or workspace.clock.today()
    legs = [Leg(find_match(workspace, x), parse_pick(pick), odds) for x, pick, odds in stored]
    legs += [Leg(outside_match(x, day), selection_or_text(pick), odds) for x, pick, odds in others]
    if len(legs) < 2:
        raise UserError("A multiple needs two legs or more. Give each with --leg or --outside.")
    record(workspace, legs, terms)


def _appraise(workspace: Workspace, bet: Bet, limit: Money | None, *, compute: bool) -> None:
    from soccerbet_tui.cli.ledger.appraising import appraise

    appraise(workspace, bet, limit, compute=compute)


def record(workspace: Workspace, legs: list[Leg], terms: dict[str, Any]) -> None:
    limit, dry_run = terms.pop("max_stake"), terms.pop("dry_run")
    if dry_run:
        model = terms["model"] or workspace.settings.model
        legs = [with_estimate(workspace, x, model, terms["placed_at"], compute=True) for x in legs]
    bet = recording.draft_bet(workspace, legs, **terms)
    if dry_run:
        say(f"Not recorded: {describe_bet(bet, workspace.settings)}.")
        _appraise(workspace, bet, limit, compute=True)
        return
    receipt = recording.place_bet(workspace, bet)
    show(receipt)
    if bet.is_offer or len(legs) > 1 or bet.market in ("builder", "outright"):
        _appraise(workspace, bet, limit, compute=False)
    if (moment := workspace.clock.as_of) and not terms["paper"]:
        say(
            f"This is a replay, but the bet went into the ledger in {workspace.folder} as real "
            f"money, dated {moment:%Y-%m-%d %H:%M} UTC. To only practise, `undo` and add --paper."
        )
    if not sys.stdout.isatty():
        click.echo(receipt.bets[0].bet_id)  # For scripts.


@bet_command.command("list")
@filter_options
@click.option(
    "--sort", type=click.Choice(get_args(BetOrder)), help="Default: placed; in CSV or JSON, bet_id."
)
@click.option("--reverse", is_flag=True, help="Largest or latest first.")
@click.option("--limit", type=NUMBER, metavar="N", help="Only the N latest, or largest by --sort.")
@click.option("--all", "everything", is_flag=True, help=f"A table shows {_TABLE_LENGTH} otherwise.")
@click.option(
    "--wide", is_flag=True, help="Add the dates, league, edge, commission, tags and note."
)
@format_option
def list_(
    workspace: Workspace,
    where: BetFilter,
    sort: BetOrder | None,
    reverse: bool,
    limit: int | None,
    everything: bool,
    wide: bool,
) -> None:
    """List bets. Profit and CLV are before commission."""
    shortened = is_table() and not everything and not limit
    most = _TABLE_LENGTH if shortened else limit
    order = sort or ("placed" if is_table() else "bet_id")  # A script's newest bet comes last.
    rows = list(recording.flat_bets(workspace, where, order, most))
    if not reverse:
        rows.reverse()
    columns = _COLUMNS | _MORE_COLUMNS if wide else _COLUMNS
    if is_table():
        columns = columns if wide else _TABLE_COLUMNS
        style = workspace.settings.odds_format
        if style != "decimal":
            columns = {**columns, "odds": Kind.TEXT}
        for row in rows:
            row["match"] = " v ".join(filter(None, (row["home"], row["away"])))
            odds = Fraction(row["odds"]).limit_denominator(10**6)
            row["odds"] = odds if style == "decimal" else format_odds(odds, style)
            if row["kind"] != "back":
                row["selection"] += f" ({row['kind']})"
    print_numbered(columns, rows)
    cut = shortened and len(rows) == _TABLE_LENGTH
    if cut and (total := recording.count_bets(workspace, where)) > len(rows):
        say(f"These are {len(rows)} of {total:,} bets. Add --all for the rest.")
