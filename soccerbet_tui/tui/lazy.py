"""`lazy.X` is X in one of these modules, which are imported in turn after the first paint."""

import importlib
from typing import TYPE_CHECKING

_MODULES = [f"{__package__}.{name}" for name in ("week_services", "week_dialogs", "other_screens")]

if TYPE_CHECKING:
    from soccerbet_tui.tui.other_screens import *  # noqa: F403
    from soccerbet_tui.tui.week_dialogs import *  # noqa: F403
    from soccerbet_tui.tui.week_services import *  # noqa: F403
else:

    def __getattr__(name):
        if not name.startswith("__"):  # Python asks for `__path__` and the like while importing.
            for module in map(importlib.import_module, _MODULES):
                if hasattr(module, name):
                    return getattr(module, name)
        raise AttributeError(name)


def load_services() -> None:
    importlib.import_module(_MODULES[0])


def preload() -> None:
    """Import what the keys will need."""
    for module in _MODULES:
        importlib.import_module(module)
