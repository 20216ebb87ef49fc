"""Where a frame's confidences and weights are cut into bands. No label is read."""

import numpy as np

from labelcert.stats.frame import Floats, Ints

QUANTILES = 1000
"""SQL hands Python the confidence at each thousandth of a frame, from the surest down."""

PILOT_SIZE = 30_000
"""Larger frames take their quantiles from about this many items, picked by the low bits of the random number."""

FINE = np.r_[np.arange(20, 900, 20), np.arange(900, 990, 10), 990, 994, 997, 999]
"""The thousandths at which a frame is cut. The doubtful end is finer, as errors and rare labels gather there."""

COARSE = np.array([250, 500, 650, 750, 830, 900, 940, 970, 985, 994, 998])
"""The same for frames with segments or weights, which multiply the cells."""

FINEST = np.r_[np.arange(5, 1000, 5), 997, 999]
"""The same for frames that split ties. Their tests cost no more for more thresholds."""

MAX_CUTS = 120

WEIGHT_CUTS = np.r_[2.0 ** np.arange(62, -63, -1), 1e-300]
"""Each power of two starts a weight class. Weights of 0 fall below the last cut."""


def pilot(confidence: Floats, random_number: Ints) -> Floats:
    """The confidences that the SQL model `labelcert_int_quantiles` ranks, the surest first."""
    picked = confidence[random_number % -(-len(confidence) // PILOT_SIZE) == 0]
    return np.sort(picked[~np.isnan(picked)])[::-1]


def quantile_ranks(size: int) -> Ints:
    """The rank, from 1, of each thousandth among `size` confidences."""
    return -(-np.arange(1, QUANTILES + 1 if size else 1) * size // QUANTILES)


def choose_cuts(quantile: Floats, steps: Ints, earlier: Floats | None = None) -> Floats:
    """A frame's cuts, falling.

    The cuts of an `earlier` period stay, so that its certified threshold can be tested again, and new ones are added
    only where the confidences have moved away from them. Where that makes too many, only the nearest of them stay.
    """
    if not len(quantile):
        return quantile
    own = quantile[steps - 1]
    if earlier is not None and len(earlier):
        above, below = np.r_[np.inf, own[:-1]], np.r_[own[1:], -np.inf]
        near = (earlier[:, None] == own) | ((earlier[:, None] < above) & (earlier[:, None] > below))
        merged = np.union1d(earlier, own[~near.any(axis=0)])
        nearest = np.where(near, np.abs(earlier[:, None] / 2 - own / 2), np.inf).argmin(axis=0)
        own = merged if len(merged) <= MAX_CUTS else np.where(near.any(axis=0), earlier[nearest], own)
    return np.unique(own)[::-1]


def tied_confidences(quantile: Floats) -> Floats:
    """The confidences that so many items share that they fill a step of FINEST, and so are cuts."""
    values, counts = np.unique(quantile, return_counts=True)
    return np.asarray(values[counts > FINEST[0]])


def band_of(value: Floats, cuts: Floats) -> Ints:
    """The number of cuts above each value, and len(cuts) + 1 for NaN. `literals.band_of` writes it in SQL."""
    return np.asarray(np.where(np.isnan(value), len(cuts) + 1, np.searchsorted(-cuts, -value)), dtype=np.int64)
