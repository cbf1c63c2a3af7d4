"""A table's columns by what they hold, and which of them were left unread."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from soccerbet_tui.core.columns import map_distinct
from soccerbet_tui.sources.tables.mapping import folded, translator
from soccerbet_tui.sources.tables.table import Table, heading


class Vocabulary:
    """The usual headings of each field, the likeliest first. `key` is what of a title counts."""

    def __init__(
        self, names: Mapping[str, Sequence[str]], key: Callable[[str], str] = heading
    ) -> None:
        self.fields, self.key = tuple(names), key
        self.meanings: dict[str, list[tuple[int, str]]] = defaultdict(list)  # Rank and field.
        for field, titles in names.items():
            for rank, name in enumerate(dict.fromkeys(map(key, titles))):
                self.meanings[name].append((rank, field))
        self.found_in = lru_cache(maxsize=64)(self._found_in)

    def _found_in(self, titles: tuple[str, ...]) -> list[tuple[int, int, str]]:
        """Each (rank, place, field) that these titles may stand for, the likeliest first."""
        return sorted(
            (rank, place, field)
            for place, name in enumerate(map(self.key, titles))
            for rank, field in self.meanings.get(name, ())
        )


class Columns:
    """`chosen` maps fields to headings, ahead of the vocabulary. An empty heading is no column."""

    def __init__(
        self,
        table: Table,
        vocabulary: Vocabulary,
        chosen: Mapping[str, str],
        words: Mapping[str, str],
    ) -> None:
        self.table = table
        self.read: set[int] = set()
        self._translate = translator(words) if words else None
        self.places: dict[str, list[int]] = {field: [] for field in chosen}
        written = [folded(title) for title in table.distinct_titles] if chosen else []
        for field, title in chosen.items():
            if title and folded(title) in written:
                self.places[field] = [written.index(folded(title))]
            elif (place := table.place(title)) is not None:
                self.places[field] = [place]
        self.chosen = {field: places[0] for field, places in self.places.items() if places}
        for _, place, field in vocabulary.found_in(tuple(table.titles)):
            if field not in chosen and place not in self.chosen.values():
                self.places.setdefault(field, []).append(place)

    def place(self, field: str) -> int | None:
        return next(iter(self.places.get(field, ())), None)

    def has(self, *fields: str) -> bool:
        return all(map(self.places.get, fields))

    def peek(self, place: int | None) -> list[str]:
        """A column's cleaned cells, without counting it as read. Blanks for no column."""
        cells = self.table.column_at(place)
        return map_distinct(self._translate, cells) if self._translate else cells

    def take(self, place: int | None) -> list[str]:
        if place is not None:
            self.read.add(place)
        return self.peek(place)

    def __getitem__(self, field: str) -> list[str]:
        return self.take(self.place(field))

    def unread(self) -> dict[int, str]:
        """Titles by place. A column with no title counts only if it holds something."""
        return {
            place: title or f"column {place + 1}"
            for place, title in enumerate(self.table.distinct_titles)
            if place not in self.read and (title or any(self.peek(place)))
        }
