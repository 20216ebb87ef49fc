"""The record that completes a frame once its items are copied."""

import json

import numpy as np

from labelcert.engine.grouping import by, next_number
from labelcert.engine.keys import digest, period_order
from labelcert.engine.ledgers import FrameRecord
from labelcert.engine.planned_test import PlannedTest, read_plan, version_of
from labelcert.engine.records import Quantile
from labelcert.engine.session import Session, Table
from labelcert.engine.settings import Settings
from labelcert.stats import grid
from labelcert.stats.frame import Floats

_SERIES = ("task", "source", "attributes", "tier")
"""Parts that agree in these may take over each other's cuts."""

_OF_THE_TEST = (*_SERIES, "period", "reading", "parent_key")


def new_parts(settings: Settings, tests: list[PlannedTest], frozen: list[FrameRecord]) -> list[FrameRecord]:
    """A record for each planned part that the ledger lacks, without what only its items can tell."""
    recorded, number = {frame.frame_id for frame in frozen}, next_number(frame.freeze_number for frame in frozen)
    planned = {part.frame_id: (test, part) for test in tests for part in test.parts if part.frame_id not in recorded}
    return [
        FrameRecord(
            **{name: getattr(test, name) for name in _OF_THE_TEST},
            **{name: value for name, value in part._asdict().items() if name in FrameRecord._fields},
            seed=settings.of_period(test.period).seed,
            freeze_number=number,
            item_count=0,
            fingerprint=0,
            cuts="",
            content_key="",
        )
        for _, (test, part) in sorted(planned.items())
    ]


def frame_records(session: Session, *, plan: Table, quantiles: Table, frames: Table) -> list[FrameRecord]:
    """A record, with its cuts, for each planned part whose items are in the ledger."""
    frozen, copied = frames.records(FrameRecord), by(quantiles.records(Quantile), "frame_id")
    tests = read_plan(plan)
    beside = by((test for test in tests if len(test.parts) > 1), "task", "period")
    planned = [part for part in new_parts(session.settings, tests, frozen) if copied[part.frame_id]]
    series, records = by(frozen, *_SERIES), []
    for part in sorted(planned, key=lambda part: (period_order(part.period), -copied[part.frame_id][0].item_count)):
        pilot, alike = copied[part.frame_id], series[tuple(getattr(part, name) for name in _SERIES)]
        at_rank = {each.pilot_rank: each.confidence for each in pilot}
        quantile = np.array([at_rank[rank] for rank in grid.quantile_ranks(pilot[0].pilot_size or 0).tolist()])
        together = {each for test in beside[part.task, part.period] for each in test.frame_ids}
        cuts, ties = _cuts_and_ties(part, quantile, alike, together)
        part = part._replace(item_count=pilot[0].item_count, fingerprint=pilot[0].fingerprint, ties=ties)
        content_key = digest(part.frame_id, part.item_count, part.fingerprint, cuts)
        records.append(part._replace(cuts=json.dumps(cuts), content_key=content_key))
        alike.append(records[-1])
    return records


def _cuts_and_ties(
    part: FrameRecord, quantile: Floats, alike: list[FrameRecord], together: set[int]
) -> tuple[list[float], str | None]:
    """A late part of a frame that splits ties must split the same ones."""
    attributes = json.loads(part.attributes)
    if not attributes.get("splits_ties"):
        steps = grid.COARSE if any(map(attributes.get, ("segment_by", "weight", "rivals"))) else grid.FINE
        return grid.choose_cuts(quantile, steps, _earlier_cuts(part, alike, together)).tolist(), None
    if first := next((each for each in alike if each.frame_id == part.first_part), None):
        return json.loads(first.cuts), first.ties
    return grid.choose_cuts(quantile, grid.FINEST).tolist(), json.dumps(grid.tied_confidences(quantile).tolist())


def _earlier_cuts(part: FrameRecord, alike: list[FrameRecord], together: set[int]) -> Floats | None:
    """Parts that are tested together, in a period or a window, need cuts in common. Those of one version come first."""
    own = [each for each in alike if version_of(each) == version_of(part)]
    earlier = (
        [each for each in own if each.frame_id in together or period_order(each.period) < period_order(part.period)]
        or [each for each in alike if each.frame_id in together and part.frame_id in together]
        or [each for each in own if each.period != part.period]
    )
    return np.array(json.loads(max(earlier, key=_age).cuts)) if earlier else None


def _age(frame: FrameRecord) -> tuple[object, ...]:
    return period_order(frame.period), frame.freeze_number, frame.frame_id
