"""The five input tables, typed and checked: models/inputs and macros/inputs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

import numpy as np

from labelcert.engine.grouping import by
from labelcert.engine.problems import MAX_ANSWER_ROWS, MAX_LABELS, PROBABILITY_TOLERANCE, problem
from labelcert.engine.records import AnswerTally, Probability
from labelcert.memory.columns import Columns, with_none
from labelcert.memory.predictions import NO_ITEM, Predictions

TABLES = ("predictions", "human_labels", "items", "probabilities", "gold")

_BLINDNESS = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0", ""), False
)


class Answer(NamedTuple):
    task: str
    item_id: str
    annotator_id: str
    label: str
    is_blind: bool = True
    labeled_at: datetime | None = None
    annotator_group: str | None = None
    inclusion_probability: float | None = None


class GoldLabel(NamedTuple):
    task: str
    item_id: str
    label: str | None


ForTask = TypeVar("ForTask", Answer, GoldLabel, Probability)


@dataclass(frozen=True, eq=False)
class InputTables:
    predictions: Predictions = field(default_factory=Predictions)
    human_labels: Sequence[Answer] = ()
    items: Columns | None = None
    probabilities: Sequence[Probability] = ()
    gold: Sequence[GoldLabel] = ()

    def adding(self, **tables: Any) -> "InputTables":
        """With further rows, in users' own tables."""
        found: dict[str, Any] = {}
        for name, table in tables.items():
            if table is None:
                continue
            columns = table if isinstance(table, Columns) else Columns(f"labelcert_{name}", table)
            if name == "predictions":
                found[name] = self.predictions.with_rows(columns)
            elif name == "items":
                found[name] = self.items.followed_by(columns) if self.items else columns
            else:
                found[name] = list(dict.fromkeys([*getattr(self, name), *_READERS[name](columns)]))
        return replace(self, **found)

    def replacing(self, **tables: Any) -> "InputTables":
        empty = InputTables(Predictions(self.predictions.ids))
        return replace(self, **{name: getattr(empty, name) for name in tables}).adding(**tables)

    def staged(self, closed_before: str | None) -> "InputTables":
        """As one build sees them. A row that names no task belongs to the predictions' one task, if they have one."""
        predictions = self.predictions.from_period(closed_before)
        tasks = {origin.task for origin in predictions.parts} or {"default"}

        def with_task(rows: Sequence[ForTask]) -> Sequence[ForTask]:
            if len(tasks) > 1 or all(row.task is not None for row in rows):
                return rows
            (task,) = tasks
            return list(dict.fromkeys(type(row)(task, *row[1:]) if row.task is None else row for row in rows))

        answers, probabilities, gold = with_task(self.human_labels), with_task(self.probabilities), with_task(self.gold)
        staged = InputTables(predictions, answers, self.items, probabilities, gold)
        _check(staged)
        return staged


def _read_answers(table: Columns) -> list[Answer]:
    table.requiring(("item_id", "annotator_id", "label", "is_blind"))
    rows = zip(
        *map(table.texts, ("task", "item_id", "annotator_id")),
        (label or "" for label in table.texts("label")),
        (_BLINDNESS.get((text or "").strip().lower()) for text in table.texts("is_blind")),
        table.moments("labeled_at"),
        table.texts("annotator_group"),
        with_none(table.numbers("inclusion_probability")),
        strict=True,
    )
    return [each for each in map(Answer._make, rows) if each.item_id or each.label]  # an empty row is no answer


def _read_probabilities(table: Columns) -> list[Probability]:
    table.requiring(("item_id", "source", "label", "probability"))
    columns = (*map(table.texts, Probability._fields[:-1]), with_none(table.numbers("probability")))
    return list(map(Probability._make, zip(*columns, strict=True)))


def _read_gold(table: Columns) -> list[GoldLabel]:
    table.requiring(("item_id", "label"))
    return list(map(GoldLabel._make, zip(*map(table.texts, GoldLabel._fields), strict=True)))


_READERS: dict[str, Any] = {"human_labels": _read_answers, "probabilities": _read_probabilities, "gold": _read_gold}


def tally_answers(answers: Sequence[Answer]) -> list[AnswerTally]:
    tallies = []
    for key, own in by(answers, *AnswerTally._fields[:4]).items():
        ids = [each.item_id for each in own if each.item_id]
        stated = [each.inclusion_probability for each in own if each.inclusion_probability is not None]
        unstated = min((each.item_id or "" for each in own if each.inclusion_probability is None), default=None)
        ends = min(stated, default=None), max(stated, default=None)
        tallies.append(AnswerTally._make((*key, len(own), len(ids), min(ids, default=""), *ends, unstated)))
    return tallies


def _check(tables: InputTables) -> None:
    """As the macro `_check_inputs`."""
    answers = tables.human_labels
    stated = (each for each in answers if each.inclusion_probability is not None)
    found = {
        "inclusion probability": [each.item_id for each in stated if not 0 < (each.inclusion_probability or 0) <= 1],
        "no distribution": [
            item_id
            for (_, _, item_id), own in by(tables.probabilities, "task", "source", "item_id").items()
            if any(each.probability is None or each.probability < 0 for each in own)
            or abs(sum(each.probability for each in own) - 1) > PROBABILITY_TOLERANCE
        ],
        "probability without task": [each.item_id for each in tables.probabilities if each.task is None],
    }
    for name, ids in found.items():
        if ids:
            raise problem(name, item_id=min(map(str, ids)))
    if len(answers) > MAX_ANSWER_ROWS:
        raise problem("too many answers", row_count=len(answers))
    for task, own in by(tables.predictions.slices, "task").items():
        if (count := len({each.label for each in own})) > MAX_LABELS:
            raise problem("too many labels", task=task, row_count=count, item_id=min(each.example_item for each in own))
    if relabelled := _relabelled(tables.predictions, {each.item_id for each in answers}):
        raise problem("relabelled", item_id=min(relabelled))


def _relabelled(predictions: Predictions, answered: set[str]) -> list[str]:
    """The answered items to which one labeller gives different labels in different periods."""
    series = by(predictions.parts, "task", "source", "model_version", "prompt_version").values()
    found = []
    for origins in (origins for origins in series if len(origins) > 1):
        items, said = predictions.ids.numbers(answered), defaultdict(set)
        for part in map(predictions.parts.__getitem__, origins):
            rows = part.rows_of(items)
            own = part.take(np.unique(rows[rows != NO_ITEM]))
            for item, label in zip(own.item.tolist(), own.label.array(), strict=True):
                said[item].add(label.strip().lower())
        found += [predictions.ids.texts[item] for item, labels in said.items() if len(labels) > 1]
    return found
