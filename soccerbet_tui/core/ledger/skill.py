"""Is it skill or luck? Closing line value answers in hundreds of bets, and yield in thousands."""

from typing import NamedTuple

from soccerbet_tui.core.ledger.performance import Interval
from soccerbet_tui.core.ledger.tallies import Tally
from soccerbet_tui.core.text import counted

MIN_MATCHES = 30
# A run of long shots that all lost has no spread, and would look like a certainty.
_MIN_EACH_WAY = 5


class Assessment(NamedTuple):
    answer: str
    details: tuple[str, ...]


def assess(tally: Tally) -> Assessment:
    """`tally` counts all the bets on one match as one."""
    mixed = min(tally.won, tally.bets - tally.won) >= _MIN_EACH_WAY
    yield_ = tally.yield_interval if mixed and tally.bets >= MIN_MATCHES else None
    clv = tally.clv_interval if tally.clv_bets >= MIN_MATCHES else None
    return Assessment(_answer(tally, yield_, clv), _details(tally, yield_))


def _answer(tally: Tally, yield_: Interval | None, clv: Interval | None) -> str:
    if clv and clv.low > 0:
        return "Signs of skill: your prices beat the closing line by more than luck explains."
    if clv and clv.high < 0:
        if tally.profit > 0:
            return "Probably luck: you are ahead, but your prices are worse than the closing line."
        return "Not just bad luck: your prices are worse than the closing line."
    if yield_ is None:
        return f"Too early to tell: it takes {MIN_MATCHES} matches, with some won and some lost."
    if yield_.low > 0:
        return "Possibly skill: your profit is more than luck usually gives."
    if yield_.high < 0:
        return "Not just bad luck: your losses are more than luck usually gives."
    return "It could be luck: these results fit having no edge at all."


def _details(tally: Tally, yield_: Interval | None) -> tuple[str, ...]:
    details = []
    if tally.yield_interval:
        details.append(_sentence("Yield", tally.yield_interval, tally.bets))
    if tally.clv_interval:
        details.append(_sentence("CLV by match", tally.clv_interval, tally.clv_bets))
    if yield_ and yield_.low < 0 < yield_.value:
        needed = tally.bets * ((yield_.high - yield_.value) / yield_.value) ** 2
        size = f"about {round(float(f'{needed:.2g}')):,}" if needed < 1e6 else "over a million"
        details.append(f"Telling this yield from luck would take {size} matches.")
    return tuple(details)


def _sentence(name: str, interval: Interval, matches: int) -> str:
    value, low, high = interval
    over = counted(matches, "match", "matches")
    return f"{name} is {value:+.1%} over {over} (95% interval {low:+.1%} to {high:+.1%})."
