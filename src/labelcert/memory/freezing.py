"""The items of the frames that a build freezes: `labelcert_ledger_frame_items` and macros/frames."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from labelcert.engine.keys import random_numbers
from labelcert.engine.ledgers import FrameRecord, HandedOn
from labelcert.engine.periods import WHOLE
from labelcert.engine.planned_test import Part, PlannedTest
from labelcert.engine.problems import MAX_SEGMENTS, MAX_WEIGHT, problem
from labelcert.engine.records import RankedAnswer
from labelcert.memory.answers import Spellings
from labelcert.memory.columns import Coded, Columns, coded, combined
from labelcert.memory.frame_items import FrameItems
from labelcert.memory.inputs import InputTables
from labelcert.memory.predictions import NO_ITEM, MachineLabels, Origin, Predictions
from labelcert.memory.votes import votes_of
from labelcert.stats.frame import NOT_ANSWERED, Bools, Floats, Ints

UNLISTED = "(not in the items table)"


@dataclass(frozen=True)
class Freezer:
    tables: InputTables
    ranked: list[RankedAnswer]
    spellings: Spellings
    left_out: Collection[str]
    frozen: Mapping[int, FrameItems]
    records: Sequence[FrameRecord]

    def freeze(self, test: PlannedTest, part: Part, handed_on: Sequence[HandedOn]) -> FrameItems | None:
        """A later tier's frame holds the items that are `handed_on`, and waits until its source has labelled them."""
        predictions = self.tables.predictions
        origin = Origin(test.task, test.period, str(test.source), part.model_version, part.prompt_version)
        labels = distinct_labels(predictions, origin, self.spellings)
        if part.first_part:
            earlier = (each.frame_id for each in self.records if part.first_part in (each.frame_id, each.first_part))
            labels = labels.take(
                ~np.isin(labels.item, np.concatenate([self.frozen[each].labels.item for each in earlier]))
            )
        if handed_on:
            rows = labels.rows_of(self.frozen[handed_on[0].frame_id].left_over(handed_on, predictions.ids))
            if not len(rows) or (rows == NO_ITEM).any():
                return None
            labels = labels.take(rows)
        if handed_on and handed_on[0].item_id is not None:
            in_turn = sorted(handed_on, key=lambda each: predictions.ids.number_of[str(each.item_id)])
            segment = coded([each.segment or "all" for each in in_turn])
            weight: Floats | None = np.array([each.weight for each in in_turn])
        else:
            segment, weight = self._attributes(test, part, labels.item)
        order = random_numbers(part.salt, predictions.ids.texts[labels.item].tolist())
        votes = votes_of(test, part, labels, predictions, self.spellings)
        return FrameItems(labels, order, segment, weight, self._earlier_answers(test, part, labels), votes)

    def _attributes(self, test: PlannedTest, part: Part, item: Ints) -> tuple[Coded[str], Floats | None]:
        (segment_by, weight_by), ids = test.contract.item_columns, self.tables.predictions.ids
        if not segment_by and not weight_by:
            return Coded(["all"], np.zeros(len(item), dtype=np.int64)), None
        table = items_table(self.tables, [*segment_by, *filter(None, [weight_by])])
        segment, weight = _segments(table, segment_by), table.numbers(weight_by or "")
        numbers = ids.numbers(table.texts("item_id"))
        rows = np.flatnonzero(rows_for(table, self.tables.predictions, test.task, test.period) & np.isin(numbers, item))
        at = np.searchsorted(item, numbers[rows])
        codes, (least, most) = np.full(len(item), len(segment.values)), np.full((2, len(item)), np.nan)
        codes[at] = segment.codes[rows]
        np.fmin.at(least, at, weight[rows])
        np.fmax.at(most, at, weight[rows])
        found = {
            "unlisted items": item[: 0 if len(rows) else None],
            "ambiguous item": np.r_[item[at[codes[at] != segment.codes[rows]]], item[least < most]],
            "bad weight": item[~((least >= 0) & (least <= MAX_WEIGHT)) & bool(weight_by)],
            "no weight": item[: None if (least == 0).all() and not part.first_part else 0],
        }
        for name, items in found.items():
            if len(items):
                raise problem(name, item_id=ids.texts[items].min(), weight=weight_by)
        if (count := len(np.unique(codes))) > MAX_SEGMENTS:
            raise problem("too many segments", segment_by=list(segment_by), row_count=count)
        return Coded([*segment.values, UNLISTED], codes), least if weight_by else None

    def _earlier_answers(self, test: PlannedTest, part: Part, labels: MachineLabels) -> Ints:
        """As the macro `_with_earlier_answers`."""
        blind = Counter(
            each.item_id
            for each in self.ranked
            if each.answer_rank and (each.task, each.reading) == (test.task, test.reading)
        )
        for each in self.tables.human_labels:
            is_counted = each.task == test.task and each.annotator_id not in self.left_out
            if is_counted and self.spellings[each.task, each.label].label_key:
                blind[each.item_id] += 0
        rows = labels.rows_of(self.tables.predictions.ids.numbers(blind))
        earlier = np.full(len(labels.item), NOT_ANSWERED)
        earlier[rows[rows != NO_ITEM]] = np.array(list(blind.values()))[rows != NO_ITEM]
        if part.donor_id:
            donor = self.frozen[part.donor_id]
            rows = donor.labels.rows_of(labels.item)
            earlier = np.minimum(earlier, np.where(rows == NO_ITEM, NOT_ANSWERED, donor.earlier_answers[rows]))
        return earlier


