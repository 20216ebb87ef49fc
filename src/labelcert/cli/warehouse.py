"""The package's tables, reached through the user's dbt profile, manifest and adapter."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.factory import FACTORY
from dbt_common.exceptions import DbtBaseException, DbtRuntimeError

from dbt_labelcert import literals
from dbt_labelcert.bridge import Bridge
from dbt_labelcert.relations import Relation
from labelcert.cli.locked_file import once_free
from labelcert.cli.next_steps import with_next_step
from labelcert.cli.project import invoke_dbt, working_folder
from labelcert.cli.report import Row
from labelcert.engine.session import Table
from labelcert.engine.settings import Settings
from labelcert.errors import InputError

_REFUSAL = "labelcert: "
_QUIET = ("--log-level", "none", "--log-level-file", "none", "--no-write-json", "--no-send-anonymous-usage-stats")


def run_dbt(flags: Mapping[str, str], *command: str) -> Any:
    """Run a dbt command in this process, silently, and return its result."""
    result = invoke_dbt(flags, [*command, *_QUIET])
    if result.exception:
        raise InputError(with_next_step(result.exception)) from result.exception
    return result.result


def _anchor_files(credentials: Any, folder: Path) -> None:
    """Make the paths of a DuckDB profile's files start from the folder. A colon marks what is no local file."""
    for database in (credentials, *(credentials.attach or [])):
        if ":" not in database.path:
            database.path = str(folder / Path(database.path).expanduser())


