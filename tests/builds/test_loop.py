"""The main job, end to end."""

import re

import pytest
from harness import synthetic
from harness.synthetic import ACCURACY, RATES


def test_the_loop_certifies_labels_and_rates(twins):
    project = twins
    data = synthetic.labelled(35_000)  # more than the pilot holds
    project.load("predictions", synthetic.predictions(data, model_version="m1", prompt_version="v3"))
    project.set(contracts=[ACCURACY, RATES], budget=500, queue_size=170).play(synthetic.truth_of(data))

    accuracy = project.certificate("accuracy")
    assert (accuracy["status"], accuracy["look"], round(accuracy["level"], 4)) == ("met", 1, 0.0608)
    kept = data.confidence >= accuracy["threshold"]
    assert re.fullmatch(
        rf"Of the {kept.sum():,} items that llm \(model m1, prompt v3\) labelled with confidence of at least "
        rf"{accuracy['threshold']}, at most 10% carry a label that the annotators would not give, with 90% confidence "
        rf"\({accuracy['labels_used']} blind answers, look 1\)\.",
        accuracy["statement"],
    )
    answered = {answer["item_id"] for answer in project.answers}
    assert len(answered) == len(project.answers) <= 500
    expected = {
        item: ("human", truth) if item in answered else ("machine", machine) if is_kept else ("review", None)
        for item, machine, truth, is_kept in zip(data.item_id, data.machine, data.truth, kept, strict=True)
    }
    assert {row["item_id"]: (row["decision"], row["label"]) for row in project.table("labels")} == expected

    (rate,) = project.table("prevalence", label="pos")
    assert rate["status"] == "met"
    assert rate["machine_rate"] == pytest.approx((data.machine == "pos").mean())
    assert rate["lower_bound"] < rate["estimate"] < rate["upper_bound"]
    assert {row["method"] for row in project.table("estimates")} >= {
        "machine_only",
        "human_only",
        "ppi++",
        "ht_difference",
    }
    for contract in ("accuracy", "rates"):
        weighted = sum(row["weighted_count"] for row in project.table("confusion", contract_id=contract))
        assert weighted == pytest.approx(35_000)
    assert all(row["is_forecast"] for row in project.table("forecast")) and project.table("forecast")
    assert project.table("excluded_answers") == []
