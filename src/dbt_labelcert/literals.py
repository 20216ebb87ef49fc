"""Python rows as SQL text. Users' text reaches SQL through this module alone."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

STATEMENT_BYTES = 900_000
"""BigQuery refuses statements over a megabyte."""

STATEMENT_ROWS = 10_000


def literal(value: Any, dialect: str) -> str:
    if value is None:
        return "null"
    if isinstance(value, str):
        return _quoted(value, dialect)
    if isinstance(value, datetime):
        return f"'{_moment(value)}'"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError(f"{value} cannot be stored")
        digits = repr(float(value))
        if dialect == "snowflake":  # it reads any number that fits as a decimal, and rounds a column to one scale
            return f"cast('{digits}' as double)"
        return digits if "e" in digits else f"{digits}e0"  # without an exponent it is read as a decimal
    return f"{value:d}"


def _moment(value: datetime) -> str:
    return value.strftime("%Y-%m-%d %H:%M:%S")


def _quoted(value: str, dialect: str) -> str:
    if dialect in ("duckdb", "postgres"):  # standard SQL, which spares each build the import below
        return "'" + value.replace("'", "''") + "'"
    from sqlglot import exp

    quoted = str(exp.Literal.string(value).sql(dialect))
    # Spark substitutes ${name} even inside a string.
    return quoted.replace("${", "$\\u007b") if dialect in ("spark", "databricks") else quoted


def selects(rows: Sequence[Mapping[str, Any]], types: Mapping[str, str], dialect: str) -> Iterator[str]:
    """Queries that together return the rows, with the given columns and types. A missing key is NULL."""
    shapes: dict[tuple[str, ...], list[Mapping[str, Any]]] = {}
    for row in rows:
        shapes.setdefault(tuple(row), []).append(row)
    queries = []
    for keys, alike in shapes.items():
        present = {name: kind for name, kind in types.items() if name in keys}
        columns = ", ".join(
            f"cast({name if name in keys else 'null'} as {kind}) as {name}" for name, kind in types.items()
        )
        queries += [f"select {columns} from {table}" for table in _tables(alike, present, dialect)]
    return ("\nunion all\n".join(batch) for batch in _batches(queries))


def _tables(rows: Sequence[Mapping[str, Any]], types: Mapping[str, str], dialect: str) -> Iterator[str]:
    if dialect == "duckdb":  # it reads JSON some ten times faster than as many literals
        shape = literal(json.dumps([dict(types)]), dialect)
        for start in range(0, len(rows), STATEMENT_ROWS):
            chunk = [{name: row[name] for name in types} for row in rows[start : start + STATEMENT_ROWS]]
            text = json.dumps(chunk, allow_nan=False, default=_moment)
            yield f"(select unnest(from_json_strict({_quoted(text, dialect)}, {shape}), recursive := true))"
        return
    fields = ", ".join(f"{name} {kind}" for name, kind in types.items())
    for batch in _batches("(" + ", ".join([literal(row[name], dialect) for name in types]) + ")" for row in rows):
        body = ",\n".join(batch)
        if dialect == "bigquery":
            yield f"unnest(array<struct<{fields}>>[\n{body}])"
        else:
            yield f"(values\n{body}) as literal_rows ({', '.join(types)})"


def lists(values: Iterable[Any], dialect: str) -> list[str]:
    """Lists for `in (...)` that hold each distinct value once, and fit in a statement each."""
    return [", ".join(batch) for batch in _batches(sorted(literal(value, dialect) for value in set(values)))]


def _batches(parts: Iterable[str]) -> Iterator[list[str]]:
    """The parts in order, as many at a time as fit in a statement."""
    batch: list[str] = []
    size = 0
    for part in parts:
        length = len(part.encode()) + 2
        if batch and (size + length > STATEMENT_BYTES or len(batch) == STATEMENT_ROWS):
            yield batch
            batch, size = [], 0
        batch.append(part)
        size += length
    if batch:
        yield batch


def band_of(value: str, cuts: Sequence[float], dialect: str) -> str:
    """SQL for the number of falling `cuts` above a value, as a binary search. Its twin is `grid.band_of`."""

    def search(first: int, last: int) -> str:
        if first == last:
            return str(first)
        middle = (first + last) // 2
        cut = literal(cuts[middle], dialect)
        return f"case when {value} >= {cut} then {search(first, middle)} else {search(middle + 1, last)} end"

    return f"case when {value} is null then {len(cuts) + 1} else {search(0, len(cuts))} end"
