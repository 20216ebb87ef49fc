"""The sequential method: an anytime-valid test of each threshold, in fixed sequence with fallback."""

import numpy as np

from labelcert.frame import Floats, Ints
from labelcert.risk.design import CHECKPOINTS, Design
from labelcert.risk.evidence import binomial_p_value, peaks
from labelcert.risk.ladder import Walk
from labelcert.risk.verdict import Verdict

FIXED_SIZE_SAVING = 0.45
"""About the share of the anytime-valid test's sample that one binomial test needs for the same margin."""


def run_sequential(walk: Walk, design: Design) -> Verdict:
    """Test every threshold. A p-value is one over the highest evidence so far (Ville's inequality).

    With checkpoints it is the least of that and the binomial p-values, each over its share of the level (Bonferroni).
    """
    end = walk.end
    member = walk.above(end)
    right, closed = walk.right[:end], walk.closed[:end]
    peak, sample_size, errors = peaks(member, right, walk.ladder.items, design.error)
    p_value = np.minimum(np.exp(-peak) / design.anytime_share, 1)
    checkpoint = _next_checkpoint(sample_size, peak, design)
    for place, share in design.checkpoints:
        size, wrong = walk.tally(walk.place < place), walk.tally((walk.place < place) & ~walk.right)
        fixed = binomial_p_value(size, wrong, design.error) / share
        better = (fixed < p_value) & (place <= walk.reach)
        p_value[better], checkpoint[better] = fixed[better], size[better]
        sample_size, errors = np.maximum(sample_size, size * better), np.maximum(errors, wrong * better)
    level = fallback_levels(p_value, design.starts)
    unbroken = member & ~np.logical_or.accumulate(member & ~closed, axis=1)
    sample_size = np.maximum(sample_size, unbroken.sum(axis=1))
    errors = np.maximum(errors, (unbroken & ~right).sum(axis=1))
    used = walk.resolved
    used[:end] &= (member & (member.cumsum(axis=1, dtype=np.int32) <= sample_size[:, None])).any(axis=0)
    return Verdict(walk, sample_size, errors, p_value, level, p_value <= level, used, checkpoint)


def fallback_levels(p_value: Floats, starts: Floats) -> Floats:
    """Each threshold's level: its own start, plus the level of the one before if that passed (Wiens, 2003)."""
    levels, carried = [], 0.0
    for p, start in zip(p_value.tolist(), starts.tolist(), strict=True):
        levels.append(carried + start)
        carried = levels[-1] if p <= levels[-1] else 0.0
    return np.array(levels)


def _next_checkpoint(sample_size: Ints, peak: Floats, design: Design) -> Ints:
    """Scale the sample down to where it would just have passed, but leave a binomial test room for one error."""
    level = design.starts.sum()
    just_enough = sample_size * (1 - np.log(level)) / (1 + np.maximum(peak, -np.log(level)))
    least = (2 - np.log(level * max(CHECKPOINTS.values()))) / design.error
    return np.asarray(np.ceil(np.maximum(FIXED_SIZE_SAVING * just_enough, least)), dtype=np.int64)
