"""Running the app in a terminal. Its worker reads the first round while Textual loads."""

import gc
import importlib
import os
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.services.worker.client import Worker

if TYPE_CHECKING:
    from soccerbet_tui.services.workspace import Workspace

_PATIENCE_SECONDS = 2
# What Textual imports for features that the app does not use, such as its own command palette.
_UNUSED = {
    "textual.command": "CommandListItem CommandPalette DiscoveryHit Hit Hits Provider "
    "SimpleProvider",
    "textual.canvas": "Canvas Rectangle",
    "rich.table": "Table",
    "mimetypes": "",
}
_STAND_INS: dict[str, Any] = {"ssl": None} | {  # Without it, asyncio does without TLS.
    module: SimpleNamespace(**dict.fromkeys(names.split(), object))
    for module, names in _UNUSED.items()
}


def run_app(open_workspace: Callable[[], "Workspace"]) -> None:
    gc.disable()  # Until the screens are loaded, nearly all that is made is there to stay.
    # Nothing is animated, so a higher frame rate costs nothing and a key waits less for its frame.
    os.environ.setdefault("TEXTUAL_FPS", "500")
    sys.setswitchinterval(0.0005)  # Other threads read the keys and write the frames.
    following: Workspace | None = None
    while True:
        with closing(Worker()) as worker:
            worker.gives_way = True  # A long job takes every core, and keys must not wait.
            worker.start_early()
            with closing(following or open_workspace()) as workspace:
                if not (following := _run(workspace, worker)):
                    return


def _run(workspace: "Workspace", worker: Worker) -> "Workspace | None":
    """Returns the workspace to be opened next, if any."""
    from soccerbet_tui.services.worker.tasks import named_task

    workspace.records.query("SELECT 1")  # Only this process can finish an upgrade.
    ahead = worker.submit(workspace, named_task("services.week.first_look:first_look"))
    _load_textual()
    from soccerbet_tui.tui.tuning import TunedApp

    look = None
    with suppress(TimeoutError, UserError):  # The app then reads it, and meets any fault itself.
        look = ahead.result(_PATIENCE_SECONDS)
    app = TunedApp(workspace, worker, look)
    app.run()
    if app.return_code:
        sys.exit(app.return_code)
    return app.successor


def _load_textual() -> None:
    """In five sixths of the time. Whoever imports these later gets the real modules."""
    absent = _STAND_INS.keys() - sys.modules.keys()
    sys.modules.update({name: _STAND_INS[name] for name in absent})
    try:
        with suppress(ImportError):  # A later Textual needs more of them, and loads as usual.
            importlib.import_module("textual.app")
    finally:
        for name in absent:
            del sys.modules[name]
