"""Rows as the command reads them from the warehouse."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from labelcert.cli.report import Row


def grouped(rows: Iterable[Row], *columns: str) -> defaultdict[Any, list[Row]]:
    """Rows by the value of one column, or by the tuple of several. A key without rows gives an empty list."""
    key, groups = itemgetter(*columns), defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups
