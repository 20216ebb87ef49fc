"""The sequential method: an anytime-valid test of each threshold, in fixed sequence with fallback."""

import numpy as np

from labelcert.frame import Bools, Floats, Ints
from labelcert.risk.design import Design
from labelcert.risk.ladder import Walk
from labelcert.risk.verdict import Verdict
from labelcert.risk.wager import Wager


def run_sequential(walk: Walk, design: Design) -> Verdict:
    """Test every threshold. A p-value is one over the highest evidence so far (Ville's inequality).

    The sample that is reported runs to the first open request, or to the highest evidence if that comes later.
    """
    end = walk.end
    member, right = walk.above(end), walk.right[:end]
    peak, sample_size, errors = _peaks(member, right, walk, design.wager)
    p_value = np.exp(-peak)
    level = fallback_levels(p_value, design.starts)
    unbroken = member & ~np.logical_or.accumulate(member & ~walk.closed[:end], axis=1)
    sample_size = np.maximum(sample_size, unbroken.sum(axis=1))
    errors = np.maximum(errors, (unbroken & ~right).sum(axis=1))
    used = walk.resolved
    used[:end] &= (member & (member.cumsum(axis=1, dtype=np.int32) <= sample_size[:, None])).any(axis=0)
    return Verdict(walk, sample_size, errors, p_value, level, p_value <= level, used)


def fallback_levels(p_value: Floats, starts: Floats) -> Floats:
    """Each threshold's level: its own start, plus the level of the one before if that passed (Wiens, 2003)."""
    levels, carried = [], 0.0
    for p, start in zip(p_value.tolist(), starts.tolist(), strict=True):
        levels.append(carried + start)
        carried = levels[-1] if p <= levels[-1] else 0.0
    return np.array(levels)


def _peaks(member: Bools, right: Bools, walk: Walk, wager: Wager) -> tuple[Floats, Ints, Ints]:
    """For each threshold, the highest log evidence along its walk, and the sample size and errors at that point.

    `member` says which rows each threshold is tested on, and a row that is not `right` is an error. Only points that
    speak for the rest count. The evidence rises with each right row, so only the last of each run of them is computed.
    With less `room`, the evidence is the lesser of that for the target and that for its share.
    """
    items, room = walk.ladder.items, walk.room
    rung, row = np.divmod(np.flatnonzero(member), max(member.shape[1], 1))
    first = np.searchsorted(rung, np.arange(len(items)))[rung]
    so_far = np.r_[0, np.cumsum(~right[row])]
    sample_size, errors = np.arange(1, len(row) + 1) - first, so_far[1:] - so_far[first]
    counts = wager.speaks_for_the_rest(sample_size, errors, items[rung], walk.most_errors[rung])
    counts[:-1] &= ~(counts[1:] & right[row[1:]] & (rung[1:] == rung[:-1]))
    rung, sample_size, errors = rung[counts], sample_size[counts], errors[counts]
    value = wager.log_evidence(sample_size, errors, items[rung])
    if (room < 1).any():
        value = np.minimum(value, wager.log_evidence(sample_size, errors, items[rung], room[rung]))
    peak, at = np.zeros(len(items)), np.zeros((2, len(items)), dtype=np.int64)
    np.maximum.at(peak, rung, value)
    best = value == peak[rung]
    np.maximum.at(at[0], rung[best], sample_size[best])
    np.maximum.at(at[1], rung[best], errors[best])
    return peak, at[0], at[1]
