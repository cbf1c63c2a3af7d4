"""Telling a file's kind from its content, and handing it to that kind's reader."""

import hashlib
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.identity.reports import Listing
from soccerbet_tui.core.progress import Progress
from soccerbet_tui.core.text import counted
from soccerbet_tui.services.files import extra_files, match_files
from soccerbet_tui.services.files.imported import FileOutcome, ImportReport
from soccerbet_tui.services.mappings import with_remembered
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.feeds import cup_text, internationals, openfootball
from soccerbet_tui.sources.forecasts import refuse_forecasts
from soccerbet_tui.sources.histories import columns as history_columns
from soccerbet_tui.sources.matches.layouts import layout_of
from soccerbet_tui.sources.tables.options import ImportOptions
from soccerbet_tui.sources.tables.table import Table, read_tables
from soccerbet_tui.sources.tables.unpacking import LARGE_BYTES, decode
from soccerbet_tui.store.listings import PackedListing, pack_listings
from soccerbet_tui.store.saved import fingerprint, read_saved, save

Later = Callable[[ImportReport, Progress], FileOutcome]  # To run once the matches are stored.

_JSON = re.compile(r'\s*(?:(\{)\s*["}]|\[\s*[{\]])')
_OPENING = 400
_FORMER_NAMES = "nations' former names, which change nothing: the results use today's names"
_FIRST_ROWS = 2_000
_READER_VERSION = 3  # Raise it when unchanged files would be read differently.


class MatchFile(NamedTuple):
    """A file of matches, ready to store, with what the user is told of it."""

    listings: list[PackedListing]
    summary: str
    notes: tuple[str, ...]


def digest_of(workspace: Workspace, raw: bytes, options: ImportOptions) -> str:
    """With the options, under which the same bytes read differently."""
    zone = options.timezone or workspace.settings.timezone
    hasher = hashlib.sha256(repr((_READER_VERSION, options.league, options.dates, zone)).encode())
    hasher.update(raw)
    return hasher.hexdigest()


def read_by_kind(
    workspace: Workspace,
    name: str,
    raw: bytes,
    digest: str,
    options: ImportOptions,
    leagues: Sequence[str],
) -> MatchFile | Later:
    """Matches are read now. `leagues` are those of the files read before this one."""
    as_extras = (f"xG or players:{name}", fingerprint(digest, options.known_from))
    if read_saved(workspace.cache, *as_extras) is not None:
        return lambda *_: FileOutcome(name, "unchanged")
    history = partial(_import_history, workspace, name, raw, options)
    if opening := _JSON.match(decode(raw[:_OPENING])):
        return _packed([openfootball.read_schedule(raw)]) if opening[1] else history
    if cup_text.is_cup_text(decode(raw[:_OPENING])):
        return _packed([cup_text.read_cup(raw)])
    # A large file's first rows show its kind, so that one of no known kind is refused at once.
    is_large = len(raw) > LARGE_BYTES
    tables = read_tables(raw, _FIRST_ROWS if is_large else None)
    for table in tables:
        if internationals.is_shootouts(table) and not is_large:
            return _packed([internationals.read_shootouts(table)])
        if internationals.is_former_names(table):
            return lambda *_: FileOutcome(name, "imported", _FORMER_NAMES)
        columns = with_remembered(workspace, table.titles, options).columns
        if history_columns.is_history(table, columns):
            return history
        refuse_forecasts(table, columns)

    def is_extra(table: Table) -> bool:
        # football-data.co.uk's files have xG columns too.
        return not layout_of(table).feed and extra_files.recognises(table, options.league)

    if is_large:
        if not any(map(is_extra, tables)):
            match_files.check_matches(workspace, tables, options)
        tables = read_tables(raw)
    if extras := list(filter(is_extra, tables)):
        return partial(_import_extras, workspace, name, extras, as_extras, options)
    return _packed(match_files.read_matches(workspace, tables, options, leagues))


def _packed(listings: Sequence[Listing]) -> MatchFile:
    notes = [note for each in listings for note in (*each.left_out.describe(), *each.notes)]
    return MatchFile(pack_listings(listings), _describe(listings), tuple(notes))


def _describe(listings: Sequence[Listing]) -> str:
    reports = [report for listing in listings for report in listing.reports]
    if not reports:
        return "no matches"
    unplayed = [report for report in reports if not report.score]
    shootouts = sum(bool(report.ending) for report in unplayed)
    played, fixtures = len(reports) - len(unplayed), len(unplayed) - shootouts
    kinds = ((played, "result"), (fixtures, "fixture"), (shootouts, "winner"))
    codes = {code for listing in listings for code in listing.leagues}
    where = competition(min(codes)).name if len(codes) == 1 else counted(len(codes), "league")
    days = [report.date for report in reports]
    held = " and ".join(counted(count, noun) for count, noun in kinds if count)
    return f"{held}, {where}, {min(days)} to {max(days)} (read as {listings[0].taken_for})"


def _import_extras(
    workspace: Workspace,
    name: str,
    tables: Sequence[Table],
    key: tuple[str, str],
    options: ImportOptions,
    report: ImportReport,
    progress: Progress,
) -> FileOutcome:
    if options.preview:
        return FileOutcome(name, "imported", "xG or players")
    with workspace.cache.transaction():
        parts = [extra_files.import_table(workspace, table, options) for table in tables]
        save(workspace.cache, [(*key, b"")])
    notes = tuple(note for _, its_notes in parts for note in its_notes)
    return FileOutcome(name, "imported", "; ".join(summary for summary, _ in parts), notes)


def _import_history(
    workspace: Workspace,
    name: str,
    raw: bytes,
    options: ImportOptions,
    report: ImportReport,
    progress: Progress,
) -> FileOutcome:
    from soccerbet_tui.services.ledger.history_import import import_history

    history = import_history(workspace, name, raw, options, progress)
    report.histories.append(history)
    kind = f"a bet history (read as {history.taken_for})"
    return FileOutcome(name, "imported", kind, tuple(history.lines()))
