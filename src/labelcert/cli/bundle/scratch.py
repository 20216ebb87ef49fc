"""A temporary folder with a database of its own, which holds what is too large for memory."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args, get_type_hints

import duckdb

BATCH_ROWS = 100_000

_TYPES = {str: "varchar", int: "bigint", float: "double", bool: "boolean"}
_SETTINGS: dict[str, Any] = {"memory_limit": "600MB", "threads": 2, "autoinstall_known_extensions": False}


@dataclass(frozen=True)
class Scratch:
    folder: Path
    database: duckdb.DuckDBPyConnection

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        return self.database.execute(sql, parameters).fetchall()

    def load(self, name: str, record: Any, rows: Iterable[Sequence[Any]]) -> None:
        """Make a table with a record's fields. Each column goes in as JSON, which is far quicker than row by row."""
        types, remaining = _column_types(record), iter(rows)
        self.rows(f"create or replace table {name} ({', '.join(map(' '.join, types.items()))})")
        columns = ", ".join(f"""unnest(from_json_strict(?, '["{kind}"]'))""" for kind in types.values())
        while batch := list(islice(remaining, BATCH_ROWS)):
            self.rows(f"insert into {name} select {columns}", *map(json.dumps, zip(*batch, strict=True)))

    def save(self, query: str, file: str) -> None:
        (path := self.folder / file).parent.mkdir(exist_ok=True)
        self.database.sql(query).write_parquet(str(path), compression="zstd")

    def open(self, name: str, record: Any, file: str) -> list[str]:
        """Make a view of a file, and return those of the record's fields that it has."""
        table = self.database.read_parquet(str(self.folder / file))
        types = {column: kind for column, kind in _column_types(record).items() if column in table.columns}
        table.project(", ".join(f"cast({each} as {kind}) as {each}" for each, kind in types.items())).create_view(name)
        return list(types)


@contextmanager
def scratch_space() -> Iterator[Scratch]:
    with (
        TemporaryDirectory(prefix="labelcert-") as folder,
        duckdb.connect(str(Path(folder, "scratch.duckdb")), config=_SETTINGS) as database,
    ):
        database.execute("set enable_progress_bar = false")
        yield Scratch(Path(folder), database)


def _column_types(record: Any) -> dict[str, str]:
    return {name: _TYPES[(*get_args(kind), kind)[0]] for name, kind in get_type_hints(record).items()}
