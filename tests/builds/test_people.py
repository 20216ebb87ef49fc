"""Several answers for an item, and the contracts and tables that need them."""

from collections import Counter

import numpy as np
import pytest
from harness import synthetic
from harness.synthetic import ACCURACY, RATES

pytestmark = pytest.mark.slow

DATA = synthetic.labelled(2000, error=lambda confidence: 0.02)
TRUTH = synthetic.truth_of(DATA)
ALT_TEST = {"id": "replace", "kind": "alt_test", "margin": 0.15}
DISTRIBUTIONAL = {"id": "spread", "kind": "distributional", "max_distance": 0.6}


def answers_by(person, items, slip=0.2, **columns):
    rng = np.random.default_rng(list(person.encode()))
    other = {"pos": "neg", "neg": "pos"}
    return [
        {"item_id": item, "annotator_id": person, "label": other[TRUTH[item]] if rng.random() < slip else TRUTH[item]}
        | columns
        for item in items
    ]


def test_the_alt_test_waits_for_three_people_and_leaving_one_out_costs_a_look(project):
    project.load("predictions", synthetic.predictions(DATA)).add_answers([{"item_id": "elsewhere", "label": "pos"}])
    probabilities = [
        {"item_id": item, "source": "llm", "label": label, "probability": 0.8 if label == said else 0.2}
        for item, said in zip(DATA.item_id, DATA.machine, strict=True)
        for label in ("pos", "neg")
    ]
    project.load("probabilities", probabilities).load("gold", [{"item_id": i, "label": t} for i, t in TRUTH.items()])
    contracts = [contract | {"sample_size": 100} for contract in (ALT_TEST, DISTRIBUTIONAL)]
    queue = project.set(contracts=contracts, budget=300, queue_size=100).build().table("queue")
    items = [row["item_id"] for row in queue]
    assert len(items) == 100 and {row["answers_needed"] for row in queue} == {3}

    project.add_answers(
        answers_by("a", items, annotator_group="x") + answers_by("b", items, annotator_group="x")
    ).build()
    assert {(row["answers_needed"], row["answered_by"]) for row in project.table("queue")} == {(1, "a, b")}
    assert "only two people" in project.certificate("replace")["reason"]

    project.add_answers(answers_by("c", items, slip=0.5, annotator_group="y"))
    project.add_answers(answers_by("d", DATA.item_id[:50], slip=0, is_blind=False)).build()
    assert [(row["status"], row["look"]) for row in project.table("certificates")] == [("met", 1)] * 2
    assert project.table("alt_test")[0]["winning_rate"] == 1 and len(project.table("alt_test_annotators")) == 3
    assert {row["annotator_group"] for row in project.table("distributional")} == {"all", "x", "y"}
    assert [row["annotator_id"] for row in project.table("annotators", is_flagged=True)] == ["c"]
    assert project.table("annotators", annotator_id="c")[0]["gold_items"] == 100
    anchoring = project.table("anchoring")[0]
    assert (anchoring["blind_answers"], anchoring["non_blind_answers"]) == (300, 50)

    contracts = [contract | {"reuse_sample": True} for contract in contracts]  # the gold items gave c away
    project.set(contracts=contracts, leave_out_annotators=["c"]).build()
    assert {(row["item_id"], row["answers_needed"]) for row in project.table("queue")} == {(item, 1) for item in items}
    assert [(row["status"], row["look"]) for row in project.table("certificates")] == [("insufficient", 2)] * 2
    assert len(project.table("excluded_answers", reason="annotator is left out")) == 100

    project.load("probabilities", [row | {"probability": 0.5} for row in probabilities])
    project.set(contracts=[contracts[1] | {"sample_size": 101}]).build()
    assert project.certificate("spread")["status"] == "stale"


def test_overlap_stays_within_the_budget_and_shows_when_people_disagree(project):
    project.load("predictions", synthetic.predictions(DATA)).add_answers([{"item_id": "elsewhere", "label": "pos"}])
    project.set(contracts=[ACCURACY, RATES], budget=600, queue_size=600, overlap_share=0.5)
    while queue := project.build().table("queue"):
        for turn, person in enumerate("ab"):
            project.add_answers(answers_by(person, [row["item_id"] for row in queue if row["answers_needed"] > turn]))
    per_item = Counter(Counter(answer["item_id"] for answer in project.answers[1:]).values())
    assert len(project.answers) - 1 <= 600 and 0.35 < per_item[2] / per_item.total() < 0.6
    assert project.certificate("rates")["status"] == "met"
    assert "alt" in project.certificate("accuracy")["reason"]
    assert all(row["estimate"] is not None for row in project.table("agreement", contract_id="rates"))


def test_a_reference_label_is_the_majority_of_the_first_answers(project):
    cases = {
        "majority": (["neg", "pos", "pos"], "pos"),
        "settled early": (["neg", "neg"], "neg"),
        "too few": (["pos"], None),
        "tie": (["pos", "neg", "mixed"], None),
        "tie with a skip": (["pos", None, "neg"], None),
        "skip made up for": (["pos", None, "neg", "neg"], "neg"),
        "extra answers": (["pos", "neg", "pos", "neg", "neg"], "pos"),
    }
    project.load("predictions", [{"item_id": item, "source": "llm", "label": "pos"} for item in cases])
    project.add_answers(
        {"item_id": item, "annotator_id": f"p{turn}", "label": label, "labeled_at": f"2026-01-01 10:0{turn}:00"}
        for item, (labels, _) in cases.items()
        for turn, label in enumerate(labels)
    )
    project.set(contracts=[RATES | {"annotators_per_item": 3}], tasks={"default": {"labels": ["pos", "neg", "mixed"]}})
    project.build()
    found = {row["item_id"]: row["label_key"] for row in project.table("int_human_labels", is_reference=True)}
    assert found == {item: label for item, (_, label) in cases.items() if label}
    assert [(row["item_id"], row["answers_needed"]) for row in project.table("queue")] == [("too few", 2)]
