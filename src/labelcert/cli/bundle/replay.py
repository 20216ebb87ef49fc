"""The engine's own tests, run again on a bundle's evidence. Nothing is asked, so no further answer comes to be read."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from labelcert.cli.bundle.archive import BadBundle
from labelcert.cli.bundle.evidence import FILES, RECORDS, Item, Tables, Test
from labelcert.cli.bundle.items import FrozenItems
from labelcert.cli.bundle.scratch import Scratch
from labelcert.cli.report import Row
from labelcert.engine.cutoffs import plan_cutoffs
from labelcert.engine.decide import decide, series_of
from labelcert.engine.grouping import by
from labelcert.engine.planned_test import Part, PlannedTest, contract_of
from labelcert.engine.records import AnsweredCell, PoolItem, RankedAnswer, Spelling
from labelcert.engine.session import Session, Table
from labelcert.engine.settings import Settings
from labelcert.engine.sizes import MAX_DEPTH
from labelcert.memory.answered_cells import answered_cells
from labelcert.memory.answers import human_labels
from labelcert.memory.build import frame_tables, reader_of
from labelcert.memory.inputs import InputTables
from labelcert.memory.item_tables import routed_part
from labelcert.memory.predictions import Predictions
from labelcert.memory.results import DecidedTables
from labelcert.memory.tables import Lookup, Records
from labelcert.tasks import Task

MAX_ITEMS = 1_000_000_000
MAX_ROWS = 10_000_000
"""Of each table but the items."""


class Replay:
    """`scratch` holds the evidence files."""

    def __init__(self, scratch: Scratch) -> None:
        self.tables = tables = _read_tables(scratch)
        self.items, self.frames = FrozenItems(scratch, tables.frames), {each.frame_id: each for each in tables.frames}
        tasks = {
            each.task: replace(Task.from_record(each.rules), labels=dict.fromkeys(json.loads(each.labels)))
            for each in tables.tasks
        }
        self._session = session = Session(Settings.model_construct(tasks=tasks, budget=0), lambda _: None)
        self.task, self.tests = session.settings.task, list(map(self._planned, tables.tests))
        self.tallies = {frame.frame_id: self.items.tallies(frame) for frame in tables.frames}
        answers = [
            RankedAnswer(**each._asdict(), label_key=self.task(each.task).key(each.label), gold_label=None)
            for each in tables.answers
        ]
        self.human_labels = human_labels(answers, [], self.tests, {}, ())
        self.human_labels += [each._replace(is_reference=False) for each in tables.other_labels]
        models = self._models(answers)
        previous = {
            series_of(test): stored.previous
            for test, stored in zip(self.tests, tables.tests, strict=True)
            if test.parts
        }
        ledgers = {"looks": Records(tables.looks), "tiers": Records(tables.tiers), "history": Records([])}
        self.decisions = decide(session, reader_of(session, models), **ledgers, previous=previous)
        self.results = DecidedTables(session, models, self.decisions)

    def own_tests(self, certificate: Row) -> list[PlannedTest]:
        return by(self.tests, "contract.id", "period")[certificate["contract_id"], certificate["period"]]

    def peoples_labels(self, certificate: Row) -> dict[str, str]:
        test = self.own_tests(certificate)[0]
        panel = (test.task, test.reading, test.contract.annotators_per_item)
        return {each.item_id: each.label_key for each in self.human_labels if each[:3] == panel}

    def machine_labels(self, certificate: Row) -> Iterator[tuple[str, str]]:
        """The items and labels that a certificate keeps, or where its kind keeps none, those that it assessed."""
        tests = self.own_tests(certificate)
        rules = by(self.decisions.rules, "contract_id", "period", "decision", "frame_id")
        for test in tests if tests[0].contract.keeps_labels else tests[:1]:
            for frame_id in test.frame_ids:
                for frame, ids in self.items.stretches(self.frames[frame_id]):
                    if test.contract.keeps_labels:
                        block = routed_part(frame.items, rules[test.contract.id, test.period, "machine", frame_id])
                        labels, rows = block["machine_label"], block["decision"] == "machine"
                    else:
                        labels = frame.items.labels.label.array()
                        rows = labels != ""
                    yield from zip(ids.texts[rows].tolist(), labels[rows].tolist(), strict=True)

    def _planned(self, stored: Test) -> PlannedTest:
        shared = {name: value for name, value in stored._asdict().items() if name in PlannedTest._fields}
        parts = [Part.of(self.frames[frame_id]) for frame_id in json.loads(stored.parts)]
        own: Row = {"contract": contract_of(stored.contract), "window_parts": tuple(json.loads(stored.window_parts))}
        return PlannedTest(**shared | own).with_parts(parts)

    def _models(self, answers: list[RankedAnswer]) -> dict[str, Table]:
        """The working tables, as a build would have them."""
        tables, whole = self.tables, {frame.content_key: frame for frame in self.tables.frames}

        def pool(keys: Collection[Any]) -> list[PoolItem]:
            return [item for key in keys for item in (answered_pool if key in whole else first_items)(key)]

        def answered_pool(key: str) -> Iterator[PoolItem]:
            ranked = {each.item_id for each in answers}
            for frame, ids in self.items.answered(whole[key]):
                yield from frame.pool(key, np.flatnonzero([item in ranked for item in ids.texts]), ids)

        def first_items(key: str) -> Iterator[PoolItem]:
            own = cutoffs[key]
            for frame, ids in self.items.stretches(self.frames[own[0].frame_id], max(each.cutoff for each in own)):
                yield from frame.pool(key, frame.rows_below(own), ids)

        models: dict[str, Table] = {
            "int_plan": Records(self.tests),
            "int_vocabulary": Records([Spelling(e.task, e.label, e.label_key, e.label, True) for e in tables.labels]),
            "ledger_frames": Records(tables.frames),
            "ledger_requests": Records(tables.requests),
            "cache_cells": Records([tally for own in self.tallies.values() for tally in own]),
            "cache_pool": Lookup(pool),
            "int_answers": Records(answers),
            "int_human_labels": Records(self.human_labels),
            "int_answered_cells": Records(list(self._answered_cells())),
            "stg_probabilities": Records(tables.probabilities),
        }
        cutoffs = by(plan_cutoffs(self._session, **frame_tables(models)), "pool_key")
        return models

    def _answered_cells(self) -> Iterator[AnsweredCell]:
        """A window's earlier parts are tallied too, as their own periods' tests would have them."""
        tests = [
            test._replace(parts=(*test.parts, *(Part.of(self.frames[each]) for each in test.window_parts)))
            for test in self.tests
        ]
        for record in self.tables.frames:
            for frame, ids in self.items.answered(record):
                frames, given = {record.frame_id: frame}, InputTables(Predictions(ids))
                yield from answered_cells(tests, frames, given, self.human_labels, self.tables.requests, {})


def _read_tables(scratch: Scratch) -> Tables:
    """The files' row counts are checked before any row is read."""
    columns = {name: scratch.open(name, RECORDS.get(name, Item), file) for name, file in FILES.items()}
    for name in FILES:
        if scratch.rows(f"select count(*) from {name}")[0][0] > (most := MAX_ROWS if name in RECORDS else MAX_ITEMS):
            raise BadBundle(f"{FILES[name]} has more than {most:,} rows, which is the limit.")
    tables = Tables(
        **{
            name: [record(**dict(zip(columns[name], row, strict=True))) for row in scratch.rows(f"from {name}")]
            for name, record in RECORDS.items()
        }
    )
    if any(test.sample_size > MAX_DEPTH for test in tables.tests):
        raise BadBundle("One of its tests has a larger sample than a build allows.")
    return tables
