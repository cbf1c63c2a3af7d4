"""The column and word mappings that the user gave for each header."""

from collections.abc import Mapping
from typing import Literal

from soccerbet_tui.store.database import Database

MappingKind = Literal["column", "word"]


def read_mapping(records: Database, header: str, kind: MappingKind) -> dict[str, str]:
    query = "SELECT name, meaning FROM import_mappings WHERE header = ? AND kind = ?"
    return dict(records.query(query, (header, kind)))


def replace_mapping(
    records: Database, header: str, kind: MappingKind, pairs: Mapping[str, str]
) -> None:
    with records.transaction() as connection:
        connection.execute(
            "DELETE FROM import_mappings WHERE header = ? AND kind = ?", (header, kind)
        )
        connection.executemany(
            "INSERT INTO import_mappings VALUES (?, ?, ?, ?)",
            [(header, kind, name, meaning) for name, meaning in pairs.items()],
        )
