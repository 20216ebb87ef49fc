"""The items sampled so far, with the inclusion probabilities that undo the planner's uneven sampling."""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.frame import Cells, Ints, Pool, Sample
from labelcert.stats.risk.ordered_sample import OrderedSample

MIN_FOR_OWN_STRATA = 20
"""Under `per_class`, labels with fewer sampled items share their strata. No test reads the strata."""


@dataclass(frozen=True)
class Stratum:
    """The items with low <= confidence < high. An end of None is open."""

    label: str | None
    """The machine label, or None for all the labels that have no strata of their own."""
    low: float | None
    high: float | None


def _closed_prefixes(sample: OrderedSample) -> Ints:
    """The pool rows that come before the first open row of their band."""
    first_open = np.full(len(sample.grid), len(sample.rows))
    waiting = np.flatnonzero(~sample.closed)
    np.minimum.at(first_open, sample.index[waiting], waiting)
    return sample.rows[np.arange(len(sample.rows)) < first_open[sample.index]]


def uniform_sample(samples: list[OrderedSample], rows: Ints) -> Sample:
    """One stratum of every tested item."""
    if not len(rows):
        return Sample()
    probability = len(rows) / sum(sample.grid.size for sample in samples)
    return Sample(rows, np.zeros(len(rows), dtype=np.int64), np.full(len(rows), probability))


def stratified_sample(cells: Cells, pool: Pool, samples: list[OrderedSample]) -> tuple[Sample, list[Stratum]]:
    """A stratum is a confidence band, with the nearest bands that hold no sampled item."""
    prefixes = [_closed_prefixes(sample) for sample in samples]
    rows = np.sort(np.concatenate(prefixes))
    if not len(rows):
        return Sample(), []
    counts = np.array([len(prefix) for prefix in prefixes])
    shared = counts < MIN_FOR_OWN_STRATA
    if shared.any() and not counts[shared].any():
        shared[np.where(shared, len(pool) + 1, counts).argmin()] = True
    groups = [
        (sample.grid.label, sample.grid.cells) for sample, joins in zip(samples, shared, strict=True) if not joins
    ]
    if shared.any():
        members = np.concatenate([samples[number].grid.cells for number in np.flatnonzero(shared)])
        groups.append((None, members))
    band = np.minimum(cells.band, len(cells.cuts))
    is_sampled = np.bincount(pool.cell[rows], minlength=len(band)) > 0
    cell_stratum = np.full(len(band), -1)
    strata: list[Stratum] = []
    for label, members in groups:
        sampled = np.unique(band[members[is_sampled[members]]])
        last_bands = (sampled[:-1] + sampled[1:]) // 2
        cell_stratum[members] = len(strata) + np.searchsorted(last_bands, band[members])
        edges = [None, *cells.cuts[last_bands].tolist(), None]
        strata += [Stratum(label, edges[number + 1], edges[number]) for number in range(len(sampled))]
    stratum = cell_stratum[pool.cell[rows]]
    sizes = np.bincount(cell_stratum + 1, cells.items)[1:]
    return Sample(rows, stratum, (np.bincount(stratum) / sizes)[stratum]), strata
