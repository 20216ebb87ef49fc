"""What a peer is given to estimate a rate, and how intervals are scored. GLIDE's Python has no labelcert to import."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

MIN_COVERAGE = 0.88


class Votes(NamedTuple):
    """On one label. There is a row for each item, and a column for each source, the contract's own first."""

    human: NDArray[np.float64]
    flagged: NDArray[np.bool_]
    confidence: NDArray[np.float64]
    soft: NDArray[np.float64]
    """The label's probability, if the other labels share what the confidence leaves."""

    @classmethod
    def of(cls, label: str, truth: NDArray, machine: Sequence[NDArray], confidence: Sequence[NDArray]) -> "Votes":
        flagged, sure = np.column_stack(machine) == label, np.nan_to_num(np.column_stack(confidence))
        soft = np.where(flagged, sure, (1 - sure) / (len(np.unique(truth)) - 1))
        return cls((truth == label) * 1.0, flagged, sure, soft)


class Score(NamedTuple):
    coverage: float
    width: float
    setting: str = ""


def score(bounds: ArrayLike, truth: float, setting: str = "") -> Score:
    """Coverage and mean width. A run whose bounds are NaN gave no interval: it does not cover, and has no width."""
    lower, upper = np.array(bounds, dtype=float).T
    widths = (upper - lower)[~np.isnan(upper - lower)]
    coverage = float(np.mean((lower <= truth + 1e-12) & (truth - 1e-12 <= upper)))
    return Score(coverage, float(widths.mean()) if len(widths) else np.inf, setting)


def covers(found: Score, runs: int) -> bool:
    """Whether its coverage is within two standard errors of MIN_COVERAGE, or above."""
    return bool(found.coverage >= MIN_COVERAGE - 2 * np.sqrt(MIN_COVERAGE * (1 - MIN_COVERAGE) / runs))


def narrowest(*scores: Score) -> Score:
    return min(scores, key=lambda each: each.width)
