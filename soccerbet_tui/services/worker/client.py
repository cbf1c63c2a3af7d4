"""The app's side of the worker process: starting it, sending it jobs and replacing it.

`ProcessPoolExecutor` would run one job at a time, with no progress or cancel, in a process that
outlives a killed app.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import IO, TYPE_CHECKING, Any, cast

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.services.worker.requests import Cancel, Start

if TYPE_CHECKING:  # The process is started before these are loaded.
    from soccerbet_tui.services.worker.tasks import Result, Task
    from soccerbet_tui.services.workspace import Workspace

_INTERRUPTED = "The background process stopped before it finished. Your data is safe. Try again."
_BELOW_NORMAL: int = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)  # On Windows.
_NICENESS = 5  # Elsewhere.


def _lower_priority(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + _NICENESS)


@dataclass(eq=False, repr=False)
class _Pending:
    """A job that has been sent."""

    start: Start
    future: Future[Any]
    progress: Progress
    retry: bool


class Worker:
    """The process starts with the first job. No method but `close` waits for it."""

    def __init__(self, on_death: Callable[[], object] = lambda: None) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.gives_way = False  # Its processes run at a lower priority than this one.
        self.on_death = on_death
        self._ids = count()
        self._pending: dict[int, _Pending] = {}
        # This one thread starts the process, writes to it and changes `_pending`.
        self._thread = ThreadPoolExecutor(1)

    def submit(
        self,
        workspace: "Workspace",
        task: "Task[Result]",
        progress: Progress = silent,
        *,
        retry: bool = True,
    ) -> "Future[Result]":
        """The future fails with UserError or Cancelled.

        With `retry`, a job whose process dies is run once more in a new one.
        """
        folder, as_of = workspace.folder, workspace.clock.as_of
        start = Start(next(self._ids), folder, as_of, workspace.demo, pickle.dumps(task))
        future: Future[Result] = Future()
        self._queue(self._start, _Pending(start, future, progress, retry))
        return future

    def start_early(self) -> None:
        """So that the process has loaded by the first job, which reports any failure."""
        self._queue(self._start_process)

    def cancel(self, future: Future[Any]) -> None:
        """The job stops at its next report of progress."""
        self._queue(self._cancel, future)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._stop_process()

    def launch(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__package__}.server import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            creationflags=_BELOW_NORMAL if self.gives_way else 0,
        )

    def _queue(self, function: Callable[..., None], *args: object) -> None:
        with suppress(RuntimeError):  # Closed.
            self._thread.submit(function, *args)

    def _start_process(self) -> None:
        if not self.process:
            self.process = self.launch()
            if self.gives_way:
                _lower_priority(self.process)
            threading.Thread(target=self._listen, args=[self.process.stdout], daemon=True).start()

    def _start(self, job: _Pending) -> None:
        try:
            self._start_process()
        except OSError as error:
            reason = f"The background process could not start: {error.strerror}."
            job.future.set_exception(UserError(reason))
            return
        self._pending[job.start.job_id] = job
        self._send(job.start)

    def _cancel(self, future: Future[Any]) -> None:
        for job_id, job in self._pending.items():
            if job.future is future:
                job.retry = False
                self._send(Cancel(job_id))

    def _send(self, request: Start | Cancel) -> None:
        if self.process and self.process.stdin:
            with suppress(OSError):  # It has died, which `_listen` will find.
                pickle.dump(request, self.process.stdin)
                self.process.stdin.flush()

    def _listen(self, replies: IO[bytes]) -> None:
        with replies, suppress(Exception):  # The pipe has closed, perhaps in mid-reply.
            while True:
                self._queue(self._receive, *pickle.load(replies))
        self._queue(self._replace_process)

    def _receive(self, job_id: int, kind: str, value: Any) -> None:
        if kind == "progress":
            self._pending[job_id].progress(*value)
        elif kind == "error":
            self._pending.pop(job_id).future.set_exception(value)
        else:
            self._pending.pop(job_id).future.set_result(value)

    def _replace_process(self) -> None:
        self._stop_process()
        self.on_death()
        interrupted, self._pending = self._pending, {}
        for job in interrupted.values():
            if job.retry:
                job.retry = False
                self._start(job)
            else:
                job.future.set_exception(UserError(_INTERRUPTED))

    def _stop_process(self) -> None:
        if process := self.process:
            self.process = None
            process.kill()
            with suppress(OSError):
                cast(IO[bytes], process.stdin).close()
            process.wait()
