"""Importing files of xG and of players, and saying what did not join."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from soccerbet_tui.core.competitions.xg import XgRow
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.identity.reports import LeftOut
from soccerbet_tui.core.squads.players import Roster
from soccerbet_tui.core.text import counted, listed
from soccerbet_tui.services.clubs.leagues import league_reader
from soccerbet_tui.services.files.unjoined import CLUB, PLAYER, unjoined_matches, unjoined_players
from soccerbet_tui.services.files.xg import store_xg
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources import players, xg
from soccerbet_tui.sources.tables.options import ImportOptions
from soccerbet_tui.sources.tables.table import Table
from soccerbet_tui.store.matches import stored_leagues
from soccerbet_tui.store.rosters import roster_files, save_rosters

_NAMED = 4

SummaryAndNotes = tuple[str, list[str]]  # A summary, and notes.


def recognises(table: Table, league: str) -> bool:
    return xg.recognises(table, league) or players.recognises(table)


def import_table(workspace: Workspace, table: Table, options: ImportOptions) -> SummaryAndNotes:
    code_of = league_reader(workspace, options.league)
    if xg.recognises(table):
        rows, left_out = xg.read_xg(table, options.dates)
        _refuse_if_empty(rows, left_out)
        rows = [row._replace(league=code_of(row.league)) for row in rows]
        summary, notes = _import_xg(workspace, rows)
        return summary, [*left_out.describe(), *notes]

    today, known_from = workspace.clock.today(), options.known_from
    rosters, left_out, remarks = players.read_players(table, today, known_from, options.dates)
    _refuse_if_empty(rosters, left_out)
    rosters = [roster._replace(league=code_of(roster.league)) for roster in rosters]
    summary, notes = _import_players(workspace, rosters, redated=bool(known_from))
    return summary, [*left_out.describe(), *remarks, *notes]


def _refuse_if_empty(rows: Sequence[object], left_out: LeftOut) -> None:
    if not rows:
        raise UserError(". ".join(["It has no usable row", *left_out.describe()]) + ".")


def _import_xg(workspace: Workspace, rows: Sequence[XgRow]) -> SummaryAndNotes:
    store_xg(workspace, rows)
    unjoined = unjoined_matches(workspace, rows)
    stored = stored_leagues(workspace.cache)
    absent = Counter(each.league for each in unjoined if each.league not in ("", *stored))
    strays = [f"{each.name} ({each.date})" for each in unjoined if each.league not in absent]
    notes = _note(strays, "row waits", "rows wait", "for a stored match")
    if absent:
        waiting = counted(absent.total(), "row waits", "rows wait")
        notes.append(f"{waiting} for the results of {', '.join(sorted(absent))}")
    held = "xG and forecasts" if any(row.forecast for row in rows) else "xG"
    count = counted(len(rows), "match", "matches")
    joined = len(rows) - len(unjoined)
    return f"{rows[0].publisher} {held} for {count}, {joined:,} joined".strip(), notes


def _import_players(
    workspace: Workspace, rosters: Sequence[Roster], redated: bool
) -> SummaryAndNotes:
    file, today = rosters[0].file, workspace.clock.today()
    earlier = [day for digest, day, _ in roster_files(workspace.cache) if digest == file]
    # An undated file that comes again was known from the first time.
    if earlier and not redated and all(roster.known_from == today for roster in rosters):
        rosters = [r._replace(known_from=date.fromordinal(min(earlier))) for r in rosters]
    save_rosters(workspace.cache, rosters)
    days = sorted({roster.known_from for roster in rosters})
    count = counted(sum(len(roster.players) for roster in rosters), "player")
    clubs = counted(len({roster.club for roster in rosters}), "club")
    span = str(days[0]) if len(days) == 1 else f"{days[0]} to {days[-1]}"
    summary = f"{count} of {clubs}, known from {span}"
    unjoined = unjoined_players(workspace, file)
    strangers, unrated = ([u.name for u in unjoined if u.kind == kind] for kind in (CLUB, PLAYER))
    return summary, [
        *_note(strangers, "club waits", "clubs wait", "for stored matches, or for an alias"),
        *_note(unrated, "player has", "players have", "minutes but no rating"),
    ]


def _note(names: list[str], one: str, many: str, wording: str) -> list[str]:
    more = " (see `clubs --unjoined`)" if len(names) > _NAMED else ""
    note = f"{counted(len(names), one, many)} {wording}: {listed(names, _NAMED)}{more}"
    return [note] if names else []
