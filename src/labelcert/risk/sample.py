"""The items sampled so far, with the inclusion probabilities that undo the planner's uneven sampling."""

import numpy as np

from labelcert.frame import Cells, Ints, Pool
from labelcert.outcome import Sample
from labelcert.risk.ladder import Walk

MIN_FOR_OWN_STRATA = 20
"""Under `per_class`, labels with fewer sampled items share their strata."""


def _closed_prefixes(walk: Walk) -> Ints:
    """The pool rows that come before the first open row of their rung."""
    first_open = np.full(len(walk.ladder), len(walk.rows))
    waiting = np.flatnonzero(~walk.closed)
    np.minimum.at(first_open, walk.rung[waiting], waiting)
    return walk.rows[np.arange(len(walk.rows)) < first_open[walk.rung]]


def uniform_sample(walks: list[Walk], rows: Ints) -> Sample:
    """One stratum of every tested item."""
    if not len(rows):
        return Sample()
    probability = len(rows) / sum(walk.ladder.size for walk in walks)
    return Sample(rows, np.zeros(len(rows), dtype=np.int64), ("all",), np.full(len(rows), probability))


def stratified_sample(cells: Cells, pool: Pool, walks: list[Walk]) -> Sample:
    """A stratum is a confidence band, with the nearest bands that hold no sampled item."""
    prefixes = [_closed_prefixes(walk) for walk in walks]
    rows = np.sort(np.concatenate(prefixes))
    if not len(rows):
        return Sample()
    counts = np.array([len(prefix) for prefix in prefixes])
    shared = counts < MIN_FOR_OWN_STRATA
    if shared.any() and not counts[shared].any():
        shared[np.where(shared, len(pool) + 1, counts).argmin()] = True
    groups = [(walk.ladder.label, walk.ladder.cells) for walk, joins in zip(walks, shared, strict=True) if not joins]
    if shared.any():
        members = np.concatenate([walks[index].ladder.cells for index in np.flatnonzero(shared)])
        groups.append(("other labels" if groups else None, members))
    band = np.minimum(cells.band, len(cells.cuts))
    is_sampled = np.bincount(pool.cell[rows], minlength=len(band)) > 0
    cell_stratum = np.full(len(band), -1)
    names: list[str] = []
    for label, members in groups:
        sampled = np.unique(band[members[is_sampled[members]]])
        last_bands = (sampled[:-1] + sampled[1:]) // 2
        cell_stratum[members] = len(names) + np.searchsorted(last_bands, band[members])
        edges = [None, *cells.cuts[last_bands].tolist(), None]
        names += [_name(label, edges[index + 1], edges[index]) for index in range(len(sampled))]
    stratum = cell_stratum[pool.cell[rows]]
    sizes = np.bincount(cell_stratum + 1, cells.items)[1:]
    return Sample(rows, stratum, tuple(names), (np.bincount(stratum) / sizes)[stratum])


def _name(label: str | None, low: float | None, high: float | None) -> str:
    ends = [f"{word} {cut!r}" for word, cut in (("from", low), ("below", high)) if cut is not None]
    confidence = "confidence " + " to ".join(ends) if ends else "any confidence"
    return confidence if label is None else f"{label}, {confidence}"
