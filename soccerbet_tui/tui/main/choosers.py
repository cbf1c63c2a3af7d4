"""Choosing a model, a match or a date."""

from datetime import date, timedelta
from functools import partial

from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.services.clubs.matches import stored_matches
from soccerbet_tui.services.forecasts.available import all_models, plugin_faults
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tips.policy import Policy
from soccerbet_tui.tui.kit.columns import Column, Row
from soccerbet_tui.tui.kit.dialogs import Form, Picker
from soccerbet_tui.tui.kit.fields import Field
from soccerbet_tui.tui.kit.formats import TIER_MARKS, day_text
from soccerbet_tui.tui.kit.spans import Span

_NEAR = timedelta(days=10)
_FAR = timedelta(days=60)


def model_picker(workspace: Workspace) -> Picker:
    settings = workspace.settings
    value, lead = TIER_MARKS.values()
    rows = [
        Row(
            name,
            [
                name,
                Span(info.summary, "muted"),
                value if Policy.of(info, settings).stakes_tips else lead,
            ],
        )
        for name, info in all_models(workspace).items()
    ]
    columns = [Column(), Column(shrink=20, grow=True), Column()]
    faults = [Span(fault, "warning") for fault in plugin_faults().values()]
    hint = "◆ gets stakes · ◇ leads only · enter choose"
    return Picker("Model", rows, columns, current=settings.model, intro=faults, hint=hint)


def match_picker(workspace: Workspace, code: str, shown: date) -> Picker:
    """The followed leagues' matches about now, and more of the league that is on the screen."""
    rows = partial(_match_rows, workspace, code, shown)
    columns = [Column(shrink=20, grow=True), Column(), Column(shrink=10), Column(right=True)]
    return Picker("Find a match", rows(shown, shown + timedelta(days=1)), columns, read_all=rows)


def _match_rows(
    workspace: Workspace, code: str, shown: date, first: date = date.min, last: date = date.max
) -> list[Row]:
    today = workspace.clock.today()
    matches = {
        match
        for leagues, day, reach in (
            (workspace.settings.leagues, today, _NEAR),
            ([code], shown, _FAR),
        )
        for match in stored_matches(
            workspace, leagues, max(day - reach, first), min(day + reach, last)
        )
    }

    def nearness(match: Match) -> tuple[bool, timedelta, bool, str]:
        return match.date < shown, abs(match.date - shown), match.league != code, match.match_id

    return [
        Row(
            match,
            [
                match.title,
                "{}-{}".format(*match.score) if match.score else "",
                Span(competition(match.league).name, "muted"),
                Span(day_text(match.date), "muted"),
            ],
        )
        for match in sorted(matches, key=nearness)
    ]


def date_form() -> Form[date]:
    field = Field("day", "Date", read=lambda x: parse_moment(x).date(), placeholder="2026-02-06")
    return Form("Go to a date", [field], lambda values: values["day"], verb="go")
