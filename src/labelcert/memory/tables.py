"""Tables in memory, as the engine reads them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from labelcert.engine.session import R


@dataclass(frozen=True, eq=False)
class Records:
    rows: Sequence[Any]

    def where(self, **allowed: Collection[Any]) -> "Records":
        rows = self.rows
        for column, values in allowed.items():
            wanted = set(values)
            rows = [row for row in rows if getattr(row, column) in wanted] if wanted else []
        return Records(rows)

    def records(self, record: type[R]) -> list[R]:
        if not self.rows or type(self.rows[0]) is record:
            return list(self.rows)
        return list(map(record._make, map(attrgetter(*record._fields), self.rows)))

    def distinct(self, record: type[R]) -> list[R]:
        return list(map(record._make, dict.fromkeys(map(attrgetter(*record._fields), self.rows))))


@dataclass(frozen=True, eq=False)
class Lookup:
    """A table that is too costly to list whole. The engine reads it only by one column, whose values `find` takes."""

    find: Callable[[Collection[Any]], Sequence[Any]]

    def where(self, **allowed: Collection[Any]) -> Records:
        (values,) = allowed.values()
        return Records(self.find(values) if values else [])

    def records(self, record: type[R]) -> list[R]:
        raise TypeError("a Lookup needs a filter")

    distinct = records
