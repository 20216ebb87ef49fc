"""Data and settings that change under a running project."""

from dataclasses import replace

import numpy as np
import pytest
from harness import synthetic
from harness.synthetic import ACCURACY, RATES

pytestmark = pytest.mark.slow

POOR = synthetic.labelled(3000, error=lambda confidence: 0.25)
GOOD = synthetic.labelled(3000, error=lambda confidence: 0.01)
EXTERNAL = ACCURACY | {"sample": "external"}


def corrected(data, items):
    return replace(data, machine=np.where(np.isin(data.item_id, items), data.truth, data.machine))


def test_an_early_unchanged_frame_does_not_lend_its_order_to_corrected_labels(project):
    project.load("predictions", synthetic.predictions(corrected(POOR, POOR.item_id[:20]))[:20])
    project.set(contracts=[ACCURACY], queue_size=200).build()
    whole = corrected(POOR, POOR.item_id[:20])
    project.load("predictions", synthetic.predictions(whole)).set(contracts=[ACCURACY | {"frame": 2}]).build()
    asked = [row["item_id"] for row in project.table("queue")]
    project.add_answers(synthetic.answers(POOR, asked)).load(
        "predictions", synthetic.predictions(corrected(whole, asked))
    )
    assert project.set(contracts=[ACCURACY | {"frame": 3}]).build().certificate("accuracy")["status"] != "met"


def test_an_external_sample_speaks_only_for_what_it_could_have_drawn(project):
    rows = synthetic.predictions(GOOD)
    project.load("predictions", rows).add_answers(synthetic.answers(GOOD, GOOD.item_id[:300]))
    project.set(contracts=[EXTERNAL, RATES]).build()
    assert (project.certificate("accuracy")["status"], project.certificate("accuracy")["labels_used"]) == ("met", 300)

    project.answer(project.table("queue"), synthetic.truth_of(GOOD)).build()
    assert (
        project.certificate("accuracy")["labels_used"] == 300 and "queue" in project.certificate("accuracy")["reason"]
    )

    late = synthetic.predictions(synthetic.labelled(3000, error=lambda confidence: 0.5, prefix="late"))
    project.load("predictions", rows + late + [row | {"source": "tuned"} for row in rows])
    contracts = [EXTERNAL | {"source": "llm", "frame": 2}, EXTERNAL | {"id": "tuned", "source": "tuned"}]
    project.set(contracts=contracts).build()
    assert project.certificate("accuracy")["status"] == "stale"
    assert (project.certificate("tuned")["status"], project.certificate("tuned")["labels_used"]) == ("insufficient", 0)


def test_answers_that_turn_out_not_to_be_blind_void_the_certificate(project):
    project.load("predictions", synthetic.predictions(GOOD)).add_answers(synthetic.answers(GOOD))
    assert project.set(contracts=[ACCURACY]).build().certificate("accuracy")["status"] == "met"
    project.answers = []
    assert (
        project.add_answers(synthetic.answers(GOOD, is_blind=False)).build().certificate("accuracy")["status"]
        == "stale"
    )
    assert "not blind" in project.set(contracts=[ACCURACY | {"frame": 2}]).build().certificate("accuracy")["reason"]


def test_a_closed_period_stands_as_it_was(project):
    weeks = [synthetic.labelled(600, seed=n, prefix=f"w{n}-") for n in range(3)]
    rows = [row for n, data in enumerate(weeks) for row in synthetic.predictions(data, period=n)]
    project.load("predictions", rows).add_answers(answer for data in weeks for answer in synthetic.answers(data))
    project.set(contracts=[RATES], budget=100, periods_complete=True).build()
    project.load("predictions", rows + synthetic.predictions(synthetic.labelled(600, prefix="late"), period=1)).build()
    project.load("predictions", [row | {"confidence": 0.0} if row is rows[600] else row for row in rows]).build()
    rates = project.table("prevalence", period="0")

    project.set(contracts=[RATES | {"frame": 2}], closed_before=2, budget=200).build()
    assert [project.certificate("rates", period=str(n))["status"] for n in range(3)] == ["met", "stale", "met"]
    assert project.table("prevalence", period="0") == rates != []

    flipped = rows[1200] | {"period": 3, "label": "pos" if rows[1200]["label"] == "neg" else "neg"}
    assert "put the period in its item_id" in project.load("predictions", [*rows, flipped]).refusal()


def test_a_rate_is_met_again_after_a_larger_budget_and_after_a_new_version(project):
    project.load("predictions", synthetic.predictions(POOR, prompt_version="v1"))
    project.add_answers([{"item_id": "elsewhere", "label": "pos"}]).set(contracts=[RATES], queue_size=1000)
    for budget, version in ((200, "v1"), (300, "v1"), (500, "v2")):
        project.load("predictions", synthetic.predictions(POOR, prompt_version=version)).set(budget=budget)
        certificate = project.play(synthetic.truth_of(POOR)).certificate("rates")
        assert (
            certificate["status"] == "met" and certificate["labels_used"] >= 200 and len(project.answers) <= budget + 1
        )


def test_an_items_table_may_have_a_task_of_its_own(project):
    items = [{"item_id": item, "task": "book a flight", "body": "text", "tool": "web"} for item in GOOD.item_id]
    project.load("predictions", synthetic.predictions(GOOD)).load("items", items)
    project.set(contracts=[RATES | {"segment_by": "tool"}], queue_columns=["body"]).build()
    assert {row["body"] for row in project.table("queue")} == {"text"}
    assert {row["segment"] for row in project.table("prevalence")} <= {"all", "tool=web"}
