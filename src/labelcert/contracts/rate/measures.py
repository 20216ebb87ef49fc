"""Simulated intervals, held against the true rates."""

from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.census import Measures, PlayedTest, interval_measures
from labelcert.stats.frame import NO_LABEL
from labelcert.vocabulary import label_key

if TYPE_CHECKING:
    from labelcert.contracts.rate import Rate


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
    widest = contract.score_range or (0, 1)
    return {"labels": {key: interval_measures(truth, *intervals.get(key, widest)) for key, truth in truths.items()}}
