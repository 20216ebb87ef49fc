"""A build's decisions as the rows of `labelcert_int_decisions`, with the design from which SQL draws each sample."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from labelcert.contracts.outcome import Row, Status
from labelcert.engine.decisions import Decisions
from labelcert.engine.frames import CELL_COLUMNS, PartHeader
from labelcert.engine.grouping import by
from labelcert.engine.keys import digest
from labelcert.engine.period import Evaluation
from labelcert.engine.planned_test import contract_text
from labelcert.engine.records import SampledItem
from labelcert.engine.tier import Tier
from labelcert.stats.frame import NO_LABEL


class DecidedTest(NamedTuple):
    """What the result tables need to know of a test. It has a `level` if it ran."""

    build_id: str
    contract_id: str
    task: str
    period: str
    source: str | None
    tier: int
    contract: str
    reading: str
    annotators_per_item: int
    normal_quantile: float
    status: Status
    is_purged: bool
    stands_for_frame: bool
    parts: str | None = None
    items_in_frame: int | None = None
    look: int | None = None
    level: float | None = None
    sample_size: int | None = None
    anchor: str | None = None
    previous: str | None = None
    design: str | None = None
    sample_key: str | None = None

    @property
    def headers(self) -> list[PartHeader]:
        return list(map(PartHeader._make, json.loads(self.parts or "[]")))


class Stretch(NamedTuple):
    """A part of a design: the items of one cell whose random numbers lie between two ends."""

    contract_id: str
    period: str
    source: str
    pool_key: str
    spelling: str
    band: int
    segment: str
    weight_class: int
    earlier_class: int
    subgroup: int
    first_number: int
    last_number: int
    cell: int
    label: str | None
    stratum: str
    stratum_items: int
    stated_probability: float | None
    answer_state: str


def decision_rows(decisions: Decisions) -> Iterator[Row]:
    samples = {tier: sampled_items(tier.evaluation) if tier.evaluation else [] for tier in decisions.tiers}
    records: dict[str, Sequence[NamedTuple]] = {
        "look": decisions.looks,
        "request": decisions.requests,
        "frozen threshold": decisions.handed_on,
        "open request": decisions.open_requests,
        "rule": decisions.rules,
        "test": [decided_test(tier, sample) for tier, sample in samples.items()],
        "design": [
            stretch
            for tier, sample in samples.items()
            if tier.evaluation
            for stretch in _design(tier.evaluation, sample)
        ],
    }
    yield from ({"record": name} | record._asdict() for name, own in records.items() for record in own)
    yield from ({"record": "certificate"} | row for row in decisions.certificate_rows())


def decided_test(tier: Tier, sample: list[SampledItem]) -> DecidedTest:
    test, contract = tier.test, tier.test.contract
    decided = DecidedTest(
        test.build_id,
        contract.id,
        test.task,
        test.period,
        test.source and test.source_name,
        test.tier,
        contract_text(contract),
        test.reading,
        contract.annotators_per_item,
        NormalDist().inv_cdf((1 + contract.confidence) / 2),
        tier.outcome.status,
        test.is_purged,
        tier.stands_for_frame,
    )
    if tier.frame:
        decided = decided._replace(parts=json.dumps(tier.frame.headers), items_in_frame=tier.frame.cells.size)
    if not tier.evaluation:
        return decided
    look, size = tier.evaluation.look, tier.evaluation.parameters.sample_size
    return decided._replace(
        look=look.look,
        level=look.level,
        sample_size=size,
        anchor=look.anchor,
        previous=tier.evaluation.parameters.previous,
        design=look.design,
        sample_key=sample_key(sample),
    )


def sample_key(sample: list[SampledItem]) -> str:
    """Tells whether the sample that SQL drew is the one that a certificate rests on."""
    return digest(sorted((item.item_id, item.answer_state, item.human_label is None) for item in sample))


def sampled_items(evaluation: Evaluation) -> list[SampledItem]:
    """The test's rows in `labelcert_sample`, which SQL computes from its design."""
    inputs, outcome, test = evaluation.inputs, evaluation.outcome, evaluation.inputs.test
    sample = outcome.sample
    pool = inputs.evidence.pool.take(sample.rows)
    names, columns = (
        [*pool.labels, None],
        (sample.stratum, sample.inclusion_probability, pool.human, pool.cell),
    )
    machine, ids = inputs.evidence.cells.label.tolist(), pool.item_id.tolist()
    fetched = {each: own.items[own.row_of[each]] for own in inputs.fetched for each in own.row_of.keys() & ids}
    states = (
        np.select(
            [pool.missing & (pool.human == NO_LABEL), pool.closed, [each in inputs.hidden for each in ids]],
            ["missing", "closed", "hidden"],
            "open",
        )
        if ids
        else np.array([])
    )
    return [
        SampledItem(
            test.contract.id,
            test.task,
            test.period,
            test.source_name,
            item.item_id,
            outcome.strata[stratum],
            probability,
            names[machine[cell]],
            names[human],
            state,
            item.confidence,
            item.weight,
            item.random_number,
            cell,
        )
        for item, stratum, probability, human, cell, state in zip(
            map(fetched.__getitem__, ids), *(c.tolist() for c in (*columns, states)), strict=True
        )
    ]


def _design(evaluation: Evaluation, items: list[SampledItem]) -> Iterator[Stretch]:
    """One stretch for each unbroken run of like items in a cell's order. A finished sample has one for each cell."""
    test, sample, fetched = evaluation.inputs.test, evaluation.outcome.sample, evaluation.inputs.fetched
    is_stated = evaluation.inputs.evidence.pool.inclusion_probability[sample.rows] == sample.inclusion_probability
    is_stated |= bool(evaluation.inputs.earlier)  # the window's strata hold other periods' items too
    sizes = np.rint(np.bincount(sample.stratum)[sample.stratum] / sample.inclusion_probability) * ~is_stated
    described = {
        item.item_id: (
            *(item.cell, item.machine_label, item.stratum, int(size)),
            *(item.inclusion_probability if stated else None, item.answer_state),
        )
        for item, size, stated in zip(items, sizes.tolist(), is_stated.tolist(), strict=True)
    }
    last = max((item.random_number for item in items), default=-1)
    reached = (item for pool in fetched for item in pool.items if item.random_number <= last)
    for cell, members in by(reached, "pool_key", *CELL_COLUMNS).items():
        for description, alike in groupby(members, key=lambda item: described.get(item.item_id)):
            if description:
                numbers = [item.random_number for item in alike]
                yield Stretch._make(
                    (test.contract.id, test.period, test.source_name, *cell, numbers[0], numbers[-1], *description)
                )
