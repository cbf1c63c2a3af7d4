"""The screen for bad prices, applied to prices of several ages."""

import math
from collections.abc import Sequence
from itertools import compress, islice
from statistics import median

import numpy as np

from soccerbet_tui.core.prices.consensus import pool_early
from soccerbet_tui.core.prices.margins import booksum, remove_margin
from soccerbet_tui.core.prices.price_table import PriceTable
from soccerbet_tui.core.prices.quotes import BookLine
from soccerbet_tui.core.prices.references import SAME_AGE, adds_up, newest_live, order_book_lines
from soccerbet_tui.core.prices.screening import Screened, believable
from soccerbet_tui.core.probability.forecasts import Forecasts
from soccerbet_tui.core.settings.settings import MarginMethod

_MIRROR_LIKENESS = 0.3
_NOT_THE_FEED = 0  # A day on which no book counts as stale.


def believed_lines(
    by_match: Sequence[Sequence[BookLine]], days: Sequence[int]
) -> list[list[BookLine]]:
    """Books are judged against those of their own age, since news moves them all."""
    feed = [[line for line in lines if line.source == "feed"] for lines in by_match]
    live = [newest_live(lines) for lines in by_match]
    traded = [order_book_lines(lines) for lines in by_match]
    beside = [
        [*own, *(x for x in others if own and abs(x.seen_at - own[0].seen_at) <= SAME_AGE)]
        for own, others in zip(traded, live, strict=True)
    ]
    flags = _screen([*feed, *live, *beside], [*days, *[_NOT_THE_FEED] * 2 * len(days)])
    believed = []
    for row, lines in enumerate(by_match):
        sound_feed = list(compress(feed[row], flags[row]))
        sound_live = list(compress(live[row], flags[len(days) + row]))
        sound_live += compress(traded[row], flags[2 * len(days) + row])
        earlier = sound_live or sound_feed
        typed = [x for x in lines if x.source == "typed" and _typed_is_sound(x, earlier)]
        believed.append([*sound_feed, *sound_live, *typed])
    return believed


def pool_believed(by_match: Sequence[Sequence[BookLine]], method: MarginMethod) -> Forecasts:
    """The consensus of lines that `believed_lines` has passed, with no second screen."""
    prices = PriceTable.from_lines(by_match)
    no_grids = np.full((len(by_match), 3), np.nan)
    believed = np.ones(len(prices), bool)
    screened = Screened(believed, remove_margin(prices.odds), booksum(prices.odds), no_grids)
    return pool_early(prices, screened, method)


def _typed_is_sound(line: BookLine, earlier: Sequence[BookLine]) -> bool:
    """Whether a typed market adds up, and is not the earlier prices with their sides swapped."""
    if not adds_up(line.odds):
        return False
    mirrored = line._replace(odds=line.odds[::-1])
    groups = [[line], [line, *earlier], [mirrored, *earlier]]
    alone, as_typed, as_mirrored = (flags[0] for flags in _screen(groups, [_NOT_THE_FEED] * 3))
    return alone and (as_typed or not as_mirrored or _merely_crossed(line, earlier))


def _merely_crossed(line: BookLine, earlier: Sequence[BookLine]) -> bool:
    """Whether the favourite has changed without the prices mirroring the earlier ones."""
    alike = [each for each in earlier if (each.market, each.line) == (line.market, line.line)]
    if not alike:
        return False
    own, *others = (math.log(each.odds[-1] / each.odds[0]) for each in (line, *alike))
    before = median(others)
    return abs(own + before) > _MIRROR_LIKENESS * abs(own - before)


def _screen(groups: Sequence[Sequence[BookLine]], days: Sequence[int]) -> list[list[bool]]:
    flags = iter(believable(PriceTable.from_lines(groups), np.array(days)).tolist())
    return [list(islice(flags, len(group))) for group in groups]
