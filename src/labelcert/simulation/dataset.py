"""Fully labelled data, checked as a build checks it."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labelcert.contract import Contract
from labelcert.engine import inputs
from labelcert.engine.keys import random_number
from labelcert.engine.rows import grouped
from labelcert.errors import InputError
from labelcert.frame import Floats
from labelcert.outcome import Row
from labelcert.tasks import Task
from labelcert.vocabulary import label_key

Texts = NDArray[Any]

_DEFAULTS = {"task": "default", "period": "all", "model_version": "", "prompt_version": ""}
_SLICE = ("task", "period", "source", "model_version", "prompt_version", "label")


@dataclass(frozen=True, eq=False)
class Labelled:
    """One source's labels and the true ones, by item. Labels are in the form in which they are compared."""

    item_id: Texts
    machine: Texts
    confidence: Floats
    truth: Texts
    segment: Texts | None = None
    weight: Floats | None = None

    def take(self, items: NDArray[Any]) -> "Labelled":
        return Labelled(*(None if column is None else column[items] for column in vars(self).values()))  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class Dataset:
    sources: dict[str, Labelled]
    slices: list[Row]
    """What the SQL model `labelcert_int_slices` would hold."""

    @classmethod
    def of(cls, **sources: Labelled) -> "Dataset":
        slices = [
            _DEFAULTS | {"source": source, "label": str(label), "row_count": int(count), "fingerprint": 0}
            for source, labelled in sources.items()
            for label, count in zip(*np.unique(labelled.machine, return_counts=True), strict=True)
        ]
        return cls(sources, slices)


def read(
    contract: Contract, predictions: Sequence[Mapping[str, Any]], human_labels: Sequence[Mapping[str, Any]]
) -> tuple[Contract, Dataset]:
    """The contract with its task and source filled in, and its data. Values are text, or None."""
    if contract.kind not in ("selective_risk", "ppi"):
        raise InputError(f"contract '{contract.id}': kind is {contract.kind}; simulate selective_risk or ppi")
    if contract.is_external:
        raise InputError(f"contract '{contract.id}': a simulation draws its own samples; remove `sample: external`")
    rows = _rows("predictions", predictions, ("item_id", "source"), _DEFAULTS)
    contract = inputs.resolve(contract, set(grouped(rows, "task", "source")))
    rows = [row for row in rows if row["task"] == contract.task]
    answers = _rows("human labels", human_labels, ("item_id", "annotator_id"), {"task": contract.task})
    answers = [row for row in answers if row["task"] == contract.task]
    slices = _tallied(rows, _SLICE)
    inputs.check_labels(contract, Task(), slices, _tallied(answers, ("task", "annotator_id", "label")))
    truth = {item: _reference(own, contract.annotators_per_item) for item, own in grouped(answers, "item_id").items()}
    pins = {name: pin for name in ("model_version", "prompt_version") if (pin := getattr(contract, name))}
    by_source = grouped((row for row in rows if pins.items() <= row.items()), "source")
    sources = {source: _labelled(contract, source, by_source[source], truth) for source in contract.source}
    return contract, Dataset(sources, slices)


def _rows(name: str, table: Sequence[Mapping[str, Any]], required: tuple[str, ...], defaults: Row) -> list[Row]:
    if not table:
        raise InputError(f"the {name} file has no rows; give one that labels every item")
    for column in (*required, "label"):
        if column not in table[0]:
            raise InputError(f"the {name} file has no column '{column}' (it has {', '.join(table[0])}); add it")
    rows = [defaults | {"label": ""} | {key: value for key, value in row.items() if value} for row in table]
    for number, row in enumerate(rows, start=1):
        if missing := [column for column in required if column not in row]:
            raise InputError(f"row {number:,} of the {name} file has no {missing[0]}; fill it in")
    return rows


def _tallied(rows: list[Row], columns: tuple[str, ...]) -> list[Row]:
    return [
        dict(zip(columns, key, strict=True))
        | {"row_count": len(own), "example_item": own[0]["item_id"], "fingerprint": 0}
        for key, own in grouped(rows, *columns).items()
    ]


def _reference(answers: list[Row], panel: int) -> str:
    """The majority of the first answers, as in `labelcert_int_reference_labels`. Empty text is unresolved."""
    if len(answers) > 1:
        answers = sorted(answers, key=lambda row: random_number(row["annotator_id"], row["item_id"]))
    keys = {row["annotator_id"]: key for row in answers if (key := label_key(row["label"]))}
    votes = Counter(list(keys.values())[:panel])
    (key, most), (_, next_most) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    return key if most > next_most and (votes.total() == panel or 2 * most > panel) else ""


def _labelled(contract: Contract, source: str, rows: list[Row], truth: dict[str, str]) -> Labelled:
    if len(grouped(rows, "period", "model_version", "prompt_version")) != 1:
        raise InputError(f"the predictions file must hold labels by {source} for one period and version; filter it")
    by_item = {}
    for item, own in grouped(rows, "item_id").items():
        if item not in truth:
            raise InputError(f"the human labels file lacks item '{item}'; a simulation needs every item answered")
        if len(own) > 1 and len({(label_key(row["label"]), row.get("confidence")) for row in own}) > 1:
            raise InputError(f"the predictions file has two different rows from {source} for item '{item}'; keep one")
        by_item[item] = own[0]
    rows = list(by_item.values())
    for column in (*contract.segment_by, *filter(None, [contract.weight])):
        if not any(column.lower() in row for row in rows):
            raise InputError(f"the predictions file has no column '{column}', which the contract names; add it")
    segments = [", ".join(f"{n}={row.get(n.lower(), '(null)')}" for n in contract.segment_by) for row in rows]
    weight = _numbers(rows, contract.weight.lower()) if contract.weight else None
    if weight is not None and not (weight >= 0).all():
        item = rows[int(np.argmin(weight >= 0))]["item_id"]
        raise InputError(f"the predictions file gives item '{item}' a missing or negative weight; give 0 or more")
    return Labelled(
        item_id=np.array(list(by_item), dtype=object),
        machine=np.array([label_key(row["label"]) or "" for row in rows]),
        confidence=_numbers(rows, "confidence"),
        truth=np.array([truth[item] for item in by_item]),
        segment=np.array(segments) if contract.segment_by else None,
        weight=weight,
    )


def _numbers(rows: list[Row], column: str) -> Floats:
    """A column as the macro `_as_number` reads it."""
    values = []
    for row in rows:
        try:
            values.append(float(row.get(column, math.nan)))
        except ValueError:
            raise InputError(
                f"the predictions file gives item '{row['item_id']}' the {column} '{row[column]}'; "
                "give a number such as 0.93"
            ) from None
    return np.nan_to_num(values, nan=math.nan, posinf=1e300, neginf=math.nan)
