"""Matches, selections and results as people write them in their own records of bets.

Whatever is not understood gives None and is kept as text: a wrong reading would settle wrongly.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.markets.selections import Selection, parse_selection
from soccerbet_tui.core.text import quoted, slug
from soccerbet_tui.sources.histories.words import MARKETS, RESULTS, pattern, word_key

HomeAndAway = tuple[str, str]

SCORE = re.compile(r"\d\d? ?[-:] ?\d\d?")

_MOST_GOALS = 7  # A bare "over 9.5" is about corners or cards, and so is half that for a club.
_MOST_WORDS, _MOST_NAME_WORDS = 20, 4
_LINE = r"[+-] ?[\d.,]+(?: ?[/,&] ?[+-]?[\d.,]+)?|0(?:\.0)?(?: ?[/,&] ?[+-]?[\d.,]+)?"
_AH = r"(?:ah|asian(?: handicap)?)"

# Each is applied in turn to bring a spelling to the one that `parse_selection` reads.
_RESPELLINGS = [
    (pattern(spelling), replacement)
    for spelling, replacement in (
        (r"^(?:{draw})$", "draw"),
        (r"^(?:total )?(?:goals )?(?:o|{over}) ?([\d.,/ ]+?)(?: (?:{goals}))?$", r"over \1"),
        (r"^(?:total )?(?:goals )?(?:u|{under}) ?([\d.,/ ]+?)(?: (?:{goals}))?$", r"under \1"),
        (r"^(?:{btts})\??", "btts"),
        (r"^btts(?:\W*(?:{affirmative}))?$|^gg$", "btts yes"),
        (r"^btts\W*(?:{negative})$|^ng$", "btts no"),
        (r"^(?:cs|correct score)\W*", ""),
        (r"^(?:dc|double chance)\W*", ""),
        (r"^(?:home or draw|draw or home|x1)$", "1x"),
        (r"^(?:away or draw|draw or away|2x)$", "x2"),
        (r"^home or away$", "12"),
    )
]
# Selections that name a club, and what they become once it is known to be home or away.
_WITH_CLUB = [
    (pattern(spelling), template)
    for spelling, template in (
        (r"(?P<club>.+?)(?: (?:{wins}))?", "{side}"),
        (r"(?P<club>.+?) \(?(?:dnb|draw no bet)\)?", "{side} dnb"),
        (r"(?:dnb|draw no bet):? (?P<club>.+)", "{side} dnb"),
        (r"(?P<club>.+?) or draw", "{or_draw}"),
        (r"draw or (?P<club>.+)", "{or_draw}"),
        (
            rf"(?:{_AH} )?(?P<club>.+?)(?: {_AH})? ?\(?(?<!\d)(?P<line>{_LINE})\)?(?: {_AH})?",
            "{ah}",
        ),
        (rf"{_AH} ?(?P<line>{_LINE}) (?P<club>.+)", "{ah}"),
    )
]

_BETFAIR = re.compile(r"(?P<bet>.*?) ?\| ?[^|\d]*Betfair[^|\d]*(?P<id>\d[\d:]*).*", re.I)
_BETFAIR_RUNNER = pattern(
    r"(?P<away>.+?) (?P<runner>{draw}|(?:{over}|{under}) [\d.,]+ \w+|{affirmative}|{negative}"
    r"|\d+ - \d+|(?:home|draw) or (?:draw|away)|any (?:other|unquoted).*)"
)
_TOTAL = pattern(r"o|u|{over}|{under}")


class BetfairBet(NamedTuple):
    event: str
    selection: str
    market: str
    bet_id: str


@lru_cache(maxsize=4096)
def split_match(text: str) -> HomeAndAway | None:
    """The home and away clubs of `Leeds v Fulham`, `Leeds - Fulham` or `Fulham @ Leeds`."""
    for separator in (r" (?:v|vs|versus)\.? ", " [-–—x] ", " (?:@|at) ", "[-–—]"):
        clubs = [club.strip() for club in re.split(separator, text, flags=re.I)]
        if len(clubs) == 2 and all(clubs):
            return (clubs[1], clubs[0]) if "@" in separator else (clubs[0], clubs[1])
    return None


@lru_cache(maxsize=4096)
def read_selection(text: str, clubs: HomeAndAway | None = None) -> Selection | None:
    """`o2.5`, `BTTS`, `Leeds AH -0,25`, `Fulham or draw`, and all that the slip takes."""
    typed = _respelled(text)
    if selection := _parsed(typed):
        return (
            None
            if selection.market is Market.TOTALS and selection.line > _MOST_GOALS
            else selection
        )
    for spelling, template in _WITH_CLUB:
        if (parts := spelling.fullmatch(typed)) and (side := _side(parts["club"], clubs)):
            line = parts.groupdict().get("line", "").replace("&", "/")
            or_draw = "1x" if side == "home" else "x2"
            return _parsed(template.format(side=side, or_draw=or_draw, ah=f"{side} {line}"))
    selection = _parsed(_with_sides(typed, clubs))
    if selection is None or selection.market.in_feeds:
        return None
    is_doubtful = selection.market.on_score and selection.line > _MOST_GOALS / 2
    return None if is_doubtful and "goal" not in typed else selection


@lru_cache(maxsize=4096)
def _respelled(text: str) -> str:
    typed = " ".join(text.casefold().replace("−", "-").replace("–", "-").replace("_", " ").split())
    for spelling, replacement in _RESPELLINGS:
        typed = spelling.sub(replacement, typed)
    return typed


def _with_sides(text: str, clubs: HomeAndAway | None) -> str:
    """With `home` or `away` for each run of words that names a club."""
    words = re.findall(r"[^\s/]+|/", text)
    if len(words) > _MOST_WORDS:
        return text
    for length in range(_MOST_NAME_WORDS, 0, -1):
        for start in range(len(words) - length, -1, -1):
            name = words[start : start + length]
            is_name = all(word[0].isalpha() for word in (name[0], name[-1])) if name else False
            if is_name and "/" not in name and (side := _side(" ".join(name), clubs)):
                words[start : start + length] = [side]
    return " ".join(words).replace(" / ", "/")


@lru_cache(maxsize=4096)
def name_bet(pick: str, market: str, line: str = "") -> str:
    """One text for a pick, its market and its line. A market that is not ours stays in it."""
    for known in MARKETS:
        if not (parts := known.name.fullmatch(market.replace("_", " "))):
            continue
        line = line or (
            parts[1] if parts.lastindex and not re.search(r"\d[.,]|[+-]\d", pick) else ""
        )
        if line and not _TOTAL.fullmatch(pick) and line[0] not in "+-":
            line = line if pick.endswith(line) else f"+{line}"
        # With a line, `1 -1` would be read as a score.
        side = {"1": "home", "2": "away"}.get(pick, pick)
        on_line = f"{side} {line}" if line and not side.endswith(line) else pick
        if not known.pick.search(on_line):
            break  # Such as a handicap with no line, which is not a bet on the result.
        return pick if re.search("btts|dnb", pick, re.I) else known.template.format(pick=on_line)
    return " ".join(filter(None, (pick, line, f"in {market}")))


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Selection | None:
    try:
        return parse_selection(text)
    except UserError:
        return None


def _side(name: str, clubs: HomeAndAway | None) -> str | None:
    """Which club a name means: the one that it equals, or the only one that it shortens."""
    if name in ("home", "away"):
        return name
    words = set(slug(name).split("-"))
    if clubs is None or words == {""}:
        return None
    home, away = (set(slug(club).split("-")) for club in clubs)
    for is_home, is_away in ((words == home, words == away), (words <= home, words <= away)):
        if is_home != is_away:
            return "home" if is_home else "away"
    return None


@lru_cache(maxsize=256)
def read_status(text: str) -> str:
    """The ledger's status for a result such as `W`, `HL` or `Cashed out`; empty for none."""
    status = RESULTS.get(key := word_key(text))
    if key and status is None:
        raise UserError(f"{quoted(text)} is not a result. Write W, HW, P, HL, L, void or cash out.")
    return "" if status in (None, "settled") else str(status)


