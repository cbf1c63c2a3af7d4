"""Users' and feeds' text, made safe to show and easy to compare."""

import re
import unicodedata
from functools import lru_cache

# Control bytes and direction overrides would be obeyed by the terminal, and lone surrogates
# cannot be stored.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_FORMULA = re.compile("'*[=+@-]")


def clean(text: str) -> str:
    """One line, with single spaces and no control characters."""
    return " ".join(_UNPRINTABLE.sub("", " ".join(text.split())).split())


@lru_cache(maxsize=16_384)
def slug(text: str) -> str:
    """Lower-case words joined by hyphens, without accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(c for c in decomposed if not unicodedata.combining(c) and c not in "'’`")
    return "-".join(re.findall(r"[^\W_]+", plain))


def letters(text: str) -> str:
    """The slug with its words run together."""
    return slug(text).replace("-", "")


def quoted(text: str, limit: int = 40) -> str:
    """What the user typed, fit to repeat in a message."""
    shown = clean(text[: limit + 1])
    return f"'{shown[:limit]}…'" if len(text) > limit else f"'{shown}'"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def as_spreadsheet_text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_spreadsheet_text(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def listed(items: list[str], most: int = 5) -> str:
    """Such as `Ashford, Belmont and 3 more`."""
    rest = len(items) - most
    return ", ".join(items[:most]) + (f" and {rest:,} more" if rest > 0 else "")
