"""Running the app in a terminal."""

import gc
import importlib
import os
import sys
from contextlib import closing
from types import SimpleNamespace
from typing import Any

from soccerbet_tui.services.worker.client import Worker
from soccerbet_tui.services.worker.tasks import named_task
from soccerbet_tui.services.workspace import Workspace

_PALETTE = "CommandListItem CommandPalette DiscoveryHit Hit Hits Provider SimpleProvider"
# Textual loads its own command palette, and asyncio loads TLS. The app uses neither.
_STAND_INS: dict[str, Any] = {
    "textual.command": SimpleNamespace(**dict.fromkeys(_PALETTE.split(), object)),
    "ssl": None,
}


def run_app(workspace: Workspace) -> None:
    gc.disable()  # Until the screens are loaded, nearly all that is made is there to stay.
    # Nothing is animated, so a higher frame rate costs nothing and a key waits less for its frame.
    os.environ.setdefault("TEXTUAL_FPS", "200")
    sys.setswitchinterval(0.0005)  # Other threads read the keys and write the frames.
    following: Workspace | None = workspace
    while following:
        following = _run(following)


def _run(workspace: Workspace) -> Workspace | None:
    workspace.records.query("SELECT 1")  # Only this process can finish an upgrade.
    with closing(workspace), closing(Worker()) as worker:
        worker.gives_way = True  # A long job takes every core, and keys must not wait.
        ahead = worker.submit(workspace, named_task("services.week.first_look:judged_first_look"))
        _load_textual()
        from soccerbet_tui.tui.tuning import TunedApp

        app = TunedApp(workspace, worker, ahead)
        app.run()
    if app.return_code:
        sys.exit(app.return_code)
    return app.successor


def _load_textual() -> None:
    """Without a tenth of its modules. Whoever imports them later gets the real ones."""
    absent = _STAND_INS.keys() - sys.modules.keys()
    sys.modules.update({name: _STAND_INS[name] for name in absent})
    try:
        importlib.import_module("textual.app")
    finally:
        for name in absent:
            del sys.modules[name]
