"""What the sequential test fixes before it reads an answer: its e-process, and where its level starts.

Thresholds are tested from strict to liberal, and one that passes hands its level on to the next. A start is a threshold
that has some level of its own, so that the sequence can resume there after a failure.
"""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.frame import Floats
from labelcert.stats.risk.e_process import EProcess
from labelcert.stats.risk.previous import PreviousCertificate
from labelcert.stats.risk.thresholds import ThresholdGrid

STARTS = {0.06: 0.04, 0.2: 0.33, 0.5: 0.45, 1.0: 0.18}
"""By coverage, the share of the level that starts at the first threshold with that coverage. Any shares that sum to 1
are valid. These were chosen by simulation, and bear on cost only."""

LATER_STARTS = {0.25: 0.1, 0.75: 0.75, 1.0: 0.15}
"""The same in a later period, with coverage as a share of the previous certificate's."""

MAX_ANSWERED = 0.5
"""The planner asks for no more than this share of the order. Beyond it, `EProcess.spare_limit` gets stricter."""


@dataclass(frozen=True)
class PreviousThreshold:
    """The previous certificate's threshold as an index on this grid, with the sample that certified it."""

    index: int
    sample_size: int
    errors: int


@dataclass(frozen=True, eq=False)
class SequentialDesign:
    """The sequential test of one grid."""

    e_process: EProcess
    starts: Floats
    """The level that each threshold starts with."""
    is_testable: bool
    """Whether a flawless model would pass and still leave unanswered items to keep."""
    previous: PreviousThreshold | None


def design_for(
    grid: ThresholdGrid, error: float, level: float, certificate: PreviousCertificate | None = None
) -> SequentialDesign:
    """Place the starts. One with too few items to pass moves on to the first threshold that could."""
    e_process, previous, items = EProcess(error, level), None, grid.items
    kept = certificate.of(grid.label) if certificate else None
    if kept and (index := grid.index_of(kept.threshold)) >= 0:
        e_process, previous = (
            e_process.after(kept.sample_size, kept.errors),
            PreviousThreshold(index, kept.sample_size, kept.errors),
        )
    most = np.floor(items * MAX_ANSWERED)
    flawless = e_process.log_evidence(most, 0, items) * (e_process.spare_limit(most, items) >= 0)
    whole = items[previous.index if previous else -1]
    starts = np.zeros(len(items))
    for coverage, share in (LATER_STARTS if previous else STARTS).items():
        fits = (items >= coverage * whole) & (flawless >= -np.log(level * share))
        starts[fits.argmax() if fits.any() else -1] += level * share
    return SequentialDesign(e_process, starts, bool(flawless[-1] >= -np.log(level)), previous)
