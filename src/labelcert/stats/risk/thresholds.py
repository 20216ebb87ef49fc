"""A frame's candidate thresholds, from strict to liberal."""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.frame import (
    NO_LABEL,
    TIE_PIECES,
    Bools,
    Cells,
    Floats,
    Ints,
    sampling_fraction,
)

FULLY_SAMPLED_LABELS = 8
"""With `per_class`, this many of the largest labels get the whole sample size, and the r-th largest gets this / r of
it. That keeps the pool small where there are many labels. It bears on cost only, never on validity."""


@dataclass(frozen=True, eq=False)
class ThresholdGrid:
    """The thresholds of all machine labels together, or of one under `per_class`. No answer bears on them.

    An item's index is that of the strictest threshold which keeps it. The items with one index form a band.
    """

    label: str | None
    cells: Ints
    """The frame's cells that are tested on this grid."""
    cell_index: Ints
    """For each of those, the index of its items."""
    thresholds: Floats
    tie_pieces: Ints
    """In a frame that splits ties, thresholds repeat, and each keeps this many pieces of the tie that it lies at."""
    items: Ints
    """How many tested items lie at or above each threshold."""
    covered: Ints
    """The same with the known items, which count towards coverage."""
    max_size: int
    """The most items that one threshold's test reads."""
    fractions: Floats
    """Each band's sampling fraction: the share of the random order that is read."""
    is_planned: bool
    """Whether the planner may ask for more than a uniform sample."""

    def __len__(self) -> int:
        return len(self.items)

    @property
    def size(self) -> int:
        return int(self.items[-1])

    @property
    def band_items(self) -> Ints:
        return np.diff(self.items, prepend=0)

    def index_of(self, threshold: float) -> int:
        """The index of the most liberal threshold that keeps nothing below `threshold`, or -1."""
        return int(np.count_nonzero(self.thresholds >= threshold)) - 1


def threshold_grids(
    cells: Cells,
    is_known: Bools,
    sample_size: int,
    *,
    error: float,
    confidence: float,
    per_class: bool,
    is_planned: bool,
    samples_all_labels: bool = False,
) -> list[ThresholdGrid]:
    """One grid, or one per machine label with the largest first. Abstentions and known items are left out.

    Unless the sample `is_planned`, it is uniform.
    """
    labelled = np.flatnonzero((cells.label != NO_LABEL) & ~is_known)
    if not len(labelled):
        return []
    labelled = labelled[np.argsort(cells.label[labelled], kind="stable")]
    codes, first = np.unique(cells.label[labelled], return_index=True)
    groups = np.split(labelled, first[1:]) if per_class else [labelled]
    names = [cells.labels[code] for code in codes] if per_class else [None]
    sizes = np.array([cells.items[group].sum() for group in groups])
    uniform = float(sampling_fraction(sample_size, sizes.sum()))
    # The answers that even a model without errors needs to pass.
    least_to_pass = np.log((1 - confidence) / len(groups)) / np.log1p(-error)
    values = np.r_[cells.cuts, -np.inf]
    steps = np.minimum(cells.band, len(cells.cuts)) * (TIE_PIECES + 1) + cells.subgroup
    grids = []
    for rank, number in enumerate(np.argsort(-sizes, kind="stable"), start=1):
        group = groups[number]
        own, index = np.unique(steps[group], return_inverse=True)
        items = np.bincount(index, cells.items[group]).astype(np.int64).cumsum()
        depth = sample_size if samples_all_labels else min(sample_size, sample_size * FULLY_SAMPLED_LABELS // rank)
        is_aimed = is_planned and depth >= min(sample_size, least_to_pass)
        shares = np.maximum(sampling_fraction(depth * is_aimed, items), uniform)
        known = is_known & (cells.label == codes[number] if per_class else cells.label != NO_LABEL)
        covered = items + np.bincount(steps[known], cells.items[known], own[-1] + 1).cumsum().astype(np.int64)[own]
        bands, pieces = np.divmod(own, TIE_PIECES + 1)
        grids.append(
            ThresholdGrid(
                names[number], group, index, values[bands], pieces, items, covered, sample_size, shares, is_aimed
            )
        )
    return grids
