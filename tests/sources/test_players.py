from datetime import date

import pytest

from soccerbet_tui.sources.players import read_players, recognises
from soccerbet_tui.sources.tables.table import read_tables

TODAY = date(2026, 2, 6)
PLAIN = "name,club,position,rating,minutes\n"


def read(text, **options):
    [table] = read_tables(text.encode())
    assert recognises(table)
    return read_players(table, TODAY, **options)


@pytest.mark.parametrize(
    ("position", "spellings"),
    list(
        enumerate(
            [
                "GK|Goalkeeper|G",
                "DF|Defender|CB/CDM|Centre-Back|Wing back|LWB|RB",
                "MF|Midfielder|CAM/ST|Defensive Midfield|Attacking midfielder|LM|CDM",
                "FW|Forward|ST|CF/RW/ST|Left Winger|RW|Striker",
            ]
        )
    ),
)
def test_positions(position, spellings):
    rows = "".join(f"Ann {each},Ashford,{each},70,90\n" for each in spellings.split("|"))
    [roster] = read(PLAIN + rows).rosters
    assert [player.position for player in roster.players] == [position] * rows.count("\n")


def test_grouped_minutes_and_ratings_out_of_ten():
    found = read(PLAIN + 'Vale,Ashford,GK,"7,5","1,589"\nMarsh,Ashford,ST,6.5,2.340\n')
    assert [player[2:4] for player in found.rosters[0].players] == [(75, 1589), (65, 2340)]
    assert found.notes == ["Its ratings were taken to be out of 10."]


def test_unusable_rows_are_named():
    rows = (
        "A,,GK,70,1\nB,Ashford,Coach,70,1\nC,Ashford,GK,700,1\nD,Ashford,GK,,\nE,Ashford,GK,70,-5\n"
    )
    found = read(PLAIN + rows + "O&#39;Fen,Ashford,GK,39,1\nO&#39;Vale,Ashford,GK,70,1\n")
    assert sorted(found.left_out.rows.values()) == [[2], [3], [4], [5], [6], [7]]
    assert [player.name for player in found.rosters[0].players] == ["O'Vale"]


@pytest.mark.parametrize(
    ("columns", "cells", "known_from"),
    [
        ("notes", "", TODAY),
        ("known_from", "2025-08-01", date(2025, 8, 1)),
        ("season", "2024/2025", date(2025, 7, 1)),
        ("season", "2024", date(2025, 1, 1)),
        ("season", "2025/2026", TODAY),
        ("year,joined_club", "2025,2020-07-01", date(2024, 10, 1)),
        ("year,joined_club", "2025,2025-08-20", date(2025, 8, 20)),
    ],
)
def test_a_list_is_known_from_the_earliest_day_that_it_could_have_been(columns, cells, known_from):
    text = f"name,club,position,rating,minutes,{columns}\nVale,Ashford,GK,70,90,{cells}\n"
    assert read(text).rosters[0].known_from == known_from
    assert read(text, known_from=date(2020, 1, 1)).rosters[0].known_from == date(2020, 1, 1)
