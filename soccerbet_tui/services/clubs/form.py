"""The results that two clubs bring to a match."""

from datetime import timedelta

from soccerbet_tui.core.competitions.games import clubs_of
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.competitions.standings import recent_form
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store import clubs as stored

_FORM_PERIOD = timedelta(days=150)  # Long enough to reach over a summer break.


def form_before(workspace: Workspace, match: Match) -> list[str]:
    """Each side's last results in any competition, such as `WWDLW`, oldest first."""
    cache, clock = workspace.cache, workspace.clock
    period = match.date - _FORM_PERIOD, match.date - timedelta(days=1)
    return [
        recent_form(stored.club_matches(cache, clock, club, *period)).get(club.name, "")
        for club in clubs_of(match)
    ]
