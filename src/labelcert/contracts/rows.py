"""Helpers for the functions that give a test's rows in a result table."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, cast

from labelcert.contracts.base import Kind, TableRows
from labelcert.contracts.outcome import Evidence, Parameters, RecordedTest, Row


def when_tested(rows: Callable[[RecordedTest, Kind, Evidence, Parameters], list[Row]]) -> TableRows:
    """Give no rows for a test that did not run. Otherwise call `rows` with the test and its parts."""

    @wraps(rows)
    def guarded(test: RecordedTest) -> list[Row]:
        if test.evidence is None or test.parameters is None:
            return []
        return rows(test, cast(Kind, test.contract), test.evidence, test.parameters)

    return guarded


def as_rows(columns: Mapping[str, Iterable[Any]]) -> list[Row]:
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
