"""The worker's side: pickled requests come in on one pipe, and replies go out on another."""

import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from time import monotonic
from typing import IO, Literal, NamedTuple

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.process import tune_process
from soccerbet_tui.core.progress import Cancelled, Progress
from soccerbet_tui.services.crash_log import explain
from soccerbet_tui.services.worker.requests import Cancel, Start
from soccerbet_tui.services.workspace import Workspace

_MOST_AT_ONCE = 32  # Each job gets a thread, so that a backtest never holds up the week's prices.
_REPORT_SECONDS = 0.1


class JobReply(NamedTuple):
    job_id: int
    kind: Literal["progress", "result", "error"]
    value: object


class Server:
    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests, self._replies = requests, replies
        self._writing = threading.Lock()
        self._cancelled: set[int] = set()

    def serve(self) -> None:
        """Returns when the app closes the pipe, as it does however it ends."""
        threads = ThreadPoolExecutor(_MOST_AT_ONCE)
        with suppress(EOFError, pickle.UnpicklingError):
            while request := pickle.load(self._requests):
                if isinstance(request, Cancel):
                    self._cancelled.add(request.job_id)
                else:
                    threads.submit(self._run, request)

    def _run(self, start: Start) -> None:
        with closing(Workspace(start.folder, start.as_of, demo=start.demo)) as workspace:
            try:
                result = pickle.loads(start.task).run(workspace, self._reporter(start.job_id))
                self._send(JobReply(start.job_id, "result", result))
            except Cancelled as error:
                self._send(JobReply(start.job_id, "error", error))
            except Exception as error:
                self._send(JobReply(start.job_id, "error", UserError(explain(workspace, error))))

    def _reporter(self, job_id: int) -> Progress:
        last_doing, last_sent = "", 0.0

        def report(done: int, total: int, doing: str) -> None:
            nonlocal last_doing, last_sent
            if job_id in self._cancelled:
                raise Cancelled
            if doing != last_doing or monotonic() - last_sent > _REPORT_SECONDS:
                last_doing, last_sent = doing, monotonic()
                self._send(JobReply(job_id, "progress", (int(done), int(total), doing)))

        return report

    def _send(self, reply: JobReply) -> None:
        pickled = pickle.dumps(reply)
        with self._writing, suppress(OSError, ValueError):  # The app has gone.
            self._replies.write(pickled)
            self._replies.flush()


def main() -> None:
    replies, sys.stdout = sys.stdout.buffer, sys.stderr  # A stray print must not reach the pipe.
    tune_process()
    try:
        Server(sys.stdin.buffer, replies).serve()
    finally:
        os._exit(0)  # Without waiting for the jobs: SQLite rolls back what they had begun.
