"""The settings that the app offers, each with its name in words and what it does."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from soccerbet_tui.core.markets.registry import FEED_MARKETS
from soccerbet_tui.core.prices.odds import OddsFormat
from soccerbet_tui.core.settings.settings import MarginMethod
from soccerbet_tui.models.catalogue import MODELS
from soccerbet_tui.tui.kit.themes import THEMES

ODDS_FORMATS = get_args(OddsFormat)


class Setting(NamedTuple):
    name: str
    label: str
    meaning: str
    unset: str = "none"  # What an empty value means.
    choices: Sequence[str] = ()


_LIMIT = "Once it is reached, no bets are suggested. You can still record one."

SHARES = ("min_edge", "kelly_fraction", "max_match_share", "max_open_share")
SECTIONS = {
    "Display": [
        Setting("theme", "Theme", "Dark, light, or your terminal's colours.", "dark", list(THEMES)),
        Setting("currency", "Currency", "A three-letter code. No amount is converted."),
        Setting("odds_format", "Odds", "How odds are shown. Any can be typed.", "", ODDS_FORMATS),
        Setting("timezone", "Time zone", "For kick-offs, such as Europe/London.", "this machine's"),
    ],
    "Value": [
        Setting("leagues", "Leagues followed", "Those that are downloaded and searched for value."),
        Setting("model", "Model", "The forecast behind every edge."),
        Setting("min_edge", "Minimum edge", "A price needs more than this to be value or a lead."),
        Setting("max_odds", "Longest odds", "Longer prices are never suggested."),
        Setting(
            "staked_models",
            "Stake unproven",
            "Models whose tips count as value and get stakes anyway. See their record first.",
        ),
        Setting(
            "margin_method",
            "Margin removal",
            "How the market model takes the margin out of a book.",
            choices=get_args(MarginMethod),
        ),
    ],
    "Stakes": [
        Setting("kelly_fraction", "Share of Kelly", "Full Kelly is 100%, and swings wildly."),
        Setting("max_match_share", "Most on a match", "As a share of the bankroll."),
        Setting("max_open_share", "Most open at once", "As a share of the bankroll."),
        Setting("stake_unit", "Round stakes down to", "Suggested stakes are multiples of this."),
    ],
    "Limits": [
        Setting("weekly_stake_limit", "Stakes in a week", _LIMIT),
        Setting("monthly_stake_limit", "Stakes in a month", _LIMIT),
        Setting("weekly_loss_limit", "Losses in a week", _LIMIT),
        Setting("monthly_loss_limit", "Losses in a month", _LIMIT),
        Setting("paused_until", "Pause until", "No tips until this day, as 2026-02-06, is over."),
    ],
    "Live prices": [
        Setting(
            "polymarket",
            "Polymarket",
            "Fair prices and live scores with no key. Its terms are shown before it is turned on.",
            choices=("false", "true"),
        ),
        Setting("odds_api_key", "API key", "From the-odds-api.com. It is never shown or logged."),
        Setting("live_regions", "Regions", "Such as uk, eu. A league costs markets × regions."),
        Setting(
            "live_books", "Bookmakers", "The service's keys, in place of regions.", "by region"
        ),
        Setting("live_markets", "Markets", f"Any of {', '.join(FEED_MARKETS.values())}."),
    ],
    "Watch": [
        Setting("watching", "Watching", "Refresh and alert while open.", "", ("false", "true")),
        Setting(
            "monthly_credits", "Credits a month", "The most to spend. With 0, the watch is free."
        ),
        Setting("alert_urls", "Alert addresses", "For apprise, such as ntfy://topic. Never shown."),
    ],
    "Model options": [
        Setting(f"model_options.{name}", name, f"{info.summary}.", "defaults")
        for name, info in MODELS.items()
    ],
}
SETTINGS = {setting.name: setting for section in SECTIONS.values() for setting in section}
