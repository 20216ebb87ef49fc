"""The items that SQL fetched from a part, before any answer is put beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import attrgetter

import numpy as np

from labelcert.engine.frames import FramePart
from labelcert.engine.grouping import by
from labelcert.engine.records import PoolItem, SampledItem
from labelcert.engine.session import Session, Table
from labelcert.stats.frame import NO_LABEL, Ints, Pool

ERASED = "labelcert-erased-"
"""How the macro `erase` renames an item. Nobody can answer it, so it stays unresolved."""


@dataclass(frozen=True, eq=False)
class FetchedPool:
    frame: FramePart
    items: list[PoolItem]
    """In the frame's order."""

    @cached_property
    def blank(self) -> Pool:
        return blank_pool(self.items, self.frame.cells_of(self.items))

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {item.item_id: row for row, item in enumerate(self.items)}


def blank_pool(items: Sequence[PoolItem | SampledItem], cell: Ints) -> Pool:
    return Pool(
        labels=(),
        item_id=np.array([item.item_id for item in items], dtype=object),
        random_number=np.array([item.random_number for item in items], dtype=np.int64),
        cell=cell,
        confidence=np.array([item.confidence for item in items], dtype=float),
        weight=np.array([1 if item.weight is None else item.weight for item in items], dtype=float),
        human=np.full(len(items), NO_LABEL),
        closed=np.array([item.item_id.startswith(ERASED) for item in items], dtype=bool),
        inclusion_probability=np.full(len(items), np.nan),
        missing=np.zeros(len(items), dtype=bool),
    )


def fetch_pools(session: Session, frames: Mapping[str, FramePart], pool: Table) -> dict[str, FetchedPool]:
    """`frames` has the part of each pool key. The pool of an external sample grows, so it is read afresh."""
    keys = {
        name: ("pool", frame, name, pool if name == frame.header.content_key else None)
        for name, frame in frames.items()
    }
    items = pool.where(pool_key=[name for name, key in keys.items() if key not in session.cache]).records(PoolItem)
    fetched = by(sorted(items, key=attrgetter("random_number", "item_id")), "pool_key")
    return {
        name: session.cache.get(key, partial(FetchedPool, frames[name], fetched[name])) for name, key in keys.items()
    }
