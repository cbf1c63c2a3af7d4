"""A bet to and from JSON's plain values, with nothing lost. Defaults are left out."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from datetime import date, datetime
from fractions import Fraction
from functools import lru_cache
from typing import Any

from soccerbet_tui.core.bets import Bet, CashOut, Doubt, Leg, Reason, Status
from soccerbet_tui.core.grid import Chances
from soccerbet_tui.core.matches import Match
from soccerbet_tui.core.selections import parse_selection

Readers = Mapping[str, Callable[[Any], Any]]

_BET_DEFAULTS = {field.name: field.default for field in fields(Bet)}
_selection = lru_cache(1024)(parse_selection)
_odds = lru_cache(4096)(Fraction)


def bet_to_plain(bet: Bet) -> dict[str, Any]:
    values = {name: getattr(bet, name) for name in _BET_DEFAULTS}
    plain = _plain_fields(values, _BET_DEFAULTS)
    for leg, plain_leg in zip(bet.legs, plain["legs"], strict=True):
        # Free text must stay text even if it reads like a selection.
        is_text = isinstance(leg.selection, str)
        plain_leg["selection"] = {"text": leg.selection} if is_text else str(leg.selection)
    return plain


def bet_from_plain(plain: Mapping[str, Any]) -> Bet:
    return Bet(**_read(plain, _BET))


def _plain_fields(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _plain(value)
        for name, value in values.items()
        if name not in defaults or value != defaults[name]
    }


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Leg | Match | Doubt):
        return _plain_fields(value._asdict(), value._field_defaults)
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    return None if value is None else str(value)


def _read(plain: Mapping[str, Any], readers: Readers) -> dict[str, Any]:
    return {
        name: readers[name](value) if name in readers and value is not None else value
        for name, value in plain.items()
    }


def _doubt(plain: Mapping[str, Any]) -> Doubt:
    return Doubt(**_read(plain, {"reason": Reason, "day": date.fromisoformat, "score": tuple}))


_MATCH: Readers = {"date": date.fromisoformat, "kickoff": datetime.fromisoformat, "score": tuple}
_LEG: Readers = {
    "match": lambda plain: Match(**_read(plain, _MATCH)),
    "selection": lambda plain: _selection(plain) if isinstance(plain, str) else plain["text"],
    "odds": _odds,
    "estimate": Chances._make,
    "closing": Chances._make,
    "score": tuple,
    "verdict": Status,
    "doubt": _doubt,
    "dismissed": _doubt,
}
_BET: Readers = {
    "legs": lambda legs: tuple(Leg(**_read(leg, _LEG)) for leg in legs),
    "placed_at": datetime.fromisoformat,
    "settled_at": datetime.fromisoformat,
    "tags": tuple,
    "cash_outs": lambda cash_outs: tuple(map(CashOut._make, cash_outs)),
    "verdict": Status,
}
