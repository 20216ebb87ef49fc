"""Sums over answers. No array is items by labels, so a task may have any number of labels."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from labelcert.frame import Answers, Bools, Floats, Ints


def take(answers: Answers, which: Ints | Bools) -> Answers:
    return Answers(answers.row[which], answers.annotator[which], answers.group[which], answers.label[which])


def sums(index: Ints, values: ArrayLike, size: int = 0) -> Floats:
    """The sum of the values at each index."""
    return np.bincount(index, np.asarray(values, dtype=float), size).astype(float)


def item_label_codes(item: Ints, label: Ints) -> Ints:
    """For each answer, a code from 0 up that it shares with the same label on the same item."""
    return np.asarray(np.unique(item * (label.max(initial=0) + 1) + label, return_inverse=True)[1], dtype=np.int64)


def others_agreeing(item: Ints, label: Ints) -> Ints:
    """For each answer, how many other answers to its item give the same label."""
    code = item_label_codes(item, label)
    return np.asarray(np.bincount(code)[code] - 1)


def as_numbers(labels: Sequence[str]) -> Floats:
    """Each label's value, or NaN where it is not a finite number."""
    return np.array([_number(label) for label in labels], dtype=float)


def _number(label: str) -> float:
    try:
        value = float(label)
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan
