"""The sequential method: an anytime-valid test of each threshold, in fixed sequence with fallback."""

import numpy as np

from labelcert.stats.frame import Bools, Floats, Ints
from labelcert.stats.risk.design import SequentialDesign
from labelcert.stats.risk.e_process import EProcess
from labelcert.stats.risk.ordered_sample import OrderedSample
from labelcert.stats.risk.results import GridResult


def run_sequential(sample: OrderedSample, design: SequentialDesign) -> GridResult:
    """Test every threshold. A p-value is one over the highest evidence so far (Ville's inequality).

    The sample that is reported runs to the first open request, or to the highest evidence if that comes later.
    """
    end = sample.end
    member, right = sample.above(end), sample.right[:end]
    peak, sample_size, errors = _peaks(member, right, sample, design.e_process)
    p_value = np.exp(-peak)
    level = fallback_levels(p_value, design.starts)
    unbroken = member & ~np.logical_or.accumulate(member & ~sample.closed[:end], axis=1)
    sample_size = np.maximum(sample_size, unbroken.sum(axis=1))
    errors = np.maximum(errors, (unbroken & ~right).sum(axis=1))
    used = sample.resolved
    used[:end] &= (member & (member.cumsum(axis=1, dtype=np.int32) <= sample_size[:, None])).any(axis=0)
    return GridResult(sample, sample_size, errors, p_value, level, p_value <= level, used)


def fallback_levels(p_value: Floats, starts: Floats) -> Floats:
    """Each threshold's level: its own start, plus the level of the one before if that passed (Wiens, 2003).

    >>> fallback_levels(p_value=np.array([0.01, 0.5, 0.01]), starts=np.array([0.02, 0.02, 0.02])).tolist()
    [0.02, 0.04, 0.02]
    """
    levels, carried = [], 0.0
    for p, start in zip(p_value.tolist(), starts.tolist(), strict=True):
        levels.append(carried + start)
        carried = levels[-1] if p <= levels[-1] else 0.0
    return np.array(levels)


def _peaks(member: Bools, right: Bools, sample: OrderedSample, e_process: EProcess) -> tuple[Floats, Ints, Ints]:
    """For each threshold, the highest log evidence along the order, and the sample size and errors at that point.

    `member` says which rows each threshold is tested on, and a row that is not `right` is an error. A point counts
    only if it passes `EProcess.speaks_for_the_rest`. The evidence rises with each right row, so only the last of each
    run of them is computed. Where `target_share` is below 1, the evidence is the lesser of that for the whole target
    and that for its share.
    """
    items, target_share = sample.grid.items, sample.target_share
    index, row = np.divmod(np.flatnonzero(member), max(member.shape[1], 1))
    first = np.searchsorted(index, np.arange(len(items)))[index]
    so_far = np.r_[0, np.cumsum(~right[row])]
    sample_size, errors = np.arange(1, len(row) + 1) - first, so_far[1:] - so_far[first]
    counts = e_process.speaks_for_the_rest(sample_size, errors, items[index], sample.error_limit[index])
    counts[:-1] &= ~(counts[1:] & right[row[1:]] & (index[1:] == index[:-1]))
    index, sample_size, errors = index[counts], sample_size[counts], errors[counts]
    value = e_process.log_evidence(sample_size, errors, items[index])
    if (target_share < 1).any():
        value = np.minimum(value, e_process.log_evidence(sample_size, errors, items[index], target_share[index]))
    peak, at = np.zeros(len(items)), np.zeros((2, len(items)), dtype=np.int64)
    np.maximum.at(peak, index, value)
    best = value == peak[index]
    np.maximum.at(at[0], index[best], sample_size[best])
    np.maximum.at(at[1], index[best], errors[best])
    return peak, at[0], at[1]
