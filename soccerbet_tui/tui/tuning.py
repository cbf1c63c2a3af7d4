"""The app as it runs in a terminal: slow work is moved to when no key waits for it."""

import asyncio
import gc
import sys
import threading
from collections.abc import Iterator
from time import monotonic, sleep

from textual.widget import Widget

from soccerbet_tui.core.markets.paths import shares
from soccerbet_tui.core.markets.selections import USUAL_SELECTIONS, Market, Selection, sides
from soccerbet_tui.core.probability.grid import Goals, ScoreGrid
from soccerbet_tui.tui import lazy
from soccerbet_tui.tui.app import SoccerbetApp
from soccerbet_tui.tui.kit.internals import TOAST_KINDS, parse_styles
from soccerbet_tui.tui.kit.jobs import Jobs

_BREATH_SECONDS = 0.003
_KEY_SECONDS = 0.04
_LULL_SECONDS = 0.02
_PAUSE_SECONDS = 3
_YOUNG_PER_FULL = 100


class TunedApp(SoccerbetApp):
    _collection: asyncio.TimerHandle | None = None

    def on_ready(self) -> None:
        sys.meta_path = [self, *sys.meta_path]

    def on_week_view_filled(self) -> None:
        Jobs(self).start("preload", self._preload, self._preloaded)

    def find_spec(self, *_: object) -> None:
        """Python asks before each import. The real finders come next."""
        self._give_way()

    def _give_way(self) -> None:
        """Threads take turns, so one that is loading would double the time of a key."""
        if threading.current_thread() is not threading.main_thread():
            sleep(max(self.last_typed + _KEY_SECONDS - monotonic(), 0))

    def post_display_hook(self) -> None:
        """Garbage is collected between frames. Python would do it in the middle of one."""
        if self._collection:
            self._collection.cancel()
        self._collection = asyncio.get_running_loop().call_later(_LULL_SECONDS, self._collect)

    def _collect(self) -> None:
        if gc.isenabled():
            is_paused = monotonic() - self.last_typed > _PAUSE_SECONDS
            gc.collect(2 if is_paused and gc.get_count()[2] > _YOUNG_PER_FULL else 1)

    def _preload(self, _: object) -> None:
        try:
            lazy.preload()
            for selection in _usual_selections():
                self._give_way()
                _build_payoff_table(selection)
        finally:
            gc.freeze()  # A full collection would otherwise walk every module, and stall a key.
            gc.enable()

    def _preloaded(self, _: None) -> None:
        self.run_worker(_parse_styles(self))


def _usual_selections() -> list[Selection]:
    handicaps = (side for n in range(-8, 9) for side in sides(Market.HANDICAP, n / 4))
    scores = (Selection(Market.CORRECT_SCORE, f"{h}-{a}") for h in range(4) for a in range(4))
    return [*USUAL_SELECTIONS, *handicaps, *scores]


def _build_payoff_table(selection: Selection) -> None:
    """It serves every match, and is otherwise built while a key waits."""
    if selection.market.on_score:
        ScoreGrid(Goals(1.0, 1.0)).chances(selection)
    else:
        shares(selection)


async def _parse_styles(app: SoccerbetApp) -> None:
    ours = (kind for kind in _subclasses(Widget) if kind.__module__.startswith(__package__))
    for kind in (*ours, *TOAST_KINDS):
        parse_styles(app, kind)
        await asyncio.sleep(_BREATH_SECONDS)


def _subclasses(kind: type[Widget]) -> Iterator[type[Widget]]:
    for each in kind.__subclasses__():
        yield from (*_subclasses(each), each)
