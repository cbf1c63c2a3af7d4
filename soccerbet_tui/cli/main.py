"""The `soccerbet-tui` command. A subcommand's module loads only when it is called."""

import atexit
import gc
import importlib
import sys
from pathlib import Path

import click

from soccerbet_tui.cli.context import Launch
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.process import tune_process

# Each command's module and one-line help. The function has the command's name, plus `_command`.
COMMANDS = {
    "import": ("files", "Read files or folders of results, prices, players or bets."),
    "sync": ("sync", "Download results, fixtures and prices."),
    "leagues": ("matches", "List, follow or drop leagues."),
    "matches": ("matches", "List stored matches."),
    "clubs": ("clubs", "Attack and defence averages, and squad ratings."),
    "club": ("research", "A club's results, fixtures and rating, and your bets on it."),
    "research": ("research", "A match's two clubs side by side."),
    "ranking": ("ranking", "All clubs, or all nations, on one scale."),
    "alias": ("aliases", "Say which club a name means."),
    "fixtures": ("week", "The next seven days' matches, with probabilities."),
    "value": ("week", "Their value bets and leads."),
    "quote": ("week", "Note a price that you have just seen."),
    "prices": ("prices", "A match's price history."),
    "watch": ("watch", "Refresh on a schedule, and send alerts."),
    "target": ("targets", "Set the prices that the watch tells you about."),
    "tips": ("watch", "The live and typed tips shown, scored at the close."),
    "price": ("price", "Price any pairing."),
    "forecast": ("forecast", "Past forecasts, each from what was known at the time."),
    "backtest": ("lab", "Replay a betting strategy."),
    "compare": ("lab", "Score models on the same matches."),
    "model": ("models", "List the models, or remove one of your own."),
    "system": ("systems", "Saved systems, with their records."),
    "simulate": ("simulate", "Simulate the rest of a season."),
    "reproduce": ("reproduce", "Published figures beside ours and a fair test."),
    "deposit": ("ledger.accounts", "Pay money into an account."),
    "withdraw": ("ledger.accounts", "Take money out of an account."),
    "account": ("ledger.accounts", "Transfers, bonuses, fees and reconciling."),
    "balance": ("ledger.accounts", "Cash and open stakes in each account."),
    "bet": ("ledger.bet_command", "Record, list, correct and review bets."),
    "hedge": ("ledger.hedge", "The opposite bet that levels an open one."),
    "settle": ("ledger.settle", "Settle the bets that results allow."),
    "undo": ("ledger.undo", "Undo the last change to the ledger."),
    "report": ("ledger.report", "Profit, yield and CLV, and whether it is skill or luck."),
    "export": ("ledger.exports", "Write the ledger as CSV or JSON."),
    "backup": ("ledger.safety", "Save a copy of your records."),
    "restore": ("ledger.safety", "Bring a backup back."),
    "check": ("ledger.safety", "Verify the databases and the ledger's sums."),
    "settings": ("settings", "Show or change settings."),
    "completion": ("settings", "Print a shell completion script."),
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"{__package__}.{COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except UserError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}") from error
        except Exception as error:
            from soccerbet_tui.services.crash_log import log_crash

            workspace = Launch(ctx.params["data_dir"], None, demo=False).workspace
            raise click.ClickException(log_crash(workspace, error)) from error


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="SOCCERBET_DATA_DIR",
    callback=lambda ctx, param, folder: folder and folder.expanduser(),
    metavar="DIR",
    help="The folder for your records, the cache and the settings.",
)
@click.option("--demo", is_flag=True, help="Use simulated leagues and a ledger of their own.")
@click.option("--as-of", metavar="WHEN", help="Replay a moment, such as 2026-02-06T18:00 (UTC).")
@click.version_option(package_name="soccerbet-tui")
@click.pass_context
def cli(ctx: click.Context, data_dir: Path | None, demo: bool, as_of: str | None) -> None:
    """Fixtures, fair prices, value bets and a bankroll ledger. With no command, opens the app."""
    ctx.obj = Launch(data_dir, as_of, demo)
    ctx.call_on_close(ctx.obj.close)
    if ctx.invoked_subcommand is None:
        from soccerbet_tui.tui.launch import run_app

        run_app(lambda: ctx.obj.workspace)


def main() -> None:
    tune_process()
    atexit.register(gc.freeze)  # Python would otherwise walk every module again as it ends.
    # Club names must survive a pipe on systems whose default encoding cannot hold them.
    # Rows go out in blocks even under PYTHONUNBUFFERED, which containers often set.
    sys.stdout.reconfigure(encoding="utf-8", write_through=False)  # type: ignore[union-attr]
    cli(prog_name="soccerbet-tui")
