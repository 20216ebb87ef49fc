"""The alternative annotator test's arithmetic (Calderon, Reichart and Dror, ACL 2025)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, stdtr

from labelcert.frame import Bools, Floats


@dataclass(frozen=True, eq=False)
class Contests:
    """The model against each annotator. On an item one of them wins alone, or they tie and both win."""

    items: Floats
    model_alone: Floats
    annotator_alone: Floats

    @property
    def lead(self) -> Floats:
        """The annotator's win rate less the model's."""
        return (self.annotator_alone - self.model_alone) / self.items

    def scaled(self, factor: float) -> "Contests":
        return Contests(self.items * factor, self.model_alone * factor, self.annotator_alone * factor)


def p_values(contests: Contests, margin: float) -> Floats:
    """For each annotator, the p-value against a lead of `margin` or more."""
    n, lead = contests.items, contests.lead
    variance = ((contests.annotator_alone + contests.model_alone) / n - lead**2) / (n - 1)
    varies = variance > 1e-15
    student = stdtr(n - 1, (lead - margin) / np.sqrt(np.where(varies, variance, 1)))
    net = np.maximum(contests.annotator_alone - contests.model_alone, 0)
    return np.asarray(np.where(varies, student, bdtr(net, n.astype(int), margin)))


def benjamini_yekutieli(p_value: Floats, level: float) -> Bools:
    """The discoveries at a false discovery rate of `level`, under any dependence.

    They are the k least of m p-values, for the largest k whose k-th least is at most k level / (m Σ 1/i).
    """
    rank = np.arange(1, len(p_value) + 1)
    ordered = np.sort(p_value)
    passing = ordered[ordered <= rank * level / (len(rank) * np.sum(1 / rank))]
    return np.asarray(p_value <= passing.max(initial=-1))