class Warehouse:
    """Read inside `connected()`, and write inside `connected(writes=True)`. Outside, no connection or lock is held."""

    def __init__(self, flags: Mapping[str, str]) -> None:
        # Any macro will do: after run-operation, dbt is in the state in which the package's macros find its tables.
        run_dbt(flags, "run-operation", "dbt.current_timestamp")
        self.flags = flags
        (self._adapter,) = FACTORY.adapters.values()
        self.manifest = self._adapter.get_macro_resolver()
        self.project = self._adapter.config
        self.dialect: str = self._adapter.type()
        self._bridge = Bridge(self._adapter)
        self._credentials = self.project.credentials
        if self.dialect == "duckdb":
            _anchor_files(self._credentials, working_folder(flags))
        self._is_checked = False
        self._release()

    @cached_property
    def settings(self) -> Settings:
        settings: Settings = self.macro("_settings")
        return settings

    @contextmanager
    def connected(self, writes: bool = False) -> Iterator[None]:
        """What is not committed inside is rolled back."""
        profile, self._writes = self._credentials, writes
        self.project.credentials = copy(profile)
        if self.dialect == "duckdb" and not writes and Path(profile.path).is_file():  # readers can share a file
            self.project.credentials.config_options = (profile.config_options or {}) | {"access_mode": "read_only"}
        try:
            with self._adapter.connection_named("labelcert"):
                once_free(lambda: self._adapter.connections.get_thread_connection().handle)
                yield
        except (DbtBaseException, duckdb.Error) as error:
            raise InputError(with_next_step(error)) from None
        finally:
            self._release()

    def _release(self) -> None:
        self._adapter.cleanup_connections()
        if self.dialect == "duckdb":  # dbt-duckdb keeps the file locked until told otherwise
            self._adapter.connections.close_all_connections()

    def node(self, name: str) -> Any:
        """One of the package's models, by its name without the prefix."""
        if node := self.manifest.nodes.get(f"model.labelcert.labelcert_{name}"):
            return node
        raise InputError(f"the dbt project has no model labelcert_{name}; run `labelcert init`, then `labelcert build`")

    def table(self, name: str) -> str:
        return str(self.node(name).relation_name)

    def beside(self, name: str, identifier: str) -> str:
        """A table that is no model, in the schema of one that is."""
        node = self.node(name)
        return str(self._adapter.Relation.create_from(self.project, node).replace_path(identifier=identifier))

    def exists(self, node: Any) -> bool:
        return bool(self._adapter.get_relation(node.database, node.schema, node.identifier))

    def select(self, name: str, rest: str = "", columns: str = "*") -> list[Row]:
        """Rows of one of the package's tables."""
        try:
            return self.rows(f"select {columns} from {self.table(name)} {rest}")
        except DbtRuntimeError:
            self.roll_back()
            if self.exists(self.node(name)):
                raise
            raise InputError(f"the table labelcert_{name} has not been built; run `labelcert build` first") from None

    def select_items(self, name: str, item_ids: Iterable[str], columns: str = "*") -> list[Row]:
        batches = literals.lists(item_ids, self.dialect)
        return [row for batch in batches for row in self.select(name, f"where item_id in ({batch})", columns)]

    def rows(self, sql: str) -> list[Row]:
        return self._bridge.rows(sql)

    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        return self._bridge.stream(sql)

    def relation(self, name: str) -> Table:
        """One of the package's tables, as the engine reads it."""
        return Relation(self.table(name), lambda sql: self._bridge.fetch(sql)[1], self.dialect)

    def literal(self, value: Any) -> str:
        return self._bridge.literal(value)

    def quote(self, column: str) -> str:
        return str(self._adapter.quote(column))

    def column_names(self, relation: str) -> list[str]:
        return [
            column.name for column in self._adapter.get_column_schema_from_query(f"select * from {relation} limit 0")
        ]

    def values(self, name: str, rows: Sequence[Row]) -> str:
        """One query that returns the rows, with the columns of one of the package's tables."""
        return "\nunion all\n".join(self._selects_for(name, rows))

    @contextmanager
    def staged(self, name: str, rows: Sequence[Row]) -> Iterator[str]:
        """Like `values`, for any number of rows, so that one statement can write them all or none.

        Rows that are too many for a statement on BigQuery wait in a table, which expires if this process is killed.
        """
        selects = self._selects_for(name, rows)
        if self.dialect != "bigquery" or len(selects) == 1:
            yield "\nunion all\n".join(selects)
            return
        table = self.beside(name, f"labelcert_staged_{uuid.uuid4().hex}")
        expiry = "expiration_timestamp = timestamp_add(current_timestamp(), interval 1 hour)"
        try:
            self.commit(f"create table {table} options ({expiry}) as\n{selects[0]}")
            self.commit(*(f"insert into {table}\n{select}" for select in selects[1:]))
            yield f"select * from {table}"
        finally:
            with suppress(DbtRuntimeError):
                self.commit(f"drop table if exists {table}")

    def _selects_for(self, name: str, rows: Sequence[Row]) -> list[str]:
        return self.selects(rows, self.macro("_column_types", name=self.node(name).name))

    def selects(self, rows: Sequence[Row], types: Mapping[str, str]) -> list[str]:
        """Queries that return the rows between them."""
        return self._bridge.selects(rows, types) if rows else []

    def macro(self, macro: str, project: str = "labelcert", /, **arguments: Any) -> Any:
        try:
            return self._adapter.execute_macro(macro, project=project, kwargs=arguments)
        except DbtRuntimeError as error:
            if not error.msg.startswith(_REFUSAL):
                raise
            raise InputError(error.msg.removeprefix(_REFUSAL)) from None

    def check_ledgers(self) -> None:
        """Stop unless this release has built the project."""
        if not self._is_checked:
            self.select("int_plan", "limit 0")
            self.macro("_check_seals", names=["labelcert_imported_answers"])
            self._is_checked = True

    def hold_lock(self) -> None:
        """Keep builds and other writers out until `connected()` ends. A reader takes none, as a lease is a write."""
        if not self._writes:
            return
        seals = self.node("ledger_seals")
        try:
            self._bridge.hold_lock(seals.schema, seals.database)
        except DbtRuntimeError as error:
            self.select("ledger_seals", "limit 0")  # before the first build, a lease has no schema for its table
            raise InputError(error.msg.removeprefix(_REFUSAL)) from None

    def roll_back(self) -> None:
        """Make the connection usable after a statement has failed."""
        self._adapter.connections.rollback_if_open()
        if self.dialect == "postgres":  # a read begins a transaction in the driver that dbt knows nothing of
            self._adapter.connections.get_thread_connection().handle.rollback()

    def commit(self, *statements: str) -> None:
        """Run the statements in one transaction, where the warehouse has them."""
        for statement in statements:
            self._bridge.check_lock()
            self._adapter.execute(statement, auto_begin=True)
        self._adapter.commit_if_has_connection()
