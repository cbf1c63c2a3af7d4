"""What each source's names were found to mean, and which still wait for the user."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from soccerbet_tui.core.identity.club_register import Spelling
from soccerbet_tui.store.database import Database
from soccerbet_tui.store.visibility import IN_LEAGUES


def read_spellings(cache: Database, leagues: Iterable[str]) -> list[Spelling]:
    return _select(cache, IN_LEAGUES, {"leagues": json.dumps(list(leagues))})


def season_spellings(cache: Database, league: str, season: str) -> list[Spelling]:
    where = "league = :league AND season = :season"
    return _select(cache, where, {"league": league, "season": season})


def waiting_spellings(cache: Database) -> list[Spelling]:
    return _select(cache, "club IS NULL AND candidates != ''", {})


def replace_spellings(
    cache: Database, league: str, season: str, spellings: Sequence[Spelling]
) -> None:
    with cache.transaction() as connection:
        connection.execute(
            "DELETE FROM spellings WHERE league = ? AND season = ?", (league, season)
        )
        connection.executemany(
            "INSERT INTO spellings VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(*spelling[:-1], "\n".join(spelling.candidates)) for spelling in spellings],
        )


def _select(cache: Database, where: str, parameters: dict[str, Any]) -> list[Spelling]:
    rows = cache.query(f"SELECT * FROM spellings WHERE {where}", parameters)
    return [Spelling._make((*row[:-1], tuple(row[-1].splitlines()))) for row in rows]
