"""`backtest` and `compare`."""

from collections.abc import Iterable
from datetime import date
from typing import Any

import click

from soccerbet_tui.cli.columns import Columns, Kind, columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.options import (
    MODEL,
    format_option,
    from_option,
    league_option,
    model_option,
    model_options_option,
    to_option,
)
from soccerbet_tui.cli.output import (
    MATCH_COLUMNS,
    OutputRow,
    match_row,
    print_rows,
    progress_line,
    say,
)
from soccerbet_tui.cli.strategy_options import prices_option, read_strategy, strategy_options
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import counted
from soccerbet_tui.evaluation.strategy import GROUPINGS, Strategy, hundredths, parse_prices
from soccerbet_tui.evaluation.summary import Summary
from soccerbet_tui.services.clubs.leagues import resolve_leagues
from soccerbet_tui.services.lab.backtest import (
    Backtest,
    Betting,
    Replay,
    run_backtest,
)
from soccerbet_tui.services.lab.betting import run_betting
from soccerbet_tui.services.lab.comparison import compare_models
from soccerbet_tui.services.lab.systems import save_system
from soccerbet_tui.services.lab.trials import Trial, parse_options
from soccerbet_tui.services.workspace import Workspace

RETURN_COLUMNS = columns_of("yield yield_low yield_high claimed_edge clv")
SUMMARY_COLUMNS = columns_of("bets won staked profit", RETURN_COLUMNS, "max_drawdown growth")
GROUP_COLUMNS = columns_of(SUMMARY_COLUMNS, "mean_stake largest_stake smallest_stake")
BET_COLUMNS = columns_of(MATCH_COLUMNS, "selection book odds probability edge stake profit clv")
LUCK_COLUMNS = columns_of("variations luck_once luck")
WEIGHT_COLUMNS = columns_of("matches weight weight_low weight_high")
SCORE_COLUMNS = columns_of("model matches log_loss rps brier distance")


@click.command("backtest")
@league_option
@from_option
@to_option
@model_option
@model_options_option
@strategy_options
@click.option("--bets", "list_bets", is_flag=True, help="List the bets instead.")
@click.option("--by", type=click.Choice(GROUPINGS), help="A row for each group of bets instead.")
@click.option(
    "--show",
    type=click.Choice(["scores", "calibration", "response", "draws", "goals", "luck", "weight"]),
    help="The figures behind one of the Lab's plots or findings instead.",
)
@click.option("--save", metavar="NAME", help="Save it as a system, and keep its record from now.")
@format_option
@pass_workspace
def backtest_command(
    workspace: Workspace,
    leagues: tuple[str, ...],
    first: date | None,
    last: date | None,
    model: str | None,
    options: tuple[str, ...],
    list_bets: bool,
    by: str | None,
    show: str | None,
    save: str | None,
    **given: Any,
) -> None:
    """Replay a betting strategy at the early prices, round by round.

    CLV is the bets' edge at the closing line. It shows skill far sooner than yield does.
    """
    if sum(map(bool, (list_bets, by, show))) > 1:
        raise UserError("Give only one of --bets, --by and --show.")
    codes = resolve_leagues(workspace, leagues)
    trial = Trial(codes, first, last, model, parse_options(options), *read_strategy(given))
    with progress_line() as progress:
        # A plot's figures need every match. The bets alone take far less memory.
        run = run_betting if show in (None, "luck") else run_backtest
        backtest = run(workspace, trial, progress)
    luck = backtest.luck(workspace)
    if save is not None:
        name = save_system(workspace, save, trial).name
        say(f"Saved {name}. `value` lists its qualifiers, and `system list` its record from now.")
    if show == "luck":
        row = {"variations": luck.variations, "luck_once": luck.once, "luck": luck.overall}
        print_rows(LUCK_COLUMNS, [row])
        return
    if show and show != "response":
        print_rows(*_diagnostic(backtest.replay, show))
        return
    print_rows(*_betting(backtest, "bets" if list_bets else by or show))
    if remark := backtest.why_no_bets() or backtest.left_out():
        say(remark)
    for remark in backtest.replay.remarks():
        say(remark)
    if len(backtest.bets):
        for label, half in backtest.by("half").items():
            clv = "unknown" if half.clv is None else f"{half.clv:+.1%}"
            figures = f"{counted(half.bets, 'bet')}, yield {half.yield_:+.1%}, CLV {clv}"
            say(f"{label.capitalize()}: {figures}.")
        say(luck.sentence)


