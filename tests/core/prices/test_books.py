import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soccerbet_tui.core.ledger.entries import account_key
from soccerbet_tui.core.prices.books import VENUES, book_key, book_title, price_to_take


def test_every_name_of_a_venue_leads_to_it_alone():
    for key, each in VENUES.items():
        names = (key, each.title, *each.spellings, *each.provider_keys)
        assert {book_key(name) for name in names} == {key}


def test_a_plain_name_is_the_uk_edition_and_other_editions_stay_apart():
    assert book_key("betfred_uk") == book_key("Betfred (UK)") == book_key("Betfred")
    editions = [book_key(key) for key in ("unibet_uk", "unibet_nl", "unibet_fr")]
    assert list(map(book_title, editions)) == ["Unibet", "Unibet (NL)", "Unibet (FR)"]


def test_an_account_keeps_the_key_that_it_was_stored_under():
    assert account_key("Betfreduk") == "betfreduk"


@pytest.mark.parametrize(
    ("book", "limit", "back", "lay"),
    [
        ("bet365", 3.413, 3.42, 3.41),
        ("bet365", 2.2, 2.2, 2.2),
        ("betfair", 1.995, 2.0, 1.99),
        ("betfair", 2.005, 2.02, 2.0),
        ("betfair", 3.413, 3.45, 3.4),
        ("smarkets", 6.01, 6.2, 6.0),
        ("betdaq", 2.005, 2.01, 2.0),
        ("betfair", math.inf, math.inf, math.inf),
    ],
)
def test_the_price_to_take_is_one_that_the_venue_offers(book, limit, back, lay):
    assert (price_to_take(book, limit), price_to_take(book, limit, lay=True)) == (back, lay)


@given(st.sampled_from(sorted(VENUES)), st.floats(1.01, 1000))
def test_rounding_never_crosses_the_limit_and_ends_on_the_ladder(book, limit):
    back, lay = price_to_take(book, limit), price_to_take(book, limit, lay=True)
    assert lay - 1e-8 <= limit <= back + 1e-8
    assert (price_to_take(book, back, lay=True), price_to_take(book, lay)) == (back, lay)
