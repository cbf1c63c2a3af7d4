import pytest

from soccerbet_tui.services.ledger.accounts import deposit
from tests.tui.weekend import replaying, store_weekend


@pytest.fixture
def friday(workspace):
    store_weekend(workspace)
    friday = replaying(workspace)
    deposit(friday, "Bet365", 1000_00)
    return friday
