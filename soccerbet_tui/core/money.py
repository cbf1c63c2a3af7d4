"""Money, as whole hundredths of the user's currency."""

import re
from fractions import Fraction
from typing import NamedTuple

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import quoted

Money = int

MAX_AMOUNT: Money = 10_000_000_000_00
SYMBOLS = {"GBP": "£", "EUR": "€", "USD": "$", "AUD": "A$", "CAD": "C$", "BRL": "R$", "INR": "₹"}

_CURRENCY = r"(?:[a-z]{0,2}\$|[£€₹₺₦¥]|gbp|eur|usd|aud|cad|brl|inr|chf|sek|nok|dkk|pln|kr\.?|zł)"
_AMOUNT = re.compile(
    rf"([+-]?){_CURRENCY}?([+-]?)"
    r"(?:(\d*)|([1-9]\d{0,2}([,.'])\d{3}(?:\5\d{3})*))"
    rf"(?:([.,])(\d{{1,2}}))?{_CURRENCY}?",
    re.ASCII,
)
CURRENCY_MARK = re.compile(rf"(?<![^\W\d_]){_CURRENCY}(?![^\W\d_])|[£€₹$]", re.IGNORECASE)
# The currencies that each sign can mean. Any other, such as `nz$` or `chf`, starts its own code.
_MEANINGS = {
    "£": "GBP",
    "€": "EUR",
    "$": "USD AUD CAD NZD SGD HKD BRL MXN ARS CLP COP",
    "r$": "BRL",
    "₹": "INR",
    "₺": "TRY",
    "₦": "NGN",
    "¥": "JPY CNY",
    "kr": "SEK NOK DKK ISK",
    "zł": "PLN",
}


class Bankroll(NamedTuple):
    cash: Money
    open: Money

    @property
    def total(self) -> Money:
        return self.cash + self.open


def parse_money(text: str, currency: str = "") -> Money:
    """A signed amount, such as `20`, `-£1,042.50` or `€1.042,50`.

    Given the ledger's currency, it refuses the sign of any other.
    """
    typed = " ".join(text.split()).casefold().replace("−", "-")
    if " " in typed:  # Between digits, a space can only mark thousands.
        typed = re.sub(r"(?<=\d) (?=\d)", "'", typed).replace(" ", "")
    if re.fullmatch(r"\D*[1-9]\d{0,2}\.\d{3}\D*", typed):
        raise UserError(f"{quoted(text)} has three decimal places. Money has two at most.")
    parts = _AMOUNT.fullmatch(typed) if len(typed) <= 40 else None
    if not parts or not (parts[3] or parts[4] or parts[7]) or (parts[1] and parts[2]):
        raise UserError(f"{quoted(text)} is not an amount. Write it as 20 or 7.50.")
    if parts[5] and parts[5] == parts[6]:
        raise UserError(f"{quoted(text)} uses one mark for both thousands and decimals.")
    whole = parts[3] or re.sub(r"\D", "", parts[4] or "0")
    amount = int(whole + (parts[7] or "").ljust(2, "0"))
    if amount > MAX_AMOUNT:
        raise UserError(f"{quoted(text)} is over the limit of {format_money(MAX_AMOUNT)}.")
    if currency and not all(_can_mean(sign, currency) for sign in re.findall(_CURRENCY, typed)):
        raise UserError(
            f"{quoted(text)} is not in {currency}, the ledger's currency. "
            f"Type the amount in {currency}, or change the currency in the settings."
        )
    return -amount if "-" in (parts[1], parts[2]) else amount


def currency_of(mark: str, usual: str) -> str:
    """The code that a sign stands for: the usual currency's, if it can."""
    sign = mark.casefold()
    if _can_mean(sign, usual):
        return usual
    coded = (code for code, symbol in SYMBOLS.items() if symbol.casefold() == sign)
    return next(coded, _MEANINGS.get(sign.rstrip("."), sign.upper()).split()[0])


def _can_mean(sign: str, currency: str) -> bool:
    if codes := _MEANINGS.get(sign.rstrip(".")):
        return currency in codes.split()
    return currency.startswith(sign.rstrip("$").upper())


def parse_amount(text: str, currency: str = "") -> Money:
    """A stake, deposit or other amount that must be above zero."""
    amount = parse_money(text, currency)
    if amount <= 0:
        raise UserError(f"{quoted(text)} is not above zero.")
    return amount


def round_money(amount: Fraction, times: int = 1) -> Money:
    """Their product to the nearest minor unit, with halves away from zero."""
    top, bottom = amount.numerator * times, amount.denominator  # Far quicker than Fraction's own.
    size = (2 * abs(top) + bottom) // (2 * bottom)
    return size if top >= 0 else -size


def plain_money(amount: Money) -> str:
    """`-1042.50`: for CSV, JSON and input fields."""
    whole, hundredths = divmod(abs(amount), 100)
    return f"{'-' if amount < 0 else ''}{whole}.{hundredths:02}"


def format_money(amount: Money, currency: str = "", *, signed: bool = False) -> str:
    """`-£1,042.50`: for reading."""
    whole, hundredths = divmod(abs(amount), 100)
    sign = "-" if amount < 0 else "+" if signed and amount else ""
    symbol = SYMBOLS.get(currency, f"{currency} " if currency else "")
    return f"{sign}{symbol}{whole:,}.{hundredths:02}"
