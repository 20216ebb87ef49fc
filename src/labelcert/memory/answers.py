"""Which answers count, and what they come to: `labelcert_int_answers` and `labelcert_int_human_labels`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from labelcert.engine.grouping import by, next_number
from labelcert.engine.keys import random_number
from labelcert.engine.ledgers import FrozenAnswer
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.problems import problem
from labelcert.engine.records import HumanLabel, RankedAnswer, Spelling
from labelcert.memory.inputs import Answer, InputTables

Spellings = Mapping[tuple[str, str], Spelling]
"""The vocabulary, by task and spelling."""


def new_answers(
    answers: Sequence[Answer], frozen: Sequence[FrozenAnswer], tests: list[PlannedTest], spellings: Spellings
) -> list[FrozenAnswer]:
    """Blind answers that a reading has not met yet. An annotator has at most one answer and one skip on an item."""
    readings = {task: {test.reading for test in own} for task, own in by(tests, "task").items()}
    readings |= {test.task: set() for test in tests if test.is_holding_answers}
    read = {(each.task, each.reading, each.item_id, each.annotator_id, each.label_key is None) for each in frozen}
    unread: defaultdict[Any, defaultdict[Any, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for each in answers:
        spelling = spellings[each.task, each.label]
        for reading in readings.get(each.task, ()) if each.is_blind and spelling.is_accepted else ():
            item, person = (each.task, reading, each.item_id), (each.annotator_id, spelling.label_key is None)
            if item + person not in read:
                unread[item][person].append(each)
    load, found = next_number(each.load_number for each in frozen), []
    for (task, reading, item_id), people in unread.items():
        for turn, each in enumerate(in_turn([_first_given(own, spellings) for own in people.values()]), start=1):
            said = (each.label, spellings[task, each.label].label_key, each.annotator_group, each.inclusion_probability)
            found.append(FrozenAnswer(task, reading, item_id, each.annotator_id, *said, load, turn))
    return found


def in_turn(answers: list[Answer]) -> list[Answer]:
    """One item's answers by time, and then by a hash that does not depend on what they say."""
    if len(answers) == 1:
        return answers
    return sorted(answers, key=lambda each: (_time(each), random_number(each.annotator_id, each.item_id), each.label))


def _time(answer: Answer) -> datetime:
    return answer.labeled_at or datetime.max


def _first_given(answers: list[Answer], spellings: Spellings) -> Answer:
    """Of one annotator's answers to an item."""
    if len(answers) == 1:
        return answers[0]
    earliest = min(map(_time, answers))
    first = [each for each in answers if _time(each) == earliest]
    keys = sorted({str(spellings[each.task, each.label].label_key) for each in first})
    if len(keys) > 1:
        raise problem("two answers", **first[0]._asdict(), label_key=keys[0], other_label_key=keys[-1])
    columns = zip(*first, strict=True)
    return Answer._make(min((value for value in column if value is not None), default=None) for column in columns)


def ranked_answers(
    frozen: Sequence[FrozenAnswer],
    tables: InputTables,
    tests: list[PlannedTest],
    spellings: Spellings,
    left_out: Collection[str],
) -> list[RankedAnswer]:
    """`frozen` is in the order in which the answers count."""
    readings, retracted = {(test.task, test.reading) for test in tests}, _retracted(tables.human_labels)
    gold = {(each.task, each.item_id): each.label for each in sorted(tables.gold, key=lambda each: each.label or "")}
    first_load: dict[Any, int] = {}
    ranks: dict[Any, int] = {}
    found = []
    for task, reading, item_id, person, label, key, group, probability, load, _ in frozen:
        first = first_load.setdefault((task, item_id), load)
        if (task, reading) in readings:
            rank = None
            if key is not None and person not in left_out:
                rank = ranks[task, reading, item_id] = ranks.get((task, reading, item_id), 0) + 1
            said = (task, reading, item_id, person, group, label, spellings[task, label].label_key or key, probability)
            standing = (person in left_out, retracted.get((task, item_id, person)) == label, rank)
            found.append(RankedAnswer(*said, load, first, *standing, gold.get((task, item_id))))
    return found


def _retracted(answers: Sequence[Answer]) -> dict[Any, str]:
    """By task, item and annotator, the answers that stand only as not blind."""
    if all(each.is_blind for each in answers):
        return {}
    return {
        key: min(each.label for each in own)
        for key, own in by(answers, "task", "item_id", "annotator_id").items()
        if not any(each.is_blind for each in own)
    }


def human_labels(
    ranked: list[RankedAnswer],
    answers: Sequence[Answer],
    tests: list[PlannedTest],
    spellings: Spellings,
    left_out: Collection[str],
) -> list[HumanLabel]:
    """An item without a reference label gets the majority of whatever answers it has, blind or not."""
    found = []
    for task, reading, size in {(test.task, test.reading, test.contract.annotators_per_item) for test in tests}:
        first = defaultdict(list)
        for each in ranked:
            if each.answer_rank and each.answer_rank <= size and (each.task, each.reading) == (task, reading):
                first[each.item_id].append(str(each.label_key))
        references = {item: key for item, keys in first.items() if (key := reference_key(keys, size))}
        votes = defaultdict(set)
        for answer in answers:
            if answer.item_id not in references and answer.task == task and answer.annotator_id not in left_out:
                spelling = spellings[task, answer.label]
                if spelling.label_key and (spelling.is_accepted or not answer.is_blind):
                    votes[answer.item_id].add((answer.annotator_id, spelling.label_key))
        others = {item: key for item, own in votes.items() if (key := _majority([key for _, key in own]))}
        found += [HumanLabel(task, reading, size, *pair, True) for pair in references.items()]
        found += [HumanLabel(task, reading, size, *pair, False) for pair in others.items()]
    return found


def reference_key(keys: list[str], size: int) -> str | None:
    """The majority of an item's first answers, once no further one of `size` could change it.

    >>> reference_key(["a", "a"], 3), reference_key(["a", "b"], 3), reference_key(["a", "b"], 2)
    ('a', None, None)
    """
    key = _majority(keys)
    return key if key and (len(keys) == size or 2 * keys.count(key) > size) else None


def _majority(keys: list[str]) -> str | None:
    if len(set(keys)) < 2:
        return keys[0] if keys else None
    (key, most), (_, next_most) = Counter(keys).most_common(2)
    return key if most > next_most else None
