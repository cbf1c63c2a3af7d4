"""Work in threads, so that no key waits for it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast

from textual.dom import DOMNode

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.progress import Cancelled, Progress

if TYPE_CHECKING:
    from soccerbet_tui.tui.kit.base_app import BaseApp

Result = TypeVar("Result")


@dataclass(eq=False)
class Job:
    jobs: "Jobs"
    name: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[str], object] | None
    cancelled: Callable[[], object] | None
    label: str
    began: float = field(default_factory=time.monotonic)
    step: tuple[int, int, str] = (0, 0, "")
    stopped: bool = False
    replaced: bool = False

    def belongs_to(self, screen: DOMNode) -> bool:
        return screen in self.jobs.owner.ancestors_with_self

    def report(self, done: int, total: int, doing: str) -> None:
        if self.stopped:
            raise Cancelled
        self.step = done, total, doing


class Jobs:
    """One screen's or widget's background work. Answers arrive in its own message loop.

    The threads are daemons rather than Textual's workers, for which quitting would wait.
    """

    def __init__(self, owner: DOMNode) -> None:
        self.owner = owner
        self._running: dict[str, Job] = {}
        self._waiting: dict[str, Job] = {}

    def start(
        self,
        name: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] | None = None,
        *,
        label: str = "",
        failed: Callable[[str], object] | None = None,
        cancelled: Callable[[], object] | None = None,
    ) -> None:
        """Replace any job of this name, whose result is then never seen.

        With a label, its progress is shown, and Esc on its own screen cancels it. A fault's
        message goes to `failed`, or else to a toast.
        """
        job = Job(self, name, work, done, failed, cancelled, label)
        if older := self._running.get(name):
            older.stopped = older.replaced = True
            self._waiting[name] = job
        else:
            self._launch(job)

    def is_running(self, name: str) -> bool:
        return name in self._waiting or (name in self._running and not self._running[name].stopped)

    def cancel(self, name: str) -> None:
        """The work stops at its next report of progress."""
        if job := self._running.get(name):
            job.stopped = True
        if (waiting := self._waiting.pop(name, None)) and waiting.cancelled:
            waiting.cancelled()

    def cancel_all(self) -> None:
        for name in list(self._running):
            self.cancel(name)

    @property
    def _app(self) -> "BaseApp":
        return cast("BaseApp", self.owner.app)

    def _launch(self, job: Job) -> None:
        self._running[job.name] = job
        self._app.job_began(job)
        threading.Thread(target=self._run, args=(job, self._app), daemon=True).start()

    def _run(self, job: Job, app: "BaseApp") -> None:
        result, fault = None, ""
        try:
            result = job.work(job.report)
        except Cancelled:
            job.stopped = True
        except Exception as error:
            fault = app.explain(error)
        finally:
            app.workspace.close()
        try:
            app.call_later(self._hand_over, app, job, result, fault)
        except RuntimeError:
            return  # The app has closed its event loop.

    def _hand_over(self, app: "BaseApp", job: Job, result: object, fault: str) -> None:
        if not self.owner.is_attached or not self.owner.call_later(self._end, job, result, fault):
            app.job_ended(job)

    def _end(self, job: Job, result: object, fault: str) -> None:
        app = self._app
        del self._running[job.name]
        if waiting := self._waiting.pop(job.name, None):
            self._launch(waiting)
        app.job_ended(job)
        try:
            if job.stopped:
                if job.cancelled and not job.replaced:
                    job.cancelled()
            elif fault:
                (job.failed or app.complain)(fault)
            elif job.done:
                job.done(result)
        except UserError as error:
            app.complain(str(error))
