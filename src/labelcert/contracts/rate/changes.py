"""The rows of labelcert_changes and labelcert_differences, which each hold one rate against another."""

from collections.abc import Iterator
from itertools import permutations
from math import isqrt

import numpy as np

from labelcert.contracts.outcome import RecordedTest, Row
from labelcert.contracts.rate.estimation import Estimation, estimation_of
from labelcert.stats.arrays import total
from labelcert.stats.rates.change import PeriodRate, change_bounds
from labelcert.vocabulary import label_key

MAX_SEGMENTS, MAX_DIFFERENCES = 30, 30_000
"""Only so many of the largest segments are held against each other, and fewer where a period would get more rows."""

_AS_DIFFERENCE = {"estimate": "segment_rate", "previous_estimate": "other_rate", "change": "estimate"}

_Key = tuple[str, str | None]
"""A segment and a label's key. The key None stands for any label that the period did not see."""


def change_rows(test: RecordedTest) -> list[Row]:
    """A row for each segment and label of this period or of the last one that was tested.

    A label that one period never saw still has an interval there, from 0. A segment that one period lacks has none.
    A window is compared with the last one that shares no period with it.
    """
    previous = test.previous
    while previous and (previous.evidence is None or previous in test.window):
        previous = previous.previous
    if not previous or not (after := estimation_of(test)) or not (before := estimation_of(previous)):
        return []
    listed: dict[_Key, str] = {}
    for period in (after, before):
        keys = [*map(label_key, period.labels)]
        for segment in [name for names, _ in period.parts for name in names] + period.weightless:
            for key, label in zip(keys, period.labels, strict=True):
                listed.setdefault((segment, key), label)
    old, new = dict(_rates(before)), dict(_rates(after))
    return [
        {"previous_period": previous.period, "segment": segment, "label": label}
        | _change(*(side.get((segment, key)) or side.get((segment, None)) or (None, False) for side in (old, new)))
        for (segment, key), label in listed.items()
    ]


def difference_rows(test: RecordedTest) -> list[Row]:
    """A row for each label and each pair of segments, both ways round. Their samples are independent."""
    if not (found := estimation_of(test)) or len(found.parts) < 2 or not found.labels:
        return []
    (names, by_segment), rates = found.parts[1], dict(_rates(found))
    largest = np.argsort(-total(by_segment.domain, found.drawn.design.cells.weight).round(6), kind="stable")
    count = min(MAX_SEGMENTS, max(isqrt(MAX_DIFFERENCES // len(found.labels)), 2))
    rows = []
    for segment, other in permutations([names[at] for at in largest[:count]], 2):
        for label in found.labels:
            own = _change(*(rates.get((name, label_key(label)), (None, False)) for name in (other, segment)))
            renamed = {_AS_DIFFERENCE.get(name, name): value for name, value in own.items()}
            rows.append({"label": label, "segment": segment, "other_segment": other} | renamed)
    return rows


def _rates(period: Estimation) -> Iterator[tuple[_Key, tuple[PeriodRate, bool]]]:
    """Each rate that has a number, and whether it is met."""
    keys = [*map(label_key, period.labels), None]
    for segments, rates in period.parts:
        numbers = rates.scale.shown(np.concatenate([rates.means.stacked(), rates.absent.stacked()], axis=1))
        for at in np.flatnonzero(rates.progress.has_enough):
            for key, fields in zip(keys, numbers[:, :, at].T.tolist(), strict=True):
                yield (segments[at], key), (PeriodRate(*fields), bool(rates.progress.is_met[at]))


def _change(before: tuple[PeriodRate | None, bool], after: tuple[PeriodRate | None, bool]) -> Row:
    (old, was_met), (new, is_met) = before, after
    change = lower = upper = is_clear = None
    if old and new:
        change, (lower, upper) = new.estimate - old.estimate, change_bounds(old, new)
        is_clear = lower > 0 or upper < 0
    return {
        "previous_estimate": old.estimate if old else None,
        "estimate": new.estimate if new else None,
        "change": change,
        "lower_bound": lower,
        "upper_bound": upper,
        "is_clear": is_clear,
        "status": "met" if was_met and is_met else "insufficient",
    }
