"""Machine label against reference label, weighted for the sampling design."""

import numpy as np
from scipy.special import gammaincinv

from labelcert.frame import NO_LABEL, Cells, Floats, Pool
from labelcert.outcome import Row, Sample
from labelcert.people.tallies import sums


def confusion(cells: Cells, pool: Pool, sample: Sample, confidence: float) -> list[Row]:
    """A row for each pair of labels in the resolved sample, with Fay and Feuer's (1997) gamma interval.

    The interval is for the unsampled items that the pair's sampled ones stand for, so a census is exact. Its upper end
    allows for one more item of the greatest weight, and for every unresolved item with that machine label.
    """
    machine, human = cells.label[pool.cell[sample.rows]], pool.human[sample.rows]
    weight, resolved = 1 / sample.inclusion_probability, human != NO_LABEL
    if not resolved.any():
        return []
    pairs, pair = np.unique(np.c_[machine, human][resolved], axis=0, return_inverse=True)
    pair, unsampled = pair.ravel(), (weight - 1)[resolved]
    count, mean, variance = np.bincount(pair), sums(pair, unsampled), sums(pair, unsampled**2)
    unresolved = sums(machine[~resolved] + 1, weight[~resolved], len(cells.labels) + 1)[pairs[:, 0] + 1]
    heaviest, tail = weight.max() - 1, (1 - confidence) / 2
    lower = count + _gamma_quantile(mean, variance, tail)
    upper = count + unresolved + _gamma_quantile(mean + heaviest, variance + heaviest**2, 1 - tail)
    # Rounded, since the last bits of a sum depend on the order of its rows.
    numbers = np.round([count + mean, lower, np.minimum(upper, np.maximum(cells.size, count + mean))], 6).T.tolist()
    return [
        {
            "machine_label": None if said == NO_LABEL else pool.labels[said],
            "human_label": pool.labels[answered],
            "raw_count": raw_count,
            **dict(zip(("weighted_count", "lower_bound", "upper_bound"), three, strict=True)),
        }
        for (said, answered), raw_count, three in zip(pairs.tolist(), count.tolist(), numbers, strict=True)
    ]


def _gamma_quantile(mean: Floats, variance: Floats, share: float) -> Floats:
    is_exact = variance < 1e-18
    scale = np.where(is_exact, 1, variance) / np.where(is_exact, 1, mean)
    return np.where(is_exact, 0, scale * gammaincinv(np.where(is_exact, 1, mean / scale), share))
