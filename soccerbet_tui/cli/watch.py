"""`watch` and `tips`."""

from contextlib import suppress
from time import sleep

import click

from soccerbet_tui.cli.columns import Kind, columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.options import format_option, model_option
from soccerbet_tui.cli.output import MATCH_COLUMNS, is_table, match_row, print_rows, say
from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import clean, counted
from soccerbet_tui.services.crash_log import explain
from soccerbet_tui.services.feeds.sync import TERMS, note_terms_shown, terms_due
from soccerbet_tui.services.lab.track_record import track_record
from soccerbet_tui.services.watch.alerts import send_test
from soccerbet_tui.services.watch.plan import make_plan, show_plan
from soccerbet_tui.services.watch.rounds import WatchRound, sources_watched, watch_once
from soccerbet_tui.services.week.tip_log import logged_tips
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tips.track_record import PeriodStats

_PLAN_COLUMNS = columns_of("at league markets why credits")
_TIP_COLUMNS = columns_of(
    "shown_at", MATCH_COLUMNS, "selection book odds source edge clv profit", profit=Kind.NUMBER
)


@click.command("watch")
@click.option("--once", is_flag=True, help="Do one round, and exit.")
@click.option("--plan", is_flag=True, help="Only show how the credits will be spent.")
@click.option("--test", is_flag=True, help="Only send a test alert to each of alert_urls.")
@format_option
@pass_workspace
def watch_command(workspace: Workspace, once: bool, plan: bool, test: bool) -> None:
    """Refresh on a schedule, and alert once for each value bet, target price and settled bet.

    Alerts are printed, and sent to alert_urls. Credits are spent only within monthly_credits.
    """
    if test:
        say(send_test(workspace))
    elif plan:
        _print_plan(workspace)
    else:
        _start(workspace)
        # A replayed moment never moves on, so it has only one round.
        if once or workspace.clock.as_of:
            done = watch_once(workspace)
            _tell(workspace, done, [])
            say(" ".join((counted(len(done.alerts), "new alert") + ".", *_spending(workspace))))
        else:
            with suppress(KeyboardInterrupt):
                _keep_watching(workspace)


def _start(workspace: Workspace) -> None:
    if not workspace.settings.leagues:
        raise UserError("You follow no league. Choose one, as in `sync --league E0`.")
    if terms_due(workspace):
        say(TERMS)
        note_terms_shown(workspace)


def _spending(workspace: Workspace) -> list[str]:
    return make_plan(workspace).summary[:1]


def _keep_watching(workspace: Workspace) -> None:
    for line in (sources_watched(workspace), *show_plan(workspace).summary, "Ctrl+C stops."):
        say(line)
    done = WatchRound()
    while True:
        said = done.troubles
        try:
            done = watch_once(workspace)
        except Exception as error:  # Such as a half-edited settings file, or a full disk.
            done = WatchRound(troubles=[explain(workspace, error)])
        _tell(workspace, done, said)
        sleep(done.pause)


def _tell(workspace: Workspace, done: WatchRound, said: list[str]) -> None:
    """A trouble that lasts is told once."""
    # The machine's zone, since the trouble may be that the settings cannot be read.
    stamp = f"{workspace.clock.now().astimezone():%a %H:%M}"
    for line in (*done.news, *(each for each in done.troubles if each not in said)):
        say(f"{stamp} {clean(line)}")
    for alert in done.alerts:
        click.echo(alert.text)


def _print_plan(workspace: Workspace) -> None:
    plan = show_plan(workspace)
    rows = [
        {
            "at": workspace.local(poll.at) if is_table() else poll.at,
            "league": poll.league,
            "markets": " ".join(poll.markets),
            "why": poll.why,
            "credits": poll.cost,
        }
        for poll in plan.polls
    ]
    print_rows(_PLAN_COLUMNS, rows)
    for line in (*plan.summary, sources_watched(workspace)):
        say(line)


@click.command("tips")
@model_option
@format_option
@pass_workspace
def tips_command(workspace: Workspace, model: str | None) -> None:
    """Each live or typed tip as it was first shown, scored at the close.

    The profit is for a stake of 1.
    """
    rows = [
        claim._asdict()
        | (match_row(match) if match else {})
        | {"shown_at": from_epoch(claim.shown_at), "clv": clv, "profit": profit}
        for claim, match, clv, profit in logged_tips(workspace, model)
    ]
    print_rows(_TIP_COLUMNS, rows)
    record = track_record(workspace, model)
    say(f"Live and typed: {_figures(record.live)}")
    say(f"Backtested: {_figures(record.overall)}")


def _figures(period: PeriodStats) -> str:
    rates = {"claimed": period.claimed_edge, "CLV": period.clv, "yield": period.yield_}
    known = [f"{name} {rate:+.1%}" for name, rate in rates.items() if rate is not None]
    doubt = period.doubt() if period.bets else ""
    return ", ".join((counted(period.bets, "tip"), *known)) + (f" ({doubt})." if doubt else ".")
