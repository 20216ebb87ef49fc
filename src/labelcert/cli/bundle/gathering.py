"""The evidence for some certificates, from the warehouse. It holds no more than they rest on."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from labelcert.cli.bundle.evidence import FILES, RECORDS, Answer, Item, Sampled, ShownLabel, Tables, TaskRules, Test
from labelcert.cli.bundle.scratch import Scratch
from labelcert.cli.bundle.withholding import for_outsiders, machine_key
from labelcert.cli.report import Row
from labelcert.engine.design import DecidedTest
from labelcert.engine.grouping import by
from labelcert.engine.keys import period_order
from labelcert.engine.ledgers import FrameRecord, HandedOn, Look, Request
from labelcert.engine.planned_test import PlannedTest, contract_text, read_plan
from labelcert.engine.records import HumanLabel, Probability
from labelcert.engine.session import Table
from labelcert.errors import PARTIAL_BUILD, InputError

if TYPE_CHECKING:
    from labelcert.cli.warehouse import Warehouse


class _Named(NamedTuple):
    task: str
    item_id: str


class _Spelling(NamedTuple):
    frame_id: int
    label: str


def gather(warehouse: "Warehouse", certificates: list[Row], scratch: Scratch) -> None:
    """Write the evidence files to the scratch folder."""
    tables, task = _Gatherer(warehouse, certificates).tables(), warehouse.settings.task
    frames = {frame.frame_id: frame for frame in tables.frames}
    items = f"select {', '.join(Item._fields)} from {warehouse.table('ledger_frame_items')} where frame_id in "
    scratch.load("ledger", Item, warehouse.stream(f"{items}({', '.join(map(str, frames))})") if frames else ())
    spellings = map(_Spelling._make, scratch.rows("select distinct frame_id, label from ledger"))
    keys = {each: machine_key(task, frames[each.frame_id], each.label) for each in spellings}
    scratch.load("abstentions", _Spelling, (each for each, key in keys.items() if each.label and not key))
    scratch.rows(
        "update ledger set label = '' from abstentions "
        "where ledger.frame_id = abstentions.frame_id and ledger.label = abstentions.label"
    )
    scratch.save("from ledger order by frame_id, random_number, item_id", FILES["items"])
    tables = for_outsiders(tables, _inside_the_frames(scratch, tables), task)
    scratch.rows("drop table ledger")

    used = {(frames[each.frame_id].task, key) for each, key in keys.items()}
    used |= {(each.task, task(each.task).key(each.label)) for each in tables.answers}
    used |= {(f.task, machine_key(task, f, name)) for f in tables.frames for name in json.loads(f.vote_labels or "[]")}
    tables = replace(tables, labels=[each for each in tables.labels if each.label and each[:2] in used])
    for name, rows in vars(tables).items():
        scratch.load("gathered", RECORDS[name], rows)
        scratch.save("from gathered order by all", FILES[name])


def _inside_the_frames(scratch: Scratch, tables: Tables) -> set[tuple[str, str]]:
    """Of the items that the tables name, by task and id."""
    naming: list[Iterable[Any]] = [tables.requests, tables.answers, tables.other_labels, tables.probabilities]
    scratch.load("named", _Named, {(each.task, each.item_id) for rows in naming for each in rows})
    scratch.load("gathered", FrameRecord, tables.frames)
    frozen = "ledger inner join gathered using (frame_id)"
    return set(scratch.rows(f"select task, item_id from {frozen} semi join named using (task, item_id)"))


class _Gatherer:
    def __init__(self, warehouse: "Warehouse", certificates: list[Row]) -> None:
        self._warehouse = warehouse
        self._met = [row for row in certificates if row["status"] == "met"]
        plan = read_plan(warehouse.relation("int_plan"))
        decided = warehouse.relation("int_decisions").where(record=["test"]).records(DecidedTest)
        if {test.build_id for test in decided} != {test.build_id for test in plan}:
            raise InputError(PARTIAL_BUILD)
        self._tested = dict(_tests_behind(self._met, plan, decided))
        parts = {part for test in self._tested for part in (*test.frame_ids, *test.window_parts)}
        self._frames = warehouse.relation("ledger_frames").where(frame_id=parts).records(FrameRecord)
        self._places = {(each["task"], each["period"]) for each in certificates}
        self._places |= {(frame.task, frame.period) for frame in self._frames}
        tested = {(test.contract.id, test.period, test.tier) for test in self._tested}
        self._others = [
            test
            for test in plan
            if test.purpose == "test"
            and (test.task, test.period) in self._places
            and (test.contract.id, test.period, test.tier) not in tested
        ]

    def tables(self) -> Tables:
        """They still have rows of the tasks' other items, and all names."""
        tasks = {name: self._warehouse.settings.task(name) for name, _ in self._places}
        cascades = {test.test_key for test in self._tested if not test.is_first_stage}  # a first stage is drawn again
        samples = (
            self._warehouse.relation("sample").where(contract_id=[row["contract_id"]], period=[row["period"]])
            for row in self._met
        )
        return Tables(
            tasks=[TaskRules(name, json.dumps(list(task.labels)), task.to_record()) for name, task in tasks.items()],
            labels=self._of_tasks("int_vocabulary").distinct(ShownLabel),
            tests=[
                *(_stored(test, decided) for test, decided in self._tested.items()),
                *(Test(contract_text(test.contract), test.period, test.tier, test.test_key) for test in self._others),
            ],
            frames=self._frames,
            tiers=self._warehouse.relation("ledger_tiers").where(test_key=cascades).records(HandedOn),
            looks=[each for each in self._of_tasks("ledger_looks").records(Look) if each[:2] in self._places],
            requests=self._of_tasks("ledger_requests").records(Request),
            answers=self._of_tasks("int_answers").records(Answer),
            other_labels=self._of_tasks("int_human_labels").where(is_reference=[False]).records(HumanLabel),
            probabilities=self._probabilities(),
            sample=[each for sample in samples for each in sample.records(Sampled)],
        )

    def _of_tasks(self, name: str) -> Table:
        return self._warehouse.relation(name).where(task={task for task, _ in self._places})

    def _probabilities(self) -> list[Probability]:
        warehouse = self._warehouse
        return [
            Probability(**row)
            for task, source in {(t.task, t.source) for t in self._tested if t.contract.reads_probabilities}
            for row in warehouse.select(
                "stg_probabilities",
                f"where task = {warehouse.literal(task)} and source = {warehouse.literal(source)} "
                f"and item_id in (select pool.item_id from {warehouse.table('cache_pool')} as pool)",
                f"distinct {', '.join(Probability._fields)}",
            )
        ]


