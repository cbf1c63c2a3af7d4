"""The table of venues: bookmakers, exchanges and references, under one key however spelled."""

import math
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from soccerbet_tui.core.text import letters

BETFAIR = "betfair"
PINNACLE = "pinnacle"
POLYMARKET = "polymarket"
AVERAGE = "average"
MAX = "max"
DEFAULT_COMMISSION = 0.05

# The prices on offer, as (top of the band, step), in hundredths.
Ladder = tuple[tuple[float, int], ...]
_ANY_PRICE: Ladder = ((math.inf, 1),)
_BETFAIR_LADDER: Ladder = (
    *((200, 1), (300, 2), (400, 5), (600, 10), (1000, 20), (2000, 50)),
    *((3000, 100), (5000, 200), (10_000, 500), (math.inf, 1000)),
)
_BETDAQ_LADDER: Ladder = (
    *((300, 1), (400, 5), (1000, 10), (2000, 50)),
    *((5000, 100), (20_000, 200), (math.inf, 500)),
)


class VenueKind(StrEnum):
    BOOKMAKER = "bookmaker"
    EXCHANGE = "exchange"
    REFERENCE = "reference"  # It informs fair prices, but is no place to bet.


class Venue(NamedTuple):
    title: str
    spellings: tuple[str, ...] = ()  # Beside the title. Case and punctuation do not matter.
    kind: VenueKind = VenueKind.BOOKMAKER
    commission: float = 0.0  # The default, on net winnings.
    ladder: Ladder = _ANY_PRICE
    # The ledger stores accounts under their spelling's key, so a new spelling would split one.
    # These further names join prices and settings to the venue, and leave accounts alone.
    provider_keys: tuple[str, ...] = ()
    short_title: str = ""  # Where the title, cut short, would read as another venue's.

    @property
    def key(self) -> str:
        return letters(self.title)


def _exchange(title: str, *spellings: str, ladder: Ladder = _BETFAIR_LADDER) -> Venue:
    return Venue(title, spellings, VenueKind.EXCHANGE, DEFAULT_COMMISSION, ladder)


# A brand's plain name is its UK edition, or its only one. Other editions have other prices and
# other customers, so each is a venue of its own.
_TABLE = (
    Venue("Bet365", ("b365",)),
    Venue("Betfred", provider_keys=("betfred_uk",)),
    Venue("BetVictor", ("vcbet",)),
    Venue("Bwin", ("betwin",)),
    Venue("Paddy Power"),
    Venue("Sky Bet"),
    Venue("William Hill", ("hills",)),
    Venue("Ladbrokes", ("ladbrokes_uk",)),
    Venue("Coral"),
    Venue("BetMGM"),
    Venue("Unibet", ("unibet_uk",)),
    Venue("1xBet", ("onexbet",)),
    Venue("Interwetten"),
    Venue("Betfair Sportsbook", ("betfair_sb_uk",), short_title="BF Sportsbook"),
    Venue("Pinnacle", ("pinnaclesports",)),
    _exchange("Betfair", "betfair exchange", "betfair_ex_uk", "betfair_ex_eu", "bfe"),
    _exchange("Matchbook"),
    _exchange("Smarkets"),
    _exchange("Betdaq", ladder=_BETDAQ_LADDER),
    Venue("888sport", provider_keys=("sport888",)),
    Venue("Betano", provider_keys=("betano_uk",)),
    Venue("BetAnything", provider_keys=("betanysports",)),
    Venue("Betclic"),
    Venue("Betclic (FR)"),
    Venue("BetOnline.ag"),
    Venue("BetRivers"),
    Venue("Betsson"),
    Venue("BetUS"),
    Venue("Betway"),
    Venue("Bovada"),
    Venue("BoyleSports"),
    Venue("Casumo"),
    Venue("Codere (IT)"),
    Venue("Coolbet"),
    Venue("DraftKings"),
    Venue("Everygame"),
    Venue("FanDuel"),
    Venue("Grosvenor"),
    Venue("GTbets"),
    Venue("LeoVegas"),
    Venue("LeoVegas (SE)"),
    Venue("LiveScore Bet"),
    Venue("LiveScore Bet (EU)"),
    Venue("LowVig.ag", provider_keys=("lowvig",)),
    Venue("Marathon Bet"),
    Venue("MyBookie.ag"),
    Venue("Nordic Bet"),
    Venue("PMU", provider_keys=("pmu_fr",)),
    Venue("Suprabets"),
    Venue("Tipico", provider_keys=("tipico_de",)),
    Venue("Unibet (EU)"),
    Venue("Unibet (FR)"),
    Venue("Unibet (IT)"),
    Venue("Unibet (NL)"),
    Venue("Unibet (SE)"),
    Venue("Virgin Bet"),
    Venue("Winamax (DE)"),
    Venue("Winamax (FR)"),
    Venue("Blue Square"),
    Venue("Gamebookers"),
    Venue("Sporting Odds"),
    Venue("Sportingbet"),
    Venue("Stan James"),
    Venue("Stanleybet"),
    Venue("Polymarket", kind=VenueKind.REFERENCE),
    Venue("Average", ("avg",), VenueKind.REFERENCE),
    Venue("Max", ("maximum",), VenueKind.REFERENCE),
)
VENUES = {each.key: each for each in _TABLE}
_SPELLINGS = {letters(name): each.key for each in _TABLE for name in each.spellings}
_PROVIDER_KEYS = {letters(name): each.key for each in _TABLE for name in each.provider_keys}

EXCHANGES = frozenset(key for key, each in VENUES.items() if each.kind is VenueKind.EXCHANGE)
REFERENCES = frozenset(key for key, each in VENUES.items() if each.kind is VenueKind.REFERENCE)
AGGREGATES = frozenset({AVERAGE, MAX})  # The references that summarise other venues' prices.
NAMED = tuple(key for key in VENUES if key not in REFERENCES)
# Those in football-data.co.uk's current files.
IN_THE_FEED = ("bet365", "betfred", "betvictor", "bwin", "paddypower", "skybet", BETFAIR)


@cache
def spelling_key(name: str) -> str:
    return _SPELLINGS.get(key := letters(name), key)


@cache
def book_key(name: str) -> str:
    return _PROVIDER_KEYS.get(key := spelling_key(name), key)


def venue(key: str) -> Venue:
    """A key that is not in the table is an ordinary bookmaker."""
    return VENUES.get(key) or Venue(key.capitalize())


def book_title(key: str) -> str:
    return venue(key).title


def short_title(key: str) -> str:
    """For a column that may cut it."""
    return venue(key).short_title or book_title(key)


def price_to_take(key: str, limit: float, lay: bool = False) -> float:
    """The nearest price that the venue offers at or above the limit; for a lay, at or below it."""
    if not math.isfinite(limit):
        return limit
    hundredths = round(limit * 100, 6)  # 2.2 * 100 is a little over 220.
    step = next(step for top, step in venue(key).ladder if hundredths <= top)
    return (math.floor if lay else math.ceil)(hundredths / step) * step / 100
