"""One long job's parts, run on every core.

The caller's own thread takes parts too, so a job never waits for a process to start. Workers are
used rather than `multiprocessing`, which on macOS and Windows would run a user's script again.
"""

import atexit
import os
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.services.worker.client import Worker
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace

Result = TypeVar("Result")

_MOST_PROCESSES = 8  # Each takes about 100 MB.
_MATCHES_A_PROCESS = 4_000  # Fewer are done before another process has started.
_PARTS_AHEAD = 16
_REPORT_SECONDS = 0.1
_SPARE_SECONDS = 2.0

# Workers whose job has just ended, each with the timer that closes it. Jobs often come in a row.
_spares: dict[Worker, threading.Timer] = {}


class Part(NamedTuple, Generic[Result]):
    task: Task[Result]
    matches: int  # About how many it works through.


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def share(
    workspace: Workspace, parts: Sequence[Part[Result]], progress: Progress, doing: str
) -> list[Result]:
    """Each part's result, in order. A part may be run twice."""
    # The largest go first, so that the processes end together.
    order = sorted(range(len(parts)), key=lambda part: -parts[part].matches)
    return list(_run(_Job(workspace, parts, order, len(parts), progress, doing), parts))


def stream(workspace: Workspace, parts: Sequence[Part[Result]]) -> Generator[Result, None, None]:
    """The same, each result as it is wanted. Workers keep a little ahead until it is closed."""
    return _run(_Job(workspace, parts, range(len(parts)), _PARTS_AHEAD, silent, ""), parts)


def _run(job: "_Job[Result]", parts: Sequence[Part[Result]]) -> Generator[Result, None, None]:
    worthwhile = sum(part.matches for part in parts) // _MATCHES_A_PROCESS
    processes = min(cores(), _MOST_PROCESSES, len(parts), worthwhile)
    with ExitStack() as workers:
        for _ in range(processes - 1):
            job.enlist(workers.enter_context(_borrowed_worker()))
        yield from job.results()


@contextmanager
def _borrowed_worker() -> Iterator[Worker]:
    try:
        worker, timer = _spares.popitem()
        timer.cancel()
    except KeyError:
        worker = Worker()
    try:
        yield worker
    except BaseException:  # It may be busy with a part that is no longer wanted.
        worker.close()
        raise
    _spares[worker] = timer = threading.Timer(_SPARE_SECONDS, _dismiss, [worker])
    timer.daemon = True
    timer.start()


def _dismiss(*workers: Worker) -> None:
    for worker in workers:
        if _spares.pop(worker, None):
            worker.close()


atexit.register(lambda: _dismiss(*_spares))


class _Job(Generic[Result]):
    def __init__(
        self,
        workspace: Workspace,
        parts: Sequence[Part[Result]],
        order: Sequence[int],
        ahead: int,
        progress: Progress,
        doing: str,
    ) -> None:
        self._workspace, self._parts = workspace, parts
        self._progress, self._doing = progress, doing
        self._waiting = deque(order)
        self._limit = ahead  # Parts from this one on must wait for earlier ones to be used.
        self._idle: deque[Worker] = deque()
        self._taking = threading.Lock()
        self._done = [0] * len(parts)
        self._results: dict[int, Result] = {}
        self._answered = threading.Event()

    def enlist(self, worker: Worker) -> None:
        warming = Task(_load, self._parts[0].task.function)
        future = worker.submit(self._workspace, warming, retry=False)
        future.add_done_callback(partial(self._on_answer, worker, None))

    def results(self) -> Iterator[Result]:
        for wanted in range(len(self._parts)):
            self._work_until(wanted)
            self._limit += 1
            if self._idle:
                self._send_next(self._idle.popleft())
            yield self._results.pop(wanted)

    def _work_until(self, wanted: int) -> None:
        while wanted not in self._results:
            self._report()
            if (part := self._take()) is None:
                self._answered.wait(_REPORT_SECONDS)
                self._answered.clear()
            else:
                report = partial(self._note_and_report, part)
                self._keep(part, self._parts[part].task.run(self._workspace, report))

    def _on_answer(self, worker: Worker, part: int | None, future: Future[Any]) -> None:
        """A worker that fails gets no more. Its part goes back, to fail or succeed at home."""
        if future.exception():
            self._waiting.extendleft([] if part is None else [part])
        else:
            if part is not None:
                self._keep(part, future.result())
            self._send_next(worker)
        self._answered.set()

    def _send_next(self, worker: Worker) -> None:
        if (part := self._take()) is None:
            self._idle.append(worker)
        else:
            task = self._parts[part].task
            future = worker.submit(self._workspace, task, partial(self._note, part), retry=False)
            future.add_done_callback(partial(self._on_answer, worker, part))

    def _take(self) -> int | None:
        with self._taking:
            is_due = self._waiting and self._waiting[0] < self._limit
            return self._waiting.popleft() if is_due else None

    def _keep(self, part: int, result: Result) -> None:
        self._done[part], self._results[part] = self._parts[part].matches, result

    def _note(self, part: int, done: int, total: int, _: str) -> None:
        self._done[part] = max(self._done[part], self._parts[part].matches * done // max(total, 1))

    def _note_and_report(self, part: int, done: int, total: int, doing: str) -> None:
        self._note(part, done, total, doing)
        self._report()

    def _report(self) -> None:
        """Only from the caller's thread, which is the one that `Cancelled` must stop."""
        total = sum(part.matches for part in self._parts)
        self._progress(sum(self._done), max(total, 1), self._doing)


def _load(workspace: Workspace, function: object) -> None:
    """Unpickling the function has imported its module."""
