"""Importing files and folders: each file whole or not at all, whatever becomes of the others."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import COMPETITIONS
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.identity.reports import Listing
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.core.questions import Question
from soccerbet_tui.services.clubs.leagues import follow_codes
from soccerbet_tui.services.files.aliases import questions
from soccerbet_tui.services.files.file_kinds import Later, MatchFile, digest_of, read_by_kind
from soccerbet_tui.services.files.imported import FileOutcome, ImportReport
from soccerbet_tui.services.files.joining import store_files
from soccerbet_tui.services.files.model_files import import_model
from soccerbet_tui.services.files.read_ahead import ReadAhead
from soccerbet_tui.services.files.relinking import catch_up
from soccerbet_tui.services.worker.sharing import Part, share
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.tables.options import ImportOptions
from soccerbet_tui.sources.tables.unpacking import NotDataError, read_file
from soccerbet_tui.store import imported_files
from soccerbet_tui.store.bulk import checkpoint_aside
from soccerbet_tui.store.listings import PackedListing, pack_listings
from soccerbet_tui.store.prices import make_readings, unread_recent_closes

_NO_OPTIONS = ImportOptions()
_DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".json")
# Matches in a batch. A small one lets storing keep pace with reading. But each matches its clubs
# against all that are stored, so batches grow with those, as far as memory should.
_FEWEST_AT_ONCE, _MOST_AT_ONCE, _GROWTH = 2_500, 20_000, 1.25


class _File(NamedTuple):
    name: str
    read: Callable[[], bytes]
    may_be_other: bool = False  # Found in a folder, under a name that does not promise data.


def import_paths(
    workspace: Workspace,
    paths: Iterable[Path],
    progress: Progress = silent,
    options: ImportOptions = _NO_OPTIONS,
) -> ImportReport:
    files = [file for path in paths for file in _files_at(Path(path).expanduser())]
    work = _Import(workspace, options, follow=True, paths=[Path(file.name) for file in files])
    return work.run(files, len(files), progress)


def import_files(
    workspace: Workspace,
    files: Iterable[tuple[str, bytes]],
    progress: Progress = silent,
    options: ImportOptions = _NO_OPTIONS,
    follow: bool = True,
) -> ImportReport:
    """The same for (name, content)s that are already in memory."""
    named = (_File(name, partial(bytes, raw)) for name, raw in files)
    count = len(files) if isinstance(files, Sequence) else 0
    return _Import(workspace, options, follow).run(named, count, progress)


def import_listings(
    workspace: Workspace, listings: Iterable[Listing], follow: bool = True
) -> ImportReport:
    work = _Import(workspace, _NO_OPTIONS, follow)
    work.queue("", pack_listings(list(listings)))
    return work.run([], 0, silent)


def _files_at(path: Path) -> Iterator[_File]:
    inside = sorted(path.rglob("*")) if path.is_dir() else None
    if inside is None:
        yield _File(str(path), partial(read_file, path))
        return
    # Hidden files and a spreadsheet's lock files are not the user's.
    files = [
        each
        for each in inside
        if each.is_file()
        and not any(part.startswith((".", "~$")) for part in each.relative_to(path).parts)
    ]
    for file in files:
        yield _File(str(file), partial(read_file, file), file.suffix.lower() not in _DATA_SUFFIXES)
    if not files:
        yield _File(str(path), _empty_folder)


def _empty_folder() -> bytes:
    raise UserError("The folder has no files.")


def _read_recent_closes(workspace: Workspace) -> None:
    """So that settling a bet need not load NumPy."""
    unread = filter(None, unread_recent_closes(workspace.cache))
    share(workspace, [Part(Task(_read_closes, ids), len(ids)) for ids in unread], silent, "")


def _read_closes(workspace: Workspace, ids: Sequence[int]) -> None:
    make_readings(workspace.cache, ids)


@contextmanager
def _without_collection() -> Iterator[None]:
    """An import makes millions of small tuples and no cycles, so looking for cycles is waste."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class _Import:
    def __init__(
        self, workspace: Workspace, options: ImportOptions, follow: bool, paths: Sequence[Path] = ()
    ) -> None:
        self._workspace = workspace
        self._options = options
        self._follow = follow
        self._report = ImportReport(preview=options.preview)
        self._queued: list[tuple[str, list[PackedListing]]] = []
        self._queued_matches = 0
        self._later: list[tuple[_File, Later]] = []
        self._leagues: dict[str, None] = {}
        self._ahead = ReadAhead(workspace, paths, options)

    @_without_collection()
    def run(self, files: Iterable[_File], count: int, progress: Progress) -> ImportReport:
        batch: float = _FEWEST_AT_ONCE
        with self._ahead, ThreadPoolExecutor(1) as thread:
            for done, file in enumerate(files):
                progress(done, max(count, done + 1), f"Reading {Path(file.name).name}")
                self._attempt(file, partial(self._read, file))
                if self._queued_matches >= batch:
                    batch = min(_GROWTH * batch, _MOST_AT_ONCE)
                    self._store()
                    if self._report.changed:
                        checkpoint_aside(self._workspace.cache, thread)
            self._store()
            if self._report.changed:
                _read_recent_closes(self._workspace)
        # Bets and squads are joined to matches, so they come after them.
        for file, later in self._later:
            self._attempt(file, partial(later, self._report, progress))
        self._report.leagues = tuple(self._leagues)
        if not self._options.preview:
            self._report.settled = catch_up(self._workspace)
            self._report.questions = len(questions(self._workspace))
        return self._report

    def queue(self, digest: str, listings: list[PackedListing]) -> None:
        self._queued.append((digest, listings))
        self._queued_matches += sum(len(listing.seasons) for listing in listings)
        self._leagues |= {code: None for listing in listings for code in listing.spans}

    def _attempt(self, file: _File, work: Callable[[], FileOutcome | None]) -> None:
        try:
            outcome = work()
        except OSError as error:
            outcome = FileOutcome(file.name, "failed", f"{error.strerror or error}.")
        except UserError as error:
            if file.may_be_other and isinstance(error, NotDataError):
                outcome = FileOutcome(file.name, "skipped", "It is not a data file.")
            else:
                question = error if isinstance(error, Question) else None
                outcome = FileOutcome(file.name, "failed", str(error), question=question)
        if outcome:
            self._report.files.append(outcome)

    def _read(self, file: _File) -> FileOutcome | None:
        raw = file.read()
        if self._options.as_model:
            return import_model(self._workspace, file.name, raw, self._options)
        digest = digest_of(self._workspace, raw, self._options)
        is_remapped = self._options.columns or self._options.words
        if not is_remapped and (
            leagues := imported_files.leagues_of(self._workspace.cache, digest)
        ):
            self._leagues |= dict.fromkeys(leagues)
            return FileOutcome(file.name, "unchanged")
        # A league of the user's own changes how the files after it are read.
        is_independent = COMPETITIONS.keys() >= self._leagues.keys()
        content = (is_independent and self._ahead.take(file.name, digest)) or read_by_kind(
            self._workspace, file.name, raw, digest, self._options, list(self._leagues)
        )
        if not isinstance(content, MatchFile):
            self._later.append((file, content))
            return None
        self.queue(digest, content.listings)
        return FileOutcome(file.name, "imported", content.summary, content.notes)

    def _store(self) -> None:
        queued, self._queued, self._queued_matches = self._queued, [], 0
        if self._options.preview:
            return
        if queued:
            self._report.changed += store_files(self._workspace, queued)
        if self._follow and self._leagues:
            follow_codes(self._workspace, self._leagues)
