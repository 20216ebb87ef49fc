"""Sharing out a sample size."""

import numpy as np

from labelcert.frame import Floats, Ints


def fill(claim: Floats, least: Floats, most: Floats, size: float) -> Floats:
    """Share `size` among positive claims: clip(λ × claim, least, most) for the λ that fits."""
    if most.sum() <= size:
        return most.astype(float)
    knots = np.sort(np.r_[least / claim, most / claim])
    low, high = 0, len(knots) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if np.clip(knots[middle] * claim, least, most).sum() <= size else (low, middle)
    under, over = (np.clip(knots[end] * claim, least, most) for end in (low, high))
    gap = over.sum() - under.sum()
    return np.asarray(under + (over - under) * (size - under.sum()) / gap if gap > 0 else under)


def apportion(claim: Floats, items: Ints, size: int, least: int) -> Ints:
    """Whole sample sizes that sum to `size`, or to all the items. Each is `least` or more where the size allows."""
    floor = np.minimum(items, least)
    if floor.sum() > size:
        floor = np.zeros_like(items)
    exact = fill(claim, floor.astype(float), items.astype(float), size)
    whole = np.floor(exact + 1e-9).astype(np.int64)
    left = min(size, int(items.sum())) - int(whole.sum())
    # Rounding first keeps ties, and so the design, the same wherever the weights were summed.
    whole[np.argsort(np.round(whole - exact, 6) + (whole == items), kind="stable")[:left]] += 1
    return whole
