"""How much of the sample each cell deserves, judged from the machine's output alone.

A poor guess here costs width, never coverage.
"""

from typing import NamedTuple

import numpy as np

from labelcert.stats.arrays import crossed, parent_of, sum_before, total
from labelcert.stats.frame import NO_LABEL, Cells, Floats, Ints
from labelcert.stats.rates.allocation import fill
from labelcert.stats.rates.votes import EarlierAnswers, chances

DOUBTFUL_END = 0.08
"""The chance of an error is taken to halve over this share of the least sure items, or less for a rare label."""

SURE_ERRORS = 0.1
"""A chance of an error that every item has, relative to the mean, in case the machine is wrong where it is sure."""

FIRST_STAGE_ERRORS = 2.0
"""More of the same for a first stage. Its source is a poor one, and uneven chances also cost the second stage width."""

FEW_HITS = 15
"""A sample that should meet a label less often than this is spread evenly. The interval's width is then set by what
could hide in the stratum that is sampled most thinly."""

ABSTENTION_ERRORS = 3.0
"""An abstention counts as this many times as likely to be wrong as the average label."""

IMPACT_POWER = 0.8
"""Below 1, since a rare machine label is wrong less often than `_error_impact` assumes."""

SHARED_ERRORS = 0.3
"""Sources often err together. So this share of the errors is expected whatever the votes say, and the rest follow only
the square root of what they suggest."""

TRUSTING_ANSWERS = 200
"""So many answers of earlier periods halve both allowances."""

SEGMENT_ANSWERS = (12, 20)
"""The least that a segment is given if it is sampled on its own: the first in a crowd of segments, else the second."""

SEGMENT_PART = 0.6
"""With few segments, each is given at least an equal share of this part of the sample."""

MAX_FOR_SEGMENTS = 0.8
"""The most of the sample that may go to segments' least shares."""


class Expectation(NamedTuple):
    """Arrays with an entry for each cell."""

    allocation_weight: Floats
    likeliest: Ints
    """The class that its items most likely have."""
    pattern: Ints
    """Equal for cells of which the source and the useful helpers said the same."""
    rank: Ints
    """Among the cells of that class, it rises with the certainty."""


def expectation(
    cells: Cells,
    machine_class: Ints,
    size: int,
    *,
    named: Ints | None,
    earlier: EarlierAnswers | None,
    is_score: bool,
    is_first_stage: bool,
) -> Expectation:
    """Neyman allocation: weight × the standard deviation that a cell's confidence rank, label and votes suggest."""
    share, least = cells.weight / cells.weight.sum(), min(1 / size, 0.5)
    rate = np.clip(total(cells.label + 1, share, len(cells.labels) + 1)[1:], least, 1 - least)
    aimed = np.flatnonzero(rate) if named is None else named
    if is_score:
        prior_error, floor, impact = _prior_error_rate(cells, machine_class, DOUBTFUL_END), SURE_ERRORS, np.ones(1)
    else:
        variance = (rate * (1 - rate))[aimed] if len(aimed) else np.array([least])
        prior_error = _prior_error_rate(cells, machine_class, DOUBTFUL_END * min(4 * variance.sum(), 1))
        floor = SURE_ERRORS + (FEW_HITS / (size * np.exp(np.log(variance).mean()))) ** 2
        impact = _error_impact(rate, aimed)[cells.label] ** IMPACT_POWER
    floor += FIRST_STAGE_ERRORS * is_first_stage
    if not cells.votes.shape[1] or not len(aimed):
        return Expectation(share * np.sqrt((prior_error + floor) * impact), machine_class, 0 * cells.band, -cells.band)

    worth = np.zeros(len(rate))
    worth[aimed] = 1 if is_score else 1 / (rate * (1 - rate))[aimed]
    alone, helped = chances(cells, prior_error, earlier)
    before, after = (np.maximum(each.uncertainty(worth, float(worth @ rate)), 1e-12) for each in (alone, helped))
    distrust = TRUSTING_ANSWERS / (TRUSTING_ANSWERS + (earlier.answers.sum() if earlier else 0))
    change, shared = (after / before) ** (1 - distrust / 2), SHARED_ERRORS * distrust
    change /= (prior_error * change) @ share / (prior_error @ share)
    helped_error = prior_error * (shared + (1 - shared) * change)
    return Expectation(
        share * np.sqrt((helped_error + floor) * impact),
        machine_class if is_score else helped.likeliest(),
        helped.pattern(np.r_[worth > 0, False, False]),
        np.unique(-np.log(after).round(6), return_inverse=True)[1],
    )


def segment_blocks(cells: Cells, allocation_weight: Floats, size: int) -> tuple[Ints, Floats]:
    """Each cell's block, and each block's answers. A block is one segment, or all that are too small to serve."""
    segment = crossed(cells.segment)
    earned, items = total(segment, allocation_weight) / allocation_weight.sum() * size, total(segment, cells.items)
    affordable = MAX_FOR_SEGMENTS * size
    each = max(float(np.clip(affordable / len(items), *SEGMENT_ANSWERS)), SEGMENT_PART * size / len(items))
    cost = np.minimum(items, each)
    served = np.ones(len(items), dtype=bool)
    if cost.sum() > affordable + 1e-6:
        # Serve the largest, for at most a quarter of the sample, and none at over four times what it earns.
        order = np.argsort(-np.round(earned, 6), kind="stable")
        extra = np.cumsum(np.maximum(cost - earned, 0)[order])
        served[order] = (extra <= size / 4) & (np.cumsum(cost[order]) <= affordable)
        served &= earned >= each / 4
    block = crossed(np.where(served, np.arange(len(items)), len(items)))
    return block[segment], fill(total(block, earned), total(block, cost * served), total(block, items), size)


def _prior_error_rate(cells: Cells, machine_class: Ints, end: float) -> Floats:
    """The relative chance of an error: 1 / (u + end) at the share u of a label's items from the least sure.

    It averages 1 in each label, and reads only ranks, so the scale of the confidences does not matter.
    """
    band = crossed(machine_class, -cells.band)
    label, items = parent_of(band, crossed(machine_class)), total(band, cells.items)
    width = items / total(label, items)[label]
    prior_error = np.log1p(width / (sum_before(label, width) + end)) / width / np.log1p(1 / end)
    return np.where(cells.label == NO_LABEL, ABSTENTION_ERRORS, prior_error[band])


def _error_impact(rate: Floats, aimed: Ints) -> Floats:
    """What an error does to the rates that the contract aims at, per machine label and lastly for an abstention.

    If an erring machine label is replaced by one drawn at the machine's rates r, it adds variance r to the rate of
    another label and 1 - r to its own. The impact sums these over the labels, each relative to r (1 - r).
    """
    impact = np.full(len(rate) + 1, max(np.sum(1 / (1 - rate[aimed])), 1.0))
    impact[aimed] += 1 / rate[aimed] - 1 / (1 - rate[aimed])
    return impact
