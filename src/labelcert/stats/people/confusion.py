"""Machine label against reference label, weighted for the sampling design."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from labelcert.stats.arrays import total
from labelcert.stats.frame import NO_LABEL, Cells, Floats, Ints, Pool, Sample


@dataclass(frozen=True, eq=False)
class PairCounts:
    """Each array has an entry for each pair of a machine label and a reference label in the sample."""

    machine: Ints
    human: Ints
    raw_count: Ints
    weighted_count: Floats
    lower: Floats
    upper: Floats


def confusion(cells: Cells, pool: Pool, sample: Sample, confidence: float) -> PairCounts | None:
    """The weighted count of each pair of labels, with Fay and Feuer's (1997) gamma interval. None without answers.

    The interval is for the unsampled items that the pair's sampled ones stand for, so a census is exact. Its upper end
    allows for one more item of the greatest weight, and for every unresolved item with that machine label.
    """
    machine, human = cells.label[pool.cell[sample.rows]], pool.human[sample.rows]
    weight, resolved = 1 / sample.inclusion_probability, human != NO_LABEL
    if not resolved.any():
        return None
    pairs, pair = np.unique(np.c_[machine, human][resolved], axis=0, return_inverse=True)
    pair, unsampled = pair.ravel(), (weight - 1)[resolved]
    count, mean, variance = np.bincount(pair), total(pair, unsampled), total(pair, unsampled**2)
    unresolved = total(machine[~resolved] + 1, weight[~resolved], len(cells.labels) + 1)[pairs[:, 0] + 1]
    heaviest, tail = weight.max() - 1, (1 - confidence) / 2
    lower = count + _gamma_quantile(mean, variance, tail)
    upper = count + unresolved + _gamma_quantile(mean + heaviest, variance + heaviest**2, 1 - tail)
    # Rounded, since the last bits of a sum depend on the order of its rows.
    numbers = np.round([count + mean, lower, np.minimum(upper, np.maximum(cells.size, count + mean))], 6)
    return PairCounts(pairs[:, 0], pairs[:, 1], count, *numbers)


def _gamma_quantile(mean: Floats, variance: Floats, share: float) -> Floats:
    """The Wilson-Hilferty approximation, as in Byar's interval, which SQL can compute too.

    With v = variance / mean² and z the normal quantile of `share`, it is mean × max(0, 1 - v / 9 + z √v / 3)³.
    """
    is_exact = variance < 1e-18
    v = variance / np.where(is_exact, 1, mean) ** 2
    return np.where(is_exact, 0, mean * np.maximum(0, 1 - v / 9 + ndtri(share) * np.sqrt(v) / 3) ** 3)
