import pytest

from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.services.files.importing import import_files
from tests.polymarket_replies import FRIDAY, SEASON, match, serve


@pytest.fixture
def at(workspace, server):
    """The workspace at a time on match day, with Polymarket on."""

    def at(time):
        return workspace.replaying(parse_moment(f"2026-02-07T{time}Z"))

    import_files(at("09:00"), [("E0.csv", SEASON), ("fixtures.csv", FRIDAY)])
    workspace.update_settings(polymarket=True, model="market", leagues=("E0",))
    serve(server, match())
    return at
