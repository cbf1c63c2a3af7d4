"""The model's view of a match, for a bet to keep."""

from soccerbet_tui.core.forecast import Forecast
from soccerbet_tui.core.matches import Match
from soccerbet_tui.services.fixtures import load_fixtures
from soccerbet_tui.services.workspace import Workspace


def cached_forecast(
    workspace: Workspace, match: Match, model: str | None = None
) -> Forecast | None:
    """None where it has not been worked out: recording a bet never waits for a model."""
    return load_fixtures(workspace, [match], model)[0].forecast
