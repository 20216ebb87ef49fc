"""Counts over answers. No array is items by labels, so a task may have any number of labels."""

import numpy as np

from labelcert.stats.frame import Ints


def item_label_codes(item: Ints, label: Ints) -> Ints:
    """For each answer, a code from 0 up that it shares with the same label on the same item."""
    return np.asarray(np.unique(item * (label.max(initial=0) + 1) + label, return_inverse=True)[1], dtype=np.int64)


def others_agreeing(item: Ints, label: Ints) -> Ints:
    """For each answer, how many other answers to its item give the same label."""
    code = item_label_codes(item, label)
    return np.asarray(np.bincount(code)[code] - 1)
