"""Text with tones. It is never parsed as markup, so any name is safe in it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from soccerbet_tui.core.text import clean
from soccerbet_tui.tui.kit.themes import tone_style


class Span(NamedTuple):
    text: str
    tone: str = ""


Styled = str | Span | list[Span]


def spans(*parts: Styled) -> list[Span]:
    """The parts end to end, without anything that a terminal would obey."""
    flat: list[Span] = []
    for part in parts:
        pieces = [Span(part)] if isinstance(part, str) else part
        for span in [pieces] if isinstance(pieces, Span) else pieces:
            flat.append(span if span.text.isprintable() else Span(_safe(span.text), span.tone))
    return flat


def _safe(text: str) -> str:
    return "".join(c if c.isprintable() else " " if c.isspace() else clean(c) for c in text)


def joined(parts: Iterable[Styled], between: Styled = "   ") -> list[Span]:
    """The parts that are not empty, with a gap or a separator between them."""
    line: list[Span] = []
    for part in parts:
        if plain(part):
            line += spans(between, part) if line else spans(part)
    return line


def figure(label: str, *value: Styled) -> list[Span]:
    """A muted label before its value; nothing if there is no value."""
    return spans(Span(f"{label} ", "muted"), *value) if any(map(plain, value)) else []


def plain(styled: Styled) -> str:
    text = styled if isinstance(styled, str) else styled.text if isinstance(styled, Span) else None
    return text if text and text.isprintable() else "".join(span.text for span in spans(styled))


def width_of(line: Sequence[Span]) -> int:
    width = 0
    for text, _ in line:  # Twice as fast as `sum`, and every cell is measured.
        width += len(text) if text.isascii() else cell_len(text)
    return width


def fit(line: list[Span], width: int, *, right: bool = False) -> list[Span]:
    """Padded to the width, or cut to it with an ellipsis."""
    spare = width - width_of(line)
    if spare >= 0:
        return [Span(" " * spare), *line] if right else [*line, Span(" " * spare)]
    kept, room = [], width
    for text, tone in line:
        if cell_len(text) >= room > 0:
            kept.append(Span(set_cell_size(text, room - 1) + "…", tone))
        elif room > 0:
            kept.append(Span(text, tone))
        room -= cell_len(text)
    return kept


def wrap(line: list[Span], width: int) -> list[list[Span]]:
    """Broken between words. Later lines keep the first one's indent."""
    if width_of(line) <= width or width < 8:
        return [line]
    text = plain(line)
    indent = min(len(text) - len(text.lstrip()), width // 2)
    lines: list[list[Span]] = [[]]
    used = 0
    for whole, tone in line:
        for word in re.findall(rf"\S{{1,{width - indent}}}|\s+", whole):
            if used + cell_len(word) > width:
                lines.append([Span(" " * indent)])
                used = indent
                if word.isspace():
                    continue
            lines[-1].append(Span(word, tone))
            used += cell_len(word)
    return lines


def fitting(parts: Sequence[tuple[Styled, int]], width: int, gap: str = "   ") -> list[Span]:
    """As many whole parts as fit on one line. Those with the highest numbers go first."""
    return joined((part for part, _ in kept_parts(parts, width, gap)), gap)


def kept_parts(
    parts: Sequence[tuple[Styled, int]], width: int, gap: str
) -> list[tuple[Styled, int]]:
    sized = [(part, width_of(spans(part[0])) + len(gap)) for part in parts if plain(part[0])]
    while sum(size for _, size in sized) - len(gap) > width and len(sized) > 1:
        sized.remove(max(reversed(sized), key=lambda each: each[0][1]))
    return [part for part, _ in sized]


def draw(widget: Widget, line: list[Span], under: str = "") -> Strip:
    """One line of the widget, as wide as it is. `under` is a tone for the whole line."""
    base = widget.visual_style.rich_style
    return _strip(tuple(line), widget.size.width, widget.app.theme, base, under)


@lru_cache(512)
def _strip(line: tuple[Span, ...], width: int, theme: str, base: Style, under: str) -> Strip:
    """A strip keeps its escape codes, so a line that was drawn before costs little."""
    runs: list[tuple[str, str]] = []
    for text, tone in fit(list(line), width):
        # Every later stage pays by the segment, and most tones look alike on a space.
        if runs and (runs[-1][1] == tone or (not text.strip() and _inkless(runs[-1][1], tone))):
            runs[-1] = runs[-1][0] + text, runs[-1][1]
        else:
            runs.append((text, tone))
    return Strip([Segment(text, _style(theme, base, under, tone)) for text, tone in runs], width)


@lru_cache(1024)
def _inkless(*tones: str) -> bool:
    return not re.search("heat|cursor|inverse|underline", " ".join(tones))


@lru_cache(1024)
def _style(theme: str, base: Style, under: str, tone: str) -> Style:
    style = base + tone_style(theme, under)
    if style.reverse:
        # Colours and dimming would break a reversed line into patches.
        return style + Style(bold=tone_style(theme, tone).bold)
    return style + tone_style(theme, tone)
