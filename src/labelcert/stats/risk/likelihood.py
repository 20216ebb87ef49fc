"""The evidence that a sample drawn without replacement gives about the errors among a known number of items."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, gammaln

from labelcert.stats.frame import Floats

CERTAIN = 700.0
"""The log evidence of a sample that the null hypothesis cannot give. Its exponential is still a float."""

_MIN_RATIO = 1e-300
"""Keeps the log of a ratio of 0 finite."""

_ROUNDING = 1e-14
"""Lifts a product that floating point leaves just below a whole number."""


def max_errors(error: float | Floats, items: ArrayLike) -> Floats:
    """The most errors that `items` labels may hold within the target.

    >>> int(max_errors(0.29, 100)), int(0.29 * 100)
    (29, 28)
    """
    return np.asarray(np.floor(error * np.asarray(items) * (1 + _ROUNDING)))


def log_ratio(
    hits: ArrayLike, misses: ArrayLike, items: ArrayLike, null: ArrayLike, alternatives: Floats, weights: Floats
) -> Floats:
    """The log likelihood ratio for "fewer than `null` of the items are hits", after a sample of hits and misses.

    With (x)_k for the falling factorial, N items, K = null, and A = a × K for each a in `alternatives`, the ratio is
    the weighted mean of (A)_hits (N - A)_misses / ((K)_hits (N - K)_misses). It is a supermartingale when the items
    hold K hits (Waudby-Smith and Ramdas, 2020), and it falls whenever a miss is turned into a hit.
    """
    hits, misses, items, null = (np.asarray(x, dtype=float)[..., None] for x in (hits, misses, items, null))
    alternative = np.floor(alternatives * null)
    counts = np.concatenate([alternative, null], axis=-1)
    chance = _log_falling(counts, hits) + _log_falling(items - counts, misses)
    under_null = np.where(np.isinf(chance[..., -1:]), 0, chance[..., -1:])
    ratio = np.exp(np.minimum(chance[..., :-1] - under_null, CERTAIN)) @ weights
    return np.asarray(np.where((misses > items - null)[..., 0], CERTAIN, np.log(np.maximum(ratio, _MIN_RATIO))))


def _log_falling(start: Floats, steps: Floats) -> Floats:
    return np.asarray(gammaln(start + 1) - gammaln(np.maximum(start - steps + 1, 0)))


def log_choose(items: ArrayLike, chosen: ArrayLike) -> Floats:
    """The log of the binomial coefficient, which is -inf where more are chosen than there are."""
    count = np.asarray(chosen, dtype=float)
    return np.asarray(_log_falling(np.asarray(items, dtype=float), count) - gammaln(count + 1))


def least_mean(errors: ArrayLike, deviations: ArrayLike) -> Floats:
    """The Poisson mean below which a count of `errors` lies by so many standard deviations (Wilson and Hilferty).

    >>> round(float(least_mean(0, 1.645)), 1)  # the rule of three
    3.0
    """
    count = np.asarray(errors) + 1
    return np.asarray(count * (1 - 1 / (9 * count) + np.asarray(deviations) / (3 * np.sqrt(count))) ** 3)


def binomial_p_value(sample_size: ArrayLike, errors: ArrayLike, error: float | Floats) -> Floats:
    """The exact one-sided binomial test: the chance of at most `errors` errors at the rate `error`."""
    return np.asarray(bdtr(np.asarray(errors, dtype=float), sample_size, error))
