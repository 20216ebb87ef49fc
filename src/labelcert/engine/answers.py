"""The frozen answers, and how they are put beside the items of a pool."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from labelcert.contracts import Contract
from labelcert.contracts.outcome import Evidence
from labelcert.engine.frames import Frame
from labelcert.engine.grouping import by
from labelcert.engine.records import Probability, RankedAnswer
from labelcert.engine.session import Session, Table
from labelcert.engine.spellings import Vocabulary
from labelcert.stats.frame import NO_LABEL, Answers, Pool
from labelcert.tasks import Task
from labelcert.vocabulary import label_key

ByItem = dict[str, list[RankedAnswer]]
StatedProbabilities = list[tuple[int, str, float]]
"""The pool row, label and probability of each, as the source gave them."""


class AnswerIndex:
    """The answers of those who are not left out, by item, in the order in which they count."""

    def __init__(self, answers: Iterable[RankedAnswer]) -> None:
        counted = sorted((each for each in answers if not each.is_left_out), key=lambda each: each.answer_rank or 0)
        self._answers: defaultdict[Any, ByItem] = defaultdict(dict)
        for reading, own in by(counted, "task", "reading").items():
            self._answers[reading] = dict(by(own, "item_id"))
        self.first_loads = {
            (each.task, each.item_id): each.load_number
            for each in sorted(counted, key=lambda each: -each.load_number)
            if each.answer_rank
        }
        """When each item's first answer that is no skip was read."""
        self._responses: dict[Any, dict[str, int]] = {}

    @classmethod
    def of(cls, session: Session, table: Table) -> "AnswerIndex":
        return session.cache.get(("answers", table), lambda: cls(table.records(RankedAnswer)))

    def by_item(self, task: str | None, reading: str) -> ByItem:
        return self._answers[task, reading]

    def responders(self, task: str, readings: frozenset[str], item_id: str) -> set[str]:
        """Who has answered or skipped the item in every one of the readings."""
        return set.intersection(*[people(self._answers[task, reading].get(item_id, [])) for reading in readings])

    def responses(self, task: str, readings: frozenset[str]) -> dict[str, int]:
        """The number of `responders`, by item."""
        if (task, readings) not in self._responses:
            items = self._answers[task, min(readings)]
            self._responses[task, readings] = {item: len(self.responders(task, readings, item)) for item in items}
        return self._responses[task, readings]


def people(answers: list[RankedAnswer]) -> set[str]:
    return {answer.annotator_id for answer in answers}


def that_count(contract: Contract, answers: list[RankedAnswer]) -> list[RankedAnswer]:
    """An item's answers without the skips, and where the contract says so, up to the load that closed the item."""
    if not contract.reads_late_answers and not contract.is_external:
        for load in sorted({answer.load_number for answer in answers}):
            so_far = [answer for answer in answers if answer.load_number <= load]
            if len(people(so_far)) >= contract.annotators_per_item:
                answers = so_far
                break
    return [answer for answer in answers if answer.answer_rank]


def evidence_of(
    contract: Contract,
    frame: Frame,
    vocabulary: Vocabulary,
    pool: Pool,
    given: list[tuple[int, RankedAnswer]],
    references: Mapping[int, str],
) -> Evidence:
    """`given` has the answers with their pool rows, and `references` a spelling of each row's reference label."""
    name = frame.headers[0].task
    task = vocabulary.task(name)
    keys = {spelling: task.key(spelling) for spelling in sorted(set(references.values()))}
    spelled = {key: spelling for spelling, key in keys.items()} | {each.label_key: each.label for _, each in given}
    spelled |= {} if contract.scores else {task.key(label): label for label in task.labels}
    others = sorted(map(str, spelled.keys() - set(frame.label_keys)))
    code: dict[str | None, int] = {key: index for index, key in enumerate((*frame.label_keys, *others))}
    human = np.full(len(pool), NO_LABEL)
    human[list(references)] = [code[keys[spelling]] for spelling in references.values()]
    labels = (*frame.cells.labels, *(vocabulary.shown(name, spelled[key]) for key in others))
    answers = Answers(
        row=np.array([row for row, _ in given], dtype=np.int64),
        annotator=np.array([answer.annotator_id for _, answer in given], dtype=object),
        group=np.array([answer.annotator_group for _, answer in given], dtype=object),
        label=np.array([code[answer.label_key] for _, answer in given], dtype=np.int64),
    )
    return Evidence(frame.cells, replace(pool, labels=labels, human=human), answers)


def stated_probabilities(pool: Pool, probabilities: Iterable[Probability]) -> StatedProbabilities:
    row_of = {item: row for row, item in enumerate(pool.item_id)}
    own = (each for each in probabilities if each.item_id in row_of)
    return sorted((row_of[each.item_id], label_key(each.label) or "", each.probability) for each in own)


def with_probabilities(evidence: Evidence, task: Task, stated: StatedProbabilities) -> Evidence:
    if not stated:
        return evidence
    pool = evidence.pool
    code = {label_key(label): index for index, label in enumerate(pool.labels)}
    meant = {key: task.key(key) or "" for _, key, _ in stated}
    others = sorted(set(meant.values()) - code.keys())
    code |= {key: index for index, key in enumerate(others, start=len(code))}
    matrix = np.zeros((len(pool), len(code)))
    for row, key, probability in stated:
        matrix[row, code[meant[key]]] += probability
    totals = matrix.sum(axis=1, keepdims=True)
    probabilities = matrix / np.where(totals > 0, totals, np.nan)
    return replace(evidence, pool=replace(pool, labels=(*pool.labels, *others)), probabilities=probabilities)
