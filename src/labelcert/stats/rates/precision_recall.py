"""The precision and recall of each machine label, from the sample that gives the rates."""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.arrays import crossed, parent_of, ratio
from labelcert.stats.frame import NO_LABEL, Bools, Floats, Ints
from labelcert.stats.rates.groups import group
from labelcert.stats.rates.means import Means, means, progress
from labelcert.stats.rates.prevalence import Rates, machine_means
from labelcert.stats.rates.sampling import Drawn
from labelcert.stats.rates.scale import Scale

_AGREEMENT = Scale(("agrees",), np.zeros(2, dtype=np.int64), np.array([0.0, 1.0]))


@dataclass(frozen=True, eq=False)
class PrecisionRecall:
    """Each array has an entry for each machine label."""

    label: Ints
    used: Ints
    is_met: Bools
    precision: Floats
    """Three rows: the estimate, the lower bound and the upper bound. NaN where there are too few answers."""
    recall: Floats


def precision_recall(drawn: Drawn, overall: Rates, level: float) -> PrecisionRecall | None:
    """Precision is the rate of agreement among a label's items. Recall is found / (found + missed).

    None if the machine gave no label.
    """
    cells, scale = drawn.design.cells, overall.scale
    domain = crossed(cells.label)
    label = parent_of(domain, cells.label)
    real = np.flatnonzero(label != NO_LABEL)
    label = label[real]
    if not len(label):
        return None
    agrees = drawn.human == drawn.machine
    precision = means(drawn, group(drawn, domain), _AGREEMENT, agrees.astype(np.int64), np.ones(1), level)
    state = progress(drawn, domain)

    others = machine_means(cells, scale, overall.groups.of_cell) < 1 - 1e-12
    missed = means(drawn, overall.groups, scale, np.where(agrees, NO_LABEL, drawn.human), np.zeros(1), level, others)
    missed, precision = missed[label, 0], precision[0, real]
    found = Means(*precision.stacked() * overall.machine_rate[label, 0])
    if drawn.design.is_second_stage:  # the machine's rate is then an estimate too
        own, said = np.where(agrees, drawn.human, NO_LABEL), machine_means(cells, scale, overall.groups.of_cell) > 0
        found = means(drawn, overall.groups, scale, own, np.zeros(1), level, said)[label, 0]

    recall = ratio(found.estimate, found.estimate + missed.estimate, np.nan)
    lower = _least_share(found.least, found.lower, missed.most, missed.upper)
    upper = 1 - _least_share(missed.least, missed.lower, found.most, found.upper)
    has_both = state.has_enough[real] & overall.progress.has_enough[0]
    return PrecisionRecall(
        label=label,
        used=state.used[real],
        is_met=state.is_met[real] & overall.progress.is_met[0],
        precision=np.where(state.has_enough[real], [precision.estimate, precision.lower, precision.upper], np.nan),
        recall=np.where(has_both, [recall, np.fmin(lower, recall), np.fmax(upper, recall)], np.nan),
    )


def _least_share(a: Floats, a_lower: Floats, b: Floats, b_upper: Floats) -> Floats:
    """The lower bound of A / (A + B) from independent intervals (MOVER; Donner and Zou, 2012).

    The bound r of A / B solves (a - r b)² = (a - a_lower)² + r² (b_upper - b)².
    """
    product = a_lower * (2 * a - a_lower)
    rest = a * b + np.sqrt(np.maximum((a * b) ** 2 - product * b_upper * (2 * b - b_upper), 0))
    return ratio(product, product + rest)
