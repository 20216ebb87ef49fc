"""A finished data set, helpers, two stages and `max_width`: a build gives a study's tables."""

from dataclasses import replace

import numpy as np
import pytest
from harness import synthetic
from harness.synthetic import ACCURACY, RATES

CONTRACTS = [
    ACCURACY | {"id": "finished", "source": "llm", "scope": "dataset"},
    RATES | {"id": "helped", "source": "llm", "helpers": ["cheap", "it's"], "max_width": 0.2},
    RATES | {"id": "staged", "source": ["cheap", "costly"], "machine_budget": 200, "sample_size": 60}
    | {"segment_by": "side", "weight": "views"},
]  # fmt: skip


def period_of(name):
    """Its rows, with tied and missing confidences, a helper that repeats or lacks items, and twenty rare labels."""
    llm = synthetic.labelled(1500, error=lambda confidence: 0.2, seed=int(name), prefix=f"{name}-")
    llm = replace(llm, confidence=np.where(np.arange(1500) < 1100, 0.75, llm.confidence))
    cheap, other, costly = (
        synthetic.labelled(1500, lambda _, error=error: error, [int(name), seed], f"{name}-", llm.truth)
        for seed, error in enumerate((0.3, 0.1, 0.02))
    )
    rows = synthetic.predictions(llm, period=name) + synthetic.predictions(cheap, period=name, source="cheap")
    own = synthetic.predictions(other, period=name, source="it's")
    for number in range(40):
        rows[number] |= {"label": f"rare {number // 2}", "confidence": None}
        own[number] |= {"label": f"RARE {number // 3}"}
    return rows + own[:1400] + own[:5], synthetic.predictions(costly, period=name, source="costly"), llm


@pytest.mark.slow
@pytest.mark.postgres
@pytest.mark.spark
def test_a_study_and_a_build_agree(twins):
    (rows, costly, first), (later, _, second) = period_of("1"), period_of("2")
    truth = synthetic.truth_of(first) | synthetic.truth_of(second) | dict.fromkeys(first.item_id[::25], "")
    items = [{"item_id": item, "side": f"s'{n % 2}", "views": float(n % 5)} for n, item in enumerate(truth)]
    twins.set(contracts=CONTRACTS, budget=900, queue_size=900, periods_complete=True).load("items", items)
    twins.load("predictions", rows).add_answers([{"item_id": "elsewhere", "label": "pos"}]).build()
    asked = {row["item_id"] for row in twins.table("escalations", source="costly", is_labelled=False)}
    rows += [row for row in costly if row["item_id"] in asked]
    twins.load("predictions", rows)
    if twins.warehouse.name == "spark":  # where a build takes a minute
        assert len(asked) == 200 and twins.answer(twins.table("queue"), truth).build().table("prevalence")
        return
    twins.play(truth).load("predictions", rows + later).build()

    assert len(asked) == 200 and {row["status"] for row in twins.table("certificates", period="1")} == {"met"}
    tied = {row["decision"] for row in twins.table("labels", period="1", confidence=0.75)}
    assert tied == {"human", "machine", "review"}
    assert twins.table("ledger_frames", period="2", source="llm", ties=None)[0]["learned"]
