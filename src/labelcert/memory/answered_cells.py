"""The items that people have answered, by cell: `labelcert_int_answered_cells`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from labelcert.engine.grouping import by
from labelcert.engine.ledgers import Request
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.records import AnsweredCell, HumanLabel
from labelcert.memory.answers import Spellings
from labelcert.memory.frame_items import BandedFrame
from labelcert.memory.inputs import InputTables
from labelcert.memory.predictions import NO_ITEM
from labelcert.stats.frame import Ints


def answered_cells(
    tests: list[PlannedTest],
    frames: Mapping[int, BandedFrame],
    tables: InputTables,
    labels: list[HumanLabel],
    requests: Sequence[Request],
    spellings: Spellings,
) -> list[AnsweredCell]:
    """SQL passes over the frames whose tallies the engine would not use. Here each contract that may is given them."""
    asked = {(each.task, each.item_id) for each in requests if not each.answers_before}
    panels, votes = by(labels, "task", "reading", "annotators_per_item"), _votes(tables, spellings)
    served = {
        (frame_id, test.task, test.reading, test.contract.annotators_per_item)
        for test in tests
        for frame_id in test.frame_ids
        if frame_id in frames and (test.contract.keeps_labels or test.task in votes)
    }

    @cache
    def answered(task: str, reading: str, size: int) -> tuple[dict[str, HumanLabel], Ints]:
        labelled = {each.item_id: each for each in panels[task, reading, size]}
        return labelled, tables.predictions.ids.numbers(labelled.keys() | votes.get(task, {}).keys())

    found = []
    for frame_id, task, reading, size in served:
        frame, voted = frames[frame_id], votes.get(task, {})
        labelled, numbers = answered(task, reading, size)
        rows = frame.items.labels.rows_of(numbers)
        inside = tables.predictions.ids.texts[numbers[rows != NO_ITEM]].tolist()
        counts: defaultdict[Any, list[int]] = defaultdict(lambda: [0] * 5)
        for item, cell in zip(inside, frame.cell_keys(rows[rows != NO_ITEM]), strict=True):
            label = labelled.get(item)
            reference = label.label_key if label and label.is_reference else None
            own = counts[(*cell, size, reference, bool(reference) and (task, item) in asked)]
            own[0] += label is not None
            said = item in voted and (task, cell[0]) in spellings and spellings[task, cell[0]].label_key
            for (is_blind, key), people in voted[item].items() if said else ():
                own[1 if is_blind else 3] += people
                own[2 if is_blind else 4] += people * (key == said)
        found += [AnsweredCell._make((frame_id, *key, *own)) for key, own in counts.items()]
    return found


def _votes(tables: InputTables, spellings: Spellings) -> dict[str, dict[str, Counter[Any]]]:
    """In the tasks that have answers which were not blind: by item, how many gave each label blind, and not blind."""
    tasks = {each.task for each in tables.human_labels if not each.is_blind}
    given = {
        (each.task, each.item_id, each.annotator_id, each.is_blind, spellings[each.task, each.label].label_key)
        for each in tables.human_labels
        if each.task in tasks
    }
    votes: dict[str, dict[str, Counter[Any]]] = {task: defaultdict(Counter) for task in tasks}
    for task, item_id, _, is_blind, key in given:
        if key:
            votes[task][item_id][is_blind, key] += 1
    return votes
