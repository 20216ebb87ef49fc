"""Small array operations that the other modules share."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from labelcert.stats.frame import Floats, Ints


def total(index: Ints, values: ArrayLike, size: int = 0) -> Floats:
    """The sum of the values at each index."""
    return np.bincount(index, np.asarray(values, dtype=float), size).astype(float, copy=False)


def ratio(above: ArrayLike, below: ArrayLike, otherwise: ArrayLike = 0.0) -> Floats:
    """above / below, and `otherwise` where below is 0."""
    defined = np.not_equal(below, 0)
    return np.where(defined, np.divide(above, np.where(defined, below, 1.0)), otherwise)


def crossed(*codes: Ints) -> Ints:
    """Number the combinations that occur from 0, in sorted order. Codes may be negative."""
    packed = np.zeros(len(codes[0]), dtype=np.int64)
    for code in codes:
        shifted = code.astype(np.int64) - code.min(initial=0)
        packed = packed * (shifted.max(initial=0) + 1) + shifted
    return np.unique(packed, return_inverse=True)[1]


def parent_of(child: Ints, parent: Ints) -> Ints:
    """For nested codes of the same things, the parent of each child."""
    found = np.zeros(child.max(initial=-1) + 1, dtype=np.int64)
    found[child] = parent
    return found


def sum_before(parent: Ints, values: ArrayLike) -> Floats:
    """For each entry, the sum of the earlier values of its parent. `parent` must be sorted."""
    amounts = np.asarray(values, dtype=float)
    running = np.cumsum(amounts) - amounts
    return np.asarray(running - running[np.searchsorted(parent, parent)])


def as_numbers(labels: Sequence[str]) -> Floats:
    """Each label's value, or NaN where it is not a number.

    >>> as_numbers(["2.5", "good"]).tolist()
    [2.5, nan]
    """
    return np.array([_number(label) for label in labels], dtype=float)


def _number(label: str) -> float:
    try:
        return float(label)
    except ValueError:
        return math.nan
