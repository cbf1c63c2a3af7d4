"""Checks on the values of a model's options."""

from collections.abc import Collection
from typing import TypeVar

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import quoted

Number = TypeVar("Number", int, float)

LARGEST_SEED = 2**32 - 1


def one_of(option: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise UserError(f"{quoted(value)} does not suit {option}. Choose {', '.join(choices)}.")
    return value


def within(option: str, value: Number, least: Number, most: Number) -> Number:
    if not least <= value <= most:
        raise UserError(f"The option {option} must be from {least:,} to {most:,}.")
    return value
