"""The result tables that Python computes, from the tests that a build has recorded."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from labelcert.contracts import Contract, diagnostics
from labelcert.contracts.outcome import Evidence, Parameters, RecordedTest, Row
from labelcert.engine.answers import AnswerIndex, evidence_of, stated_probabilities, that_count, with_probabilities
from labelcert.engine.design import DecidedTest, sample_key
from labelcert.engine.frames import Frame, joined, load_parts
from labelcert.engine.grouping import by
from labelcert.engine.input_reader import InputReader
from labelcert.engine.keys import period_order
from labelcert.engine.planned_test import contract_of
from labelcert.engine.pools import blank_pool
from labelcert.engine.records import AnsweredCell, Probability, RankedAnswer, SampledItem
from labelcert.engine.session import Session, Table
from labelcert.engine.spellings import Vocabulary
from labelcert.errors import PARTIAL_BUILD, InputError
from labelcert.stats.frame import Sample

ANNOTATOR_CONFIDENCE = 0.9

_ANCHORING = ("blind_answers", "blind_agreements", "non_blind_answers", "non_blind_agreements")


def from_samples(
    name: str,
    session: Session,
    *,
    decisions: Table,
    vocabulary: Table,
    cells: Table,
    sample: Table,
    answers: Table | None = None,
    probabilities: Table | None = None,
) -> list[Row]:
    """The rows of a table that rests on each test's sample. Only some need `answers` and `probabilities`."""
    tests = _tests_with(name, decisions)
    words = Vocabulary(session.settings, vocabulary)
    parts = load_parts(session, {header for test in tests for header in test.headers}, cells, words)
    frames = {test: joined(session, [parts[each.frame_id] for each in test.headers]) for test in tests if test.parts}
    stated = []
    if probabilities and tests:
        items = sample.where(contract_id={test.contract_id for test in tests}).records(SampledItem)
        stated = probabilities.where(item_id={item.item_id for item in items}).distinct(Probability)

    def read(test: DecidedTest, contract: Contract) -> tuple[Evidence, Sample]:
        samples = session.cache.get(("samples", sample), lambda: by(sample.records(SampledItem), *_KEY))
        items = sorted(samples[_key(test)], key=lambda item: (item.random_number, item.item_id))
        if sample_key(items) != test.sample_key:
            raise InputError(PARTIAL_BUILD)
        answered = AnswerIndex.of(session, answers).by_item(test.task, test.reading) if answers else {}
        evidence = _sample_evidence(contract, frames[test], words, items, answered)
        own = (each for each in stated if (each.task, each.source) == (test.task, test.source))
        evidence = with_probabilities(evidence, words.task(test.task), stated_probabilities(evidence.pool, own))
        strata = np.unique([item.stratum for item in items], return_inverse=True)[1]
        return evidence, Sample(np.arange(len(items)), strata, np.array([item.inclusion_probability for item in items]))

    key = ("recorded", tuple(tests), sample, answers, probabilities)
    return _rows(name, session.cache.get(key, lambda: list(_recorded(tests, frames, read))))


def from_pools(name: str, reader: InputReader, decisions: Table) -> list[Row]:
    """The rows of a table that needs all the answers that each test saw, and the items that it could still ask for.

    A closed period has no forecast.
    """
    tests = [test for test in _tests_with(name, decisions) if not (name == "forecast" and test.is_purged)]
    decided = {(test.contract_id, test.period, tuple(each.frame_id for each in test.headers)): test for test in tests}
    frames, seen = {}, {}
    for queues, period, planned in reader.in_turn():
        for own in planned:
            if (test := decided.get((own.contract.id, period, own.frame_ids))) and (frame := reader.frame(own)):
                frames[test] = frame
                seen[test] = queues.shown_to(reader.inputs(own)).evidence if test.level else None
    return _rows(name, list(_recorded(tests, frames, lambda test, _: (seen[test], Sample()))))


