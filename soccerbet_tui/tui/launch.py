"""Running the app in a terminal, with the interpreter tuned for quick keys."""

import gc
import os
import sys

from soccerbet_tui.services.workspace import Workspace

# The screen's thread gives up the interpreter at every query and every write, and by default
# would wait 5 ms for a busy job to hand it back each time.
_SWITCH_SECONDS = 0.0002


def run_app(workspace: Workspace) -> None:
    gc.disable()  # Until the first paint, nearly all that is made is there to stay.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Nothing is animated, so a higher frame rate costs nothing and a key waits less for its frame.
    os.environ.setdefault("TEXTUAL_FPS", "200")
    from soccerbet_tui.tui.tuning import TunedApp

    following: Workspace | None = workspace
    while following:
        app = TunedApp(following)
        app.run()
        following.close()
        if app.return_code:
            sys.exit(app.return_code)
        following = app.successor
