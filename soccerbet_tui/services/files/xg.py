"""Joining a file's xG and forecasts onto stored matches, whichever came first."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from functools import cache, partial

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.competitions.xg import FIVETHIRTYEIGHT, FOOTYSTATS, XgRow
from soccerbet_tui.core.identity.meetings import SAME_MATCH_DAYS
from soccerbet_tui.core.identity.reports import Listing, MatchReport, Source
from soccerbet_tui.services.clubs.finding import club_finder
from soccerbet_tui.services.files.joining import store_listings
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.matches import list_matches, stored_leagues
from soccerbet_tui.store.xg import read_xg_rows, save_xg_rows

_SOURCES = {
    "": Source.STATISTICS,
    FIVETHIRTYEIGHT: Source.FIVETHIRTYEIGHT,
    FOOTYSTATS: Source.FOOTYSTATS,
}
_REACH = timedelta(days=SAME_MATCH_DAYS)
_SAME_SEASON = timedelta(days=21)


def store_xg(workspace: Workspace, rows: Sequence[XgRow]) -> None:
    """Rows that name no league wait until stored matches show it."""
    with workspace.cache.transaction():
        save_xg_rows(workspace.cache, rows)
        _report(workspace, [row for row in rows if row.league])
        place_waiting(workspace)


def place_waiting(workspace: Workspace) -> None:
    if not (rows := read_xg_rows(workspace.cache, league="")):
        return
    placed = [row for row in _with_leagues(rows, matches_for(workspace, rows)) if row.league]
    with workspace.cache.transaction():
        _report(workspace, placed)
        save_xg_rows(workspace.cache, placed)


def matches_for(workspace: Workspace, rows: Sequence[XgRow]) -> list[Match | None]:
    """Each row's stored match, if there is just one that it can be."""
    found: list[list[Match]] = [[] for _ in rows]
    finders = cache(partial(club_finder, workspace))
    for code in stored_leagues(workspace.cache):
        ours = [at for at, row in enumerate(rows) if row.league in ("", code)]
        if not ours:
            continue
        days = [rows[at].date for at in ours]
        first, last = min(days) - _REACH, max(days) + _REACH
        by_pair: dict[tuple[str, str | None, str | None], list[Match]] = defaultdict(list)
        for match in list_matches(workspace.cache, workspace.clock, [code], first, last):
            by_pair[match.season, match.home, match.away].append(match)
        for season in {season for season, _, _ in by_pair}:
            find = finders(code, season)
            for at in ours:
                meetings = by_pair.get((season, find(rows[at].home), find(rows[at].away)), ())
                found[at] += [m for m in meetings if abs(m.date - rows[at].date) <= _REACH]
    return [matches[0] if len(matches) == 1 else None for matches in found]


def _with_leagues(rows: Sequence[XgRow], matches: Sequence[Match | None]) -> list[XgRow]:
    """A row with a strange name takes the league in which its other club played at the time."""
    matches_of: dict[str, list[Match]] = defaultdict(list)
    for row, match in zip(rows, matches, strict=True):
        if match:
            matches_of[row.home].append(match)
            matches_of[row.away].append(match)
    placed = []
    for row, match in zip(rows, matches, strict=True):
        near = [match] if match else matches_of[row.home] + matches_of[row.away]
        codes = {each.league for each in near if abs(each.date - row.date) <= _SAME_SEASON}
        placed.append(row._replace(league=codes.pop()) if len(codes) == 1 else row)
    return placed


def _report(workspace: Workspace, rows: Sequence[XgRow]) -> None:
    listings = []
    for publisher, source in _SOURCES.items():
        # Rows with only a forecast go too, since shared matches are what settles clubs' names.
        if theirs := [row for row in rows if row.publisher == publisher]:
            reports = [MatchReport(r.league, r.date, r.home, r.away, score=r.score) for r in theirs]
            xg = [row.xg or (float("nan"),) * 2 for row in theirs]
            listings.append(Listing(source, reports, statistics={"xg": xg}))
    if listings:
        store_listings(workspace, listings)
