"""Running the app in a terminal, with the interpreter tuned for quick keys."""

import gc
import importlib
import os
import sys

from soccerbet_tui.services.workspace import Workspace

# The screen's thread gives up the interpreter at every query and every write, and by default
# would wait 5 ms for a busy job to hand it back each time.
_SWITCH_SECONDS = 0.0002
# A full collection walks every module and stops all threads, so let them be rare.
COLLECTION_THRESHOLDS = (20_000, 10, 50)
_PRELOADED = (
    "slip.screen",
    "ledger.screen",
    "main.choosers",
    "main.price_forms",
    "setup.leagues",
    "palette",
    "help",
    "lab.screen",
    "table.screen",
    "setup.settings",
    "setup.downloads",
    "setup.imports",
)


def run_app(workspace: Workspace) -> None:
    gc.disable()  # Until the first paint, nearly all that is made is there to stay.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Nothing is animated, so a higher frame rate costs nothing and a key waits less for its frame.
    os.environ.setdefault("TEXTUAL_FPS", "200")
    from soccerbet_tui.tui.app import SoccerbetApp

    following: Workspace | None = workspace
    while following:
        app = SoccerbetApp(following, after_paint=_settle_in)
        app.run()
        following.close()
        if app.return_code:
            sys.exit(app.return_code)
        following = app.successor


def _settle_in() -> None:
    """In a thread: import what the keys will need, so that their first use is as quick as any."""
    gc.freeze()
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    gc.enable()
    for module in _PRELOADED:
        importlib.import_module(f"{__package__}.{module}")
    gc.freeze()
