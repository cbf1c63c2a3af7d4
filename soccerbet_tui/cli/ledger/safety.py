"""`backup`, `restore` and `check`."""

from pathlib import Path

import click

from soccerbet_tui.cli.columns import columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.options import format_option
from soccerbet_tui.cli.output import print_rows, say
from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import counted
from soccerbet_tui.services.ledger.backups import back_up, list_backups, restore
from soccerbet_tui.services.ledger.check import check
from soccerbet_tui.services.workspace import Workspace

_MOST_LISTED = 20
_COLUMNS = columns_of("saved_at bytes path")
_PATH = click.Path(path_type=Path)


@click.command("backup")
@click.argument("target", type=_PATH, required=False)
@click.option("--list", "listing", is_flag=True, help="List the backups in the data folder.")
@format_option
@pass_workspace
def backup_command(workspace: Workspace, target: Path | None, listing: bool) -> None:
    """Save a copy of your records, to a new file or into a folder, and print its path."""
    if not listing:
        click.echo(back_up(workspace, target and target.expanduser()))
        return
    rows = (
        {"saved_at": from_epoch(path.stat().st_mtime), "bytes": path.stat().st_size, "path": path}
        for path in list_backups(workspace)
    )
    print_rows(_COLUMNS, rows)


@click.command("restore")
@click.argument("backup", type=_PATH, required=False)
@pass_workspace
def restore_command(workspace: Workspace, backup: Path | None) -> None:
    """Replace your records with a backup, after verifying it and saving what it replaces."""
    if backup is None:
        names = [f"\n  {path.name}" for path in list_backups(workspace)[:_MOST_LISTED]]
        kept = f" These are in the data folder, newest first:{''.join(names)}" if names else ""
        raise UserError(f"Name the backup to restore.{kept}")
    replaced = restore(workspace, backup.expanduser())
    say(f"Restored {backup}." + (f" What it replaced is in {replaced}." if replaced else ""))


@click.command("check")
@pass_workspace
def check_command(workspace: Workspace) -> None:
    """Verify the databases and the ledger's sums. Exits non-zero on a fault."""
    if faults := check(workspace):
        raise UserError("\n  ".join([f"{counted(len(faults), 'fault')}:", *faults[:_MOST_LISTED]]))
    say("The databases are sound, and the ledger adds up.")
