"""The models by name. Nothing here imports one until it is built, so listing them is instant."""

import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from soccerbet_tui.models.base import Model


class ModelInfo(NamedTuple):
    name: str
    path: str  # "module:Class", under this package.
    summary: str
    version: int = 1  # Raise it when forecasts change, to retire the cached ones.
    result_only: bool = False  # It gives home, draw and away, and no score grid.
    # It starts from the market, so its tips are staked, and a huge edge means a bad price.
    anchored: bool = False
    slow: bool = False  # A fit takes seconds.
    uses_squads: bool = False
    uses_prices: bool = True

    @property
    def is_built_in(self) -> bool:
        return self.name in MODELS and bool(self.path)

    def build(self, options: Mapping[str, str] | None = None) -> "Model":
        """`options` are the constructor's settings, as the user typed them."""
        from soccerbet_tui.models.options import configure

        module, name = self.path.split(":")
        model_class = getattr(importlib.import_module(f"{__package__}.{module}"), name)
        return configure(self.name, model_class, options or {})


MODELS = {
    info.name: info
    for info in (
        ModelInfo(
            "blend",
            "default.blend:Blend",
            "The market, nudged by ratings",
            anchored=True,
            version=9,
        ),
        ModelInfo(
            "ratings",
            "default.ratings:Ratings",
            "Club strengths read from past closing prices",
            version=7,
        ),
        ModelInfo(
            "market",
            "default.market:MarketModel",
            "Bookmakers' prices without their margin",
            anchored=True,
        ),
        ModelInfo(
            "dixon-coles",
            "published.dixon_coles:DixonColes",
            "Attack and defence from past goals",
            uses_prices=False,
        ),
        ModelInfo(
            "poisson",
            "published.poisson:Poisson",
            "Each club's mean goals over the last year",
            uses_prices=False,
        ),
        ModelInfo(
            "rankings",
            "published.rankings:Rankings",
            "Bayesian skills",
            result_only=True,
            uses_prices=False,
        ),
        ModelInfo(
            "ddr", "published.ddr:Ddr", "A Kolmogorov-Arnold ensemble", result_only=True, slow=True
        ),
        ModelInfo(
            "multinomial",
            "published.regressions:Multinomial",
            "A regression on odds, form, xG and squads",
            result_only=True,
            uses_squads=True,
        ),
        ModelInfo(
            "gam",
            "published.regressions:Gam",
            "Splines on odds, form, xG and squads",
            result_only=True,
            uses_squads=True,
        ),
        ModelInfo(
            "forest",
            "published.regressions:Forest",
            "A random forest on odds, form, xG and squads",
            result_only=True,
            slow=True,
            uses_squads=True,
        ),
    )
}
