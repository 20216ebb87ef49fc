"""One-shot Learn-then-Test (Angelopoulos et al., arXiv:2110.01052): exact binomial tests in one fixed sequence."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import special

from benchmarks.peers import LEVEL
from labelcert.stats.frame import Bools, Floats, Ints

THRESHOLDS = 50


class Grid:
    """Thresholds at even quantiles of the confidence, the strictest first."""

    def __init__(self, confidence: Floats) -> None:
        quantiles = np.quantile(confidence, np.arange(THRESHOLDS) / THRESHOLDS, method="higher")
        self.thresholds = np.unique(quantiles)[::-1]
        self.band = np.searchsorted(-self.thresholds, -confidence)
        """Each item's strictest threshold that keeps it."""
        self.coverage = self.tally(np.arange(len(confidence))) / len(confidence)

    def tally(self, items: Ints) -> Ints:
        """How many of these items each threshold keeps."""
        return np.bincount(self.band[items], minlength=len(self.thresholds)).cumsum()


def by_sample_size(multiple: float, grid: Grid, sample: Ints, error: float) -> int:
    """The strictest threshold with `multiple` times the sampled items that would pass it if none were wrong."""
    enough = multiple * np.log(LEVEL) / np.log1p(-error)
    return min(int(np.searchsorted(grid.tally(sample), enough)), len(grid.thresholds) - 1)


def by_coverage(share: float, grid: Grid, sample: Ints, error: float) -> int:
    return int(np.searchsorted(grid.coverage, share))


Start = Callable[[Grid, Ints, float], int]
STARTS: dict[str, Start] = {
    **{
        f"start at {multiple} × a flawless sample": partial(by_sample_size, multiple) for multiple in (1, 2, 3, 4, 6, 8)
    },
    **{f"start at coverage {share}": partial(by_coverage, share) for share in (0.1, 0.2, 0.3, 0.4)},
}
"""Where the sequence begins. None of them reads an answer."""


def certify(start: Start, grid: Grid, wrong: Bools, error: float, sample: Ints) -> float:
    """The coverage that a uniform sample certifies."""
    first = start(grid, sample, error)
    p_values = special.bdtr(grid.tally(sample[wrong[sample]]), grid.tally(sample), error)
    passed = int(np.logical_and.accumulate(p_values[first:] <= LEVEL).sum())
    return float(grid.coverage[first + passed - 1]) if passed else 0.0


SETTINGS = {name: partial(certify, start) for name, start in STARTS.items()}
