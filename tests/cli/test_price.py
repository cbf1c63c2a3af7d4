import pytest

from tests.listings import store_matches

RESULTS = """Div,Date,HomeTeam,AwayTeam,FTHG,FTAG
I1,04/05/2024,Ashford,Belmont,3,1
I1,11/05/2024,Belmont,Corby,2,0
I1,18/05/2024,Corby,Ashford,1,2
"""
PAIRING = ("--as-of", "2024-05-19", "price", "--league", "Serie A")


def probabilities(row):
    return [float(row[f"p_{side}"]) for side in ("home", "draw", "away")]


def test_the_textbook_grid(rows):
    (row,) = rows("price", "--goals", "1.6", "1.1", "--max-goals", "5")
    assert probabilities(row) == pytest.approx([0.4835379638, 0.2489069852, 0.2605527476], abs=1e-9)
    assert row["likeliest_score"] == "1-1"


@pytest.mark.parametrize("rates", [("1.6", "1.1"), ("0", "0"), ("19", "17")])
def test_by_default_no_tail_is_lost(rows, rates):
    (row,) = rows("price", "--goals", *rates)
    assert sum(probabilities(row)) == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("rate", ["nan", "-1", "1e9"])
def test_an_impossible_rate_is_refused(run, rate):
    assert "from 0 to 20" in run("price", "--goals", rate, "1", fails=True).stderr


def test_any_pairing_is_priced_from_results_to_date(workspace, rows):
    store_matches(workspace, RESULTS)
    (row,) = rows(*PAIRING, "--home", "belmont", "--away", "Ashford", "--model", "poisson")
    assert (row["expected_home_goals"], row["expected_away_goals"]) == ("1.5", "2.5")
    (row,) = rows(*PAIRING, "--home", "belmont", "--away", "Ashford")
    assert sum(probabilities(row)) == pytest.approx(1)


def test_a_model_without_a_grid_gives_no_goals(workspace, rows):
    store_matches(workspace, RESULTS)
    (row,) = rows(*PAIRING, "--home", "Corby", "--away", "Belmont", "--model", "rankings")
    assert (row["expected_home_goals"], row["likeliest_score"]) == ("", "")
    assert sum(probabilities(row)) == pytest.approx(1)


def test_an_unknown_club_is_named_with_the_known_ones(workspace, run):
    store_matches(workspace, RESULTS)
    message = run(*PAIRING, "--home", "Ashfield", "--away", "Corby", fails=True).stderr
    assert "'Ashfield' is not a Serie A club" in message
    assert "Ashford, Belmont, Corby" in message


def test_a_league_with_only_old_results_is_priced_as_it_then_stood(workspace, run):
    store_matches(workspace, RESULTS)
    pairing = ("--as-of", "2027-01-01", *PAIRING[2:], "--home", "Belmont", "--away", "Ashford")
    result = run(*pairing, "--model", "poisson", "--format", "csv")
    assert "\n1.5,2.5," in result.stdout
    assert "As of 2024-05-18" in result.stderr
    assert "lacks prices" in run(*pairing, "--model", "market", fails=True).stderr