def _tests_behind(
    certificates: list[Row], plan: list[PlannedTest], decided: list[DecidedTest]
) -> Iterator[tuple[PlannedTest, DecidedTest]]:
    """Each certificate's tests, and those of the earlier periods that its window joins.

    Where a frame has grown, the test that was decided may be the one on its earlier parts alone.
    """
    planned = {(test.contract.id, test.period, test.frame_ids): test for test in plan if test.purpose != "window"}
    of_contract = by(decided, "contract_id")
    for row in certificates:
        first, last = (period_order(period) for period in (row["first_period"] or row["period"], row["period"]))
        for each in of_contract[row["contract_id"]]:
            if each.parts and first <= period_order(each.period) <= last:
                test = planned[each.contract_id, each.period, tuple(part.frame_id for part in each.headers)]
                if each.period == row["period"] or not test.contract.pools_window:
                    yield test, each


def _stored(test: PlannedTest, decided: DecidedTest) -> Test:
    return Test._make(getattr(test, name, None) for name in Test._fields)._replace(
        contract=contract_text(test.contract),
        parts=json.dumps(test.frame_ids),
        window_parts=json.dumps(test.window_parts),
        sample_size=test.contract.first_stage_size if test.is_first_stage else test.sample_size,
        previous=decided.previous,
    )