@click.command("compare")
@league_option
@from_option
@to_option
@click.option(
    "--model", "models", type=MODEL, multiple=True, help="May repeat. Default: all but slow ones."
)
@prices_option
@format_option
@pass_workspace
def compare_command(
    workspace: Workspace,
    leagues: tuple[str, ...],
    first: date | None,
    last: date | None,
    models: tuple[str, ...],
    prices: tuple[str, ...],
) -> None:
    """Score models on the matches that all of them cover, best first. Lower is better.

    The last columns are each model's 1X2 value bets on those matches, at flat stakes.
    """
    strategy = Strategy(prices=parse_prices(prices))
    trial = Trial(resolve_leagues(workspace, leagues), first, last, strategy=strategy)
    with progress_line() as progress:
        ranked, remarks = compare_models(workspace, trial, models, progress)
    if not any(each.scores.matches for each in ranked):
        say("No played match in these leagues and dates has a forecast from all of the models.")
        ranked = []
    rows = (
        {"model": name, **scores._asdict(), **summary_row(tips)} for name, scores, tips in ranked
    )
    print_rows(columns_of(SCORE_COLUMNS, "bets", RETURN_COLUMNS), rows)
    for remark in remarks:
        say(remark)


def summary_row(summary: Summary) -> dict[str, Any]:
    row = {name.rstrip("_"): value for name, value in summary._asdict().items()}
    amounts = (name for name, kind in GROUP_COLUMNS.items() if kind is Kind.MONEY)
    return row | {name: hundredths(row[name]) for name in amounts if row[name] is not None}


def _betting(backtest: Betting, view: str | None) -> tuple[Columns, Iterable[OutputRow]]:
    if view is None:
        return SUMMARY_COLUMNS, [summary_row(backtest.summary)]
    if view == "bets":
        return BET_COLUMNS, (
            match_row(bet.match)
            | bet._asdict()
            | {"stake": hundredths(bet.stake), "profit": hundredths(bet.profit)}
            for bet in backtest.placed()
        )
    if view == "response" and isinstance(backtest, Backtest):
        return columns_of("group bets won", RETURN_COLUMNS), (
            {"group": group, **summary_row(summary)}
            for group, summary in enumerate(backtest.response_curve(), 1)
        )
    groups = backtest.by(view).items()
    return {view: Kind.TEXT, **GROUP_COLUMNS}, (
        {view: name, **summary_row(each)} for name, each in groups
    )


def _diagnostic(replay: Replay, view: str) -> tuple[Columns, Iterable[OutputRow]]:
    if view == "scores":
        scores = replay.scores().items()
        return SCORE_COLUMNS, ({"model": name, **each._asdict()} for name, each in scores)
    if view == "weight":
        return WEIGHT_COLUMNS, [replay.weight()._asdict()]
    if view == "calibration":
        columns = columns_of("model outcome matches")
        return columns | columns_of("forecast observed"), (
            {"model": name, "outcome": outcome, **group._asdict()}
            for name, lines in replay.calibration().items()
            for outcome, groups in lines.items()
            for group in groups
        )
    if view == "draws":
        return columns_of(MATCH_COLUMNS, "implied_draw p_draw"), (
            match_row(match) | {"implied_draw": implied, "p_draw": modelled}
            for match, implied, modelled in replay.draws()
        )
    columns = columns_of("source result matches")
    spreads = (spread._asdict() for spread in replay.goal_differences())
    return columns | columns_of(
        "mean low lower median upper high", low=Kind.NUMBER, high=Kind.NUMBER
    ), spreads
