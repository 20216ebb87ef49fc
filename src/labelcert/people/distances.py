"""Jensen-Shannon distances, in bits: 0 for equal distributions and 1 for those that share no label."""

import numpy as np
from scipy.special import xlogy

from labelcert.frame import Answers, Floats, Ints
from labelcert.people.tallies import item_label_codes, sums

SPLITS = 10
"""The ceiling is the mean over this many random splits of each item's answers."""


def distance(item: Ints, first: Floats, second: Floats, size: int) -> Floats:
    """For each of `size` items, the distance between two distributions, given with one entry per item and label.

    Its square is 1 + Σ (p ln p + q ln q - (p + q) ln(p + q)) / (2 ln 2). A label that either side lacks adds nothing
    to the sum, so it may be left out, and mass that is left out counts as disagreement.
    """
    shared = xlogy(first, first) + xlogy(second, second) - xlogy(first + second, first + second)
    divergence = 1 + sums(item, shared, size) / (2 * np.log(2))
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
    rng, total = np.random.default_rng(0), np.zeros(size)
    for _ in range(SPLITS):
        shuffled = code[np.argsort(row + rng.random(len(row)) / 2)]
        first, second = sums(shuffled, in_first / np.maximum(half, 1)), sums(shuffled, ~in_first / (count - half))
        total += distance(row_of_code, first, second, size)
    return total / SPLITS
