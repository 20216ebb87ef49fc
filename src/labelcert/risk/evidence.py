"""The evidence that a sample drawn without replacement gives about the errors among a known number of items."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, bdtrik, gammaln

from labelcert.frame import Bools, Floats, Ints

BETS = np.array([0.2, 0.45, 0.65, 0.82])
"""The error rates that the test bets on, as shares of the target."""

STAKES = np.array([0.2, 0.3, 0.35, 0.15])

CERTAIN = 700.0
"""The log evidence of a sample that the null hypothesis cannot give. Its exponential is still a float."""


def most_errors(error: float, items: ArrayLike) -> Floats:
    """The most errors that `items` labels may hold within the target. 0.29 of 100 is 29, whatever the rounding."""
    return np.asarray(np.floor(error * np.asarray(items) * (1 + 1e-14)))


def log_ratio(
    hits: ArrayLike, misses: ArrayLike, items: ArrayLike, null: ArrayLike, bets: Floats, stakes: Floats
) -> Floats:
    """The log likelihood ratio for "fewer than `null` of the items are hits", after a sample of hits and misses.

    With (x)_k for the falling factorial, N items, K = null, and one alternative A = bet * K for each bet, the ratio is
    the mean by stake of (A)_hits (N - A)_misses / ((K)_hits (N - K)_misses). It is a supermartingale when the items
    hold K hits (Waudby-Smith and Ramdas, 2020), and it falls whenever a miss is turned into a hit.
    """
    hits, misses, items, null = (np.asarray(x, dtype=float)[..., None] for x in (hits, misses, items, null))
    alternative = np.floor(bets * null)
    counts = np.concatenate([alternative, null], axis=-1)
    chance = _log_falling(counts, hits) + _log_falling(items - counts, misses)
    under_null = np.where(np.isinf(chance[..., -1:]), 0, chance[..., -1:])
    ratio = np.exp(np.minimum(chance[..., :-1] - under_null, CERTAIN)) @ stakes
    return np.asarray(np.where((misses > items - null)[..., 0], CERTAIN, np.log(np.maximum(ratio, 1e-300))))


def _log_falling(start: Floats, steps: Floats) -> Floats:
    return np.asarray(gammaln(start + 1) - gammaln(np.maximum(start - steps + 1, 0)))


def log_evidence(sample_size: ArrayLike, errors: ArrayLike, items: ArrayLike, error: float) -> Floats:
    """The log evidence that at most the share `error` of `items` labels is wrong."""
    misses = np.asarray(sample_size) - np.asarray(errors)
    return log_ratio(errors, misses, items, most_errors(error, items) + 1, BETS, STAKES)


def peaks(member: Bools, right: Bools, items: Ints, error: float) -> tuple[Floats, Ints, Ints]:
    """For each threshold, the highest log evidence along its walk, and the sample size and errors at that point.

    `member` says which rows each threshold is tested on. A row that is not `right` is an error. The evidence rises
    with each right row and falls with each error, so only the ends of the runs of right rows are computed.
    """
    count = len(items)
    rung, row = np.divmod(np.flatnonzero(member), max(member.shape[1], 1))
    first = np.searchsorted(rung, np.arange(count + 1))
    good = right[row]
    ends = np.flatnonzero(good & np.r_[~good[1:] | (rung[1:] != rung[:-1]), True][: len(good)])
    so_far = np.r_[0, np.cumsum(~good)]
    rung = rung[ends]
    sample_size, errors = ends + 1 - first[rung], so_far[ends] - so_far[first[rung]]
    hopeful = (errors <= error * sample_size) | (sample_size - errors >= items[rung] - most_errors(error, items)[rung])
    rung, sample_size, errors = rung[hopeful], sample_size[hopeful], errors[hopeful]
    value = log_evidence(sample_size, errors, items[rung], error)
    peak, at = np.zeros(count), np.zeros((2, count), dtype=np.int64)
    np.maximum.at(peak, rung, value)
    best = value == peak[rung]
    np.maximum.at(at[0], rung[best], sample_size[best])
    np.maximum.at(at[1], rung[best], errors[best])
    return peak, at[0], at[1]


def binomial_p_value(sample_size: ArrayLike, errors: ArrayLike, error: float) -> Floats:
    """The exact one-sided binomial test: the chance of at most `errors` errors at the rate `error`."""
    return np.asarray(bdtr(np.asarray(errors, dtype=float), sample_size, error))


def binomial_limit(sample_size: Floats, error: float, level: float) -> Floats:
    """The most errors with which the binomial test passes, or -1."""
    size = np.maximum(sample_size, 1)
    return np.asarray(np.where((1 - error) ** size <= level, np.floor(bdtrik(level, size, error)), -1))


_SIZES = np.geomspace(1, 1e7, 120)


def allowed_share(sample_size: Floats, items: Ints, error: float, level: float) -> Floats:
    """About the highest share of errors with which a sample passes. For forecasts only.

    A sample of n out of N items weighs about as much as n / (1 - n / N) draws with replacement.
    """
    weight = sample_size / np.maximum(1 - sample_size / items, 1e-3)
    return np.asarray(np.interp(weight, _SIZES, _boundary(error, level)))


@lru_cache(maxsize=1024)
def _boundary(error: float, level: float) -> Floats:
    """Where the evidence for endless items equals 1 / level, by Newton's method: its log is convex in the errors."""
    gain = np.log((1 - BETS * error) / (1 - error))
    loss = gain - np.log(BETS)
    flawless = _SIZES[:, None] * gain + np.log(STAKES * level)
    errors = (flawless / loss).max(axis=1)
    for _ in range(3):
        parts = np.exp(flawless - errors[:, None] * loss)
        errors += np.log(parts.sum(axis=1)) * parts.sum(axis=1) / (parts @ loss)
    return np.asarray(errors / _SIZES)
