"""How far into the order SQL must fetch each cell."""

from functools import partial
from typing import NamedTuple

import numpy as np

from labelcert.contracts import Contract
from labelcert.engine.frames import FramePart, joined, planned_parts
from labelcert.engine.keys import digest
from labelcert.engine.planned_test import PlannedTest, read_plan
from labelcert.engine.records import Cutoff
from labelcert.engine.session import Session, Table
from labelcert.engine.spellings import Vocabulary
from labelcert.stats.frame import ORDER_SIZE, Floats, Ints

_Need = tuple[Contract, int, tuple[FramePart, ...]]
"""A contract's sample of some size, from some parts together."""


class Depths(NamedTuple):
    pool_key: str
    cutoff: Ints
    """For each cell, the random number below which some test needs its items."""

    def holds_some_item(self, part: FramePart) -> bool:
        """But for a chance under 1e-9. The pool of a small part may well be empty."""
        return bool(np.prod((1 - self.cutoff / ORDER_SIZE) ** part.cells.items) < 1e-9)


def plan_cutoffs(session: Session, *, plan: Table, vocabulary: Table, frames: Table, cells: Table) -> list[Cutoff]:
    """The rows of `labelcert_int_cutoffs`."""
    tests = read_plan(plan)
    parts, cutoffs = planned_parts(session, tests, frames, cells, Vocabulary(session.settings, vocabulary)), []
    for frame_id, depths in depths_of(session, parts, tests).items():
        cutoffs += session.cache.get(
            ("cutoffs", parts[frame_id], depths.pool_key), partial(_cutoffs, parts[frame_id], depths)
        )
    return cutoffs


def depths_of(session: Session, parts: dict[int, FramePart], tests: list[PlannedTest]) -> dict[int, Depths]:
    """For each part, as far as any test needs it.

    A part of a pooled window is fetched as if it were tested alone. That is never less than a window needs of it, and
    stays the same as the window moves. So is one whose probabilities an earlier look may have read.
    """
    needs: dict[int, set[_Need]] = {frame_id: set() for frame_id in parts}
    for test in tests:
        if not test.contract.is_external and test.purpose != "window" and parts.keys() >= set(test.frame_ids):
            own = [parts[frame_id] for frame_id in (*test.frame_ids, *test.window_parts)]
            for part in own:
                together = (part,) if test.contract.pools_window or test.contract.reads_probabilities else tuple(own)
                needs[part.header.frame_id].add((test.contract, test.sample_size, together))

    def fractions(part: FramePart, need: _Need) -> Floats:
        contract, size, together = need
        cells = joined(session, together).cells
        whole = session.cache.get(("fractions", *need), partial(contract.sampling_fractions, cells, size))
        first = sum(len(each.cells.items) for each in together[: together.index(part)])
        return whole[first : first + len(part.cells.items)]

    def work_out(part: FramePart) -> Depths:
        deepest = np.max(
            [np.zeros(len(part.cells.items)), *(fractions(part, need) for need in needs[part.header.frame_id])], axis=0
        )
        cutoff = np.ceil(deepest * ORDER_SIZE).astype(np.int64)
        return Depths(digest(part.header.content_key, part.label_keys, cutoff.tolist()), cutoff)

    return {
        frame_id: session.cache.get(("depths", part, frozenset(needs[frame_id])), partial(work_out, part))
        for frame_id, part in parts.items()
    }


def _cutoffs(frame: FramePart, depths: Depths) -> list[Cutoff]:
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
                int(cells.subgroup[cell]),
            )
            for cell in members[cutoff[members] > typical]
            for spelling in spellings[cells.label[cell]]
        ]
    return rows
