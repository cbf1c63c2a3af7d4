"""Keys typed ahead arrive where they would have, had they been typed slowly."""

import asyncio
from collections import deque
from contextlib import suppress
from time import monotonic
from typing import Any

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.widget import Widget

_PATIENCE_SECONDS = 2.0
_FILLING = "-filling"
_FILLING_SECONDS = 0.5
_POLL_SECONDS = 0.02
_REPEAT_SECONDS = 3.0


class OrderedKeys(App[None]):
    """Textual hands each key to whatever has the focus without waiting for the key before.

    So `1.9`, Tab, `100` in one burst, as over a slow link, would be read as odds of 1.9100.
    """

    def __init__(self, *, ansi_color: bool | None = None) -> None:
        super().__init__(ansi_color=ansi_color)
        self.typed: deque[events.Event] = deque()
        self.last_typed = 0.0
        # Whether the key being handled only repeats the Enter that closed a dialog.
        self._is_repeated_enter = False
        self._repeats_until = 0.0

    def push_screen(self, screen: Any, *args: Any, **options: Any) -> Any:
        """Inside a widget with `ENTER_RECORDS`, a held Enter does not open form after form."""
        return None if self._is_repeated_enter else super().push_screen(screen, *args, **options)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        if isinstance(event, events.Key) and event.key == "ctrl+j":
            # Until the app has taken over the terminal, Enter is turned into a line feed.
            event = events.Key("enter", "\r")
        self.typed.append(event)
        self.last_typed = monotonic()
        if len(self.typed) == 1:
            self.run_worker(self._play(), group="keys")

    def is_filling(self, screen: DOMNode) -> bool:
        """Whether a screen that has just opened lacks something on which the next key may act."""
        return any(node.has_class(_FILLING) for node in screen.walk_children(with_self=True))

    async def _play(self) -> None:
        while self.typed and self.screen_stack:
            event, screen = self.typed[0], self.screen
            first_screen, route = screen, (self.focused or screen).ancestors_with_self
            is_enter = isinstance(event, events.Key) and event.key == "enter"
            can_record = any(getattr(node, "ENTER_RECORDS", False) for node in route)
            repeats = is_enter and can_record and event.time < self._repeats_until
            self._is_repeated_enter = repeats
            await super().on_event(event)
            # Twice: the key climbs to its binding, and then what that posts climbs too.
            for node in (*route, *route):
                await _drained(node)
            while self.screen_stack and self.screen is not screen:
                screen = self.screen
                for node in (screen, self, *screen.focus_chain[:1], screen):
                    await _drained(node)
                end = monotonic() + _FILLING_SECONDS
                while self.is_filling(screen) and monotonic() < end:
                    await asyncio.sleep(_POLL_SECONDS / 4)
            closed = is_enter and first_screen not in self.screen_stack
            self._repeats_until = event.time + _REPEAT_SECONDS if closed or repeats else 0.0
            self._is_repeated_enter = False
            self.typed.popleft()


async def _drained(node: DOMNode) -> None:
    """Wait until the node has handled all that it has been sent, or is gone."""
    reached = asyncio.Event()
    if node.call_later(reached.set):
        for _ in range(round(_PATIENCE_SECONDS / _POLL_SECONDS)):
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await reached.wait()
            if reached.is_set() or not node.is_attached:
                return


def mount_later(parent: Widget, *widgets: Widget) -> None:
    """After its first frame, which then comes sooner. Keys typed ahead wait for them."""

    async def mount() -> None:
        if parent.is_attached:
            await parent.mount_all(widgets)
            parent.remove_class(_FILLING, update=False)

    parent.add_class(_FILLING, update=False)
    parent.call_after_refresh(mount)
