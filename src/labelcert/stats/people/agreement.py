"""How well people agree with each other and with the model, weighted for the sampling design."""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.arrays import total
from labelcert.stats.frame import Answers, Bools, Floats, Ints, Pool, Sample
from labelcert.stats.people.intervals import (
    Interval,
    Undefined,
    design_weights,
    kish_size,
    measured_interval,
    weighted_share,
)
from labelcert.stats.people.tallies import others_agreeing


@dataclass(frozen=True, eq=False)
class SharedItems:
    """The sampled items that have answers from two people or more."""

    item: Ints
    """For each answer, its item: a code from 0."""
    label: Ints
    weight: Floats
    """For each item, how many items of the frame it stands for."""


def sample_weights(pool: Pool, sample: Sample, usable: Bools) -> Floats:
    """For each pool row, how many items of the frame it stands for: 0 unless it is sampled and `usable`."""
    weight = np.zeros(len(pool))
    weight[sample.rows] = design_weights(sample, (pool.closed | usable)[sample.rows]) * usable[sample.rows]
    return weight


def shared_items(pool: Pool, answers: Answers, sample: Sample) -> SharedItems:
    weight = sample_weights(pool, sample, np.bincount(answers.row, minlength=len(pool)) > 1)
    counted = weight[answers.row] > 0
    rows, item = np.unique(answers.row[counted], return_inverse=True)
    return SharedItems(item, answers.label[counted], weight[rows])


def pairwise_disagreement(shared: SharedItems, confidence: float) -> Interval | None:
    """The mean over items of the share of pairs of answers that differ, or None without items.

    >>> two_items = SharedItems(item=np.array([0, 0, 1, 1]), label=np.array([0, 0, 0, 1]), weight=np.ones(2))
    >>> pairwise_disagreement(two_items, confidence=0.9).estimate
    0.5
    """
    if not len(shared.item):
        return None
    return weighted_share(_differing(shared) / np.bincount(shared.item), shared.weight, confidence)


def nominal_alpha(shared: SharedItems, labels: int, confidence: float) -> Interval | Undefined:
    """Krippendorff's alpha, where two answers among `labels` choices differ by 1 unless they are equal."""
    if not len(shared.item):
        return Undefined.NO_SHARED_ITEMS
    by_chance = 1 - _shares(shared.label, shared.weight[shared.item], labels)[shared.label]
    return _alpha(shared.item, _differing(shared), by_chance, shared.weight, confidence)


def _differing(shared: SharedItems) -> Floats:
    """For each item, the sum over its answers of the share of its other answers that differ."""
    item = shared.item
    return total(item, 1 - others_agreeing(item, shared.label) / (np.bincount(item)[item] - 1))


def _shares(label: Ints, weight: Floats, labels: int) -> Floats:
    summed = total(label, weight, labels)
    return np.asarray(summed / summed.sum())


def cohen_kappa(machine: Ints, human: Ints, weight: Floats, confidence: float) -> Interval | Undefined:
    """Cohen's kappa. An abstention agrees with no answer."""
    if not len(human):
        return Undefined.NO_REFERENCE_LABELS
    machine, human = machine + 1, human + 1  # so that NO_LABEL is an index too
    labels = int(max(machine.max(), human.max())) + 1
    by_chance = 1 - (_shares(human, weight, labels)[machine] + _shares(machine, weight, labels)[human]) / 2
    if not by_chance.any():
        return Undefined.ONE_LABEL_THROUGHOUT
    return _beyond_chance((machine != human).astype(float), by_chance, np.ones(len(human)), weight, 1, confidence)


def interval_alpha(shared: SharedItems, scores: Floats, confidence: float) -> Interval | Undefined:
    """Krippendorff's alpha, where two answers differ by their squared distance. `scores` has each label's value."""
    if not len(shared.item):
        return Undefined.NO_SHARED_ITEMS
    item, weight, value = shared.item, shared.weight, scores[shared.label]
    value = (value - value.min()) / (np.ptp(value) or 1)
    count = np.bincount(item)
    within = total(item, (value - (total(item, value) / count)[item]) ** 2)
    deviation = (value - np.average(value, weights=weight[item])) ** 2
    by_chance = deviation + np.average(deviation, weights=weight[item])
    return _alpha(item, 2 * count * within / (count - 1), by_chance, weight, confidence)


def _alpha(item: Ints, differing: Floats, by_chance: Floats, weight: Floats, confidence: float) -> Interval | Undefined:
    """Krippendorff's alpha.

    `differing` sums, over an item's answers, their mean difference from its other answers. `by_chance` is each
    answer's mean difference from all answers. That pairs an answer with itself too, which n / (n - 1) undoes.
    """
    if not by_chance.any():
        return Undefined.ONE_LABEL_AMONG_PEOPLE
    count = np.bincount(item).astype(float)
    correction = 1 / (1 - 1 / kish_size(weight[item]))
    return _beyond_chance(differing, total(item, by_chance), count, weight, correction, confidence)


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
