"""How far into the order SQL must fetch each cell."""

from typing import NamedTuple

import numpy as np

from labelcert.engine.frames import Frame, planned_frames
from labelcert.engine.grouping import by
from labelcert.engine.keys import digest
from labelcert.engine.planned_test import PlannedTest, read_plan
from labelcert.engine.records import Cutoff
from labelcert.engine.session import Session, Table
from labelcert.engine.spellings import Vocabulary
from labelcert.stats.frame import ORDER_SIZE, Ints


class Depths(NamedTuple):
    pool_key: str
    cutoff: Ints
    """For each cell, the random number below which some test needs its items."""


def plan_cutoffs(session: Session, *, plan: Table, vocabulary: Table, frames: Table, cells: Table) -> list[Cutoff]:
    """The rows of `labelcert_int_cutoffs`."""
    tests = read_plan(plan)
    loaded = planned_frames(session, tests, frames, cells, Vocabulary(session.settings, vocabulary))
    served, cutoffs = by(tests, "frame_id"), []
    for frame_id, frame in loaded.items():
        depths = depths_of(session, frame, served[frame_id])
        cutoffs += session.cache.get(("cutoffs", frame, depths.pool_key), lambda: _cutoffs(frame, depths))  # noqa: B023
    return cutoffs


def depths_of(session: Session, frame: Frame, tests: list[PlannedTest]) -> Depths:
    """`tests` are all that the frame serves."""
    needs = frozenset((test.contract, test.sample_size) for test in tests if not test.contract.is_external)

    def work_out() -> Depths:
        fractions = [contract.sampling_fractions(frame.cells, size) for contract, size in needs]
        cutoff = np.ceil(np.max([np.zeros(len(frame.cells.items)), *fractions], axis=0) * ORDER_SIZE).astype(np.int64)
        return Depths(digest(frame.header.content_key, frame.label_keys, cutoff.tolist()), cutoff)

    return session.cache.get(("depths", frame, needs), work_out)


def _cutoffs(frame: Frame, depths: Depths) -> list[Cutoff]:
    """A row for each band with the cutoff of its typical cell, and one for each cell that needs more."""
    cells, cutoff, names = frame.cells, depths.cutoff, (frame.header.frame_id, depths.pool_key)
    spellings: dict[int, list[str]] = {}
    for spelling, code in frame.code_of_spelling.items():
        spellings.setdefault(code, []).append(spelling)
    rows = []
    for band in np.unique(cells.band).tolist():
        members = np.flatnonzero(cells.band == band)
        members = members[np.argsort(cutoff[members], kind="stable")]
        items = cells.items[members].cumsum()
        # Fetching every cell as far as the median item's at most doubles the pool.
        typical = int(cutoff[members[np.searchsorted(items, items[-1] / 2)]])
        rows.append(Cutoff(*names, band, typical))
        rows += [
            Cutoff(
                *names,
                band,
                int(cutoff[cell]),
                spelling,
                cells.segments[cells.segment[cell]],
                int(cells.weight_class[cell]),
                int(cells.earlier_answers[cell]),
            )
            for cell in members[cutoff[members] > typical]
            for spelling in spellings[cells.label[cell]]
        ]
    return rows
