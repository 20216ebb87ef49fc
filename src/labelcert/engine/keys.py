"""Digests and orderings that stored samples rest on. Changing one changes the ledger format."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import md5
from typing import Any

import numpy as np

from labelcert.contracts import Contract
from labelcert.stats.frame import Ints

_IN_EVERY_KEY = {
    "kind": None, "confidence": 0.9, "sample": "queue", "annotators_per_item": 1, "sample_size": None, "error": 0.1,
    "method": "sequential", "per_class": False, "design": "stratified", "labels": (), "score_range": None,
    "margin": 0.1, "scoring": "accuracy", "fdr": None, "max_distance": 1.0,
}  # fmt: skip
"""Stored keys digest these names, with these values for a kind that lacks the setting. Never add to them."""


def digest(*parts: Any) -> str:
    """13 hexadecimal digits that stand for the parts."""
    return _md5(json.dumps(parts, sort_keys=True))


def key_of_test(contract: Contract, frame_id: int, left_out: tuple[str, ...], aliases: Mapping[str, str]) -> str:
    """Equal for tests that are one and the same chance to pass, whatever their contracts are called.

    A later setting counts only where it differs from its default, so adding one changes no stored key.
    """
    fields = type(contract).model_fields
    own = {
        name: value
        for name, value in contract.test_settings().items()
        if name in _IN_EVERY_KEY or value != fields[name].default
    }
    later_tiers = contract.source[1:]
    return digest(frame_id, _IN_EVERY_KEY | own, later_tiers, sorted(left_out), *([dict(aliases)] if aliases else []))


def key_with_parts(key: str, frame_ids: Sequence[int]) -> str:
    """The key of the test that reads further parts than the one of `key`."""
    return digest(key, frame_ids) if frame_ids else key


def random_number(salt: str, item_id: str) -> int:
    """An item's place in the order. The macro `_random_number` is its twin in SQL."""
    return int(_md5(f"{salt}:{item_id}"), 16)


def random_numbers(salt: str, item_ids: Iterable[str]) -> Ints:
    """`random_number` for many items.

    >>> int(random_numbers("salt", ["007"])[0]) == random_number("salt", "007")
    True
    """
    start, digests = md5(f"{salt}:".encode(), usedforsecurity=False), bytearray()
    for item_id in item_ids:
        state = start.copy()
        state.update(item_id.encode())
        digests += state.digest()
    return np.asarray(np.frombuffer(digests, ">u8")[::2] >> 12, dtype=np.int64)


@lru_cache(maxsize=4096)
def period_order(period: str) -> tuple[Any, ...]:
    """A sort key under which dates are in order, and week 9 comes before week 10."""
    return tuple(int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", period)))


def _md5(text: str) -> str:
    return md5(text.encode(), usedforsecurity=False).hexdigest()[:13]