def read_betfair(description: str) -> BetfairBet | None:
    """`Leeds v Fulham Leeds-Match Odds | Betfair Bet ID 1:900001`; None for any other text."""
    if "|" not in description or not (whole := _BETFAIR.fullmatch(description)):
        return None
    parts = re.fullmatch(r"(.*\S)-([^\W\d].*)", whole["bet"])
    text, market = parts.groups() if parts else (whole["bet"], "")
    separator = next((each for each in (" v ", " x ", " vs ") if each in text), " - ")
    home, _, rest = text.partition(separator)
    away, runner = _split_runner(home, rest)
    if not runner:
        return BetfairBet(text, "", market, whole["id"])
    return BetfairBet(f"{home} v {away}", name_bet(runner, market), market, whole["id"])


def _split_runner(home: str, rest: str) -> tuple[str, str]:
    """Nothing parts the away club from the runner, so find a runner that we know at the end."""
    handicap = r"(?: [+-]?\d[\d.]*(?: & [+-]?[\d.]+)?)?"
    parts = re.fullmatch(
        rf"(?P<away>.+) (?P<runner>(?P=away){handicap})", rest
    ) or _BETFAIR_RUNNER.fullmatch(rest)
    if parts:
        return parts["away"], parts["runner"]
    away, found, after = rest.rpartition(f" {home}")
    return (away, home + after) if found and re.fullmatch(handicap, after) else (rest, "")
