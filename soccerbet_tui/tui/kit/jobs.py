"""Work that no key waits for: a `Task` in the worker process, or a short query in a thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar, cast

from textual.dom import DOMNode
from textual.signal import Signal

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.progress import Cancelled, Progress
from soccerbet_tui.services.crash_log import explain
from soccerbet_tui.services.worker.client import Worker
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.ordered_keys import OrderedKeys

Result = TypeVar("Result")

BLINK_SECONDS = 0.15  # A job shorter than this shows no progress.
_FIRST_FRAME_SECONDS = 0.03
_WORKER_DIED = "The background process stopped, and has been restarted. Your data is safe."


@dataclass(eq=False, repr=False)
class Job:
    """One run of some work, from its start until its answer is handed over."""

    jobs: "Jobs"
    name: str
    work: Task[Any] | Callable[[Progress], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[str], object] | None
    cancelled: Callable[[], object] | None
    label: str
    retry: bool
    future: Future[Any] = field(default_factory=Future)
    began: float = field(default_factory=monotonic)
    step: tuple[int, int, str] = (0, 0, "")
    stopped: bool = False
    replaced: bool = False

    def belongs_to(self, screen: DOMNode) -> bool:
        return screen in self.jobs.owner.ancestors_with_self

    def report(self, done: int, total: int, doing: str) -> None:
        if self.stopped:
            raise Cancelled
        self.step = done, total, doing


class JobsApp(OrderedKeys):
    """The part of the app that runs every screen's jobs."""

    def __init__(self, workspace: Workspace, worker: Worker, *, ansi_color: bool | None) -> None:
        super().__init__(ansi_color=ansi_color)
        self.workspace = workspace
        self.running_jobs: list[Job] = []
        self.worker = worker
        worker.on_death = lambda: self._from_thread(self.complain, _WORKER_DIED)
        self.progress_signal: Signal[bool] = Signal(self, "progress")  # True if a job has ended.

    def on_unmount(self) -> None:
        self.worker.close()

    def complain(self, message: str) -> None:
        self.notify(message, severity="error")

    def shown_job(self, screen: DOMNode | None = None) -> Job | None:
        """The newest job, of this screen or any, with a label and longer than a blink."""
        for job in reversed(self.running_jobs):
            shown = job.label and not job.stopped and monotonic() - job.began > BLINK_SECONDS
            if shown and (screen is None or job.belongs_to(screen)):
                return job
        return None

    def is_filling(self, screen: DOMNode) -> bool:
        """Short queries count, such as that of the ledger's first page."""
        queries = (x for x in self.running_jobs if not (x.label or isinstance(x.work, Task)))
        return super().is_filling(screen) or any(job.belongs_to(screen) for job in queries)

    def launch_job(self, job: Job) -> None:
        self.running_jobs.append(job)
        if job.label and sum(bool(each.label) for each in self.running_jobs) == 1:
            self.set_timer(BLINK_SECONDS, self._show_progress)
        if isinstance(job.work, Task):
            job.future = self.worker.submit(self.workspace, job.work, job.report, retry=job.retry)
        else:  # Not one of Textual's workers, for which quitting would wait.
            is_shown = job.jobs.owner.screen.size  # Otherwise it would slow the first frame.
            delay = 0 if is_shown else _FIRST_FRAME_SECONDS
            thread = threading.Timer(delay, self._run_here, (job.work, job))
            thread.daemon = True
            thread.start()
        job.future.add_done_callback(lambda _: self._from_thread(self._hand_over, job))

    def job_ended(self, job: Job) -> None:
        self.running_jobs.remove(job)
        if job.label:
            self.progress_signal.publish(True)

    def _run_here(self, work: Callable[[Progress], object], job: Job) -> None:
        try:
            with closing(self.workspace):
                result = work(job.report)
        except Exception as error:
            job.future.set_exception(error)
        else:
            job.future.set_result(result)

    def _from_thread(self, callback: Callable[..., object], *args: object) -> None:
        with suppress(RuntimeError):  # The app has closed its event loop.
            self.call_later(callback, *args)

    def _hand_over(self, job: Job) -> None:
        owner = job.jobs.owner
        if not owner.is_attached or not owner.call_later(job.jobs.finish, job):
            self.job_ended(job)

    def _show_progress(self) -> None:
        if any(job.label for job in self.running_jobs):
            self.progress_signal.publish(False)
            self.set_timer(BLINK_SECONDS, self._show_progress)


class Jobs:
    """One screen's or widget's jobs, by name. Answers arrive in its own message loop."""

    def __init__(self, owner: DOMNode) -> None:
        self.owner = owner
        self._running: dict[str, Job] = {}
        self._waiting: dict[str, Job] = {}

    def start(
        self,
        name: str,
        work: Task[Result] | Callable[[Progress], Result],
        done: Callable[[Result], object] | None = None,
        *,
        label: str = "",
        failed: Callable[[str], object] | None = None,
        cancelled: Callable[[], object] | None = None,
        retry: bool = True,
    ) -> None:
        """Replace any job of this name, whose result is then never seen.

        With a label, its progress is shown, and Esc on its own screen cancels it. A fault's
        message goes to `failed`, or else to a toast. A task is run again if the worker dies:
        pass `retry=False` for one that spends credits.
        """
        job = Job(self, name, work, done, failed, cancelled, label, retry)
        if older := self._running.get(name):
            older.replaced = True
            self._stop(older)
            self._waiting[name] = job
        else:
            self._launch(job)

    def is_running(self, name: str) -> bool:
        return name in self._waiting or (name in self._running and not self._running[name].stopped)

    def cancel(self, name: str) -> None:
        """The work stops at its next report of progress."""
        if job := self._running.get(name):
            self._stop(job)
        if (waiting := self._waiting.pop(name, None)) and waiting.cancelled:
            waiting.cancelled()

    def cancel_all(self) -> None:
        for name in list(self._running):
            self.cancel(name)

    def finish(self, job: Job) -> None:
        app = self._app
        del self._running[job.name]
        if waiting := self._waiting.pop(job.name, None):
            self._launch(waiting)
        app.job_ended(job)
        error = job.future.exception()
        try:
            if job.stopped or isinstance(error, Cancelled):
                if job.cancelled and not job.replaced:
                    job.cancelled()
            elif isinstance(error, Exception):
                (job.failed or app.complain)(explain(app.workspace, error))
            elif job.done:
                job.done(job.future.result())
        except UserError as refusal:
            app.complain(str(refusal))

    @property
    def _app(self) -> JobsApp:
        return cast(JobsApp, self.owner.app)

    def _launch(self, job: Job) -> None:
        self._running[job.name] = job
        self._app.launch_job(job)

    def _stop(self, job: Job) -> None:
        job.stopped = True
        self._app.worker.cancel(job.future)
