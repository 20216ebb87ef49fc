"""The record that completes a frame once its items are copied."""

import json

import numpy as np

from labelcert import grid
from labelcert.engine.keys import digest, period_order
from labelcert.engine.rows import grouped, missing_from, next_number
from labelcert.outcome import Row

_LINEAGE = ("task", "source", "model_version", "prompt_version", "attributes", "tier")


def frame_records(plan: list[Row], quantiles: list[Row], frames: list[Row], seed: str) -> list[Row]:
    """A record, with its cuts, for each planned frame whose items are in the ledger."""
    copied = grouped(quantiles, "frame_id")
    planned = {row["frame_id"]: row for row in missing_from(frames, plan, "frame_id") if copied[row["frame_id"]]}
    lineages = grouped(sorted(frames, key=_age), *_LINEAGE)
    freeze_number = next_number(frames, "freeze_number")
    records = []
    for row in sorted(planned.values(), key=lambda row: period_order(row["period"])):
        pilot = copied[row["frame_id"]]
        at_rank = {entry["pilot_rank"]: entry["confidence"] for entry in pilot}
        quantile = np.array([at_rank[rank] for rank in grid.quantile_ranks(pilot[0]["pilot_size"] or 0)])
        lineage = lineages[tuple(row[name] for name in _LINEAGE)]
        earlier = [frame for frame in lineage if period_order(frame["period"]) < period_order(row["period"])]
        cuts = grid.choose_cuts(
            quantile,
            coarse=any(json.loads(row["attributes"]).values()),
            earlier=np.array(json.loads(max(earlier, key=_age)["cuts"])) if earlier else None,
        ).tolist()
        item_count, fingerprint = pilot[0]["item_count"], pilot[0]["fingerprint"]
        record = row | {
            "seed": seed,
            "freeze_number": freeze_number,
            "item_count": item_count,
            "fingerprint": fingerprint,
            "cuts": json.dumps(cuts),
            "content_key": digest(row["frame_id"], item_count, fingerprint, cuts),
        }
        lineage.append(record)
        records.append(record)
    return records


def _age(frame: Row) -> tuple[object, ...]:
    return period_order(frame["period"]), frame["freeze_number"], frame["frame_id"]
