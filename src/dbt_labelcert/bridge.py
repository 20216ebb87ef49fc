"""What the package's macros can ask of Python."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from dbt.adapters.events.logging import AdapterLogger
from dbt_common.exceptions import DbtRuntimeError

import labelcert
from dbt_labelcert import literals, lock, once
from labelcert import grid
from labelcert.engine import keys
from labelcert.engine.settings import VARS, Settings, parse_settings
from labelcert.errors import InputError
from labelcert.outcome import Row

_DIALECTS = ("duckdb", "postgres", "spark", "databricks", "snowflake", "bigquery")


@dataclass(frozen=True)
class Session:
    """The `session` argument of labelcert's Python models."""

    settings: Settings
    ledger: Callable[[str], list[Row]]
    """The rows of a ledger as it stands, without an edge in the DAG. There are none before it exists."""
    warn: Callable[[str], None]


class Bridge:
    version = labelcert.__version__
    var_names = VARS
    digest = staticmethod(keys.digest)
    weight_cuts = tuple(grid.WEIGHT_CUTS.tolist())

    def __init__(self, adapter: Any) -> None:
        self._adapter = adapter
        self._dialect = adapter.type()
        if self._dialect not in _DIALECTS:
            raise DbtRuntimeError(f"labelcert has no SQL for {self._dialect}; it runs on {', '.join(_DIALECTS)}")

    def settings(self, variables: Mapping[str, Any]) -> Settings:
        with _plain_errors():
            return parse_settings(variables)

    def literal(self, value: Any) -> str:
        return literals.literal(value, self._dialect)

    def band_of(self, value: str, cuts: Sequence[float]) -> str:
        return literals.band_of(value, cuts, self._dialect)

    def selects(self, rows: Sequence[Row], types: Mapping[str, str]) -> list[str]:
        return list(literals.selects(rows, types, self._dialect))

    def rows(self, sql: str) -> list[Row]:
        """A query's rows, as the driver gives them. dbt's own reader guesses types, and is far slower."""
        connections = self._adapter.connections
        if self._dialect == "bigquery":
            return [dict(row) for row in connections.raw_execute(sql)[1]]
        cursor = connections.add_query(sql, auto_begin=False)[1]
        names = [column[0].lower() for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def hold_lock(self, schema: str) -> None:
        if self._dialect == "postgres":
            with _plain_errors():
                lock.hold(self._adapter, schema)

    def once(self, key: str, caller: Callable[[], str]) -> str:
        """For a `{% call %}` block, which then runs once for the key."""
        once.run(key, caller)
        return ""

    def rows_if_allowed(self, sql: str) -> list[Row]:
        """No rows where the query fails, as on a table of another role's."""
        try:
            return self.rows(sql)
        except DbtRuntimeError:
            if self._dialect == "postgres":  # its driver has begun a transaction that dbt knows nothing of
                self._adapter.connections.get_thread_connection().handle.rollback()
            return []

    def schemas(self, relation: Any) -> list[str]:
        """The schemas in a relation's database."""
        database = relation.include(schema=False, identifier=False)
        # dbt-duckdb compares the name as text. The others write it into a statement, or strip its quotes.
        is_bare = self._dialect == "duckdb" or relation.database is None
        return list(self._adapter.list_schemas(relation.database if is_bare else str(database)))

    def relations(self, database: str | None, schema: str) -> list[Any]:
        return list(self._adapter.list_relations(database, schema))

    def run_model(self, code: str, settings: Settings, find_ledger: Callable[[str], Any]) -> list[Row]:
        """Run one of the package's compiled Python models, and return its rows."""

        def read(relation: Any) -> list[Row]:
            return self.rows(f"select * from {relation}") if relation else []

        session = Session(settings, lambda name: read(find_ledger(name)), AdapterLogger("labelcert").warning)
        namespace: dict[str, Any] = {}
        exec(code, namespace)
        with _plain_errors():
            return list(namespace["model"](namespace["dbtObj"](read), session))


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise DbtRuntimeError(f"labelcert: {error}") from None
