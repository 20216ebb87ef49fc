"""The change in a rate from one period to the next."""

import math
from typing import NamedTuple


class PeriodRate(NamedTuple):
    """One rate in one period. The fields are those of `Means`."""

    estimate: float
    least: float
    most: float
    lower: float
    upper: float


def change_bounds(old: PeriodRate, new: PeriodRate) -> tuple[float, float]:
    """Newcombe's (1998) interval for the new rate less the old one.

    The samples are independent, so their margins add in squares. What unresolved items leave open adds in full.

    >>> old, new = PeriodRate(0.2, 0.2, 0.2, 0.17, 0.23), PeriodRate(0.3, 0.3, 0.3, 0.26, 0.34)
    >>> [round(bound, 3) for bound in change_bounds(old, new)]
    [0.05, 0.15]
    """
    return (
        new.least - old.most - math.hypot(new.least - new.lower, old.upper - old.most),
        new.most - old.least + math.hypot(new.upper - new.most, old.least - old.lower),
    )
