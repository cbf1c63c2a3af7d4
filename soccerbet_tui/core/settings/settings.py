"""The user's choices, with safe defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal
from zoneinfo import ZoneInfo

from soccerbet_tui.core.markets.registry import FEED_MARKETS
from soccerbet_tui.core.money import Money
from soccerbet_tui.core.prices import books
from soccerbet_tui.core.prices.odds import OddsFormat

MarginMethod = Literal["power", "shin", "proportional"]

SECRETS = ("odds_api_key", "alert_urls")  # Never shown or logged.


@dataclass(frozen=True)
class Settings:
    """Each field is a line of `settings.toml`."""

    currency: str = "GBP"
    odds_format: OddsFormat = "decimal"
    timezone: str = ""  # An IANA name; empty for the machine's own.
    leagues: tuple[str, ...] = ()  # The codes followed.
    books: tuple[str, ...] = ()  # Where the user can bet; empty for every named book.
    commissions: Mapping[str, float] = field(default_factory=dict)

    model: str = "blend"
    margin_method: MarginMethod = "power"  # For the `market` model.
    model_options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    staked_models: tuple[str, ...] = ()  # Unproven models whose tips get stakes anyway.

    min_edge: float = 0.02
    max_odds: float = 8.0
    kelly_fraction: float = 0.25
    max_match_share: float = 0.02
    max_open_share: float = 0.15
    stake_unit: Money = 50

    weekly_stake_limit: Money | None = None
    monthly_stake_limit: Money | None = None
    weekly_loss_limit: Money | None = None
    monthly_loss_limit: Money | None = None
    paused_until: date | None = None

    odds_api_key: str = field(default="", repr=False)
    live_regions: tuple[str, ...] = ("uk", "eu")
    live_books: tuple[str, ...] = ()  # The Odds API's own keys. If set, they replace the regions.
    live_markets: tuple[str, ...] = tuple(map(str, FEED_MARKETS.values()))
    polymarket: bool = False
    terms_shown: bool = False

    monthly_credits: int = 0  # With none, the watch spends nothing.
    alert_urls: tuple[str, ...] = field(default=(), repr=False)
    watching: bool = False  # In the app.

    theme: str = ""
    keys: Mapping[str, str] = field(default_factory=dict)  # Binding id to keys.
    last_league: str = ""
    last_match: str = ""

    @property
    def zone(self) -> ZoneInfo | None:
        """None for the machine's own."""
        return ZoneInfo(self.timezone) if self.timezone else None

    def commission(self, book: str) -> float:
        return self.commissions.get(book, books.venue(book).commission)

    def can_bet_at(self, book: str) -> bool:
        if book == books.POLYMARKET:
            return False
        return book in self.books if self.books else book not in books.REFERENCES
