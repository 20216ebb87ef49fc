"""The sequential method: an anytime-valid test of each threshold, in fixed sequence with fallback."""

import numpy as np

from labelcert.stats.frame import Bools, Floats, Ints
from labelcert.stats.risk.boundary import Margins, boundaries
from labelcert.stats.risk.design import SequentialDesign
from labelcert.stats.risk.e_process import EProcess
from labelcert.stats.risk.likelihood import max_errors
from labelcert.stats.risk.ordered_sample import OrderedSample
from labelcert.stats.risk.results import GridResult

_Points = tuple[Ints, Ints, Ints]

_TARGET_SHARES = 50
"""A threshold that is held to a share of the target takes the boundaries of the next lower of so many shares."""


def run_sequential(sample: OrderedSample, design: SequentialDesign) -> GridResult:
    """Test every threshold. Its p-value is the lesser of the e-process's and the boundaries', each over its share.

    The sample that is reported runs to the first open request, or to the highest evidence if that comes later.
    """
    end, spending = sample.end, design.spending
    member, right = sample.above(end), sample.right[:end]
    index, *tallies = points = _counted_points(member, right, sample, design.e_process)
    p_value, is_best = _by_e_process(points, sample, design.e_process)
    if spending.margins:
        planned, is_crossing = _by_boundaries(points, sample, design.e_process.error, spending.margins)
        p_value = np.minimum(p_value / spending.anytime_share, planned / (1 - spending.anytime_share)).clip(max=1)
        is_best |= is_crossing
    level = fallback_levels(p_value, design.starts)
    unbroken = member & ~np.logical_or.accumulate(member & ~sample.closed[:end], axis=1)
    sample_size, errors = unbroken.sum(axis=1), (unbroken & ~right).sum(axis=1)
    for reported, at_point in zip((sample_size, errors), tallies, strict=True):
        np.maximum.at(reported, index[is_best], at_point[is_best])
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


def _counted_points(member: Bools, right: Bools, sample: OrderedSample, e_process: EProcess) -> _Points:
    """The points along the order at which a test may pass: each one's threshold, sample size and errors.

    `member` says which rows each threshold is tested on, and a row that is not `right` is an error. A point counts
    only if it passes `EProcess.speaks_for_the_rest`. The evidence rises with each right row, so only the last of each
    run of them is given.
    """
    items = sample.grid.items
    index, row = np.divmod(np.flatnonzero(member), max(member.shape[1], 1))
    first = np.searchsorted(index, np.arange(len(items)))[index]
    so_far = np.r_[0, np.cumsum(~right[row])]
    sample_size, errors = np.arange(1, len(row) + 1) - first, so_far[1:] - so_far[first]
    counts = e_process.speaks_for_the_rest(sample_size, errors, items[index], sample.error_limit[index])
    counts[:-1] &= ~(counts[1:] & right[row[1:]] & (index[1:] == index[:-1]))
    return index[counts], sample_size[counts], errors[counts]


def _by_e_process(points: _Points, sample: OrderedSample, e_process: EProcess) -> tuple[Floats, Bools]:
    """Each threshold's p-value, which is one over its highest evidence (Ville's inequality), and the points with that.

    Where `target_share` is below 1, the evidence is the lesser of that for the whole target and that for its share.
    """
    (index, sample_size, errors), items, target_share = points, sample.grid.items, sample.target_share
    value = e_process.log_evidence(sample_size, errors, items[index])
    if (target_share < 1).any():
        value = np.minimum(value, e_process.log_evidence(sample_size, errors, items[index], target_share[index]))
    peak = np.zeros(len(items))
    np.maximum.at(peak, index, value)
    return np.exp(-peak), value == peak[index]


def _by_boundaries(points: _Points, sample: OrderedSample, error: float, margins: Margins) -> tuple[Floats, Bools]:
    """The same from the strictest boundary that each threshold has crossed, for the whole target and for its share."""
    (index, sample_size, errors), items = points, sample.grid.items
    p_value, is_best = np.zeros(len(items)), np.zeros(len(index), dtype=bool)
    rounded = np.maximum(np.floor(sample.target_share * _TARGET_SHARES), 1) / _TARGET_SHARES
    for share in np.union1d(rounded, [1.0]).tolist():
        family, best = boundaries(share * error, margins), np.zeros(len(items), dtype=np.int64)
        is_held = (rounded == share) | (share == 1)
        crossed = family.crossed(sample_size, errors) * is_held[index]
        np.maximum.at(best, index, crossed)
        null = max_errors(error if share == 1 else error * sample.target_share, items) + 1
        p_value = np.maximum(p_value, family.p_values(best, items, null) * is_held)
        is_best |= (crossed == best[index]) & (crossed > 0)
    return p_value, is_best
