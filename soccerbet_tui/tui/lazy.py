"""The screens that are imported only when they are wanted."""

import importlib
from collections.abc import Callable

from soccerbet_tui.tui.kit.screen import BaseScreen

SCREENS = {
    "ledger": "ledger.screen:LedgerScreen",
    "lab": "lab.screen:LabScreen",
    "table": "table.screen:TableScreen",
    "settings": "setup.settings:SettingsScreen",
}


def screen_class(name: str) -> Callable[..., BaseScreen]:
    module, _, title = SCREENS[name].partition(":")
    kind: type[BaseScreen] = getattr(importlib.import_module(f"{__package__}.{module}"), title)
    return kind
