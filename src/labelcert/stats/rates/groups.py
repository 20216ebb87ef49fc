"""Post-strata: the groups of items within which the sample's mean stands for the frame's."""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.arrays import crossed, parent_of, ratio, total
from labelcert.stats.frame import Floats, Ints
from labelcert.stats.rates.design import RateDesign
from labelcert.stats.rates.interval import GroupSamples
from labelcert.stats.rates.sampling import Drawn


@dataclass(frozen=True, eq=False)
class Groups:
    """A partition of the frame that depends on which items were sampled, and on nothing that people said."""

    of_cell: Ints
    of_item: Ints
    mass: Floats
    """The share of its group that each sampled item stands for."""
    samples: GroupSamples
    first_stage: Floats
    """The sums of the squares and of the cubes of its items' shares in their domain, where the frame is itself a
    sample. Otherwise 0."""

    def __len__(self) -> int:
        return len(self.samples.domain)

    def over_domains(self, values: Floats) -> Floats:
        """The weighted mean of the groups' values in each domain."""
        return self._sums(self.samples.share * values)

    def first_stage_moments(self, means: Floats) -> tuple[Floats, Floats]:
        """The variance and the third cumulant of each domain's mean that come from the groups' sampled shares."""
        apart = means - self.over_domains(means)[..., self.samples.domain]
        return self._sums(self.first_stage[0] * apart**2), self._sums(self.first_stage[1] * apart**3)

    def _sums(self, values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, np.flatnonzero(np.diff(self.samples.domain, prepend=-1)), axis=-1))


def group(drawn: Drawn, domain: Ints) -> Groups:
    """Split each domain by stratum, weight group and machine label. `domain` has a code per cell, without gaps."""
    design, cells = drawn.design, drawn.design.cells
    of_cell = _split_by_machine_class(crossed(domain, _strata_within(design, domain), design.weight_group), drawn)
    of_item = of_cell[drawn.cell]
    items, weight = total(of_cell, cells.items), total(of_cell, cells.weight)
    count = len(items)
    sampled = np.bincount(of_item, minlength=count)

    probability = np.where((sampled == items)[of_item], 1.0, drawn.sample.inclusion_probability)
    mass = drawn.weight / weight[of_item] / probability
    mass /= total(of_item, mass, count)[of_item]
    squares = total(of_item, mass**2, count)
    # The finite-population factor is 1 - n / N for equal probabilities; unequal ones get credit for the least only.
    least = np.ones(count)
    np.minimum.at(least, of_item, probability)
    seen = ratio(sampled, items) * ratio(least * sampled, total(of_item, probability, count))

    owner = parent_of(of_cell, domain)
    share = weight / total(owner, weight)[owner]
    step = ratio(total(of_item, mass**3, count), squares)
    unseen = np.ones(count) if design.is_second_stage else np.where(seen < 1 - 1e-12, 1 - seen, 0)
    each = cells.weight / cells.items / total(owner, weight)[domain]
    powers = np.array([total(of_cell, cells.items * each**power) for power in (2, 3)]) * design.is_second_stage
    return Groups(of_cell, of_item, mass, GroupSamples(owner, share, step, ratio(1, squares), unseen), powers)


def _strata_within(design: RateDesign, domain: Ints) -> Ints:
    """Each cell's stratum, merging those that span several domains and were sampled within a factor of four alike.

    A domain gets few items from each such stratum, and often none, which would leave that part of it unknown.
    """
    spans = np.bincount(parent_of(crossed(design.stratum, domain), design.stratum)) > 1
    spans[design.stratum[design.is_known]] = False
    thinness = np.log2(design.items / np.maximum(design.sample_size, 0.5))
    alike = (np.round(thinness[spans].max(initial=0) - thinness, 6) // 2).astype(np.int64)
    return np.where(spans, -1 - alike, np.arange(len(spans)))[design.stratum]


def _split_by_machine_class(parent: Ints, drawn: Drawn) -> Ints:
    """Split by machine label, pooling labels with too few items in the sample.

    If the pool itself has too few, it takes in the label with the next fewest.
    """
    child = crossed(parent, drawn.design.machine_class)
    owner = parent_of(child, parent)
    sampled = np.bincount(child[drawn.cell], minlength=len(owner))
    pooled = sampled < drawn.design.least_apart
    is_short = (total(owner, pooled) > 0) & (total(owner, sampled * pooled) < drawn.design.least_apart)
    order = np.lexsort((sampled, pooled, owner))
    next_fewest = order[np.flatnonzero(np.diff(owner[order], prepend=-1))]
    pooled[next_fewest[is_short]] = True
    return crossed(parent, np.where(pooled, -1, np.arange(len(owner)))[child])
