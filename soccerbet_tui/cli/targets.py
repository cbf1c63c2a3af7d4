"""`target`."""

import click

from soccerbet_tui.cli.columns import columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.options import Parsed, format_option
from soccerbet_tui.cli.output import MATCH_COLUMNS, match_row, print_rows, say
from soccerbet_tui.core.markets.selections import Selection, parse_selection
from soccerbet_tui.core.prices.odds import Odds, parse_odds
from soccerbet_tui.services.watch.targets import open_targets, remove_target, set_target
from soccerbet_tui.services.workspace import Workspace


@click.group("target")
def target_command() -> None:
    """Prices that `watch` should tell you about."""


@target_command.command("add", context_settings={"ignore_unknown_options": True})
@click.argument("match_id")
@click.argument("selection", type=Parsed("selection", parse_selection))
@click.option("--odds", type=Parsed("odds", parse_odds), required=True, help="The least wanted.")
@click.option("--book", default="", help="Default: any of your bookmakers.")
@pass_workspace
def add_target(
    workspace: Workspace, match_id: str, selection: Selection, odds: Odds, book: str
) -> None:
    """Be told once when a selection reaches a price."""
    say(set_target(workspace, match_id, selection, odds, book))


@target_command.command("list")
@format_option
@pass_workspace
def list_targets(workspace: Workspace) -> None:
    """The targets on matches that have yet to start."""
    rows = [match_row(each.match) | each._asdict() for each in open_targets(workspace)]
    print_rows(columns_of("target_id", MATCH_COLUMNS, "selection book odds"), rows)


@target_command.command("remove")
@click.argument("target_id", type=int)
@pass_workspace
def drop_target(workspace: Workspace, target_id: int) -> None:
    """Forget a target."""
    remove_target(workspace, target_id)
    say(f"Removed target {target_id}.")
