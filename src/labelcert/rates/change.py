"""The change in each rate from one period to the next."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from labelcert.contract import Contract
from labelcert.outcome import Row
from labelcert.rates.evaluation import RateOutcome
from labelcert.vocabulary import label_key


class _Rate(NamedTuple):
    estimate: float
    least: float
    most: float
    lower: float
    upper: float
    is_met: bool


def changes(contract: Contract, before: RateOutcome, after: RateOutcome) -> list[Row]:
    """A row for each segment and label of either period, with Newcombe's (1998) interval for a difference.

    The samples are independent, so their margins add in squares; what unresolved items leave open adds in full.
    A label that one period never saw still has an interval there, from 0. A segment that one period lacks has none.
    """
    old, new = dict(_rates(before)), dict(_rates(after))
    listed: dict[tuple[str, str | None], str] = {}
    for row in after.tables["prevalence"] + before.tables["prevalence"]:
        listed.setdefault((row["segment"], label_key(row["label"])), row["label"])
    return [
        {"segment": segment, "label": label}
        | _change(*(side.get((segment, key)) or side.get((segment, None)) for side in (old, new)))
        for (segment, key), label in listed.items()
    ]


def _rates(outcome: RateOutcome) -> Iterator[tuple[tuple[str, str | None], _Rate]]:
    """Each rate that has a number, by segment and label key. The key None stands for any label not seen."""
    for rates in outcome.rates:
        numbers = rates.scale.shown(np.concatenate([rates.means.stacked(), rates.absent.stacked()], axis=1))
        keys = [*map(label_key, rates.scale.names), None]
        for at in np.flatnonzero(rates.progress.has_enough):
            for key, five in zip(keys, numbers[:, :, at].T.tolist(), strict=True):
                yield (rates.segments[at], key), _Rate._make([*five, bool(rates.progress.is_met[at])])


def _change(old: _Rate | None, new: _Rate | None) -> Row:
    lower = upper = None
    is_met = is_clear = False
    if old and new:
        lower = new.least - old.most - math.hypot(new.least - new.lower, old.upper - old.most)
        upper = new.most - old.least + math.hypot(new.upper - new.most, old.least - old.lower)
        is_met, is_clear = old.is_met and new.is_met, lower > 0 or upper < 0
    return {
        "previous_estimate": old.estimate if old else None,
        "estimate": new.estimate if new else None,
        "change": new.estimate - old.estimate if old and new else None,
        "lower_bound": lower,
        "upper_bound": upper,
        "is_clear": is_clear if old and new else None,
        "status": "met" if is_met else "insufficient",
    }
