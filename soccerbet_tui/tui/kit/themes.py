"""The themes, and the tones by which screens ask for colour."""

from functools import cache

from rich.color import Color as RichColor
from rich.style import Style
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

TERMINAL = "terminal"

# Each colour in the dark theme, the light theme and the terminal's own palette.
_COLOURS = {
    "background": ("#11151c", "#fbfaf7", "default"),
    "surface": ("#1a202a", "#f1efe9", "default"),
    "panel": ("#252e3b", "#e1ded5", "default"),
    "foreground": ("#d8dee7", "#23282f", "default"),
    "edge": ("#364152", "#c4c1b8", "bright_black"),
    "cursor": ("#26405f", "#cfe0f5", "default"),
    "selected": ("#4a769f", "#93b3e3", "default"),
    "muted": ("#8793a3", "#666d77", "default"),
    "accent": ("#6cb4ff", "#1a5fb4", "cyan"),
    "value": ("#52e08c", "#0a7438", "green"),
    "lead": ("#e8c468", "#8a6100", "yellow"),
    "gain": ("#6fd39a", "#0a7438", "green"),
    "loss": ("#f58a85", "#b9261f", "red"),
    "gain-area": ("#2f7d54", "#86c79f", "green"),
    "loss-area": ("#94474a", "#e5a19c", "red"),
    "warning": ("#f2b05e", "#a14e00", "yellow"),
    "home": ("#5a9fe6", "#2b6cc0", "blue"),
    "draw": ("#8793a3", "#858b94", "default"),
    "away": ("#e89a5a", "#c4621a", "magenta"),
}
_COLUMN = {"dark": 0, "light": 1, TERMINAL: 2}
_ATTRIBUTES = {"strong": "bold", "value": "bold", "inverse": "reverse", "underline": "underline"}
# The terminal's palette has no tints that are safe on any background.
_TERMINAL_STYLES = {
    "muted": "dim",
    "cursor": "reverse",
    "resting": "bold",
    "edge": "dim",
    "selected": "reverse",
}
_BACKGROUNDS = {"cursor": "cursor", "resting": "surface", "selected": "selected"}


def _colour(theme: str, name: str) -> str:
    return _COLOURS[name][_COLUMN[theme]]


def _build(name: str) -> Theme:
    ansi = name == TERMINAL
    colours = {key: ("ansi_" if ansi else "") + _colour(name, key) for key in _COLOURS}
    inherited = BUILTIN_THEMES["ansi-dark"].variables if ansi else {}
    ours = {f"tone-{key}": colour for key, colour in colours.items()}
    ours |= {"border": colours["accent"], "border-blurred": colours["edge"]}
    return Theme(
        name,
        primary=colours["accent"],
        secondary=colours["muted"],
        accent=colours["accent"],
        warning=colours["warning"],
        error=colours["loss"],
        success=colours["gain"],
        foreground=colours["foreground"],
        background=colours["background"],
        surface=colours["surface"],
        panel=colours["panel"],
        boost="ansi_default" if ansi else None,
        dark=name != "light",
        ansi=ansi,
        variables=inherited | ours,
    )


THEMES = {name: _build(name) for name in _COLUMN}


@cache
def tone_style(theme: str, tone: str) -> Style:
    """The style of a tone, or of several with spaces between, such as `gain strong`."""
    return Style.combine([Style(), *(_word_style(theme, word) for word in tone.split())])


def _word_style(theme: str, word: str) -> Style:
    if word.startswith("heat-"):
        return _heat_style(theme, int(word.removeprefix("heat-")))
    if theme == TERMINAL and word in _TERMINAL_STYLES:
        return Style.parse(_TERMINAL_STYLES[word])
    if word in _BACKGROUNDS:
        return Style(bgcolor=_colour(theme, _BACKGROUNDS[word]))
    style = Style.parse(_ATTRIBUTES.get(word, "none"))
    return style if word not in _COLOURS else style + Style(color=_colour(theme, word))


def _heat_style(theme: str, level: int) -> Style:
    """From `heat-0`, which is cold, to `heat-9`."""
    if theme == TERMINAL:
        return Style(dim=level < 2, bold=level >= 4, reverse=level >= 7)
    cold, hot = (Color.parse(_colour(theme, name)) for name in ("background", "accent"))
    shade = cold.blend(hot, (0.04 + 0.05 * level) if level < 7 else 0.1 * (level + 1))
    ink = "muted" if level < 1 else "foreground" if level < 7 else "background"
    return Style(color=_colour(theme, ink), bgcolor=RichColor.from_rgb(*shade.rgb), bold=level >= 7)
