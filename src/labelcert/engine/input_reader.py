"""Each test's inputs, from the working tables."""

from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from labelcert.contracts.external import not_random
from labelcert.engine.answers import (
    AnswerIndex,
    ByItem,
    evidence_of,
    people,
    stated_probabilities,
    that_count,
    with_probabilities,
)
from labelcert.engine.cutoffs import depths_of
from labelcert.engine.frames import Frame, planned_frames
from labelcert.engine.grouping import by
from labelcert.engine.inputs import Inputs
from labelcert.engine.ledgers import Request
from labelcert.engine.planned_test import OUTGROWN, PlannedTest, read_plan
from labelcert.engine.pools import FetchedPool, fetch_pools
from labelcert.engine.records import AnsweredCell, HumanLabel, Probability, RankedAnswer
from labelcert.engine.session import Session, Table
from labelcert.engine.spellings import Vocabulary
from labelcert.errors import PARTIAL_BUILD, InputError
from labelcert.stats.arrays import total
from labelcert.stats.frame import NO_LABEL, Answered, Pool

ITEMS_PER_LABELLED = 1000
"""Where people have labelled less than one item in this many, that is too few to bear on the rest."""


class InputReader:
    def __init__(
        self,
        session: Session,
        *,
        plan: Table,
        vocabulary: Table,
        frames: Table,
        cells: Table,
        pool: Table,
        answers: Table,
        human_labels: Table,
        answered_cells: Table,
        requests: Table,
        probabilities: Table | None = None,
    ) -> None:
        self._session, self._vocabulary = session, Vocabulary(session.settings, vocabulary)
        self._human_labels, self._probability_table = human_labels, probabilities
        self.tests = read_plan(plan)
        self.frames = planned_frames(session, self.tests, frames, cells, self._vocabulary)
        self.answers = AnswerIndex.of(session, answers)
        self.requests = requests.records(Request)
        self._answered_cells = by(answered_cells.records(AnsweredCell), "frame_id", "annotators_per_item")
        self._pools = self._fetch(pool)

    def _fetch(self, table: Table) -> dict[Any, FetchedPool]:
        """By the key of each test that has a frame. An external sample's pool has the frame's own key."""
        names, frames, needed = {}, {}, set()
        for frame_id, tests in by(self.tests, "frame_id").items():
            if frame := self.frames.get(frame_id):
                depths = depths_of(self._session, frame, tests)
                needed |= {depths.pool_key} if depths.cutoff.any() else set()
                for test in tests:
                    names[test.key] = frame.header.content_key if test.contract.is_external else depths.pool_key
                    frames[names[test.key]] = frame
        pools = fetch_pools(self._session, frames, table)
        if not all(pools[name].items for name in needed):
            raise InputError(PARTIAL_BUILD)
        return {key: pools[name] for key, name in names.items()}

    def inputs(self, test: PlannedTest) -> Inputs:
        """For a test that has a frame."""
        contract, fetched = test.contract, self._pools[test.key]
        alike = (fetched, type(contract), contract.annotators_per_item, bool(contract.scores))
        inputs = replace(self._session.cache.get(("inputs", self.answers, *alike), lambda: self._read(test)), test=test)
        if not contract.reads_probabilities:
            return inputs
        stated = stated_probabilities(inputs.evidence.pool, self._probabilities[test.task, test.source])
        evidence = with_probabilities(inputs.evidence, self._vocabulary.task(test.task), stated)
        return replace(inputs, evidence=evidence, probabilities=stated)

    @cached_property
    def _references(self) -> dict[Any, dict[str, str]]:
        labels = self._human_labels.where(is_reference=[True]).records(HumanLabel)
        panels = by(labels, "task", "reading", "annotators_per_item")
        return {panel: {each.item_id: each.label_key for each in own} for panel, own in panels.items()}

    @cached_property
    def _probabilities(self) -> dict[Any, list[Probability]]:
        assert self._probability_table
        pools = {self._pools[t.key] for t in self.tests if t.contract.reads_probabilities and t.key in self._pools}
        stated = self._probability_table.where(item_id={item for pool in pools for item in pool.row_of})
        return by(stated.distinct(Probability), "task", "source")

    def _read(self, test: PlannedTest) -> Inputs:
        contract, fetched, answered = test.contract, self._pools[test.key], self.answers.by_item(test.contract)
        frame, pool, row_of, causes = fetched.frame, fetched.blank, fetched.row_of, tuple[str, ...]()
        if contract.is_external:
            pool, causes = self._external_sample(test, fetched, answered)
            row_of = {item: row for row, item in enumerate(pool.item_id)}
        rows = sorted((row_of[item], item) for item in answered.keys() & row_of.keys())
        given = [(row, answer) for row, item in rows for answer in that_count(contract, answered[item])]
        settled = self._references.get((test.task, test.reading, contract.annotators_per_item), {})
        references = {row: settled[item] for row, item in rows if item in settled}
        closed = pool.closed | contract.is_external
        closed[[row for row, item in rows if len(people(answered[item])) >= contract.annotators_per_item]] = True
        closed[[] if contract.reads_single_answers else list(references)] = True
        evidence = evidence_of(contract, frame, self._vocabulary, replace(pool, closed=closed), given, references)
        tallies = self._answered_cells[test.frame_id, contract.annotators_per_item]
        reason = _stale_reason(test, [answered[item][0] for _, item in rows], [answer for _, answer in given])
        return Inputs(
            test,
            fetched,
            replace(evidence, answered=_answered(test, frame, evidence.pool, tallies)),
            stale_reason=reason or (not_random(contract, frame.cells, evidence.pool) if contract.is_external else None),
            causes=causes,
            non_blind_answers=sum(each.non_blind_answers for each in tallies),
        )

    def _external_sample(
        self, test: PlannedTest, fetched: FetchedPool, answered: ByItem
    ) -> tuple[Pool, tuple[str, ...]]:
        """The answered items by load, and sentences on those that are left out."""
        read = [
            min(answers, key=lambda answer: (answer.load_number, answer.annotator_id))
            for item in fetched.row_of
            if (answers := answered.get(item))
        ]
        queued = {each.item_id for each in self.requests if each.task == test.task and not each.answers_before}
        fresh, causes = [each for each in read if each.first_load > test.loads_before], []
        mixed = min((each.first_load for each in fresh if each.item_id in queued), default=inf)
        if len(fresh) < len(read):
            causes.append(
                "Answers that were read before these labels and annotators were chosen are left out, since the choice "
                "may have been tuned on them. If it was not, set `reuse_sample: true` and a new `frame` value."
            )
        if mixed < inf:
            causes.append(
                "The loads from the first that answered the queue are left out, since the queue's items are no "
                "uniform sample. Use `sample: external` on all of a task's contracts, or on none."
            )
        sample = sorted((each for each in fresh if each.first_load < mixed), key=lambda each: each.load_number)
        pool = fetched.blank.take(np.array([fetched.row_of[each.item_id] for each in sample], dtype=np.int64))
        stated = np.array([each.inclusion_probability for each in sample], dtype=float)
        return replace(pool, inclusion_probability=stated), tuple(causes)