def distinct_labels(predictions: Predictions, origin: Origin, spellings: Spellings) -> MachineLabels:
    """One origin's labels with each item once, unless two rows for an item disagree."""
    labels = predictions.parts[origin]
    if not (repeats := np.flatnonzero(np.diff(labels.item) == 0)).size:
        return labels
    labels = labels.take(np.lexsort((np.argsort(np.argsort(labels.label.values))[labels.label.codes], labels.item)))
    first, second = labels.take(repeats), labels.take(repeats + 1)
    key = labels.label.map(lambda label: (origin.task, label) in spellings and spellings[origin.task, label].label_key)
    for item in first.item[first.differs_in_confidence(second) | (key.codes[repeats] != key.codes[repeats + 1])]:
        said = labels.label.take(labels.item == item).array()
        details = {"source": origin.source, "item_id": predictions.ids.texts[item], "one": said[0], "other": said[-1]}
        raise problem("two confidences" if said[0] == said[-1] else "two labels", **details)
    return labels.take(np.delete(np.arange(len(labels.item)), repeats + 1))


def items_table(tables: InputTables, columns: list[str]) -> Columns:
    if tables.items is None:
        needed = ", ".join(["item_id", *columns])
        raise problem("missing table", table="labelcert_items", columns=needed, hint="give it as `items`")
    return tables.items.requiring(["item_id", *columns])


def rows_for(items: Columns, predictions: Predictions, task: str, period: str) -> Bools:
    """The items table's rows of a task and period. As in `_item_keys`, each counts only if the predictions have it."""
    found = np.ones(items.size, dtype=bool)
    for name, value, absent in (("task", task, "default"), ("period", period, WHOLE)):
        if name in items and any(getattr(origin, name) != absent for origin in predictions.parts):
            column = items.coded(name, absent)
            found &= np.array([each == value for each in column.values], dtype=bool)[column.codes]
    return found


def _segments(items: Columns, segment_by: tuple[str, ...]) -> Coded[Any]:
    columns = [items.coded(name, "(null)") for name in segment_by]
    first, codes = combined(np.zeros(items.size, dtype=np.int64), *(column.codes for column in columns))
    names = (
        ", ".join(
            f"{name}={column.values[column.codes[row]]}" for name, column in zip(segment_by, columns, strict=True)
        )
        for row in first
    )
    return Coded([name or "all" for name in names], codes)
