"""A model's settings, read from text."""

import inspect
import math
from collections.abc import Mapping

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import quoted
from soccerbet_tui.models.base import Model

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def configure(name: str, model_class: type[Model], options: Mapping[str, str]) -> Model:
    """Build a model, reading each option as the type of its default."""
    defaults = {n: p.default for n, p in inspect.signature(model_class).parameters.items()}
    settings = {}
    for typed, text in options.items():
        option = typed.replace("-", "_")
        if option not in defaults:
            known = ", ".join(defaults) or "none"
            raise UserError(f"{name} has no option {quoted(typed)}. Its options: {known}.")
        try:
            settings[option] = _read(text.strip().casefold(), defaults[option])
        except (KeyError, ValueError):
            raise UserError(f"{quoted(text)} does not suit {name}'s option {option}.") from None
    return model_class(**settings)


def _read(text: str, default: object) -> object:
    if isinstance(default, bool):
        return _TRUTH[text]
    if isinstance(default, int | float):
        number = type(default)(text)
        if not math.isfinite(number):
            raise ValueError(text)
        return number
    if isinstance(default, tuple):
        return tuple(text.replace(",", " ").split())
    return text