def anchoring_rows(*, decisions: Table, answered_cells: Table) -> list[Row]:
    """A row for each test whose frame has both blind answers and others."""
    tallies, rows = by(answered_cells.records(AnsweredCell), "frame_id", "annotators_per_item"), []
    for test in decided_tests(decisions):
        own = [each for part in test.headers for each in tallies[part.frame_id, test.annotators_per_item]]
        counts = {name: sum(getattr(each, name) for each in own) for name in _ANCHORING}
        if test.level and counts["blind_answers"] and counts["non_blind_answers"]:
            names = {name: getattr(test, name) for name in ("task", *_KEY)}
            rows.append(names | diagnostics.anchoring_row(**counts, confidence=contract_of(test.contract).confidence))
    return rows


def annotator_rows(session: Session, *, answers: Table) -> list[Row]:
    """Everyone who gave a blind answer, left out or not. Of several readings of an answer, the latest counts."""
    rows = []
    for task, own in sorted(by(answers.records(RankedAnswer), "task").items()):
        in_turn = sorted(own, key=lambda each: (each.label_key is not None, each.load_number))
        latest = {(each.item_id, each.annotator_id): each.label_key for each in in_turn}
        key_of = session.settings.task(task).key
        gold = {each.item_id: key for each in own if each.gold_label and (key := key_of(each.gold_label))}
        left_out = {each.annotator_id for each in own if each.is_left_out}
        found = diagnostics.annotator_rows(
            [(*pair, latest[pair]) for pair in sorted(latest)], gold, ANNOTATOR_CONFIDENCE
        )
        rows += [row | {"task": task, "is_left_out": row["annotator_id"] in left_out} for row in found]
    return rows


_KEY = ("contract_id", "period", "source")


def _key(test: DecidedTest) -> tuple[Any, ...]:
    return test.contract_id, test.period, test.source


def decided_tests(decisions: Table) -> list[DecidedTest]:
    tests = decisions.where(record=["test"]).records(DecidedTest)
    return sorted(tests, key=lambda test: (test.contract_id, period_order(test.period), test.tier, test.source or ""))


def _tests_with(name: str, decisions: Table) -> list[DecidedTest]:
    return [
        test
        for test in decided_tests(decisions)
        if name in contract_of(test.contract).tables or (name in diagnostics.TABLES and test.stands_for_frame)
    ]


def _recorded(
    tests: list[DecidedTest],
    frames: dict[DecidedTest, Frame],
    read: Callable[[DecidedTest, Contract], tuple[Evidence | None, Sample]],
) -> Iterator[RecordedTest]:
    earlier: defaultdict[str, list[RecordedTest]] = defaultdict(list)
    for test in tests:
        contract, frame = contract_of(test.contract), frames.get(test)
        recorded = RecordedTest(contract, test.period, test.source, test.status, frame.cells if frame else None)
        if test.level and test.look and test.sample_size:
            parameters = Parameters(
                test.level, test.sample_size, look=test.look, previous_at_start=test.anchor, design=test.design
            )
            evidence, sample = read(test, contract)
            recorded = replace(recorded, parameters=parameters, evidence=evidence, sample=sample)
        earlier[contract.id].append(recorded := recorded.after(earlier[contract.id]))
        yield recorded


def _sample_evidence(
    contract: Contract,
    frame: Frame,
    words: Vocabulary,
    items: list[SampledItem],
    answered: dict[str, list[RankedAnswer]],
) -> Evidence:
    pool = blank_pool(items, np.array([item.cell for item in items], dtype=np.int64))
    states = np.array([item.answer_state for item in items], dtype=object)
    pool = replace(pool, closed=states == "closed", missing=states == "missing")
    given = [
        (row, answer)
        for row, item in enumerate(items)
        if item.answer_state != "hidden" and item.item_id in answered
        for answer in that_count(contract, answered[item.item_id])
    ]
    references = {row: item.human_label for row, item in enumerate(items) if item.human_label}
    return evidence_of(contract, frame, words, pool, given, references)


def _rows(name: str, tests: list[RecordedTest]) -> list[Row]:
    return [
        {"contract_id": test.contract.id, "task": test.contract.task, "period": test.period, "source": test.source}
        | row
        for test in tests
        for row in {**diagnostics.TABLES, **test.contract.tables}[name](test)
    ]
