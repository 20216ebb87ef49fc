"""What a rates contract measures: its labels, or the mean of their scores."""

from typing import TYPE_CHECKING

import numpy as np

from labelcert.errors import InputError
from labelcert.stats.arrays import as_numbers
from labelcert.stats.frame import Cells, Floats, Ints, Pool
from labelcert.stats.rates.prevalence import Rates
from labelcert.stats.rates.scale import Scale
from labelcert.vocabulary import label_key

if TYPE_CHECKING:
    from labelcert.contracts.rate import Rate


def scale_of(contract: "Rate", cells: Cells, pool: Pool) -> Scale:
    if contract.score_range is None:
        names = pool.labels + unseen_labels(contract, pool.labels)
        return Scale(names, np.r_[np.arange(len(pool.labels)), 0], np.r_[np.ones(len(pool.labels)), 0.0])
    scores = scaled_scores(pool.labels, *contract.score_range)
    if np.isnan(scores).any():
        raise InputError(_bad_score(contract, cells, pool, int(np.isnan(scores).argmax())))
    return Scale(
        ("mean",), np.zeros(len(scores) + 1, dtype=np.int64), np.r_[scores, 0.5], *contract.score_range, is_score=True
    )


def named_labels(contract: "Rate", labels: tuple[str, ...]) -> Ints:
    """The indices of the labels that the contract's `labels` setting names, in its order."""
    if not contract.labels:
        return np.zeros(0, dtype=np.int64)
    index = {label_key(name): place for place, name in enumerate(labels)}
    return np.array([index[key] for key in dict.fromkeys(map(label_key, contract.labels)) if key in index], np.int64)


def unseen_labels(contract: "Rate", labels: tuple[str, ...]) -> tuple[str, ...]:
    """The labels that the contract names and nobody has given. They may be real and rare, so they are no error."""
    if not contract.labels:
        return ()
    known = {None, *map(label_key, labels)}
    return tuple({label_key(name): name.strip() for name in contract.labels if label_key(name) not in known}.values())


def leading_measures(contract: "Rate", overall: Rates) -> Ints:
    """The measures to put forward: those that the contract names, or else the machine's commonest.

    No answer may choose them. The largest of many estimates is likely to be too large, and its interval to miss.
    """
    named = named_labels(contract, overall.scale.names)
    if len(named) or contract.score_range:
        return named if len(named) else np.zeros(1, dtype=np.int64)
    rate = overall.machine_rate[:, 0]
    return np.argsort(-rate, kind="stable")[: np.count_nonzero(rate)]


def scaled_scores(labels: tuple[str, ...], low: float, high: float) -> Floats:
    """Each label's place in the range, or NaN."""
    numbers = as_numbers(labels)
    return np.where((numbers >= low) & (numbers <= high), (numbers - low) / (high - low), np.nan)


def _bad_score(contract: "Rate", cells: Cells, pool: Pool, code: int) -> str:
    by_machine = code < len(cells.labels)
    examples = pool.item_id[(cells.label[pool.cell] if by_machine else pool.human) == code]
    label = pool.labels[code]
    return (
        f"contract '{contract.id}': the {'machine' if by_machine else 'human'} score '{label}'"
        + (f" of item '{examples[0]}'" if len(examples) else "")
        + (" is not a number" if np.isnan(as_numbers([label])[0]) else " is out of bounds")
        + f"; score_range is {list(contract.score_range or ())}, so correct the score, make it NULL or change the range"
    )
