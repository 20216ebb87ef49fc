"""How far into the order SQL must fetch each cell."""

import numpy as np

from labelcert.engine.keys import digest
from labelcert.engine.slot import Slot
from labelcert.engine.tallies import Frame
from labelcert.engine.trial import reach
from labelcert.frame import ORDER_SIZE, Ints
from labelcert.outcome import Row


def cell_cutoffs(frame: Frame, slots: list[Slot]) -> Ints:
    """The random number below which some slot needs each cell's items."""
    shares = [reach(slot, frame.cells) for slot in slots if not slot.contract.is_external]
    widest = np.max([np.zeros(len(frame.cells.items)), *shares], axis=0)
    return np.asarray(np.ceil(widest * ORDER_SIZE), dtype=np.int64)


def pool_key(frame: Frame, cutoffs: Ints) -> str:
    return digest(frame.record["content_key"], cutoffs.tolist())


def cutoff_rows(frame: Frame, slots: list[Slot]) -> list[Row]:
    """A row for each band with the cutoff of its typical cell, and one for each cell that needs more."""
    cells, cutoffs = frame.cells, cell_cutoffs(frame, slots)
    common = {"frame_id": frame.record["frame_id"], "pool_key": pool_key(frame, cutoffs)}
    spellings: dict[int, list[str]] = {}
    for spelling, code in frame.code_of_spelling.items():
        spellings.setdefault(code, []).append(spelling)
    rows = []
    for band in np.unique(cells.band).tolist():
        members = np.flatnonzero(cells.band == band)
        members = members[np.argsort(cutoffs[members], kind="stable")]
        items = cells.items[members].cumsum()
        # Fetching every cell as far as the median item's at most doubles the pool.
        typical = int(cutoffs[members[np.searchsorted(items, items[-1] / 2)]])
        rows.append(common | {"band": band, "cutoff": typical})
        rows += [
            common
            | {
                "band": band,
                "cutoff": int(cutoffs[cell]),
                "spelling": spelling,
                "segment": cells.segments[cells.segment[cell]],
                "weight_class": int(cells.weight_class[cell]),
                "earlier_class": int(cells.earlier_answers[cell]),
            }
            for cell in members[cutoffs[members] > typical]
            for spelling in spellings[cells.label[cell]]
        ]
    return rows


def plan_cutoffs(plan: list[Row], frames: dict[int, Frame]) -> list[Row]:
    slots = slots_by_frame(list(map(Slot.from_row, plan)))
    return [row for frame_id, frame in frames.items() for row in cutoff_rows(frame, slots[frame_id])]


def slots_by_frame(slots: list[Slot]) -> dict[int | None, list[Slot]]:
    by_frame: dict[int | None, list[Slot]] = {}
    for slot in slots:
        by_frame.setdefault(slot.frame_id, []).append(slot)
    return by_frame
