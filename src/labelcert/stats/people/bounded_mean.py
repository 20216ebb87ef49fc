"""Bounds on the mean of values between 0 and 1 that hold for any distribution and any sample size."""

import math

import numpy as np

from labelcert.stats.frame import Floats

SPREADS = np.array([0.8, 0.4, 0.2])
"""One bet suits each of these values of the standard deviation over (1 - mean). They bear on width, not validity."""

LARGEST_BET = 0.99


def log_evidence(values: Floats, mean: float, level: float, repeats: float = 1) -> float:
    """The log of the evidence against a true mean of `mean` or more, from the values taken `repeats` times.

    The evidence is the average, over a few bets b fixed in advance, of Π (1 + b (mean - x) / (1 - mean)): the betting
    construction of Waudby-Smith and Ramdas (2024). If the true mean is no less, its expectation is at most 1, drawn
    with or without replacement, so it reaches 1 / level with chance at most `level`. It falls as any value rises.
    """
    bets = np.minimum(math.sqrt(-2 * math.log(level) / (len(values) * repeats)) / SPREADS, LARGEST_BET)
    growth = repeats * np.log1p(np.outer(bets, (mean - values) / (1 - mean))).sum(axis=1)
    return float(np.logaddexp.reduce(growth)) - math.log(len(bets))


def upper_bound(values: Floats, level: float) -> float:
    """A bound that lies below the true mean with chance at most `level`."""

    def surplus(mean: float) -> float:
        return log_evidence(values, mean, level) + math.log(level)

    from scipy.optimize import brentq  # slow to import, and most builds do without it

    highest = 1 - 1e-9
    return float(brentq(surplus, 0, highest, xtol=1e-10)) if surplus(highest) > 0 else 1.0


def lower_bound(values: Floats, level: float) -> float:
    return 1 - upper_bound(1 - values, level)
