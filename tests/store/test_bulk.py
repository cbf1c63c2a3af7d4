import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soccerbet_tui.store.bulk import insert_columns

CELLS = st.sampled_from([None, 0, 1, "", "1", "it's", b"", b"\0"])


def table():
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE t (key INTEGER PRIMARY KEY, one ANY, other ANY) STRICT")
    return connection


@settings(derandomize=True, max_examples=60)
@given(st.integers(0, 100), st.lists(CELLS, min_size=1, max_size=3), CELLS)
def test_columns_come_back_as_rows_whether_or_not_they_vary(count, varied, shared):
    keys = list(range(count))
    columns = {"key": keys, "other": [shared] * count, "one": (varied * count)[:count]}
    insert_columns(connection := table(), "t", columns)
    rows = connection.execute("SELECT key, other, one FROM t").fetchall()
    assert rows == list(zip(*columns.values(), strict=True))


def test_a_row_that_is_there_already_is_an_error():
    insert_columns(connection := table(), "t", {"key": [1], "one": ["kept"]})
    with pytest.raises(sqlite3.IntegrityError):
        insert_columns(connection, "t", {"key": [1], "one": ["new"]})
    assert connection.execute("SELECT one FROM t").fetchall() == [("kept",)]
