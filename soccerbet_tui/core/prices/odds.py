"""Odds, held exactly as the decimal return on one unit: 10/11 is 21/11."""

import re
from fractions import Fraction
from typing import Literal, TypeVar

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import quoted

Odds = Fraction
OddsFormat = Literal["decimal", "fractional", "american"]
Number = TypeVar("Number", float, Fraction)

MAX_ODDS = 1_000_000

_NUMBER = r"(\d{1,9}(?:\.\d{1,17})?)"
# Bookmakers write these unreduced.
_CUSTOMARY = {"3/2": "6/4", "2/3": "4/6", "10/3": "100/30", "1/1": "evens"}


def parse_odds(text: str) -> Odds:
    """`2.5`, `2,5`, `6/4`, `evens`, `+150` or `-110`."""
    typed = re.sub(r"\s*/\s*", "/", text.strip().casefold()).replace(",", ".").replace("−", "-")
    odds = _read(typed)
    if odds is None:
        raise UserError(f"{quoted(text)} is not odds. Write 2.5, 6/4, evens, +150 or -110.")
    if not 1 < odds <= MAX_ODDS:
        raise UserError(f"Odds of {quoted(text)} must be above 1 and at most {MAX_ODDS:,}.")
    return odds


def _read(typed: str) -> Odds | None:
    if typed in ("evens", "even", "evs", "ev"):
        return Fraction(2)
    if re.fullmatch(_NUMBER, typed, re.ASCII):
        return Fraction(typed)
    if parts := re.fullmatch(f"{_NUMBER}/{_NUMBER}", typed, re.ASCII):
        return 1 + Fraction(parts[1]) / Fraction(parts[2]) if Fraction(parts[2]) else None
    if (parts := re.fullmatch(f"([+-]){_NUMBER}", typed, re.ASCII)) and Fraction(parts[2]) >= 100:
        size = Fraction(parts[2]) / 100
        return 1 + (size if parts[1] == "+" else 1 / size)
    return None


def exact_odds(price: float) -> Odds:
    """A feed's price as the decimal that it was written as."""
    return Fraction(round(price * 10_000), 10_000)


def format_odds(odds: Odds | float, style: OddsFormat = "decimal") -> str:
    """Exact odds keep a third decimal place where they have one; computed odds show two."""
    if style == "decimal" or odds <= 1:
        exact = isinstance(odds, Fraction)
        return f"{float(odds):.3f}".removesuffix("0") if exact else f"{odds:.2f}"
    profit = Fraction(odds) - 1
    if style == "american":
        return f"+{round(profit * 100)}" if profit >= 1 else f"-{round(100 / profit)}"
    near = profit.limit_denominator(100 if isinstance(odds, Fraction) else 20) or profit
    near = near.limit_denominator(10_000)
    written = f"{near.numerator}/{near.denominator}"
    return _CUSTOMARY.get(written, written)


def net_odds(odds: Number, commission: Number) -> Number:
    """What an exchange price pays after commission on its winnings."""
    return 1 + (odds - 1) * (1 - commission)
