"""A simulated certificate, held against the true labels."""

from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.census import Measures, PlayedTest

if TYPE_CHECKING:
    from labelcert.contracts.selective_risk import SelectiveRisk

_ROUNDING = 1e-9


def measures(contract: "SelectiveRisk", played: PlayedTest) -> Measures:
    """The share that is kept, and whether the kept labels, and those of them that nobody answered, miss the target.

    A finished data set has only the latter to miss it, and its cost is the sample and the review together.
    """
    kept, is_false, unanswered, unanswered_errors = 0, False, 0, 0
    for tier in played.tiers:
        wrong, tested, unseen = (
            tier.census.machine != tier.census.truth,
            tier.kept & ~tier.known,
            tier.kept & ~tier.answered,
        )
        group = tier.census.machine[tested] * contract.per_class
        is_false |= bool((np.bincount(group, wrong[tested]) > contract.error * np.bincount(group) + _ROUNDING).any())
        kept += int(tier.kept.sum())
        unanswered += int(unseen.sum())
        unanswered_errors += int(wrong[unseen].sum())
    if contract.scope == "dataset":
        return {
            "mean_coverage": kept / played.items,
            "false_certificate_rate": unanswered_errors > contract.error * played.items + _ROUNDING,
            "mean_human_labels": played.items - unanswered,
        }
    return {
        "mean_coverage": kept / played.items,
        "false_certificate_rate": is_false,
        "unanswered_miss_rate": unanswered_errors > contract.error * unanswered + _ROUNDING,
    }
