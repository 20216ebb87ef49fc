"""A bundle's frozen items, read a stretch of the order at a time, so that memory does not grow with them."""

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from labelcert.cli.bundle.archive import BadBundle
from labelcert.cli.bundle.scratch import Scratch
from labelcert.engine.keys import random_numbers
from labelcert.engine.ledgers import FrameRecord
from labelcert.engine.pools import ERASED
from labelcert.engine.records import CellTally
from labelcert.memory.columns import coded
from labelcert.memory.frame_items import BandedFrame, FrameItems
from labelcert.memory.predictions import ItemIds, MachineLabels
from labelcert.stats.frame import NOT_ANSWERED, ORDER_SIZE

STRETCH_ITEMS = 250_000

_COLUMNS = f"""
    item_id, label, coalesce(confidence, 'nan') as confidence, random_number, coalesce(segment, 'all') as segment,
    coalesce(weight, 'nan') as weight, coalesce(earlier_answers, {NOT_ANSWERED}) as earlier, coalesce(votes, 0) as votes
"""


class Stretch(NamedTuple):
    """Some of a frame's items."""

    frame: BandedFrame
    ids: ItemIds


class FrozenItems:
    """The view `items` of the scratch database."""

    def __init__(self, scratch: Scratch, frames: list[FrameRecord]) -> None:
        self._scratch, self.erased = scratch, 0
        counts = dict(scratch.rows("select frame_id, count(*) from items group by frame_id"))
        if counts != {frame.frame_id: frame.item_count for frame in frames}:
            raise BadBundle("Its frames do not hold the numbers of items that were frozen.")
        for (item,) in scratch.rows("select item_id from items group by frame_id, item_id having count(*) > 1 limit 1"):
            raise BadBundle(f"A frame holds the item {item!r} twice.")

    def stretches(self, frame: FrameRecord, below: int = ORDER_SIZE) -> Iterator[Stretch]:
        step = math.ceil(ORDER_SIZE / math.ceil(frame.item_count / STRETCH_ITEMS))
        for first in range(0, below, step):
            yield from self._read(frame, f"random_number between {first} and {min(first + step, below) - 1}")

    def answered(self, frame: FrameRecord) -> Iterator[Stretch]:
        """One stretch of the items that people have labelled, if there are any."""
        return self._read(frame, "item_id in (select item_id from answers union select item_id from other_labels)")

    def tallies(self, frame: FrameRecord) -> list[CellTally]:
        """It also works out each item's place in the order again."""
        cells: dict[tuple[object, ...], CellTally] = {}
        for stretch in self.stretches(frame):
            ids = stretch.ids.texts
            for item in ids[random_numbers(frame.salt, ids.tolist()) != stretch.frame.items.random_number]:
                if not item.startswith(ERASED):
                    raise BadBundle(f"The item {item!r} is not at its place in the random order.")
                self.erased += 1
            for tally in stretch.frame.tallies():
                key = tally[:-4]
                cells[key] = _added(cells[key], tally) if key in cells else tally
        return list(cells.values())

    def _read(self, frame: FrameRecord, condition: str) -> Iterator[Stretch]:
        query = f"select {_COLUMNS} from items where frame_id = {frame.frame_id} and {condition}"
        found = {name: np.asarray(each) for name, each in self._scratch.database.execute(query).fetchnumpy().items()}
        if size := len(found["item_id"]):
            labels = MachineLabels(np.arange(size), coded(found["label"].tolist()), found["confidence"])
            weight = None if np.isnan(found["weight"]).all() else found["weight"]
            segment = coded(found["segment"].tolist())
            items = FrameItems(labels, found["random_number"], segment, weight, found["earlier"], found["votes"])
            yield Stretch(BandedFrame(frame, items), ItemIds(dict(zip(found["item_id"].tolist(), count()))))


def _added(one: CellTally, other: CellTally) -> CellTally:
    """A cell's items all have a confidence or none has, and likewise a weight."""
    both = one._replace(item_count=one.item_count + other.item_count)
    if one.weight is not None and other.weight is not None:
        both = both._replace(weight=one.weight + other.weight)
    if ends := [end for each in (one, other) for end in (each.lowest, each.highest) if end is not None]:
        both = both._replace(lowest=min(ends), highest=max(ends))
    return both
