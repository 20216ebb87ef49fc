"""Simulated intervals, held against the true rates."""

from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.census import Measures, PlayedTest
from labelcert.stats.frame import NO_LABEL
from labelcert.vocabulary import label_key

if TYPE_CHECKING:
    from labelcert.contracts.rate import Rate

_ROUNDING = 1e-12


def measures(contract: "Rate", played: PlayedTest) -> Measures:
    """Each label's true rate, and whether the overall interval covers it. A missing interval rules nothing out."""
    census = played.tiers[0].census
    resolved = census.truth != NO_LABEL
    weights = np.bincount(census.truth[resolved], census.weight[resolved], len(census.labels))
    truths = dict(zip(census.labels, (weights / (weights.sum() or 1)).tolist(), strict=True))
    if contract.score_range:
        truths = {"mean": sum(float(label) * share for label, share in truths.items())}
    intervals = {
        label_key(row["label"]): (row["lower_bound"], row["upper_bound"])
        for row in played.rows("prevalence")
        if row["segment"] == "all" and row["lower_bound"] is not None
    }
    found = {}
    for label, truth in truths.items():
        lower, upper = intervals.get(label, contract.score_range or (0, 1))
        covers = lower - _ROUNDING <= truth <= upper + _ROUNDING
        found[label] = {"truth": truth, "coverage": covers, "mean_width": upper - lower}
    return {"labels": found}
