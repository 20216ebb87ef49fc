"""How much of the sample each cell deserves, judged from the machine's output alone.

A poor guess here costs width, never coverage.
"""

import numpy as np

from labelcert.contract import Contract
from labelcert.frame import NO_LABEL, Cells, Floats, Ints
from labelcert.rates.allocation import fill
from labelcert.rates.arrays import crossed, parent_of, sum_before, total
from labelcert.rates.scale import named_labels

PROPORTIONAL = 0.3
"""The part of the sample that follows weight alone, in case the machine is wrong where it is sure."""

DECAY = 3.0
"""The chance of an error is taken to fall by e ** DECAY from the least sure item to the surest."""

SEGMENT_ANSWERS = 20
"""The least that a segment is given if it is sampled on its own."""

SEGMENT_PART = 0.6
"""The part of the sample that would go to segments in equal shares if none earned more by its weight."""


def cell_claims(contract: Contract, cells: Cells, size: int) -> Floats:
    """A mix of Neyman allocation (weight × expected standard deviation) and proportional allocation."""
    share = cells.weight / cells.weight.sum()
    neyman = share * np.sqrt(_doubt(cells) * _stake(contract, cells, share, size))
    return np.asarray((1 - PROPORTIONAL) * neyman / neyman.sum() + PROPORTIONAL * share)


def segment_blocks(cells: Cells, claim: Floats, size: int) -> tuple[Ints, Floats]:
    """Each cell's block, and each block's answers. A block is one segment, or all those that the sample cannot serve."""
    segment = crossed(cells.segment)
    earned, items = total(segment, claim) / claim.sum() * size, total(segment, cells.items)
    cost = np.minimum(items, SEGMENT_ANSWERS)
    served = np.ones(len(items), dtype=bool)
    if cost.sum() > 0.8 * size:
        order = np.argsort(-np.round(earned, 6), kind="stable")
        extra = np.cumsum(np.maximum(cost - earned, 0)[order])
        served[order] = (extra <= size / 4) & (np.cumsum(cost[order]) <= 0.8 * size)
        served &= earned >= SEGMENT_ANSWERS / 5
    block = crossed(np.where(served, np.arange(len(items)), len(items)))
    earned, items, is_own = total(block, earned), total(block, items), total(block, served) > 0
    even = max(SEGMENT_ANSWERS, SEGMENT_PART * size / len(items)) if served.all() else SEGMENT_ANSWERS
    least = np.minimum(items, np.where(is_own, even, 0))
    least *= min(1.0, size / max(least.sum(), 1))
    return block[segment], fill(earned, least, items, size)


def _doubt(cells: Cells) -> Floats:
    """The relative chance of an error in each cell, from the rank of its confidence. It averages 1."""
    band = crossed(-cells.band)
    width = total(band, cells.items) / cells.size
    start = sum_before(parent_of(band, np.zeros_like(band)), width)
    doubt = np.exp(-DECAY * start) * np.expm1(-DECAY * width) / np.expm1(-DECAY) / width
    return np.asarray(np.where(cells.label == NO_LABEL, doubt[0], doubt[band]))


def _stake(contract: Contract, cells: Cells, share: Floats, size: int) -> Floats:
    """What an error in each cell does to the rates that the contract aims at.

    If an erring machine label is replaced by one drawn at the machine's rates r, it adds variance r to the rate of
    another label and 1 - r to its own. The stake sums these over the labels, each relative to r (1 - r).
    """
    aimed = named_labels(contract, cells.labels) if contract.labels else np.arange(len(cells.labels))
    if contract.score_range or not len(aimed):
        return np.ones(len(share))
    least = min(1 / size, 0.5)
    rate = np.clip(total(cells.label + 1, share, len(cells.labels) + 1)[1:], least, 1 - least)
    stake = np.full(len(rate) + 1, np.sum(1 / (1 - rate[aimed])))
    stake[aimed] += 1 / rate[aimed] - 1 / (1 - rate[aimed])
    return np.asarray(stake[cells.label])
