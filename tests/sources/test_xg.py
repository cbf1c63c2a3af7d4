from datetime import date

import pytest

from soccerbet_tui.sources.tables.table import read_tables
from soccerbet_tui.sources.xg import read_xg, recognises

DAY = date(2025, 8, 16)


def table(text):
    return read_tables(text.encode())[0]


def test_fivethirtyeights_draw_is_its_last_probability():
    header = "date,league_id,league,team1,team2,prob1,prob2,probtie,score1,score2,xg1,xg2\n"
    rows, left_out = read_xg(
        table(
            header + "2025-08-16,2411,PL,Ashford,Belmont,0.5,0.2,0.3,2,1,1.5,0.4\n"
            "2025-08-16,1818,Cup,Corby,Denholm,0.5,0.2,0.3,2,1,1.5,0.4\n"
        )
    )
    assert rows == [
        ("FiveThirtyEight", "E0", DAY, "Ashford", "Belmont", (2, 1), (1.5, 0.4), (0.5, 0.3, 0.2))
    ]
    assert left_out.rows == {"a competition that is not a league here": [3]}


def test_footystats_gives_the_matchs_own_xg_and_only_for_played_matches():
    header = (
        "date_GMT,status,home_team_name,away_team_name,Home Team Pre-Match xG,team_a_xg,team_b_xg"
    )
    rows, left_out = read_xg(
        table(
            f"{header}\nAug 16 2025 - 7:00pm,complete,Ashford,Belmont,9,1.5,0.4\n"
            "Aug 17 2025 - 7:00pm,complete,Corby,Denholm,9,0,0\n"
            "Aug 23 2025 - 7:00pm,incomplete,Belmont,Corby,9,1,1\n"
        )
    )
    assert [(row.date, row.xg) for row in rows] == [(DAY, (1.5, 0.4))]
    assert len(left_out) == 2


@pytest.mark.parametrize("cells", ["-1,1", "150,1", "1,", "x,1"])
def test_impossible_xg_is_left_out(cells):
    rows, left_out = read_xg(table(f"Date,Home,Away,Home xG,Away xG\n2025-08-16,A,B,{cells}\n"))
    assert (rows, left_out.rows) == ([], {"unusable xG": [2]})


def test_a_results_file_with_xg_is_not_taken_for_an_xg_file():
    assert not recognises(table("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HxG,AxG\nE0,1,A,B,1,1,1,1\n"))
