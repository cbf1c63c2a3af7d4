"""A model may forecast many rounds at once, if that changes nothing."""

from dataclasses import replace

import numpy as np
import pytest

from soccerbet_tui.models.base import Model
from soccerbet_tui.models.catalogue import MODELS
from tests.models.test_every_model import (
    BEFORE,
    LAST_SEASON,
    OPENING,
    ROUNDS,
    TABLE,
    assert_same,
    forecast,
)

WALKERS = [name for name, info in MODELS.items() if type(info.build()).walk is not Model.walk]


@pytest.mark.parametrize("name", WALKERS)
def test_a_models_own_walk_is_a_fit_and_a_forecast_for_each_round(name, monkeypatch):
    """With a match that was never played, and a round in which the season changes."""
    kind = type(MODELS[name].build())
    goals, season = TABLE.goals.copy(), TABLE.season.copy()
    goals[np.flatnonzero(ROUNDS == BEFORE)[0]] = np.nan
    season[np.flatnonzero(ROUNDS == OPENING)[:3]] -= 1
    table, wanted = replace(TABLE, goals=goals, season=season), LAST_SEASON[0] - 90 <= ROUNDS
    own = forecast(name, table, wanted)
    monkeypatch.setattr(kind, "walk", Model.walk)
    assert_same(own, forecast(name, table, wanted))
