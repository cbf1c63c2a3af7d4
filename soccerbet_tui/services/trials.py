"""What a backtest or a comparison is asked to do. It needs no NumPy, so forms can build one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import quoted
from soccerbet_tui.evaluation.strategy import Strategy


@dataclass(frozen=True)
class Trial:
    leagues: tuple[str, ...]  # Codes.
    first: date | None = None
    last: date | None = None
    model: str | None = None  # None for the one in the settings.
    options: Mapping[str, str] = field(default_factory=dict)  # The model's.
    strategy: Strategy = field(default_factory=Strategy)
    limits: Mapping[str, float] = field(default_factory=dict)  # Kelly settings to try instead.

    def __post_init__(self) -> None:
        if self.first and self.last and self.first > self.last:
            raise UserError(f"The first date, {self.first}, is after the last, {self.last}.")


def parse_options(texts: Iterable[str]) -> dict[str, str]:
    """A model's options, each typed as `name=value`."""
    options = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise UserError(f"{quoted(text)} is not an option. Write it as name=value.")
        options[name] = value
    return options
