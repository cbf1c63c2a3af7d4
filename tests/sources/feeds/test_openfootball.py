import json
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.sources.feeds.openfootball import read_schedule

ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("ft"), inner),
    max_leaves=4,
)


def read(*changes, name="English Premier League 2025/26"):
    usual = {"date": "2025-08-16", "time": "15:00", "team1": "Ashmont FC", "team2": "Belwick FC"}
    document = {"name": name, "matches": [usual | change for change in changes]}
    return read_schedule(json.dumps(document).encode())


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("English League One 2025/26", "E2"),
        ("Deutsche Bundesliga 2025/26", "D1"),
        ("Deutsche 2. Bundesliga 2025/26", "D2"),
        ("Österr. Bundesliga 2025/26", "AUT"),
        ("Spain Primera División 2025/26", "SP1"),
        ("Scottish Premiership 2025-26", "SC0"),
    ],
)
def test_the_name_gives_the_league_and_season(name, code):
    [report] = read({}, name=name).reports
    assert (report.league, report.season) == (code, "2025-26")


@pytest.mark.parametrize(
    "name", ["Russian Premier League 2025/26", "Brasileiro Serie A 2025/26", "Premier League"]
)
def test_a_league_or_season_is_never_guessed(name):
    with pytest.raises(UserError, match="schedule"):
        read({}, name=name)


def test_times_are_local_to_the_league_across_clock_changes():
    changes = {"date": "2025-10-25"}, {"date": "2025-10-26"}, {"time": None}
    summer, winter, untimed = read(*changes, name="Italian Serie A 2025/26").reports
    assert summer.kickoff == datetime(2025, 10, 25, 13, tzinfo=UTC)
    assert winter.kickoff == datetime(2025, 10, 26, 14, tzinfo=UTC)
    assert untimed.kickoff is None


def test_a_file_whose_usual_slot_is_an_hour_early_is_corrected():
    early = [{"date": "2025-11-01", "time": "14:00"}] * 20
    assert {report.kickoff.hour for report in read(*early).reports} == {15}
    assert read(*early, {}, {}).reports[0].kickoff.hour == 14
    assert read(early[0]).reports[0].kickoff.hour == 14


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ({"ht": [0, 0], "ft": [2, 1]}, (2, 1)),
        ({"ft": [1, 1], "et": [2, 1]}, (1, 1)),
        ([0, 0], (0, 0)),
        ({"ht": [1, 0]}, None),
        ({}, None),
        ([], None),
        ([None, None], None),
        ([-1, 2], None),
        (None, None),
    ],
)
def test_each_shape_of_score(score, expected):
    assert read({"score": score}).reports[0].score == expected


@pytest.mark.parametrize("status", ["postponed", "Cancelled"])
def test_a_match_called_off_has_no_result(status):
    [report] = read({"status": status, "score": [1, 0]}).reports
    assert report.postponed
    assert report.score is None


def test_dates_a_year_early_are_moved_into_the_named_season():
    listing = read({"date": "2025-01-17"}, {"date": "2025-12-26"}, {"date": "2026-07-20"})
    dates = [report.date for report in listing.reports]
    assert dates == [date(2026, 1, 17), date(2025, 12, 26), date(2026, 7, 20)]
    assert listing.reports[0].kickoff.year == 2026
    assert "1 date in the wrong year" in listing.notes[0]


def test_entries_left_out_are_counted_with_their_reason():
    listing = read({}, {"date": "soon"}, {"team2": ""})
    assert len(listing.reports) == 1
    assert len(listing.left_out.describe()) == 2
    with pytest.raises(UserError, match="YYYY-MM-DD"):
        read({"date": "16/08/2025"})


@given(st.dictionaries(st.sampled_from(["date", "time", "team1", "score", "status"]), ANY_JSON))
def test_any_entry_is_read_or_left_out(change):
    listing = read({}, change)
    assert len(listing.reports) + len(listing.left_out) == 2


@given(st.binary(max_size=40) | ANY_JSON.map(lambda value: json.dumps(value).encode()))
def test_anything_else_is_refused_clearly(raw):
    with pytest.raises(UserError):
        read_schedule(raw)


def test_real_schedules_agree_with_real_kickoffs(real_data):
    from soccerbet_tui.sources.matches.files import read_listings

    for path in sorted((real_data / "openfootball" / "2025-26").iterdir()):
        reports = read_schedule(path.read_bytes()).reports
        results = real_data / "football-data/mmz4281/2526" / f"{reports[0].league}.csv"
        real = {r.kickoff for each in read_listings(results.read_bytes()) for r in each.reports}
        played = [report.kickoff in real for report in reports if report.score]
        assert sum(played) > 0.9 * len(played), path.name
