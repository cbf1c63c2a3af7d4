"""Every use of Textual's private names. Check this module first after upgrading Textual."""

from contextlib import AbstractContextManager, suppress
from typing import Any

from rich.text import Text
from textual._context import active_app
from textual.app import App
from textual.binding import Binding
from textual.css.query import NoMatches
from textual.dom import DOMNode
from textual.events import ScreenResume
from textual.geometry import Size
from textual.keys import _character_to_key
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets._toast import Toast, ToastHolder
from textual.worker import WorkerFailed

TOAST_KINDS: tuple[type[Widget], ...] = (Toast, ToastHolder)


def active(app: App[None]) -> AbstractContextManager[None]:
    """Widgets made inside this can reach the app before it runs."""
    return app._context()


def key_name(key: str) -> str:
    """`?` becomes `question_mark`. A name stays as it is."""
    return _character_to_key(key) if len(key) == 1 else key


def declared_bindings(node: DOMNode) -> list[Binding]:
    """In the order of the source, which remapping a key does not change."""
    return [binding for _, binding in node._merged_bindings or ()]


def screen_lines(screen: Screen[Any]) -> list[str]:
    """The text that the screen draws, without colour."""
    return [strip.text for strip in screen._compositor.render_strips()]


def toast_texts(app: App[None]) -> list[str]:
    return [notification.message for notification in app._notifications]


def parse_styles(app: App[None], kind: type[Widget]) -> None:
    """Textual would otherwise do this while the key that first shows such a widget waits."""
    kind.__new__(kind)._post_register(app)
    app.stylesheet.parse()


def drop_tooltips(app: App[None]) -> None:
    """Every screen would otherwise mount a widget to show them."""
    app._disable_tooltips = True


class LaidOutOnce:
    """For a widget. Textual would lay the screen out again for the sizes that it has just given."""

    def _size_updated(
        self, size: Size, virtual_size: Size, container_size: Size, layout: bool = True
    ) -> bool:
        return bool(super()._size_updated(size, virtual_size, container_size, False))  # type: ignore[misc]


class ShownOnce(LaidOutOnce):
    """For a screen. Textual would style it and lay it out again, having done so to show it."""

    _styled_in = ""

    def _screen_resized(self, size: Size) -> None:
        if size != self.outer_size:  # type: ignore[attr-defined]
            super()._screen_resized(size)  # type: ignore[misc]

    def _on_screen_resume(self, event: ScreenResume) -> None:
        theme = active_app.get().theme
        event.refresh_styles &= self._styled_in not in ("", theme)
        self._styled_in = theme


class BoxFirst:
    """For a dialog. Its first frame is only its box, which then comes sooner."""

    has_backdrop = False

    def _compositor_refresh(self: Any) -> None:
        if is_first := not self.has_backdrop and bool(self.box.region):
            self._compositor._dirty_regions = {self.box.region}
        super()._compositor_refresh()  # type: ignore[misc]
        if is_first:
            self.has_backdrop = True
            self.refresh()


class NoStyledParts:
    """For a widget that answers `get_component_rich_style` itself."""

    @classmethod
    def _get_component_classes(cls) -> frozenset[str]:
        return frozenset()


class MayLackGrid:
    """For a plot. One whose screen closes as it mounts has no children, and would crash the app."""

    def _update_margin_sizes(self) -> None:
        with suppress(NoMatches):
            super()._update_margin_sizes()  # type: ignore[misc]


class QuietCrashApp(App[None]):
    """Textual would print a traceback with every local variable, the API key among them."""

    def crash_message(self, error: Exception) -> str:
        raise NotImplementedError

    def _handle_exception(self, error: Exception) -> None:
        cause = error.error if isinstance(error, WorkerFailed) else error
        if self._exception is None and isinstance(cause, Exception):
            self._exception = cause
            self._exception_event.set()
            self._return_code = 1
            self.panic(Text(self.crash_message(cause)))
