"""Sharing out a sample size."""

import numpy as np

from labelcert.stats.frame import Floats, Ints


def fill(weight: Floats, least: Floats, most: Floats, size: float) -> Floats:
    """Share `size` by positive weights, within bounds: clip(λ × weight, least, most) for the λ that fits."""
    if most.sum() <= size:
        return most.astype(float)
    knots = np.sort(np.r_[least / weight, most / weight])
    low, high = 0, len(knots) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if np.clip(knots[middle] * weight, least, most).sum() <= size else (low, middle)
    under, over = (np.clip(knots[end] * weight, least, most) for end in (low, high))
    gap = over.sum() - under.sum()
    return np.asarray(under + (over - under) * (size - under.sum()) / gap if gap > 0 else under)


def apportion(weight: Floats, items: Ints, size: int, least: int) -> Ints:
    """Whole sample sizes that sum to `size`, or to all the items. Each is `least` or more where the size allows.

    >>> apportion(np.array([90.0, 9.0, 1.0]), items=np.array([10, 500, 500]), size=20, least=2).tolist()
    [10, 8, 2]
    """
    floor = np.minimum(items, least)
    if floor.sum() > size:
        floor = np.zeros_like(items)
    exact = fill(weight, floor.astype(float), items.astype(float), size)
    whole = np.floor(exact + 1e-9).astype(np.int64)
    left = min(size, int(items.sum())) - int(whole.sum())
    # Rounding first keeps ties, and so the design, the same wherever the weights were summed.
    whole[np.argsort(np.round(whole - exact, 6) + (whole == items), kind="stable")[:left]] += 1
    return whole
