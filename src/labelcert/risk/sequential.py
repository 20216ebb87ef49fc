"""The sequential method: an anytime-valid test of each threshold, in fixed sequence with fallback."""

import numpy as np

from labelcert.frame import Floats
from labelcert.risk.design import Design
from labelcert.risk.evidence import peaks
from labelcert.risk.ladder import Walk
from labelcert.risk.verdict import Verdict


def run_sequential(walk: Walk, design: Design) -> Verdict:
    """Test every threshold. A p-value is one over the highest evidence so far (Ville's inequality)."""
    end = walk.end
    member = walk.above(end)
    right, closed = walk.right[:end], walk.closed[:end]
    peak, peak_size, peak_errors = peaks(member, right, walk.ladder.items, design.error)
    p_value = np.exp(-peak)
    level = fallback_levels(p_value, design.starts)
    unbroken = member & ~np.logical_or.accumulate(member & ~closed, axis=1)
    sample_size = np.maximum(unbroken.sum(axis=1), peak_size)
    errors = np.maximum((unbroken & ~right).sum(axis=1), peak_errors)
    used = np.zeros(len(walk.rows), dtype=bool)
    used[:end] = (member & (member.cumsum(axis=1, dtype=np.int32) <= sample_size[:, None])).any(axis=0)
    return Verdict(walk, sample_size, errors, p_value, level, p_value <= level, used & (walk.right | walk.wrong))


def fallback_levels(p_value: Floats, starts: Floats) -> Floats:
    """Each threshold's level: its own start, plus the level of the one before if that passed (Wiens, 2003)."""
    levels, carried = [], 0.0
    for p, start in zip(p_value.tolist(), starts.tolist(), strict=True):
        levels.append(carried + start)
        carried = levels[-1] if p <= levels[-1] else 0.0
    return np.array(levels)
