"""Each test's inputs, from the working tables."""

from collections.abc import Iterator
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
from labelcert.engine.frames import Frame, FramePart, joined, planned_parts
from labelcert.engine.grouping import by
from labelcert.engine.inputs import Inputs, PartInputs, joined_inputs
from labelcert.engine.keys import key_with_parts, period_order
from labelcert.engine.ledgers import Request
from labelcert.engine.planned_test import OUTGROWN, PlannedTest, read_plan
from labelcert.engine.pools import FetchedPool, fetch_pools
from labelcert.engine.queues import Queues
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
        planned = read_plan(plan)
        self.tests = [test for test in planned if test.purpose != "window"]
        self._parts = planned_parts(session, planned, frames, cells, self._vocabulary)
        self.answers = AnswerIndex.of(session, answers)
        self.requests = requests.records(Request)
        self._answered_cells = by(answered_cells.records(AnsweredCell), "frame_id", "annotators_per_item")
        self._pools = self._fetch(pool)

    def _fetch(self, table: Table) -> dict[tuple[int, bool], FetchedPool]:
        """By part, and whether the sample is external. Such a sample's pool has the part's own key."""
        depths = depths_of(self._session, self._parts, self.tests)
        names = {
            (part, test.contract.is_external): self._parts[part].header.content_key
            if test.contract.is_external
            else depths[part].pool_key
            for test in self.tests
            for part in (*test.frame_ids, *test.window_parts)
            if part in self._parts
        }
        pools = fetch_pools(self._session, {name: self._parts[part] for (part, _), name in names.items()}, table)
        own = ((pools[name], depths[part]) for (part, is_external), name in names.items() if not is_external)
        if any(not pool.items and depth.holds_some_item(pool.frame) for pool, depth in own):
            raise InputError(PARTIAL_BUILD)
        return {key: pools[name] for key, name in names.items()}

    def in_turn(self) -> Iterator[tuple[Queues, str, list[PlannedTest]]]:
        """Each task's periods, oldest first, with its queues as they stand at that period."""
        requests = by(self.requests, "task", "period")
        tests = sorted(self.tests, key=lambda t: (t.task, period_order(t.period), t.contract.id, t.tier, t.subject))
        for task, own in by(tests, "task").items():
            queues = Queues(task, self.answers, requests)
            for period, together in by(own, "period").items():
                queues.begin(period, together)
                yield queues, period, together

    def frame(self, test: PlannedTest) -> Frame | None:
        """The parts of the test's own period, if they are frozen."""
        parts = [self._parts[part] for part in test.frame_ids if part in self._parts]
        return joined(self._session, parts) if parts and len(parts) == len(test.parts) else None

    def inputs(self, test: PlannedTest) -> Inputs:
        """For a test that has a frame. Its window does without a part whose answers cannot be trusted."""
        own = [self._part(test, frame_id) for frame_id in test.frame_ids]
        earlier = [part for frame_id in test.window_parts if not (part := self._part(test, frame_id)).stale_reason]
        if len(earlier) < len(test.window_parts):
            test = test._replace(test_key=key_with_parts(test.test_key, [part.frame_id for part in earlier]))
        inputs = joined_inputs(self._session, test, own, earlier)
        if not test.contract.reads_probabilities:
            return inputs
        stated = stated_probabilities(inputs.evidence.pool, self._probabilities[test.task, test.source])
        evidence = with_probabilities(inputs.evidence, self._vocabulary.task(test.task), stated)
        return replace(inputs, evidence=evidence, probabilities=stated)

    def _part(self, test: PlannedTest, frame_id: int) -> PartInputs:
        contract, fetched = test.contract, self._pools[frame_id, test.contract.is_external]
        alike = (fetched, type(contract), contract.annotators_per_item, bool(contract.scores))
        return self._session.cache.get(("inputs", self.answers, *alike), lambda: self._read(test, fetched))

    @cached_property
    def _references(self) -> dict[Any, dict[str, str]]:
        labels = self._human_labels.where(is_reference=[True]).records(HumanLabel)
        panels = by(labels, "task", "reading", "annotators_per_item")
        return {panel: {each.item_id: each.label_key for each in own} for panel, own in panels.items()}

    @cached_property
    def _probabilities(self) -> dict[Any, list[Probability]]:
        assert self._probability_table
        keys = {(p, t.contract.is_external) for t in self.tests if t.contract.reads_probabilities for p in t.frame_ids}
        pools = [self._pools[key] for key in keys & self._pools.keys()]
        stated = self._probability_table.where(item_id={item for pool in pools for item in pool.row_of})
        return by(stated.distinct(Probability), "task", "source")

    def _read(self, test: PlannedTest, fetched: FetchedPool) -> PartInputs:
        contract, header = test.contract, fetched.frame.header
        answered = self.answers.by_item(test.task, header.reading)
        frame, pool, row_of, causes = fetched.frame, fetched.blank, fetched.row_of, tuple[str, ...]()
        if contract.is_external:
            pool, causes = self._external_sample(test, fetched, answered)
            row_of = {item: row for row, item in enumerate(pool.item_id)}
        rows = sorted((row_of[item], item) for item in answered.keys() & row_of.keys())
        given = [(row, answer) for row, item in rows for answer in that_count(contract, answered[item])]
        settled = self._references.get((test.task, header.reading, contract.annotators_per_item), {})
        references = {row: settled[item] for row, item in rows if item in settled}
        closed = pool.closed | contract.is_external
        closed[[row for row, item in rows if len(people(answered[item])) >= contract.annotators_per_item]] = True
        closed[[] if contract.reads_single_answers else list(references)] = True
        evidence = evidence_of(contract, frame, self._vocabulary, replace(pool, closed=closed), given, references)
        tallies = self._answered_cells[header.frame_id, contract.annotators_per_item]
        reason = _stale_reason(test, [answered[item][0] for _, item in rows], [answer for _, answer in given])
        return PartInputs(
            fetched,
            replace(evidence, answered=_answered(test, frame, evidence.pool, tallies)),
            stale_reason=reason or not_random(contract, frame.cells, evidence.pool),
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
        fresh, causes = [each for each in read if each.first_load > test.parts[0].loads_before], []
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


def _answered(test: PlannedTest, frame: FramePart, pool: Pool, tallies: list[AnsweredCell]) -> Answered | None:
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
    if test.contract.is_external and any(answer.first_load <= test.parts[0].outgrown_loads for answer in one_per_item):
        return f"Items arrived after some of the answers were read. {OUTGROWN}"
    if retracted := next((answer for answer in given if answer.is_retracted), None):
        return (
            f"Answers that were read as blind are now marked as not blind, as for item '{retracted.item_id}'. "
            "Give the contract a new `frame` value for this period, to read them afresh."
        )
    return None
