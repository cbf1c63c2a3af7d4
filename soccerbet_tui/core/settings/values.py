"""Settings to and from plain values, with one check for the file, the app and the command line."""

import re
from collections.abc import Callable, Mapping
from typing import Any, get_args
from zoneinfo import ZoneInfo

from soccerbet_tui.core.clock import parse_day
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.money import parse_amount, plain_money
from soccerbet_tui.core.prices.books import book_key
from soccerbet_tui.core.prices.odds import OddsFormat
from soccerbet_tui.core.settings.settings import MarginMethod, Settings
from soccerbet_tui.core.text import clean, quoted

SettingReader = Callable[[Any], Any]

_SCHEME = "[A-Za-z0-9]{2,20}://"


def parse_rate(value: object) -> float:
    """A share from 0 to 1, written as `0.02` or `2%`."""
    text = str(value).strip().replace(",", ".")
    if re.fullmatch(r"([0-9]*\.)?[0-9]+(e-[0-9]+)? ?%?", text):
        rate = float(text[:-1] + "e-2" if "%" in text and "e" not in text else text.rstrip("%"))
        if rate <= 1:
            return rate
    raise UserError(f"{quoted(str(value))} is not a share. Write 2% as 0.02 or 2%.")


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise UserError("It must be text, in quotes.")
    return clean(value)


def _choice(choices: tuple[str, ...]) -> SettingReader:
    def read(value: object) -> str:
        if (choice := _text(value).casefold()) not in choices:
            raise UserError(f"Choose {', '.join(choices)}.")
        return choice

    return read


def _list_of(read: SettingReader) -> SettingReader:
    def read_all(value: Any) -> tuple[str, ...]:
        items = value if isinstance(value, list | tuple) else _text(value).split(",")
        return tuple(dict.fromkeys(read(_text(item)) for item in items if _text(item)))

    return read_all


def _table_of(read_key: SettingReader, read_value: SettingReader) -> SettingReader:
    def read_all(value: Any) -> dict[str, Any]:
        if isinstance(value, str):
            value = dict(pair.partition("=")[::2] for pair in value.split(",") if pair.strip())
        if not isinstance(value, Mapping):
            raise UserError("It must be a table of names and values.")
        return {read_key(key): read_value(item) for key, item in value.items()}

    return read_all


def _optional(read: SettingReader) -> SettingReader:
    return lambda value: None if str(value).strip().casefold() in ("", "none") else read(value)


def _amount(value: object) -> int:
    return parse_amount(str(value))


def _currency(value: object) -> str:
    if not re.fullmatch("[A-Z]{3}", code := _text(value).upper()):
        raise UserError("Use a three-letter code, such as GBP, EUR or USD.")
    return code


def _timezone(value: object) -> str:
    try:
        return (name := _text(value)) and ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise UserError("Use a name such as Europe/London, or leave it empty.") from None


def _max_odds(value: object) -> float:
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", str(value)) or float(str(value)) <= 1:
        raise UserError("Use decimal odds above 1.")
    return float(str(value))


def _credits(value: object) -> int:
    if not re.fullmatch("[0-9]{0,9}|none", text := str(value).strip().casefold().replace(",", "")):
        raise UserError("Use a whole number, such as 500, or 0 to spend none.")
    return int(text) if text.isdecimal() else 0


def _addresses(value: Any) -> tuple[str, ...]:
    """An address may hold commas of its own. No message repeats one."""
    items = value if isinstance(value, list | tuple) else [value]
    found = re.split(rf"[\s,]+(?={_SCHEME})", " ".join(map(_text, items)).strip(", "))
    if not all(re.match(_SCHEME, each) for each in found if each):
        raise UserError("Each must be an apprise address, such as ntfy://a-secret-topic.")
    return tuple(dict.fromkeys(filter(None, found)))


def _switch(value: object) -> bool:
    return bool(_choice(("true", "false"))(str(value).casefold()) == "true")


def parse_commission(value: object) -> float:
    """From 1 up, a number can only be a percentage."""
    is_percentage = re.fullmatch(r"[1-9][0-9]?([.,][0-9]+)?", str(value).strip())
    if (rate := parse_rate(f"{value}%" if is_percentage else value)) >= 0.5:
        raise UserError("Commission must be under 50%. Write 2% as 0.02 or 2%.")
    return rate


_LIMITS = ("weekly_stake_limit", "monthly_stake_limit", "weekly_loss_limit", "monthly_loss_limit")
AMOUNT_SETTINGS = ("stake_unit", *_LIMITS)
_READERS: dict[str, SettingReader] = {
    "currency": _currency,
    "odds_format": _choice(get_args(OddsFormat)),
    "timezone": _timezone,
    "leagues": _list_of(str),
    "books": _list_of(book_key),
    "commissions": _table_of(book_key, parse_commission),
    "margin_method": _choice(get_args(MarginMethod)),
    "model_options": _table_of(_text, _table_of(_text, str)),
    "staked_models": _list_of(str.casefold),
    "live_regions": _list_of(_choice(("uk", "eu", "fr", "se", "us", "us2", "au"))),
    "live_books": _list_of(str.casefold),
    "live_markets": _list_of(_choice(Settings.live_markets)),
    "max_odds": _max_odds,
    "stake_unit": _amount,
    "paused_until": _optional(lambda value: parse_day(str(value))),
    "terms_shown": lambda value: str(value).casefold() == "true",
    "polymarket": _switch,
    "watching": _switch,
    "monthly_credits": _credits,
    "alert_urls": _addresses,
    "keys": _table_of(_text, _text),
    **dict.fromkeys(
        ("min_edge", "kelly_fraction", "max_match_share", "max_open_share"), parse_rate
    ),
    **dict.fromkeys(_LIMITS, _optional(_amount)),
    **dict.fromkeys(("model", "odds_api_key", "theme", "last_league", "last_match"), _text),
}


def read_setting(name: str, value: object) -> Any:
    """A value from TOML or typed as text. Lists are typed `a, b` and tables `a=1, b=2`."""
    if name not in _READERS:
        raise UserError(f"There is no setting {quoted(name)}.")
    try:
        return _READERS[name](value)
    except UserError as error:
        raise UserError(f"{name}: {error}") from None


def plain_setting(settings: Settings, name: str) -> Any:
    """The value as TOML holds it."""
    value = getattr(settings, name)
    return plain_money(value) if name in AMOUNT_SETTINGS and value is not None else value


def setting_text(settings: Settings, name: str) -> str:
    """The value as it is typed."""
    value = plain_setting(settings, name)
    if isinstance(value, Mapping):
        return ", ".join(f"{key}={item}" for key, item in value.items())
    if isinstance(value, tuple):
        return ", ".join(value)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)
