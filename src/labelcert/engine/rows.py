"""Small tools for lists of rows."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from labelcert.outcome import Row


def grouped(rows: Iterable[Row], *columns: str) -> defaultdict[Any, list[Row]]:
    """Rows by the value of one column, or by the tuple of several. A key without rows gives an empty list."""
    key, groups = itemgetter(*columns), defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def missing_from(ledger: list[Row], rows: list[Row], *columns: str) -> list[Row]:
    """The rows whose key the ledger does not hold yet."""
    key = itemgetter(*columns)
    held = set(map(key, ledger))
    return [row for row in rows if key(row) not in held]


def next_number(rows: Iterable[Row], column: str) -> int:
    return int(max((row[column] for row in rows), default=0)) + 1
