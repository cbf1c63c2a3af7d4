"""The fields that every bet has, on the slip and in the ledger's forms."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any, TypeVar

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.rules import account_name, parse_place_terms, parse_tags
from soccerbet_tui.core.ledger.systems import SYSTEMS
from soccerbet_tui.core.money import Money, parse_amount, parse_money
from soccerbet_tui.core.prices.odds import Odds, OddsFormat, format_odds, parse_odds
from soccerbet_tui.core.settings.values import parse_commission
from soccerbet_tui.core.text import quoted
from soccerbet_tui.sources.tables.dates import read_dates
from soccerbet_tui.tui.kit.fields import Field

Value = TypeVar("Value")

_PLACE_HINT = "place terms, such as 1/4"


def optional(read: Callable[[str], Value]) -> Callable[[str], Value | None]:
    return lambda text: read(text) if text else None


def required(read: Callable[[str], Value], request: str) -> Callable[[str], Value]:
    def read_filled(text: str) -> Value:
        if not text:
            raise UserError(request)
        return read(text)

    return read_filled


def read_day(text: str) -> date:
    try:
        [moment] = read_dates([text])
    except UserError:
        moment = None  # It could be day-first or month-first.
    if moment is None:
        raise UserError(f"{quoted(text)} is not a clear date. Write 2026-02-06 or 6 Feb 2026.")
    return moment.date


def odds_text(odds: Odds | None, style: OddsFormat) -> str:
    """In the user's style where that is exact: the text in the field is what gets recorded."""
    if odds is None:
        return ""
    profit = odds - 1
    for text in (format_odds(odds, style), format_odds(odds), f"{float(odds):.9g}"):
        if float(odds) >= 1.001 and parse_odds(text) == odds:
            return text
    return f"{profit.numerator}/{profit.denominator}"


def odds_field(name: str, label: str, value: str) -> Field:
    return Field(name, label, value, required(parse_odds, "type the price."), "2.5, 6/4 or +150")


def money_reader(currency: str, *, positive: bool = True) -> Callable[[str], Money]:
    parse = parse_amount if positive else parse_money
    return required(partial(parse, currency=currency), "type the amount.")


def system_field(legs: int) -> Field:
    fitting = {name: x.title for name, x in SYSTEMS.items() if legs in x.legs and legs > x.sizes[0]}
    return Field("system", "Bet", choices={"": "Accumulator", **fitting})


def term_fields(
    values: Mapping[str, str],
    accounts: Sequence[str],
    currency: str,
    *,
    can_lay: bool = True,
    by_line: bool = False,
    with_limit: bool = False,
) -> list[Field]:
    kinds = {"back": "back", "lay": "lay", "free": "free bet", "boost": "boost"}
    if not can_lay:
        del kinds["lay"]
    limit = Field("limit", "Max stake", "", optional(money_reader(currency)), "a boost's limit")
    fields = [
        Field("stake", "Stake a line" if by_line else "Stake", read=money_reader(currency)),
        Field("account", "Account", read=account_name, suggestions=accounts),
        Field("kind", "Type", choices=kinds),
        *[limit] * with_limit,
        Field("money", "Money", choices=("real", "paper")),
        Field("commission", "Commission", "", optional(parse_commission), "the account's"),
        Field("tags", "Tags", read=parse_tags, placeholder="with commas between"),
        Field("note", "Note"),
        Field("each_way", "Each way", read=optional(parse_place_terms), placeholder=_PLACE_HINT),
    ]
    return [field._replace(value=values.get(field.name, "")) for field in fields]


def bet_terms(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values of `term_fields`, under the names that a bet has for them."""
    as_typed = ("stake", "account", "commission", "tags", "note", "each_way")
    return {name: values[name] for name in as_typed} | {
        "boost": values["kind"] == "boost",
        "lay": values["kind"] == "lay",
        "free": values["kind"] == "free",
        "paper": values["money"] == "paper",
    }
