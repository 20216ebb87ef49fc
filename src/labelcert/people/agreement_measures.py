"""How well people agree with each other and with the model, weighted for the sampling design."""

from collections.abc import Sequence

import numpy as np

from labelcert.checks import listed
from labelcert.contract import Contract
from labelcert.frame import NO_LABEL, Answers, Cells, Floats, Ints, Pool
from labelcert.outcome import Row, Sample
from labelcert.people.intervals import Interval, columns, design_weights, kish_size, measured_interval, weighted_share
from labelcert.people.tallies import as_numbers, others_agreeing, sums
from labelcert.words import percent

ALPHA, KAPPA, DISAGREEMENT = "krippendorff_alpha", "cohen_kappa", "pairwise_disagreement"

_NO_OVERLAP = "No sampled item has answers from two people. Ask several people about the same items."


def agreement(contract: Contract, cells: Cells, pool: Pool, answers: Answers, sample: Sample) -> list[Row]:
    """One row for each measure, on the items of `sample` that have the answers that it needs."""
    count = np.bincount(answers.row, minlength=len(pool))
    shared_weight, resolved_weight = np.zeros(len(pool)), np.zeros(len(pool))
    for weight, usable in ((shared_weight, count > 1), (resolved_weight, pool.human != NO_LABEL)):
        weight[sample.rows] = design_weights(sample, (pool.closed | usable)[sample.rows]) * usable[sample.rows]

    counted = shared_weight[answers.row] > 0
    rows, item = np.unique(answers.row[counted], return_inverse=True)
    label, weight = answers.label[counted], shared_weight[rows]
    alpha: Interval | str = _NO_OVERLAP
    disagreement: Interval | str = _NO_OVERLAP
    if len(rows):
        differing = sums(item, 1 - others_agreeing(item, label) / (count[rows][item] - 1))
        disagreement = weighted_share(differing / count[rows], weight, contract.confidence)
        if contract.has_scores:
            alpha = _interval_alpha(item, label, pool.labels, weight, contract.confidence)
        else:
            by_chance = 1 - _shares(label, weight[item], len(pool.labels))[label]
            alpha = _alpha(item, differing, by_chance, weight, contract.confidence)

    resolved = np.flatnonzero(resolved_weight)
    machine = cells.label[pool.cell[resolved]]
    kappa = _kappa(machine + 1, pool.human[resolved] + 1, resolved_weight[resolved], contract.confidence)
    return [
        _row(ALPHA, "interval" if contract.has_scores else "nominal", alpha, len(rows)),
        _row(KAPPA, "nominal", kappa, len(resolved)),
        _row(DISAGREEMENT, "nominal", disagreement, len(rows)),
    ]


def disagreement_note(contract: Contract, agreement_rows: Sequence[Row]) -> str | None:
    """A sentence for a selective-risk contract whose error target lies below the whole interval of disagreement."""
    for row in agreement_rows:
        is_shown = row["measure"] == DISAGREEMENT and (row["lower_bound"] or 0) > contract.error
        if is_shown and contract.kind == "selective_risk":
            return (
                f"Two people disagree on {row['estimate']:.0%} of items, more often than the error target of "
                f"{percent(contract.error)}; to ask whether the model is as good as a person, use `kind: alt_test`."
            )
    return None


def _row(measure: str, metric: str, result: Interval | str, items: int) -> Row:
    interval, reason = (None, result) if isinstance(result, str) else (result, None)
    return {"measure": measure, "metric": metric, **columns(interval), "labels_used": items, "reason": reason}


def _shares(label: Ints, weight: Floats, labels: int) -> Floats:
    total = sums(label, weight, labels)
    return np.asarray(total / total.sum())


def _kappa(machine: Ints, human: Ints, weight: Floats, confidence: float) -> Interval | str:
    """Cohen's kappa. Labels count from 1, and 0 is an abstention, which agrees with no answer."""
    if not len(human):
        return "No sampled item has a reference label yet."
    labels = int(max(machine.max(), human.max())) + 1
    by_chance = 1 - (_shares(human, weight, labels)[machine] + _shares(machine, weight, labels)[human]) / 2
    if not by_chance.any():
        return "The model and the people gave one and the same label throughout, so chance explains all agreement."
    return _beyond_chance((machine != human).astype(float), by_chance, np.ones(len(human)), weight, 1, confidence)


def _interval_alpha(
    item: Ints, label: Ints, labels: tuple[str, ...], weight: Floats, confidence: float
) -> Interval | str:
    """Alpha where two answers differ by their squared distance, here as a share of the greatest one."""
    value = as_numbers(labels)[label]
    if np.isnan(value).any():
        words = listed((labels[index] for index in np.unique(label[np.isnan(value)])), most=5)
        return f"The contract treats labels as numbers, but the answers include {words}."
    value = (value - value.min()) / (np.ptp(value) or 1)
    count = np.bincount(item)
    within = sums(item, (value - (sums(item, value) / count)[item]) ** 2)
    deviation = (value - np.average(value, weights=weight[item])) ** 2
    by_chance = deviation + np.average(deviation, weights=weight[item])
    return _alpha(item, 2 * count * within / (count - 1), by_chance, weight, confidence)


def _alpha(item: Ints, differing: Floats, by_chance: Floats, weight: Floats, confidence: float) -> Interval | str:
    """Krippendorff's alpha.

    `differing` sums, over an item's answers, their mean difference from its other answers. `by_chance` is each
    answer's mean difference from all answers. That pairs an answer with itself too, which n / (n - 1) undoes.
    """
    if not by_chance.any():
        return "People gave one and the same label throughout, so chance explains all agreement."
    count = np.bincount(item).astype(float)
    correction = 1 / (1 - 1 / kish_size(weight[item]))
    return _beyond_chance(differing, sums(item, by_chance), count, weight, correction, confidence)


def _beyond_chance(
    observed: Floats, expected: Floats, count: Floats, weight: Floats, correction: float, confidence: float
) -> Interval:
    """1 - observed / expected disagreement, from each item's sums over its `count` answers.

    The interval is that of the observed share, with the linearised variance of the ratio, so that it keeps a width
    where nobody disagrees.
    """
    share = weight / (weight @ count)
    seen, chance = float(share @ observed), float(share @ expected)
    influence = observed - count * seen - 2 * seen / chance * (expected - count * chance)
    interval = measured_interval(seen, float(np.sum((share * influence) ** 2)), kish_size(weight), confidence)
    estimate, lower, upper = (1 - end / (chance * correction) for end in (seen, interval.upper, interval.lower))
    return Interval(estimate, min(max(lower, -1), estimate), upper)
