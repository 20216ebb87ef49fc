"""Intervals for shares, from plain counts or from a weighted sample."""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from scipy.special import betaincinv

from labelcert.stats.arrays import total
from labelcert.stats.frame import Bools, Floats, Sample

PRIOR_EVENTS = 2
"""How many events it takes before a measured variance counts as much as the one that the weights alone imply."""


@dataclass(frozen=True)
class Interval:
    estimate: float
    lower: float
    upper: float


class Undefined(Enum):
    """Why a measure has no value."""

    NO_SHARED_ITEMS = auto()
    NO_REFERENCE_LABELS = auto()
    ONE_LABEL_AMONG_PEOPLE = auto()
    ONE_LABEL_THROUGHOUT = auto()
    NO_ANSWERS = auto()
    NO_CONFIDENCE = auto()
    UNKNOWN_SCALE = auto()
    UNANSWERED_BANDS = auto()
    ALL_RIGHT = auto()
    ALL_WRONG = auto()


def share_interval(share: float, size: float, confidence: float) -> Interval:
    """The Clopper-Pearson interval for a share of `size` trials. Neither the size nor the count need be whole.

    >>> round(share_interval(0, 50, confidence=0.9).upper, 3)
    0.058
    """
    share = min(max(share, 0.0), 1.0)
    tail, hits, misses = (1 - confidence) / 2, share * size, (1 - share) * size
    lower = betaincinv(hits, misses + 1, tail) if hits > 1e-9 else 0.0
    upper = betaincinv(hits + 1, misses, 1 - tail) if misses > 1e-9 else 1.0
    return Interval(float(share), float(lower), float(upper))


def count_interval(hits: float, size: float, confidence: float) -> Interval | None:
    return share_interval(hits / size, size, confidence) if size else None


def difference(first: Interval, second: Interval) -> Interval:
    """The first share less the second, for independent samples: Newcombe's square-and-add rule."""
    gap = first.estimate - second.estimate
    below = math.hypot(first.estimate - first.lower, second.upper - second.estimate)
    above = math.hypot(first.upper - first.estimate, second.estimate - second.lower)
    return Interval(gap, gap - below, gap + above)


def design_weights(sample: Sample, answered: Bools) -> Floats:
    """For each sampled row, how many items of the frame it stands for: 0 unless it is `answered`.

    That is one over its inclusion probability, raised so that a stratum's answered rows stand in for its open ones.
    """
    weight = 1 / sample.inclusion_probability
    planned, reached = total(sample.stratum, weight), total(sample.stratum, weight * answered)
    return np.asarray(weight * answered * (planned / np.where(reached > 0, reached, 1))[sample.stratum])


def kish_size(weight: Floats) -> float:
    """The size of an even sample that is as precise as one with these weights: (Σw)² / Σw²."""
    return float(weight.sum() ** 2 / (weight @ weight))


def measured_interval(share: float, variance: float, size: float, confidence: float) -> Interval:
    """Korn and Graubard's interval: Clopper-Pearson at the effective size, share (1 - share) / variance.

    A variance measured on few events is too small, and 0 on none, so the effective size is drawn towards `size`.
    """
    prior = PRIOR_EVENTS / size
    return share_interval(share, (share * (1 - share) + prior) / (variance + prior / size), confidence)


def weighted_mean(value: Floats, weight: Floats) -> tuple[float, float]:
    """Σwx / Σw and its linearised variance. Strata are ignored, which errs on the wide side."""
    share = weight / weight.sum()
    mean = float(share @ value)
    return mean, float(np.sum((share * (value - mean)) ** 2))


def weighted_share(value: Floats, weight: Floats, confidence: float) -> Interval:
    """The weighted mean of values between 0 and 1."""
    return measured_interval(*weighted_mean(value, weight), kish_size(weight), confidence)
