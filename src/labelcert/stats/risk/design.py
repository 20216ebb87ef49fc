"""What the sequential test fixes before it reads an answer: its e-process, its boundaries, and where its level starts.

Thresholds are tested from strict to liberal, and one that passes hands its level on to the next. A start is a threshold
that has some level of its own, so that the sequence can resume there after a failure.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from labelcert.stats.frame import Floats
from labelcert.stats.risk.boundary import boundaries
from labelcert.stats.risk.e_process import EProcess, TargetShare
from labelcert.stats.risk.previous import PreviousCertificate
from labelcert.stats.risk.spending import Spending
from labelcert.stats.risk.thresholds import ThresholdGrid

MAX_ANSWERED = 0.5
"""The planner asks for no more than this share of the order. Beyond it, `EProcess.spare_limit` gets stricter."""

_SIZES = np.geomspace(1, 1e7, 240)
"""The sample sizes at which forecasts compute the error rate that passes. They interpolate between these."""

_MIN_UNSAMPLED = 1e-3
"""Keeps the forecast for a sample of every item from dividing by 0."""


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
    spending: Spending
    starts: Floats
    """The level that each threshold starts with."""
    is_testable: bool
    """Whether a flawless model would pass and still leave unanswered items to keep."""
    previous: PreviousThreshold | None

    def allowed_errors(
        self, sample_size: Floats, items: ArrayLike, level: float, target_share: TargetShare = 1
    ) -> Floats:
        """About the most errors with which a sample passes at `level`. For forecasts only.

        A sample of n out of N items may come nearer to the target than n draws with replacement, by √(1 - n / N). A
        test at a share of the target needs about as many more draws.
        """
        unsampled, error = np.maximum(1 - sample_size / np.asarray(items), _MIN_UNSAMPLED), self.e_process.error
        rate = np.interp(target_share * sample_size, _SIZES, _passing_rates(self.e_process, self.spending, level))
        allowed = target_share * sample_size * (error - (error - rate) * np.sqrt(unsampled))
        return np.asarray(np.minimum(allowed, self.e_process.spare_limit(sample_size, items, target_share)))


def design_for(
    grid: ThresholdGrid, error: float, level: float, spending: Spending, certificate: PreviousCertificate | None = None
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
    for coverage, share in spending.later_starts if previous else spending.starts:
        fits = (items >= coverage * whole) & (flawless >= -np.log(level * share))
        starts[fits.argmax() if fits.any() else -1] += level * share
    return SequentialDesign(e_process, spending, starts, bool(flawless[-1] >= -np.log(level)), previous)


@lru_cache(maxsize=1024)
def _passing_rates(e_process: EProcess, spending: Spending, level: float) -> Floats:
    rates = e_process.error_rates(_SIZES, level * spending.anytime_share)
    if not spending.margins:
        return rates
    planned = boundaries(e_process.error, spending.margins).error_rates(_SIZES, level * (1 - spending.anytime_share))
    return np.asarray(np.maximum(rates, planned))
