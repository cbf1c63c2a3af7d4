"""What the app opens on. The worker reads it while the app's own process loads Textual."""

from soccerbet_tui.services.clubs.form import form_before
from soccerbet_tui.services.forecasts.model_choice import choose_model
from soccerbet_tui.services.ledger.accounts import bankroll
from soccerbet_tui.services.ledger.recording import ledger_token, open_bets_by_match
from soccerbet_tui.services.week.rounds import current_round, load_round, week_token
from soccerbet_tui.services.week.views import EVERYTHING, FirstLook, Round, Stamp, next_up
from soccerbet_tui.services.workspace import Workspace


def stamp(workspace: Workspace) -> Stamp:
    return Stamp(week_token(workspace), ledger_token(workspace), workspace.settings)


def first_round(workspace: Workspace) -> Round:
    """The current one of the league last looked at."""
    settings, today = workspace.settings, workspace.clock.today()
    if not settings.leagues:
        return Round("", today, today, [])
    followed = settings.last_league in (EVERYTHING, *settings.leagues)
    code = settings.last_league if followed else settings.leagues[0]
    return load_round(workspace, code, current_round(workspace, code))


def first_look(workspace: Workspace) -> FirstLook:
    """The cursor starts on the match last looked at, unless that has started."""
    before, now = stamp(workspace), workspace.clock.now()
    choose_model(workspace)  # It fails if the model has gone, even with no league to show.
    round_ = first_round(workspace)
    matches = [fixture.match for fixture in round_.fixtures]
    last = (m for m in matches if m.match_id == before.settings.last_match)
    first = next((m for m in last if not m.has_started(now)), next_up(matches, now))
    for fixture in round_.fixtures:  # Each keeps what the first frame needs, and takes it there.
        _ = fixture.claims, fixture.priced_at, fixture.match is first and fixture.rows
    return FirstLook(
        before,
        bankroll(workspace),
        round_,
        set(open_bets_by_match(workspace)),
        first.match_id if first else None,
        {first.match_id: form_before(workspace, first)} if first else {},
    )
