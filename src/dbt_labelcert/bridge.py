"""What the package's macros can ask of Python."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

from dbt.adapters.events.logging import AdapterLogger
from dbt_common.exceptions import DbtRuntimeError

import labelcert
from dbt_labelcert import literals, lock, once
from dbt_labelcert.relations import Relation
from labelcert.contracts.outcome import Row
from labelcert.engine import keys, problems
from labelcert.engine.session import Cache, Session
from labelcert.engine.settings import VARS, Settings, parse_settings
from labelcert.errors import InputError
from labelcert.stats import grid

_DIALECTS = ("duckdb", "postgres", "spark", "databricks", "snowflake", "bigquery")
_BATCH_ROWS = 50_000

# dbt makes many small objects for each model. At Python's own threshold, an eighth of a small build goes to searching
# them for cycles.
gc.set_threshold(max(50_000, gc.get_threshold()[0]))


class Bridge:
    version = labelcert.__version__
    var_names = VARS
    limits = problems
    digest = staticmethod(keys.digest)
    random_number = staticmethod(keys.random_number)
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

    @property
    def has_try(self) -> bool:
        """Whether DuckDB has `try(...)`, which spares a pass to check that text is JSON."""
        from labelcert.macros import duckdb_has_try

        return duckdb_has_try()

    def band_of(self, value: str, cuts: Sequence[float]) -> str:
        return literals.band_of(value, cuts, self._dialect)

    def selects(self, rows: Sequence[Row], types: Mapping[str, str]) -> list[str]:
        return list(literals.selects(rows, types, self._dialect))

    def message(self, problem: str, details: Mapping[str, Any]) -> str:
        return str(problems.problem(problem, **details))

    def fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        """A query's columns and rows, as the driver gives them. dbt's own reader guesses types, and is far slower."""
        connections = self._adapter.connections
        if self._dialect == "bigquery":
            result = connections.raw_execute(sql)[1]
            return [field.name for field in result.schema], [row.values() for row in result]
        cursor = connections.add_query(sql, auto_begin=False)[1]
        return [column[0].lower() for column in cursor.description], cursor.fetchall()

    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        """A query's rows, with only a batch in memory. Spark's drivers can only hand over all at once."""
        connections = self._adapter.connections
        if self._dialect == "bigquery":
            yield from (row.values() for row in connections.raw_execute(sql)[1])
        elif self._dialect == "spark":
            yield from self.fetch(sql)[1]
        elif self._dialect == "postgres":  # its driver would load the whole result first
            connections.add_query(f"declare labelcert_rows no scroll cursor for {sql}", auto_begin=False)
            while batch := self.fetch(f"fetch {_BATCH_ROWS} from labelcert_rows")[1]:
                yield from batch
            connections.add_query("close labelcert_rows", auto_begin=False)
        else:
            cursor = connections.add_query(sql, auto_begin=False)[1]
            while batch := cursor.fetchmany(_BATCH_ROWS):
                yield from batch

    def rows(self, sql: str) -> list[Row]:
        names, rows = self.fetch(sql)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def rows_once(self, sql: str, build_id: str) -> list[Row]:
        """The rows that the query gave when the build first sent it."""
        return _cache_of(build_id).get(("rows", sql), lambda: self.rows(sql))

    def first_try(self, key: str, sql: str, build_id: str) -> list[Row]:
        """The rows of the build's first query with this key, or none if it failed."""
        return _cache_of(build_id).get(("try", key), lambda: self.rows_if_allowed(sql))

    def begin(self) -> None:
        """Begin a transaction, where the warehouse has them and none is open."""
        connections = self._adapter.connections
        if not connections.get_thread_connection().transaction_open:
            connections.begin()

    def hold_lock(self, schema: str, database: str | None) -> bool:
        """Whether the warehouse admits other writers, which are now kept out."""
        with _plain_errors():
            return lock.hold(self._adapter, self._dialect, database, schema)

    def check_lock(self) -> None:
        with _plain_errors():
            lock.check(self._adapter)

    def list_again(self, tables: Sequence[Any]) -> None:
        """Bring dbt's cache up to date on these tables, with one query for each schema."""
        adapter = self._adapter
        for schema in {table.without_identifier() for table in tables}:
            adapter.list_relations(schema.database, schema.schema)  # dbt takes a cached schema to be complete
            listed = {found.identifier.lower(): found for found in adapter.list_relations_without_caching(schema)}
            for table in (table for table in tables if table.without_identifier() == schema):
                found = listed.get(table.identifier.lower())
                cached = adapter.get_relation(table.database, table.schema, table.identifier)
                if cached and not (found and found.type == cached.type):
                    adapter.cache_dropped(cached)
                if found:
                    adapter.cache_added(found)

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

    def note_written(self, name: str, is_empty: bool, build_id: str) -> None:
        """Earlier reads of the model no longer hold, and an empty one needs none."""
        _ledger_reads(build_id).pop(name, None)
        if is_empty:
            _left_empty(build_id)[name] = Relation(name, lambda _: [], self._dialect)

    def run_model(self, code: str, settings: Settings, find: Callable[[str], Any], build_id: str) -> list[Row]:
        """Run one of the package's compiled Python models, and return its rows."""
        cache = _cache_of(build_id)

        def fetch(sql: str) -> Sequence[Sequence[Any]]:
            return self.fetch(sql)[1]

        def fetch_once(reads: Cache) -> Callable[[str], Sequence[Sequence[Any]]]:
            return lambda sql: reads.get(sql, lambda: fetch(sql))

        def ref(name: str) -> Relation:
            """A table does not change once the models that `ref` it may run."""
            return cache.get(name, lambda: Relation(name, fetch_once(cache), self._dialect))

        def unless_empty(dbts_ref: Callable[[str], Relation], model: str) -> Relation:
            return _left_empty(build_id).get(model) or dbts_ref(model)

        def source(_: str, ledger: str) -> Relation:
            """dbt takes a source to lie in the target's schema, but the ledgers may have another, or an alias."""
            found, reads = find(ledger), _ledger_reads(build_id).setdefault(ledger, Cache())
            return Relation(str(found), fetch_once(reads), self._dialect, *([] if found else [()]))

        namespace: dict[str, Any] = {}
        exec(code, namespace)
        dbt = namespace["dbtObj"](ref)
        dbt.ref, dbt.source = partial(unless_empty, dbt.ref), source
        with _plain_errors():
            rows = namespace["model"](dbt, Session(settings, AdapterLogger("labelcert").warning, build_id, cache))
            return [row if isinstance(row, dict) else row._asdict() for row in rows]


@lru_cache(maxsize=1)
def _cache_of(build_id: str) -> Cache:
    return Cache()


@lru_cache(maxsize=1)
def _ledger_reads(build_id: str) -> dict[str, Cache]:
    """What this build has read from each ledger since it last wrote to it."""
    return {}


@lru_cache(maxsize=1)
def _left_empty(build_id: str) -> dict[str, Relation]:
    """The models that this build has left without rows."""
    return {}


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise DbtRuntimeError(f"labelcert: {error}") from None
