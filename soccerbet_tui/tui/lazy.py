"""`lazy.X` is `week_services.X` or `other_screens.X`, which are imported after the first paint."""

import importlib
from typing import TYPE_CHECKING

_MODULES = ("soccerbet_tui.tui.week_services", "soccerbet_tui.tui.other_screens")

if TYPE_CHECKING:
    from soccerbet_tui.tui.other_screens import *  # noqa: F403
    from soccerbet_tui.tui.week_services import *  # noqa: F403
else:

    def __getattr__(name):
        if not name.startswith("__"):  # Python asks for `__path__` and the like while importing.
            for module in map(importlib.import_module, _MODULES):
                if hasattr(module, name):
                    return getattr(module, name)
        raise AttributeError(name)


def preload() -> None:
    """Import what the keys will need."""
    for module in _MODULES:
        importlib.import_module(module)
