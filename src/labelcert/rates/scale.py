"""Labels as numbers. A rate is the mean of 0s and 1s, so rates and scores are both means of values in [0, 1]."""

import math
from dataclasses import dataclass

import numpy as np

from labelcert.contract import Contract
from labelcert.errors import InputError
from labelcert.frame import Cells, Floats, Ints, Pool
from labelcert.rates.arrays import total
from labelcert.vocabulary import label_key

SCORE_STEPS = 10
"""Machine scores are rounded to this many steps of their range to form strata."""


@dataclass(frozen=True, eq=False)
class Scale:
    """An item with label code c counts `value[c]` towards the measure `measure[c]`, and 0 towards the others.

    The last entry of both arrays, where NO_LABEL points, serves the machine's abstentions.
    """

    names: tuple[str, ...]
    """The measures: the labels, or `mean`."""
    measure: Ints
    value: Floats
    low: float = 0.0
    high: float = 1.0

    def sums(self, index: Ints, size: int, label: Ints, amount: Floats, power: int = 1) -> Floats:
        """The sum of amount × value ** power for each measure (rows) and index (columns)."""
        count = len(self.names)
        flat = total(self.measure[label] * size + index, amount * self.value[label] ** power, count * size)
        return flat[: count * size].reshape(count, size)

    def shown(self, share: Floats) -> Floats:
        """Values in the user's units."""
        return self.low + (self.high - self.low) * share


def scale_of(contract: Contract, cells: Cells, pool: Pool) -> Scale:
    if contract.score_range is None:
        names = pool.labels + unseen_labels(contract, pool.labels)
        return Scale(names, np.r_[np.arange(len(pool.labels)), 0], np.r_[np.ones(len(pool.labels)), 0.0])
    scores = _scores(pool.labels, *contract.score_range)
    if np.isnan(scores).any():
        raise InputError(_bad_score(contract, cells, pool, int(np.isnan(scores).argmax())))
    return Scale(("mean",), np.zeros(len(scores) + 1, dtype=np.int64), np.r_[scores, 0.5], *contract.score_range)


def named_labels(contract: Contract, labels: tuple[str, ...]) -> Ints:
    """The indices of the labels that the contract's `labels` setting names, in its order."""
    if not contract.labels:
        return np.zeros(0, dtype=np.int64)
    index = {label_key(name): place for place, name in enumerate(labels)}
    return np.array([index[key] for key in dict.fromkeys(map(label_key, contract.labels)) if key in index], np.int64)


def unseen_labels(contract: Contract, labels: tuple[str, ...]) -> tuple[str, ...]:
    """The labels that the contract names and nobody has given. They may be real and rare, so they are no error."""
    if not contract.labels:
        return ()
    known = {None, *map(label_key, labels)}
    return tuple({label_key(name): name.strip() for name in contract.labels if label_key(name) not in known}.values())


def verdicts(contract: Contract, cells: Cells) -> Ints:
    """What the machine said of each cell, as far as strata tell it apart: its label, or its rounded score."""
    if contract.score_range is None:
        return cells.label
    steps = np.rint(np.nan_to_num(_scores(cells.labels, *contract.score_range)) * SCORE_STEPS)
    return np.asarray(np.r_[steps, -1].astype(np.int64)[cells.label])


def _scores(labels: tuple[str, ...], low: float, high: float) -> Floats:
    """Each label's place in the range, or NaN."""
    numbers = np.array([_number(label) for label in labels], dtype=float)
    return np.where((numbers >= low) & (numbers <= high), (numbers - low) / (high - low), np.nan)


def _number(label: str) -> float:
    try:
        return float(label)
    except ValueError:
        return math.nan


def _bad_score(contract: Contract, cells: Cells, pool: Pool, code: int) -> str:
    by_machine = code < len(cells.labels)
    examples = pool.item_id[(cells.label[pool.cell] if by_machine else pool.human) == code]
    label = pool.labels[code]
    return (
        f"contract '{contract.id}': the {'machine' if by_machine else 'human'} score '{label}'"
        + (f" of item '{examples[0]}'" if len(examples) else "")
        + (" is not a number" if math.isnan(_number(label)) else " is out of bounds")
        + f"; score_range is {list(contract.score_range or ())}, so correct the score, make it NULL or change the range"
    )
