"""The header, and the footer that shows keys or the progress of a job."""

import time
from collections.abc import Callable, Collection, Sequence

from textual import events
from textual.binding import ActiveBinding, Binding
from textual.strip import Strip

from soccerbet_tui.tui.kit.internals import declared_bindings
from soccerbet_tui.tui.kit.jobs import Job
from soccerbet_tui.tui.kit.spans import (
    Span,
    Styled,
    draw,
    fit,
    fitting,
    joined,
    kept_parts,
    plain,
    spans,
    width_of,
)
from soccerbet_tui.tui.kit.surfaces import Drawn

Parts = Sequence[tuple[Styled, int]]  # Where room is short, the highest numbers are left out.

_BAR_CELLS = 16
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class Header(Drawn):
    DEFAULT_CSS = "Header { dock: top; height: 1; background: $surface; }"

    def __init__(self, parts: Callable[[], tuple[Parts, Parts]]) -> None:
        super().__init__(classes="bar")
        self._parts = parts

    def render_line(self, y: int) -> Strip:
        left, right = self._parts()
        room = self.size.width - 2
        gap = "   " if room > 130 else "  "
        kept = kept_parts([*left, *right], room, gap)
        before, after = (
            joined((part for part, rank in side if (part, rank) in kept), gap)
            for side in (left, right)
        )
        return draw(self, spans(" ", before, fit(after, room - width_of(before), right=True)))


class Footer(Drawn):
    DEFAULT_CSS = "Footer { dock: bottom; height: 1; background: $surface; }"

    def __init__(self, job: Callable[[], Job | None], spare: Sequence[str] = ()) -> None:
        super().__init__(classes="bar")
        self._job, self._spare = job, spare
        self._shown = ""
        self._hints: list[tuple[list[Span], ActiveBinding]] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render_line(self, y: int) -> Strip:
        job = self._job()
        self._hints = []
        if job and job.belongs_to(self.screen):
            line = self._progress(job)
        else:
            line = self._keys(Span(progress_text(job) if job else "", "accent"))
        self._shown = plain(line)
        return draw(self, spans(" ", line))

    def on_click(self, event: events.Click) -> None:
        for hint, active in self._hints:
            start = self._shown.find(plain(hint)) + 1
            if start and start <= event.x < start + width_of(hint):
                self.app.simulate_key(active.binding.key)

    def _keys(self, elsewhere: Span) -> list[Span]:
        # Bindings with one description, such as a pair for back and forward, share a hint.
        shown: dict[str, dict[str, ActiveBinding]] = {}
        for active in _as_declared(self.screen.active_bindings.values()):
            if active.binding.show and active.enabled:
                shown.setdefault(active.binding.description, {}).setdefault(
                    active.binding.action, active
                )
        for description, actions in shown.items():
            keys = " ".join(self.app.get_key_display(each.binding) for each in actions.values())
            hint = [Span(keys, "accent strong"), Span(f" {description}", "muted")]
            self._hints.append((hint, list(actions.values())[-1]))
        parts = [(hint, _rank(active.binding, self._spare)) for hint, active in self._hints]
        return fitting(
            [(elsewhere, 0), *parts], self.size.width - 2, "   " if self.size.width > 130 else "  "
        )

    def _progress(self, job: Job) -> list[Span]:
        done, total, doing = job.step
        line = spans(Span(f"{_spinner()} {job.label} ", "accent"))
        if total:
            share = min(done / total, 1)
            filled = round(share * _BAR_CELLS)
            line += [Span("━" * filled, "accent"), Span("─" * (_BAR_CELLS - filled), "edge")]
            line.append(Span(f" {share:4.0%} "))
        cancel = [Span(" esc", "accent strong"), Span(" cancel", "muted")]
        room = self.size.width - 2 - width_of(cancel)
        return fit(spans(line, Span(f" {doing}", "muted")), room) + cancel


def progress_text(job: Job) -> str:
    done, total, _ = job.step
    return f"{_spinner()} {job.label}" + (f" {min(done / total, 1):.0%}" if total else "")


def _spinner() -> str:
    return _SPINNER[int(time.monotonic() * 10) % len(_SPINNER)]


def _as_declared(actives: Collection[ActiveBinding]) -> list[ActiveBinding]:
    """Textual moves a remapped key to the end, where its hint would be the first to go."""
    places: dict[str | None, int] = {}
    for node in dict.fromkeys(active.node for active in actives):
        for binding in declared_bindings(node):
            places.setdefault(binding.id or binding.action, len(places))
    return sorted(actives, key=lambda each: places.get(each.binding.id or each.binding.action, 0))


def _rank(binding: Binding, spare: Sequence[str]) -> int:
    """The way to every other key is the last hint to go."""
    if binding.description in spare:
        return 2 + spare.index(binding.description)
    return 0 if binding.action in ("help", "back", "quit") else 1