def _answered(test: PlannedTest, frame: Frame, pool: Pool, tallies: list[AnsweredCell]) -> Answered | None:
    cells, items = frame.cells, np.array([each.item_count for each in tallies])
    if not test.contract.keeps_labels or ITEMS_PER_LABELLED * items.sum() < cells.size:
        return None
    cell, keys, size = frame.cells_of(tallies), [*frame.label_keys, None], len(cells.items)
    machine = [keys[code] for code in cells.label[cell]]
    is_wrong = np.array([each.reference_key not in (None, key) for each, key in zip(tallies, machine, strict=True)])
    unasked = items * ~np.array([each.is_asked for each in tallies])
    # The queue did not ask for an external sample, yet it is the test's own.
    is_own = (pool.human != NO_LABEL) & test.contract.is_external
    return Answered(
        items=total(cell, items, size),
        errors=total(cell, items * is_wrong, size),
        unasked=total(cell, unasked, size) - total(pool.cell, is_own, size),
        unasked_errors=total(cell, unasked * is_wrong, size)
        - total(pool.cell, is_own & (pool.human != cells.label[pool.cell]), size),
    )


def _stale_reason(test: PlannedTest, one_per_item: list[RankedAnswer], given: list[RankedAnswer]) -> str | None:
    if test.contract.is_external and any(answer.first_load <= test.outgrown_loads for answer in one_per_item):
        return f"Items arrived after some of the answers were read. {OUTGROWN}"
    if retracted := next((answer for answer in given if answer.is_retracted), None):
        return (
            f"Answers that were read as blind are now marked as not blind, as for item '{retracted.item_id}'. "
            "Give the contract a new `frame` value to read them afresh."
        )
    return None
