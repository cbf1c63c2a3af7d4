"""Finding stored matches: by id, from what a bet remembers, or from an outside description."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import cache, partial
from itertools import chain

from soccerbet_tui.core.competitions.matches import Match, make_match_id
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.identity.meetings import SAME_MATCH_DAYS
from soccerbet_tui.core.identity.reports import Listing, MatchReport, Source
from soccerbet_tui.core.text import listed, quoted, slug
from soccerbet_tui.services.clubs.finding import club_finder
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store import matches as stored

_REACH = timedelta(days=SAME_MATCH_DAYS)
_WEEK = timedelta(weeks=1)


def stored_matches(
    workspace: Workspace,
    leagues: Iterable[str],
    first: date | None = None,
    last: date | None = None,
) -> list[Match]:
    return list(chain.from_iterable(match_batches(workspace, leagues, first, last)))


def match_batches(
    workspace: Workspace, leagues: Iterable[str], first: date | None, last: date | None
) -> Iterator[list[Match]]:
    """The same, a few at a time, so that any number fit in memory."""
    if first and last and first > last:
        raise UserError(f"The first date, {first}, is after the last, {last}.")
    return stored.match_batches(workspace.cache, workspace.clock, leagues, first, last)


def statistics_of(
    workspace: Workspace, matches: Iterable[Match]
) -> dict[str, dict[str, tuple[float, float]]]:
    ids = (match.match_id for match in matches)
    return stored.match_statistics(workspace.cache, workspace.clock, ids)


def find_match(workspace: Workspace, text: str) -> Match:
    """By its id or, within a week of today, as `Ashford v Belmont`. A name's start will do."""
    if match := stored.get_match(workspace.cache, workspace.clock, text.strip()):
        return match
    found = _named_matches(workspace, text)
    if len(found) > 1:
        ids = listed([match.match_id for match in found])
        raise UserError(f"{quoted(text, 90)} could be several matches. Give one's id: {ids}.")
    if not found:
        raise UserError(
            f"There is no match {quoted(text, 90)}. `fixtures` and `matches` list their ids."
        )
    return found[0]


def in_full(workspace: Workspace, match: Match) -> Match:
    """With what a bet does not keep, such as the referee or a postponement."""
    return stored.get_match(workspace.cache, workspace.clock, match.match_id) or match


def _named_matches(workspace: Workspace, text: str) -> list[Match]:
    names, today = [slug(name) for name in text.lower().split(" v ")], workspace.clock.today()
    if len(names) != 2 or not all(names):
        return []
    home, away = names
    week = stored_matches(workspace, workspace.settings.leagues, today - _WEEK, today + _WEEK)
    return [m for m in week if slug(m.home).startswith(home) and slug(m.away).startswith(away)]


def relink(
    workspace: Workspace, league: str, season: str, home: str, away: str, meeting: int, date: date
) -> Match | None:
    """The match that these details once described, though it has moved or been respelled."""
    match_id = make_match_id(league, season, home, away, meeting)
    match = stored.get_match(workspace.cache, workspace.clock, match_id)
    if match and match.date == date:
        return match
    if near := _nearest(workspace)(league, home, away, date):
        return near
    find = club_finder(workspace, league, season)
    match_id = make_match_id(league, season, find(home) or home, find(away) or away, meeting)
    return stored.get_match(workspace.cache, workspace.clock, match_id)


def refind(workspace: Workspace, match_id: str, day: date) -> Match | None:
    """The match that had this id on that day, though a club has been respelled since."""
    if match := stored.get_match(workspace.cache, workspace.clock, match_id):
        return match
    league, season, home, away, meeting = match_id.rsplit(":", 4)
    return relink(workspace, league, season, home, away, int(meeting), day)


def reversed_match(
    workspace: Workspace, league: str, home: str, away: str, day: date
) -> Match | None:
    """These clubs' match at the other ground, within a few days of this one."""
    return _nearest(workspace)(league, away, home, day)


def resolve_events(workspace: Workspace, reports: Sequence[MatchReport]) -> list[Match | None]:
    """Store a live feed's events, and give each one's match. None where a club's name waits."""
    from soccerbet_tui.services.files.joining import store_listings

    store_listings(workspace, [Listing(Source.LIVE, reports)])
    nearest = _nearest(workspace)
    return [nearest(each.league, each.home, each.away, each.date) for each in reports]


def _nearest(workspace: Workspace) -> Callable[[str, str, str, date], Match | None]:
    """A function of league, home, away and day, which reads each day's matches once."""
    finders = cache(partial(club_finder, workspace))

    @cache
    def around(league: str, day: date) -> list[Match]:
        matches = stored_matches(workspace, [league], day - _REACH, day + _REACH)
        return sorted(matches, key=lambda match: abs(match.date - day))

    def nearest(league: str, home: str, away: str, day: date) -> Match | None:
        for match in around(league, day):
            find = finders(league, match.season)
            if find(home) == match.home and find(away) == match.away:
                return match
        return None

    return nearest
