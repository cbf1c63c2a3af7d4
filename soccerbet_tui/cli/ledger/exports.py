"""`export`."""

import sys
from pathlib import Path

import click

from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.output import say
from soccerbet_tui.services.ledger.exporting import ExportFormat, export_ledger, write_ledger
from soccerbet_tui.services.workspace import Workspace


@click.command("export")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--format",
    "export_format",
    type=click.Choice(["csv", "json"], case_sensitive=False),
    help="Default: JSON for a file ending in .json, otherwise CSV.",
)
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@pass_workspace
def export_command(
    workspace: Workspace, file: Path | None, export_format: ExportFormat | None, force: bool
) -> None:
    """Write every bet and money movement to FILE, or to stdout. `import` reads it back."""
    if file is None or str(file) == "-":
        write_ledger(workspace, sys.stdout, export_format or "csv")
    else:
        say(export_ledger(workspace, file.expanduser(), export_format, overwrite=force))
