"""The evidence for some certificates, from the warehouse. It holds no more than they rest on."""

import json
import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from labelcert.cli.bundle.evidence import FILES, RECORDS, Answer, Item, Sampled, ShownLabel, Tables, TaskRules, Test
from labelcert.cli.bundle.scratch import Scratch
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

_BY_ITEM = ("requests", "answers", "other_labels", "probabilities")
"""They keep the rows of the frames' items, and of those that the periods' queues asked for, which set their pace."""

_COVERED = f"""
    create table covered as
    select task, item_id from ledger inner join gathered_frames using (frame_id)
    where item_id in ({" union ".join(f"select item_id from gathered_{name}" for name in _BY_ITEM)})
    union
    select task, item_id from gathered_requests semi join places using (task, period)
"""


class _Place(NamedTuple):
    task: str
    period: str


class _Spelling(NamedTuple):
    frame_id: int
    label: str


def gather(warehouse: "Warehouse", certificates: list[Row], scratch: Scratch) -> None:
    """Write the evidence files to the scratch folder."""
    gatherer = _Gatherer(warehouse, certificates)
    frame_ids = ", ".join(str(frame.frame_id) for frame in gatherer.frames) or "0"
    items = (
        f"select {', '.join(Item._fields)} from {warehouse.table('ledger_frame_items')} where frame_id in ({frame_ids})"
    )
    scratch.load("ledger", Item, warehouse.stream(items) if gatherer.frames else ())
    spellings = list(map(_Spelling._make, scratch.rows("select distinct frame_id, label from ledger")))
    for name, rows in vars(gatherer.tables(spellings)).items():
        scratch.load(f"gathered_{name}", RECORDS[name], rows)
    scratch.load("abstentions", _Spelling, (each for each in spellings if each.label and not gatherer.key(*each)))
    scratch.rows(
        "update ledger set label = '' from abstentions "
        "where ledger.frame_id = abstentions.frame_id and ledger.label = abstentions.label"
    )
    scratch.save("select * from ledger order by frame_id, random_number, item_id", FILES["items"])
    scratch.load("places", _Place, gatherer.places)
    scratch.rows(_COVERED)
    for name in RECORDS:
        narrowed = "semi join covered using (task, item_id)" * (name in _BY_ITEM)
        scratch.save(f"select * from gathered_{name} {narrowed} order by all", FILES[name])
    scratch.rows("drop table ledger")


class _Gatherer:
    def __init__(self, warehouse: "Warehouse", certificates: list[Row]) -> None:
        self._warehouse, self._task = warehouse, warehouse.settings.task
        self._met = [row for row in certificates if row["status"] == "met"]
        plan = read_plan(warehouse.relation("int_plan"))
        decided = warehouse.relation("int_decisions").where(record=["test"]).records(DecidedTest)
        if {test.build_id for test in decided} != {test.build_id for test in plan}:
            raise InputError(PARTIAL_BUILD)
        self._tested = dict(_tests_behind(self._met, plan, decided))
        parts = {part for test in self._tested for part in (*test.frame_ids, *test.window_parts)}
        self.frames = warehouse.relation("ledger_frames").where(frame_id=parts).records(FrameRecord)
        self._frames = {frame.frame_id: frame for frame in self.frames}
        self.places = {(each["task"], each["period"]) for each in certificates}
        self.places |= {(frame.task, frame.period) for frame in self.frames}
        tested = {(test.contract.id, test.period, test.tier) for test in self._tested}
        self._others = [
            test
            for test in plan
            if test.purpose == "test"
            and (test.task, test.period) in self.places
            and (test.contract.id, test.period, test.tier) not in tested
        ]

    def key(self, frame_id: int, spelling: str | None) -> str | None:
        """None for an abstention. What the machine wrote in place of a label may quote the item, so it is left out."""
        frame = self._frames[frame_id]
        return self._task(frame.task).for_frame(frame.aliases).machine_key(spelling)

    def tables(self, spellings: list[_Spelling]) -> Tables:
        answers = self._answers()
        keys = {(self._frames[frame_id].task, self.key(frame_id, spelling)) for frame_id, spelling in spellings}
        keys |= {(each.task, self._task(each.task).key(each.label)) for each in answers}
        keys |= {
            (f.task, self.key(f.frame_id, name)) for f in self.frames for name in json.loads(f.vote_labels or "[]")
        }
        tasks = {name: self._task(name) for name, _ in self.places}
        return Tables(
            tasks=[TaskRules(name, json.dumps(list(task.labels)), task.to_record()) for name, task in tasks.items()],
            labels=[
                each
                for each in self._of_tasks("int_vocabulary").distinct(ShownLabel)
                if each[:2] in keys and each.label
            ],
            tests=[
                *(_stored(test, decided) for test, decided in self._tested.items()),
                *(Test(contract_text(test.contract), test.period, test.tier, test.test_key) for test in self._others),
            ],
            frames=[frame._replace(left_out=None, labels=None) for frame in self.frames],
            tiers=self._tiers(),
            looks=[each for each in self._of_tasks("ledger_looks").records(Look) if each[:2] in self.places],
            requests=self._of_tasks("ledger_requests").records(Request),
            answers=answers,
            other_labels=self._of_tasks("int_human_labels").where(is_reference=[False]).records(HumanLabel),
            probabilities=self._probabilities(),
            sample=[
                each
                for row in self._met
                for each in self._warehouse.relation("sample")
                .where(contract_id=[row["contract_id"]], period=[row["period"]])
                .records(Sampled)
            ],
        )

    def _of_tasks(self, name: str) -> Table:
        return self._warehouse.relation(name).where(task={task for task, _ in self.places})

    def _answers(self) -> list[Answer]:
        """Under pseudonyms that are drawn afresh for each bundle."""
        answers = self._of_tasks("int_answers").records(Answer)
        people = list({each.annotator_id for each in answers})
        numbers = random.SystemRandom().sample(range(1, len(people) + 1), len(people))
        pseudonyms = {person: f"annotator {number}" for person, number in zip(people, numbers, strict=True)}
        return [each._replace(annotator_id=pseudonyms[each.annotator_id]) for each in answers]

    def _tiers(self) -> list[HandedOn]:
        """A cascade's frozen thresholds. The first stage of a rate is left to be drawn again."""
        keys = {test.test_key for test in self._tested if not test.is_first_stage}
        rows = self._warehouse.relation("ledger_tiers").where(test_key=keys).records(HandedOn)
        return [row if self.key(row.frame_id, row.spelling) else row._replace(spelling="") for row in rows]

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
