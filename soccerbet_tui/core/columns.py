"""Named tuples to and from columns. Work by column is several times as quick as work by row."""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

Record = TypeVar("Record", bound=NamedTuple)
Cell = TypeVar("Cell")
Value = TypeVar("Value")
Fields = dict[str, Sequence[Any]]  # A column for each.


def map_distinct(function: Callable[[Cell], Value], column: Sequence[Cell]) -> list[Value]:
    """The function of each cell, worked out once for those that are equal."""
    values = {cell: function(cell) for cell in set(column)}
    return list(map(values.__getitem__, column))


def take(columns: Fields, places: list[int]) -> Fields:
    """These rows of each column."""
    count = len(next(iter(columns.values())))
    if len(places) == count and places == list(range(count)):
        return columns
    return {name: [values[place] for place in places] for name, values in columns.items()}


def to_columns(kind: type[Record], records: Iterable[Record]) -> Fields:
    columns = list(zip(*records, strict=True)) or [()] * len(kind._fields)
    return dict(zip(kind._fields, columns, strict=True))


def from_columns(kind: type[Record], **columns: Iterable[Any]) -> list[Record]:
    """As many as the shortest column has. A field that has no column takes its default."""
    fields = (
        columns[name] if name in columns else repeat(kind._field_defaults[name])
        for name in kind._fields
    )
    return list(map(tuple.__new__, repeat(kind), zip(*fields, strict=False)))
