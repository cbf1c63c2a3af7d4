import pytest

from soccerbet_tui.services.ledger.check import check
from tests.ledgers import load_fixtures


@pytest.fixture
def ws(workspace):
    """Friday's fixtures, and a ledger that must add up when the test ends."""
    load_fixtures(workspace)
    yield workspace
    assert check(workspace) == []
