"""What `dbt.ref` and `dbt.source` give the package's Python models: a table that is read on demand."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dbt_labelcert.literals import lists
from labelcert.engine.session import R


@dataclass(frozen=True, eq=False)
class Relation:
    name: str
    fetch: Callable[[str], Sequence[Sequence[Any]]]
    dialect: str
    filters: tuple[str, ...] = ("1 = 1",)
    """A query is run for each. A table that does not exist yet has none."""

    def where(self, **allowed: Collection[Any]) -> "Relation":
        filters = self.filters
        for column, values in allowed.items():
            batches = lists(values, self.dialect)
            filters = tuple(f"{before} and {column} in ({batch})" for before in filters for batch in batches)
        return replace(self, filters=filters)

    def records(self, record: type[R]) -> list[R]:
        return self._read("select", record)

    def distinct(self, record: type[R]) -> list[R]:
        return self._read("select distinct", record)

    @property
    def _table(self) -> str:
        """dbt-bigquery strips the backticks from a Python model's refs, but a project like `acme-4a2b` needs them."""
        return f"`{self.name}`" if self.dialect == "bigquery" and "`" not in self.name else self.name

    def _read(self, select: str, record: type[R]) -> list[R]:
        queries = (f"{select} {', '.join(record._fields)} from {self._table} where {own}" for own in self.filters)
        return [record._make(row) for query in queries for row in self.fetch(query)]
