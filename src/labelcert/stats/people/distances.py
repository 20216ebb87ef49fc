"""Jensen-Shannon distances, in bits: 0 for equal distributions and 1 for those that share no label."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from labelcert.stats.arrays import total
from labelcert.stats.frame import Answers, Floats, Ints
from labelcert.stats.people.bounded_mean import lower_bound, upper_bound
from labelcert.stats.people.tallies import item_label_codes

MIN_ANSWERS = 3
"""The mean distance from all the annotators is measured on items with at least this many answers."""

SPLITS = 10
"""The ceiling is the mean over this many random splits of each item's answers."""


@dataclass(frozen=True, eq=False)
class MeanDistance:
    mean: float
    lower: float
    upper: float
    measured_items: int
    short_items: int
    """The items that have fewer answers than were asked for."""
    worst: Floats
    """For each row, the distance if every missing answer went against the model."""


def mean_distance(
    answers: Answers, machine: Ints, probabilities: Floats | None, per_item: int, level: float
) -> MeanDistance | None:
    """The mean distance between the model and `per_item` answers, or None if no item has MIN_ANSWERS.

    Each bound fails with chance at most `level`. An item with too few answers counts against both. `probabilities` is
    rows by labels. A row of NaN, or None, puts all the mass on the machine's label, and an abstention is at distance 1.
    """
    count = np.bincount(answers.row, minlength=len(machine))
    measured, is_short = count >= MIN_ANSWERS, count < per_item
    if not measured.any():
        return None
    seen = model_distance(answers, machine, probabilities, count)
    worst = model_distance(answers, machine, probabilities, count.clip(per_item))
    mean = float(seen[measured].mean())
    lower, upper = lower_bound(np.where(is_short, 0, seen), level), upper_bound(worst, level)
    return MeanDistance(mean, min(lower, mean), max(upper, mean), int(measured.sum()), int(is_short.sum()), worst)


def distance(item: Ints, first: Floats, second: Floats, size: int) -> Floats:
    """For each of `size` items, the distance between two distributions, given with one entry per item and label.

    Its square is 1 + Σ (p ln p + q ln q - (p + q) ln(p + q)) / (2 ln 2). A label that either side lacks adds nothing
    to the sum, so it may be left out, and mass that is left out counts as disagreement.
    """
    shared = xlogy(first, first) + xlogy(second, second) - xlogy(first + second, first + second)
    divergence = 1 + total(item, shared, size) / (2 * np.log(2))
    return np.sqrt(np.where(divergence < 1e-14, 0, np.minimum(divergence, 1)))


def model_distance(answers: Answers, machine: Ints, probabilities: Floats | None, out_of: Ints) -> Floats:
    """For each row, the distance between the model and the people's shares of `out_of` answers.

    An answer that is missing from those counts as a label to which the model gave no probability: the worst case.
    """
    code = item_label_codes(answers.row, answers.label)
    _, first, votes = np.unique(code, return_index=True, return_counts=True)
    row, label = answers.row[first], answers.label[first]
    model = (machine[row] == label).astype(float)
    if probabilities is not None:
        stated = probabilities[row, label] / np.maximum(probabilities[: len(machine)].sum(axis=1), 1)[row]
        model = np.where(np.isnan(stated), model, stated)
    return distance(row, model, votes / out_of[row], len(machine))


def split_half_distance(answers: Answers, size: int) -> Floats:
    """For each row with two answers or more, the mean distance between two random halves of them.

    The answers are sorted by row. Of an odd number, the second half gets one more.
    """
    row, code = answers.row, item_label_codes(answers.row, answers.label)
    count = np.bincount(row, minlength=size)[row]
    half = count // 2
    in_first = np.arange(len(row)) - np.searchsorted(row, row) < half
    row_of_code = row[np.unique(code, return_index=True)[1]]
    rng, summed = np.random.default_rng(0), np.zeros(size)
    for _ in range(SPLITS):
        shuffled = code[np.argsort(row + rng.random(len(row)) / 2)]
        first, second = total(shuffled, in_first / np.maximum(half, 1)), total(shuffled, ~in_first / (count - half))
        summed += distance(row_of_code, first, second, size)
    return summed / SPLITS
