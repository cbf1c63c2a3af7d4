"""The app as it runs in a terminal: slow chores are done while nobody is typing."""

import gc
import importlib
from time import monotonic

from soccerbet_tui.tui.app import SoccerbetApp

# A collection stops every thread. Young ones are kept small, and full ones wait for a pause.
COLLECTION_THRESHOLDS = (5_000, 3, 1_000_000)
_PAUSE_SECONDS = 3
_COLLECTION_SECONDS = 20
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


class TunedApp(SoccerbetApp):
    _collected = 0.0

    def on_ready(self) -> None:
        self._collected = monotonic()
        self.call_after_refresh(self.main.jobs.start, "preload", _preload)
        self.set_interval(_PAUSE_SECONDS, self._collect_in_a_pause)

    def _collect_in_a_pause(self) -> None:
        now = monotonic()
        if now - self._collected > _COLLECTION_SECONDS and now - self.last_typed > _PAUSE_SECONDS:
            gc.collect()
            self._collected = now


def _preload(_: object) -> None:
    """Import what the keys will need, so that their first use is as quick as any."""
    gc.freeze()
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    gc.enable()
    for module in _PRELOADED:
        importlib.import_module(f"{__package__}.{module}")
    gc.freeze()
