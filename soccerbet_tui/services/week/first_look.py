"""What the app opens on. The worker reads it while the app's own process loads Textual."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.settings.settings import Settings
from soccerbet_tui.services.ledger.recording import ledger_token
from soccerbet_tui.services.week.rounds import (
    EVERYTHING,
    Round,
    current_round,
    load_round,
    week_token,
)
from soccerbet_tui.services.workspace import Workspace


class Stamp(NamedTuple):
    """Differs once any process changes anything that the app shows."""

    week: object
    ledger: object
    settings: Settings


class FirstLook(NamedTuple):
    stamp: Stamp
    round: Round
    match_id: str | None


def stamp(workspace: Workspace) -> Stamp:
    return Stamp(week_token(workspace), ledger_token(workspace), workspace.settings)


def first_look(workspace: Workspace) -> FirstLook:
    """The league and the match last looked at, unless that match has started."""
    before, clock = stamp(workspace), workspace.clock
    settings = before.settings
    if not settings.leagues:
        return FirstLook(before, Round("", clock.today(), clock.today(), []), None)
    followed = settings.last_league in (EVERYTHING, *settings.leagues)
    code = settings.last_league if followed else settings.leagues[0]
    round_, now = load_round(workspace, code, current_round(workspace, code)), clock.now()
    matches = [fixture.match for fixture in round_.fixtures]
    is_coming = any(m.match_id == settings.last_match and not m.has_started(now) for m in matches)
    return FirstLook(before, round_, settings.last_match if is_coming else next_up(matches, now))


def judged_first_look(workspace: Workspace) -> FirstLook:
    """Each fixture keeps what it has worked out, and takes it to the app."""
    look = first_look(workspace)
    for fixture in look.round.fixtures:
        _ = fixture.judgements, fixture.match.match_id == look.match_id and fixture.rows
    return look


def next_up(matches: Collection[Match], now: datetime) -> str | None:
    """The next match to start, or else one that is under way."""
    unfinished = [m for m in matches if not m.postponed and not m.has_finished(now)]
    return min(unfinished, key=lambda m: m.has_started(now)).match_id if unfinished else None
