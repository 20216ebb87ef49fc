"""Digests and orderings that stored samples rest on. Changing one changes the ledger format."""

import hashlib
import json
import re
from typing import Any


def digest(*parts: Any) -> str:
    """13 hexadecimal digits that stand for the parts."""
    return _md5(json.dumps(parts, sort_keys=True))


def random_number(salt: str, item_id: str) -> int:
    """An item's place in the order. The macro `_random_number` is its twin in SQL."""
    return int(_md5(f"{salt}:{item_id}"), 16)


def period_order(period: str) -> list[Any]:
    """A sort key under which dates are in order, and week 9 comes before week 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", period))]


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()[:13]
