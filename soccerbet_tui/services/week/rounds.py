"""A league's rounds, and the coming week across leagues."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from soccerbet_tui.core.competitions.cutoff import round_end, round_start, starts_at
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.errors import PluginError, TooManyClubsError
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.services.forecasts.fixtures import load_fixtures
from soccerbet_tui.services.forecasts.model_choice import choose_model
from soccerbet_tui.services.ledger.estimates import fill_estimates
from soccerbet_tui.services.prices.history import prices_token
from soccerbet_tui.services.week.edge_record import current_record
from soccerbet_tui.services.week.views import EVERYTHING, WEEK, Round, empty_round
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.matches import list_matches, matches_token, neighbouring_day


def leagues_shown(workspace: Workspace, league: str) -> Sequence[str]:
    return workspace.settings.leagues if league == EVERYTHING else [league]


def week_token(workspace: Workspace) -> tuple[int, int]:
    """Differs once any process stores a match or a price. Cheap enough to poll."""
    return matches_token(workspace.cache), prices_token(workspace)


def current_round(workspace: Workspace, league: str) -> date:
    """The first day of the round with the next match to finish, or else of the last one."""
    today, now = workspace.clock.today(), workspace.clock.now()
    if league == EVERYTHING:
        return today
    todays = list_matches(workspace.cache, workspace.clock, [league], today, today)
    if any(not match.has_finished(now) for match in todays):
        return round_start(today)
    ahead = neighbouring_day(workspace.cache, [league], today, 1)
    behind = neighbouring_day(workspace.cache, [league], today + timedelta(days=1), -1)
    return round_start(ahead or behind or today)


def neighbouring_round(
    workspace: Workspace, league: str, start: date, direction: int
) -> date | None:
    if league == EVERYTHING:
        return start + direction * WEEK
    edge = round_end(start) if direction > 0 else round_start(start)
    day = neighbouring_day(workspace.cache, [league], edge, direction)
    return day and round_start(day)


def load_round(
    workspace: Workspace,
    league: str,
    start: date,
    model: str | None = None,
    *,
    compute: bool = False,
) -> Round:
    end = empty_round(league, start).end
    codes = leagues_shown(workspace, league)
    in_round = list_matches(workspace.cache, workspace.clock, codes, start, end)
    if league == EVERYTHING:  # Dates are local, so only kick-offs can order several countries.
        in_round.sort(key=lambda match: starts_at(match.date, match.kickoff))
    return Round(league, start, end, _with_record(workspace, in_round, model, compute=compute))


def judged_round(workspace: Workspace, league: str, start: date, compute: bool = False) -> Round:
    """For the worker. Each fixture keeps what it has worked out, and takes it to the app."""
    round_ = load_round(workspace, league, start, compute=compute)
    for fixture in round_.fixtures:
        _ = fixture.claims, fixture.judgements, fixture.priced_at
    return round_


def load_fixture(
    workspace: Workspace, match: Match, model: str | None = None, *, compute: bool = False
) -> Fixture:
    return _with_record(workspace, [match], model, compute=compute)[0]


def coming_matches(workspace: Workspace, leagues: Collection[str]) -> list[Match]:
    """The matches of the next seven days that have yet to finish."""
    today, now = workspace.clock.today(), workspace.clock.now()
    return [
        match
        for match in list_matches(
            workspace.cache, workspace.clock, list(leagues), today, today + WEEK
        )
        if not (match.postponed or match.has_finished(now))
        and starts_at(match.date, match.kickoff) <= now + WEEK
    ]


def upcoming(
    workspace: Workspace,
    leagues: Collection[str],
    model: str | None = None,
    *,
    compute: bool = False,
    progress: Progress = silent,
) -> list[Fixture]:
    matches = coming_matches(workspace, leagues)
    return _with_record(workspace, matches, model, compute=compute, progress=progress)


def _with_record(
    workspace: Workspace,
    matches: Sequence[Match],
    model: str | None,
    *,
    compute: bool,
    progress: Progress = silent,
) -> list[Fixture]:
    """Those that can still be bet on are pending until the model's record is known."""
    choice, now = choose_model(workspace, model), workspace.clock.now()
    is_needed = choice.info.anchored and not all(match.has_started(now) for match in matches)
    # It goes first, since it reads on every core the past prices that the forecasts also need.
    record = is_needed and current_record(workspace, choice, compute=compute, progress=progress)
    fixtures = load_fixtures(workspace, matches, model, compute=compute, progress=progress)
    return [
        replace(f, record=record or None, pending=not record)
        if is_needed and f.forecast and not f.match.has_started(now)
        else f
        for f in fixtures
    ]


def warm(workspace: Workspace, progress: Progress = silent) -> None:
    """Price the week now, so that the app and `bet add` find it in the cache."""
    # A model's refusal is shown with the week. It must not make an import look as if it failed.
    with suppress(TooManyClubsError, PluginError):
        upcoming(workspace, workspace.settings.leagues, compute=True, progress=progress)
        fill_estimates(workspace)
