"""A field for a file's name."""

from pathlib import Path

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.tui.kit.fields import Field


def read_path(text: str) -> Path:
    """A file that is dragged onto a terminal arrives in quotes."""
    if not (name := text.strip("'\"")):
        raise UserError("type its path.")
    try:
        return Path(name).expanduser()
    except RuntimeError:
        raise UserError("there is no such home folder.") from None


def path_field(value: str = "") -> Field:
    return Field("path", "File", value, read_path, "type its path, or drop it here")
