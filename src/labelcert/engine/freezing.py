"""The record that completes a frame once its items are copied."""

import json

import numpy as np

from labelcert.engine.grouping import by, next_number
from labelcert.engine.keys import digest, period_order
from labelcert.engine.ledgers import FrameRecord
from labelcert.engine.planned_test import read_plan
from labelcert.engine.records import Quantile
from labelcert.engine.session import Session, Table
from labelcert.stats import grid

_SERIES = ("task", "source", "model_version", "prompt_version", "attributes", "tier")
"""Frames that agree in these take over each other's cuts from period to period."""


def frame_records(session: Session, *, plan: Table, quantiles: Table, frames: Table) -> list[FrameRecord]:
    """A record, with its cuts, for each planned frame whose items are in the ledger."""
    frozen, copied = frames.records(FrameRecord), by(quantiles.records(Quantile), "frame_id")
    recorded = {frame.frame_id for frame in frozen}
    planned = {
        test.frame_id: test for test in read_plan(plan) if test.frame_id not in recorded and copied[test.frame_id]
    }
    series, records = by(sorted(frozen, key=_age), *_SERIES), []
    for test in sorted(planned.values(), key=lambda test: period_order(test.period)):
        pilot = copied[test.frame_id]
        at_rank = {each.pilot_rank: each.confidence for each in pilot}
        quantile = np.array([at_rank[rank] for rank in grid.quantile_ranks(pilot[0].pilot_size or 0).tolist()])
        alike = series[tuple(getattr(test, name) for name in _SERIES)]
        earlier = [frame for frame in alike if period_order(frame.period) < period_order(test.period)]
        cuts = grid.choose_cuts(
            quantile,
            coarse=any(test.contract.item_columns),
            earlier=np.array(json.loads(max(earlier, key=_age).cuts)) if earlier else None,
        ).tolist()
        item_count, fingerprint = pilot[0].item_count, pilot[0].fingerprint
        record = FrameRecord(
            **{name: getattr(test, name) for name in FrameRecord._fields if hasattr(test, name)},
            seed=session.settings.seed,
            freeze_number=next_number(frame.freeze_number for frame in frozen),
            item_count=item_count,
            fingerprint=fingerprint,
            cuts=json.dumps(cuts),
            content_key=digest(test.frame_id, item_count, fingerprint, cuts),
        )
        alike.append(record)
        records.append(record)
    return records


def _age(frame: FrameRecord) -> tuple[object, ...]:
    return period_order(frame.period), frame.freeze_number, frame.frame_id
