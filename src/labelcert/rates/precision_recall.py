"""The precision and recall of each machine label, from the sample that gives the rates."""

import numpy as np

from labelcert.frame import NO_LABEL, Floats
from labelcert.outcome import Row
from labelcert.rates.arrays import crossed, parent_of, ratio, total
from labelcert.rates.groups import group
from labelcert.rates.means import Means, means, progress
from labelcert.rates.prevalence import Rates, machine_means, plain
from labelcert.rates.sampling import Drawn
from labelcert.rates.scale import Scale

_AGREEMENT = Scale(("agrees",), np.zeros(2, dtype=np.int64), np.array([0.0, 1.0]))
_NUMBERS = ("precision_estimate", "precision_lower_bound", "precision_upper_bound",
            "recall_estimate", "recall_lower_bound", "recall_upper_bound")  # fmt: skip


def precision_recall_rows(drawn: Drawn, overall: Rates, level: float) -> list[Row]:
    """Precision is the rate of agreement among a label's items. Recall is found / (found + missed)."""
    cells, scale = drawn.design.cells, overall.scale
    domain = crossed(cells.label)
    label = parent_of(domain, cells.label)
    real = np.flatnonzero(label != NO_LABEL)
    label = label[real]
    if not len(label):
        return []
    agrees = drawn.human == drawn.machine
    precision = means(drawn, group(drawn, domain), _AGREEMENT, agrees.astype(np.int64), np.ones(1), level)
    state = progress(drawn, domain)

    others = machine_means(cells, scale, overall.groups.of_cell) < 1 - 1e-12
    missed = means(drawn, overall.groups, scale, np.where(agrees, NO_LABEL, drawn.human), np.zeros(1), level, others)
    missed, precision = missed[label, 0], precision[0, real]
    found = Means(*precision.stacked() * overall.machine_rate[label, 0])

    recall = ratio(found.estimate, found.estimate + missed.estimate, np.nan)
    lower = _least_share(found.least, found.lower, missed.most, missed.upper)
    upper = 1 - _least_share(missed.least, missed.lower, found.most, found.upper)
    has_both = state.has_enough[real] & overall.progress.has_enough[0]
    columns = [
        np.where(state.has_enough[real], values, np.nan)
        for values in (precision.estimate, precision.lower, precision.upper)
    ]
    columns += [
        np.where(has_both, values, np.nan) for values in (recall, np.fmin(lower, recall), np.fmax(upper, recall))
    ]
    items = total(domain, cells.items)
    return [
        {
            "label": scale.names[code],
            "items": int(items[at]),
            **dict(zip(_NUMBERS, numbers, strict=True)),
            "labels_used": int(state.used[at]),
            "status": "met" if state.is_met[at] and overall.progress.is_met[0] else "insufficient",
        }
        for code, at, numbers in zip(label, real, plain(np.array(columns).T), strict=True)
    ]


def _least_share(a: Floats, a_lower: Floats, b: Floats, b_upper: Floats) -> Floats:
    """The lower bound of A / (A + B) from independent intervals (MOVER; Donner and Zou, 2012).

    The bound r of A / B solves (a - r b)² = (a - a_lower)² + r² (b_upper - b)².
    """
    product = a_lower * (2 * a - a_lower)
    rest = a * b + np.sqrt(np.maximum((a * b) ** 2 - product * b_upper * (2 * b - b_upper), 0))
    return ratio(product, product + rest)
