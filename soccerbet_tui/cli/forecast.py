"""`forecast`."""

from collections.abc import Iterable, Sequence
from datetime import date

import click

from soccerbet_tui.cli.columns import Columns, columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.options import (
    format_option,
    from_option,
    league_option,
    model_option,
    model_options_option,
    selections_option,
    to_option,
)
from soccerbet_tui.cli.output import (
    MATCH_COLUMNS,
    RESULT_COLUMNS,
    OutputRow,
    match_row,
    print_rows,
    progress_line,
)
from soccerbet_tui.core.markets.selections import Selection, joined, parse_selections
from soccerbet_tui.core.progress import Progress
from soccerbet_tui.services.clubs.leagues import resolve_leagues
from soccerbet_tui.services.forecasts.figures import past_figures, result_chances
from soccerbet_tui.services.lab.trials import Trial, parse_options
from soccerbet_tui.services.workspace import Workspace

SELECTION_COLUMNS = columns_of(MATCH_COLUMNS, "selection probability")
BAND_COLUMNS = columns_of("selection low high matches priced came_in")

_Report = tuple[Columns, Iterable[OutputRow]]


@click.command("forecast")
@league_option
@from_option
@to_option
@model_option
@model_options_option
@selections_option
@click.option("--calibration", is_flag=True, help="Show how often each came in, by its chance.")
@format_option
@pass_workspace
def forecast_command(
    workspace: Workspace,
    leagues: tuple[str, ...],
    first: date | None,
    last: date | None,
    model: str | None,
    options: tuple[str, ...],
    selections: tuple[str, ...],
    more: tuple[str, ...],
    calibration: bool,
) -> None:
    """Past forecasts, each from what was known at the time."""
    if (more or calibration) and not selections:
        raise click.UsageError("Name the selections with --selection.")
    picks = list(map(parse_selections, (*selections, *more)))
    trial = Trial(resolve_leagues(workspace, leagues), first, last, model, parse_options(options))
    with progress_line() as progress:
        if picks:
            report = _selections(workspace, trial, picks, calibration, progress)
        else:
            report = _results(workspace, trial, progress)
    print_rows(*report)


def _results(workspace: Workspace, trial: Trial, progress: Progress) -> _Report:
    figures = past_figures(workspace, trial, result_chances, progress)
    return MATCH_COLUMNS | RESULT_COLUMNS, (
        match_row(match) | dict(zip(RESULT_COLUMNS, result, strict=True))
        for match, result in figures.by_match(workspace)
    )


def _selections(
    workspace: Workspace,
    trial: Trial,
    picks: Sequence[tuple[Selection, ...]],
    calibration: bool,
    progress: Progress,
) -> _Report:
    from soccerbet_tui.services.lab.selections import calibrations, past_forecasts

    if calibration:
        bands = calibrations(workspace, trial, picks, progress)
        records = zip(map(joined, picks), bands, strict=True)
        return BAND_COLUMNS, (
            {"selection": name, **band._asdict()} for name, each in records for band in each
        )
    return SELECTION_COLUMNS, (
        match_row(match) | {"selection": name, "probability": probability}
        for match, name, probability in past_forecasts(workspace, trial, picks, progress)
    )
