"""A long import's next files, read on the other cores while this one stores the last ones.

Listings come back through a temporary folder. A pipe holds little, and its reader would wait
for the busy interpreter after every piece.
"""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from soccerbet_tui.core.competitions.catalogue import COMPETITIONS
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.services.files.file_kinds import MatchFile, digest_of, read_by_kind
from soccerbet_tui.services.worker.sharing import Part, cores, stream
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.tables.options import ImportOptions
from soccerbet_tui.sources.tables.unpacking import LARGE_BYTES, read_file
from soccerbet_tui.store import imported_files

_FILES_A_PART = 10
_MATCHES_A_PART = 4_000
_FEWEST_FILES = 40  # Fewer are read before another process has started.
_READ_FIRST = 3  # An import that finds no more new files than this starts no process.


class ReadAhead(ExitStack):
    def __init__(self, workspace: Workspace, paths: Sequence[Path], options: ImportOptions) -> None:
        super().__init__()
        self._workspace, self._options = workspace, options
        # A mapping is remembered as its first file is read, and so bears on the next.
        is_plain = not (options.columns or options.words)
        self._paths = paths if is_plain and cores() > 1 else []
        self._places = {str(path): place for place, path in enumerate(self._paths)}
        self._asked = 0
        self._parts: Iterator[dict[str, Path]] | None = None
        self._reached = 0  # The files before this place have had their turn.
        self._ready: dict[str, Path] = {}

    def take(self, name: str, digest: str) -> MatchFile | None:
        """Asked in the files' order. None if the caller must read this one."""
        self._asked += 1
        place = self._places.get(name, -1)
        if self._parts is None:
            if self._asked >= _READ_FIRST and len(self._paths) - place > _FEWEST_FILES:
                self._reached = place + 1
                with suppress(OSError):  # There is no temporary folder.
                    self._parts = self._start(self._paths[self._reached :])
            return None
        while self._reached <= place:
            self._ready |= next(self._parts)
            self._reached += _FILES_A_PART
        if self._reached >= len(self._paths):
            next(self._parts, None)  # A stream that ends leaves its workers for the next job.
        if not (file := self._ready.pop(digest, None)):
            return None
        with file.open("rb") as pickled:
            read: MatchFile = pickle.load(pickled)
        file.unlink()
        return read

    def _start(self, paths: Sequence[Path]) -> Iterator[dict[str, Path]]:
        folder = Path(self.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        tasks = [
            Task(_read, paths[at : at + _FILES_A_PART], self._options, folder / str(at))
            for at in range(0, len(paths), _FILES_A_PART)
        ]
        parts = [Part(task, _MATCHES_A_PART) for task in tasks]
        return self.enter_context(closing(stream(self._workspace, parts)))


def _read(
    workspace: Workspace, paths: Sequence[Path], options: ImportOptions, stem: Path
) -> dict[str, Path]:
    """By digest, where each file's listings are kept. What is left out, the import reads itself."""
    kept = {}
    for place, path in enumerate(paths):
        with suppress(UserError, OSError):
            # A pipe can be read only once, and a large file takes much memory.
            if not path.is_file() or path.stat().st_size > LARGE_BYTES:
                continue
            digest = digest_of(workspace, raw := read_file(path), options)
            if imported_files.leagues_of(workspace.cache, digest):
                continue
            read = read_by_kind(workspace, str(path), raw, digest, options, [])
            # Which of the user's own leagues a file means depends on the files before it.
            if isinstance(read, MatchFile) and all(
                COMPETITIONS.keys() >= x.spans.keys() for x in read.listings
            ):
                file = stem.with_suffix(f".{place}")
                with file.open("wb") as pickled:
                    pickle.dump(read, pickled, pickle.HIGHEST_PROTOCOL)
                kept[digest] = file
    return kept
