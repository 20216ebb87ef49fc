"""Cascades and per-class thresholds, through dbt and in the simulator."""

import numpy as np
import pytest
from harness import synthetic
from harness.simulated import Run, dataset, settings_for
from harness.synthetic import ACCURACY

CASCADE = ACCURACY | {"source": ["cheap", "strong"], "error": 0.15}
STRONG = synthetic.labelled(5000, error=lambda confidence: 0.01, seed=1)


def play(project, cheap, strong=STRONG):
    """The strong model labels only what is escalated to it. Returns those items."""
    rows, truth = synthetic.predictions(cheap, source="cheap"), synthetic.truth_of(cheap)
    project.load("predictions", rows).add_answers([{"item_id": "elsewhere", "label": "pos"}]).play(truth)
    escalated = {row["item_id"] for row in project.table("escalations", source="strong", is_labelled=False)}
    answers = [row for row in synthetic.predictions(strong, source="strong") if row["item_id"] in escalated]
    assert "labelcert_escalations" in project.certificate("accuracy")["reason"]
    project.load("predictions", rows + answers[1:]).build()
    assert not project.table("queue") and len(project.table("escalations", is_labelled=False)) == 1
    project.load("predictions", rows + answers).play(truth)
    return escalated


@pytest.mark.slow
@pytest.mark.postgres
def test_the_second_tier_is_certified_on_what_the_first_leaves(project):
    cheap = synthetic.labelled(5000, error=lambda c: np.where(c > 0.85, 0.01, 0.7), seed=2, truth=STRONG.truth)
    escalated = play(project.set(contracts=[CASCADE], budget=400, queue_size=100), cheap)

    certificate = project.certificate("accuracy")
    assert (certificate["status"], certificate["look"], certificate["coverage"]) == ("met", 1, 1)
    assert escalated == set(cheap.item_id[cheap.confidence < certificate["threshold"]]) and 0 < len(escalated) < 5000
    looks = project.table("ledger_looks")
    assert [round(look["level"], 4) for look in looks] == [0.0304] * 2 and looks[0]["salt"] != looks[1]["salt"]
    said = {"cheap": cheap.machine, "strong": STRONG.machine}
    labels = project.table("labels")
    assert len(labels) == 5000 and {row["decision"] for row in labels} == {"human", "machine"}
    for row in (row for row in labels if row["decision"] == "machine"):
        assert row["source"] == ("strong" if row["item_id"] in escalated else "cheap")
        assert row["label"] == said[row["source"]][int(row["item_id"][1:])]
    assert len(project.answers) <= 401


def test_a_useless_first_tier_keeps_nothing_and_passes_everything_on():
    useless = synthetic.labelled(5000, error=lambda confidence: 0.5, seed=3, truth=STRONG.truth)
    replay = Run(settings_for(CASCADE), dataset(cheap=useless, strong=STRONG)).play()
    assert [tier.kept.sum() for tier in replay.played()[0][1].tiers] == [0, 5000]


def test_each_class_gets_its_own_threshold(project):
    data = synthetic.labelled(3000, error=lambda confidence: 0.01)
    truth = np.where((data.machine == "neg") & (data.confidence < 0.8), "pos", data.truth)
    project.load("predictions", synthetic.predictions(data))
    project.add_answers({"item_id": item, "label": str(label)} for item, label in zip(data.item_id, truth, strict=True))
    project.set(contracts=[ACCURACY | {"per_class": True}]).build()
    certified = {
        label: min(row["threshold"] for row in project.table("thresholds", label=label, certified=True))
        for label in ("pos", "neg")
    }
    assert certified["pos"] < 0.55 < 0.7 < certified["neg"]
    kept = data.confidence >= np.where(data.machine == "pos", certified["pos"], certified["neg"])
    assert project.certificate("accuracy")["coverage"] == pytest.approx(kept.mean())
    rules = project.table("int_decisions", record="rule")
    assert {rule["label"]: 0.55 if rule["keeps_all"] else max(rule["threshold"], 0.55) for rule in rules} == {
        "pos": 0.55,
        "neg": certified["neg"],
    }
