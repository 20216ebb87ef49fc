"""Small tools for lists of records."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, TypeVar

T = TypeVar("T")


def by(records: Iterable[T], *fields: str) -> defaultdict[Any, list[T]]:
    """Records by the value of one field, or by the tuple of several. A key without records gives an empty list."""
    key, groups = attrgetter(*fields), defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return groups


def next_number(numbers: Iterable[int]) -> int:
    return max(numbers, default=0) + 1
