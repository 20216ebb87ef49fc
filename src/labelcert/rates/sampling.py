"""The pool rows that a design samples."""

from dataclasses import dataclass

import numpy as np

from labelcert.contract import Contract
from labelcert.errors import InputError
from labelcert.frame import NO_LABEL, Bools, Floats, Ints, Pool
from labelcert.outcome import Sample
from labelcert.rates.arrays import sum_before
from labelcert.rates.design import Design


@dataclass(frozen=True, eq=False)
class Drawn:
    """A design's sample. Each array has an entry per sampled item."""

    design: Design
    sample: Sample
    cell: Ints
    """Index into `design.cells`."""
    weight: Floats
    human: Ints
    closed: Bools

    @property
    def machine(self) -> Ints:
        return self.design.cells.label[self.cell]

    @property
    def is_known(self) -> Bools:
        return self.design.is_known[self.cell]

    @property
    def resolved(self) -> Bools:
        return np.asarray(self.human != NO_LABEL)


def draw(contract: Contract, design: Design, pool: Pool) -> Drawn:
    """The first items of each stratum, interleaved so that every prefix is balanced; or an external sample, whole."""
    rows = np.flatnonzero(design.place[pool.cell] >= 0)
    stratum = design.stratum[design.place[pool.cell[rows]]]
    if not contract.is_external:
        by_stratum = np.argsort(stratum, kind="stable")
        rows, stratum = rows[by_stratum], stratum[by_stratum]
        rank = sum_before(stratum, np.ones(len(rows)))
        taken = np.flatnonzero(rank < design.sample_size[stratum])
        taken = taken[np.lexsort((rows[taken], (rank[taken] + 0.5) / design.sample_size[stratum[taken]]))]
        rows, stratum = rows[taken], stratum[taken]
    if contract.is_external and _states_probabilities(contract, pool):
        probability = pool.inclusion_probability[rows]
    else:
        probability = np.bincount(stratum)[stratum] / design.items[stratum]
    sample = Sample(rows, stratum, design.names, probability)
    return Drawn(design, sample, design.place[pool.cell[rows]], pool.weight[rows], pool.human[rows], pool.closed[rows])


def _states_probabilities(contract: Contract, pool: Pool) -> bool:
    stated = pool.inclusion_probability
    if np.isnan(stated).all():
        return False
    for row in np.flatnonzero(~((stated > 0) & (stated <= 1)))[:1]:
        raise InputError(
            f"contract '{contract.id}': the inclusion_probability of item '{pool.item_id[row]}' is "
            f"{'NULL' if np.isnan(stated[row]) else stated[row]}; give every answer one above 0 and at most 1, "
            "or give none"
        )
    return True
