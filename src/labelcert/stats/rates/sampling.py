"""The pool rows that a design samples."""

from dataclasses import dataclass, replace

import numpy as np

from labelcert.stats.arrays import sum_before, total
from labelcert.stats.frame import NO_LABEL, Bools, Floats, Ints, Pool, Sample
from labelcert.stats.rates.design import RateDesign


@dataclass(frozen=True, eq=False)
class Drawn:
    """A design's sample. Each array has an entry per sampled item."""

    design: RateDesign
    sample: Sample
    cell: Ints
    """Index into `design.cells`."""
    weight: Floats
    human: Ints
    closed: Bools
    missing: Bools
    """The unresolved items whose requests were written off."""

    @classmethod
    def of(cls, design: RateDesign, pool: Pool, sample: Sample) -> "Drawn":
        rows = sample.rows
        cell, human = design.place[pool.cell[rows]], pool.human[rows]
        missing = pool.missing[rows] & (human == NO_LABEL)
        return cls(design, sample, cell, pool.weight[rows], human, pool.closed[rows], missing)

    def responding(self) -> "Drawn":
        """Without the missing items. The others of their stratum stand for them."""
        if not self.missing.any():
            return self
        kept, stratum = ~self.missing, self.sample.stratum
        response = total(stratum, kept)[stratum] / np.bincount(stratum)[stratum]
        sample = replace(self.sample, inclusion_probability=self.sample.inclusion_probability * response).take(kept)
        columns = (self.cell, self.weight, self.human, self.closed, self.missing)
        return Drawn(self.design, sample, *(column[kept] for column in columns))  # type: ignore[arg-type]

    @property
    def machine(self) -> Ints:
        return self.design.cells.label[self.cell]

    @property
    def is_known(self) -> Bools:
        return self.design.is_known[self.cell]

    @property
    def resolved(self) -> Bools:
        return np.asarray(self.human != NO_LABEL)


def draw(design: RateDesign, pool: Pool, *, is_external: bool = False) -> Drawn:
    """The first items of each stratum, interleaved so that every prefix is balanced; or an external sample, whole."""
    rows = np.flatnonzero(design.place[pool.cell] >= 0)
    stratum = design.stratum[design.place[pool.cell[rows]]]
    if not is_external:
        by_stratum = np.argsort(stratum, kind="stable")
        rows, stratum = rows[by_stratum], stratum[by_stratum]
        rank = sum_before(stratum, np.ones(len(rows)))
        taken = np.flatnonzero(rank < design.sample_size[stratum])
        taken = taken[np.lexsort((rows[taken], (rank[taken] + 0.5) / design.sample_size[stratum[taken]]))]
        rows, stratum = rows[taken], stratum[taken]
    if is_external and not np.isnan(pool.inclusion_probability).all():
        probability = pool.inclusion_probability[rows]
    else:
        probability = np.bincount(stratum)[stratum] / design.items[stratum]
    return Drawn.of(design, pool, Sample(rows, stratum, probability))
