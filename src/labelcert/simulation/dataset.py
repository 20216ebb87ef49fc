"""Predictions with people's answers to every item."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from labelcert.contracts.census import Census
from labelcert.engine import input_checks
from labelcert.engine.grouping import by
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.settings import Settings
from labelcert.errors import InputError
from labelcert.memory.answers import in_turn, reference_key
from labelcert.memory.inputs import Answer, InputTables, tally_answers
from labelcert.memory.predictions import MachineLabels
from labelcert.stats.frame import NO_LABEL, Answers, Floats
from labelcert.tasks import Task
from labelcert.vocabulary import label_key


@dataclass(frozen=True, eq=False)
class Dataset:
    tables: InputTables
    """Its human labels are what people would say if they were asked. One that names no task serves every task."""
    _censuses: dict[Any, Census] = field(default_factory=dict)

    @cached_property
    def _answers(self) -> Mapping[tuple[str | None, str], list[Answer]]:
        """Each item's answers in the order in which they are given, without skips."""
        found = {}
        for item, own in by(self.tables.human_labels, "task", "item_id").items():
            found[item] = own = in_turn([each for each in own if label_key(each.label)] or own)
            if len(own) > 1:
                firsts = {each.annotator_id: each for each in reversed(own)}
                found[item] = [each for each in own if firsts[each.annotator_id] is each]
        return found

    def answers(self, task: str, item_id: str) -> list[Answer]:
        if not (found := self._answers.get((task, item_id)) or self._answers.get((None, item_id))):
            raise InputError(f"the human labels lack item '{item_id}'; a simulation needs every item answered")
        return found

    def replies(self, task: str, item_id: str, wanted: int) -> Iterator[Answer]:
        """An item's first answers. Where it has too few, further people skip it."""
        given = self.answers(task, item_id)[:wanted]
        yield from (each._replace(task=task, is_blind=True, inclusion_probability=None) for each in given)
        yield from (Answer(task, item_id, f"(nobody {turn})", "") for turn in range(len(given), wanted))

    def checked(self, settings: Settings) -> Settings:
        """Refuse what a build would once it had read every answer, and declare the labels that people give."""
        slices, tasks = self.tables.predictions.slices, dict(settings.tasks)
        every_tally = tally_answers([each._replace(is_blind=True) for each in self.tables.human_labels])
        input_checks.check_rows(slices, [])
        if not slices:
            raise InputError("the predictions have no rows; give some, with people's answers to each")
        for entry in settings.contracts:
            if entry.is_external:
                raise InputError(
                    f"contract '{entry.id}': a simulation draws its own samples; remove `sample: external`"
                )
            contract = input_checks.resolve(entry, {(each.task, each.source) for each in slices}, settings)
            name = str(contract.task)
            tallies = [each._replace(task=name) for each in every_tally if each.task in (None, name)]
            input_checks.check_rows([], tallies)
            input_checks.check_labels(contract, settings.task(name), slices, tallies)
            task = settings.task(name)
            known = {task.key(each.label) for each in slices if each.task == name} | {None, *task.declared}
            others = {task.key(each.label): task.without_alias(each.label).strip() for each in tallies}
            tasks[name] = replace(task, labels={**task.labels, **{others[k]: None for k in others if k not in known}})
        return settings.model_copy(update={"tasks": tasks, "periods_complete": True})

    def census(self, test: PlannedTest, task: Task, labels: MachineLabels, weight: Floats) -> Census:
        """`labels` are those of the test's frame."""
        size = test.contract.annotators_per_item
        key = (test.task, test.period, test.source, size, test.attributes, labels.fingerprint)
        if key not in self._censuses:
            census = self._census(test, task, labels, weight)
            if test.parent_key:  # its items differ from run to run
                return census
            self._censuses[key] = census
        return self._censuses[key]

    def _census(self, test: PlannedTest, task: Task, labels: MachineLabels, weight: Floats) -> Census:
        size, ids = test.contract.annotators_per_item, self.tables.predictions.ids.texts[labels.item].tolist()
        given = [[each for each in self.answers(test.task, item)[:size] if label_key(each.label)] for item in ids]
        said = [[str(task.key(each.label)) for each in own] for own in given]
        machine, row_of = labels.label.map(task.machine_key), {item: row for row, item in enumerate(ids)}
        stated = [
            each
            for each in self.tables.probabilities
            if each.task in (None, test.task) and each.source == test.source and each.item_id in row_of
        ]
        keys = {*machine.values, *(key for own in said for key in own), *(task.key(each.label) for each in stated)}
        names = tuple(sorted(filter(None, keys)))
        code: dict[str | None, int] = {None: NO_LABEL} | {name: index for index, name in enumerate(names)}
        probabilities = np.zeros((len(ids) if stated else 0, len(names) + 1))
        for each in stated:
            probabilities[row_of[each.item_id], code[task.key(each.label)]] += each.probability
        answers = Answers(
            row=np.repeat(np.arange(len(ids)), list(map(len, given))),
            annotator=np.array([each.annotator_id for own in given for each in own], dtype=object),
            group=np.array([each.annotator_group for own in given for each in own], dtype=object),
            label=np.array([code[key] for own in said for key in own], dtype=np.int64),
        )
        return Census(
            labels=names,
            machine=np.array([code[key] for key in machine.values])[machine.codes],
            truth=np.array([code[reference_key(own, size)] for own in said]),
            weight=weight,
            answers=answers,
            probabilities=np.where(probabilities.any(axis=1, keepdims=True), probabilities, np.nan) if stated else None,
        )
