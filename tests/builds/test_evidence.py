"""No way of working with people or prompts manufactures a pass."""

from dataclasses import replace

import numpy as np
import pytest
from harness import synthetic
from harness.synthetic import ACCURACY, RATES

pytestmark = pytest.mark.slow

POOR = synthetic.labelled(4000, error=lambda confidence: 0.25)
GOOD = synthetic.labelled(4000, error=lambda confidence: 0.01)


def first_round(project, data, contract=ACCURACY, **columns):
    project.load("predictions", synthetic.predictions(data, **columns)).add_answers(
        [{"item_id": "elsewhere", "label": "pos"}]
    )
    queue = project.set(contracts=[contract], queue_size=150).build().table("queue")
    return queue, [row["item_id"] for row in queue]


def test_skips_edits_and_second_opinions_do_not_rescue_a_poor_model(project):
    _, asked = first_round(project, POOR)
    said = dict(zip(POOR.item_id, map(str, POOR.machine), strict=True))
    answers = synthetic.answers(POOR, asked)
    wrong = [answer for answer in answers if answer["label"] != said[answer["item_id"]]]
    skipped = {answer["item_id"] for answer in wrong[::2]}
    project.add_answers(answer | {"label": None} if answer["item_id"] in skipped else answer for answer in answers)
    before = project.build().table("thresholds")
    assert project.certificate("accuracy")["status"] != "met"
    assert max(before, key=lambda row: row["coverage"])["errors"] == len(wrong)
    assert skipped.isdisjoint(row["item_id"] for row in project.table("queue"))

    project.answers = [a | {"label": a["label"] and said.get(a["item_id"], "pos")} for a in project.answers]
    second = [{"item_id": a["item_id"], "label": said[a["item_id"]], "annotator_id": "b"} for a in wrong[1::2]]
    assert project.add_answers(second).build().table("thresholds") == before
    reasons = [row["reason"] for row in project.table("excluded_answers")]
    assert reasons.count("differs from the answer that was first read") == len(second)
    assert reasons.count("item already had its answers") == len(second)

    # A new frame value is the user's statement that the first load was botched. It costs a look.
    project.answers = [a | {"label": said.get(a["item_id"], "pos")} for a in project.answers]
    project.add_answers([]).set(contracts=[ACCURACY | {"frame": 2}]).build()
    assert (project.certificate("accuracy")["status"], project.certificate("accuracy")["look"]) == ("met", 2)


def test_a_prompt_tuned_on_the_old_sample_meets_a_fresh_one(project):
    queue, asked = first_round(project, POOR, prompt_version="v1")
    project.answer(queue, synthetic.truth_of(POOR)).build()
    tuned = replace(POOR, machine=np.where(np.isin(POOR.item_id, asked), POOR.truth, POOR.machine))

    project.load("predictions", synthetic.predictions(tuned, prompt_version="v1")).build()
    assert project.certificate("accuracy")["status"] == "stale"
    assert not project.table("labels", decision="machine") and not project.table("queue")

    for contract, version in ((ACCURACY | {"frame": 2}, "v1"), (ACCURACY, "v2")):
        project.load("predictions", synthetic.predictions(tuned, prompt_version=version)).set(
            contracts=[contract]
        ).build()
        assert project.certificate("accuracy")["status"] == "insufficient"
        assert project.certificate("accuracy")["look"] >= 2
    assert len({frame["salt"] for frame in project.table("ledger_frames")}) == 3

    both = synthetic.predictions(POOR, prompt_version="v1") + synthetic.predictions(tuned, prompt_version="v2")
    project.load("predictions", both).set(
        contracts=[ACCURACY, ACCURACY | {"id": "pinned", "prompt_version": "v1"}]
    ).build()
    assert project.certificate("accuracy")["status"] == "stale"
    assert (project.certificate("pinned")["look"], project.certificate("pinned")["prompt_version"]) == (1, "v1")


def test_only_a_new_chance_to_pass_costs_a_look(project):
    queue, _ = first_round(project, GOOD, ACCURACY | {"error": 0.2})
    project.set(contracts=[ACCURACY]).build()  # nothing was read yet, so changing the target is free
    first = project.answer(queue, synthetic.truth_of(GOOD)).build().certificate("accuracy")
    assert (first["status"], first["look"]) == ("met", 1)

    others = [ACCURACY | {"id": "strict", "error": 0.08}, ACCURACY | {"id": "loose", "error": 0.3}]
    late = synthetic.predictions(synthetic.labelled(40, prefix="late"))  # too few to be topped up
    project.load("predictions", synthetic.predictions(GOOD) + late)
    project.set(contracts=[ACCURACY | {"id": "renamed"}, *others, RATES], budget=800).build()
    renamed = project.certificate("renamed")
    assert (renamed["statement"], renamed["level"], renamed["items_outside_frame"]) == (
        first["statement"],
        first["level"],
        40,
    )
    for name in ("strict", "loose"):
        assert project.certificate(name)["look"] == 2
        assert project.certificate(name)["level"] == pytest.approx(first["level"] / 4 / 2)

    project.set(contracts=[ACCURACY | {"frame": 2}, RATES | {"frame": 2}]).build()
    assert project.certificate("accuracy")["items_in_frame"] == 4040
    assert len({frame["salt"] for frame in project.table("ledger_frames")}) == 1, "no kept label changed"
    assert [row["revision"] for row in project.table("certificate_history", contract_id="renamed")] == [1]


def test_an_external_sample_is_read_in_the_order_of_its_loads(project):
    """In the order of the random numbers, the errors of the first load would sink behind each lucky new one."""
    data, contract = POOR, ACCURACY | {"sample": "external"}
    wrong, right = data.item_id[data.machine != data.truth], data.item_id[data.machine == data.truth]
    flat = replace(data, confidence=np.ones(4000))
    project.load("predictions", synthetic.predictions(flat, prompt_version="v1")).set(contracts=[contract])
    project.add_answers(synthetic.answers(data, wrong[:12])).build()
    project.add_answers(synthetic.answers(data, right[:100])).build()
    (threshold,) = project.table("thresholds")
    assert threshold["p_value"] == 1 and not project.table("queue")

    tuned = replace(flat, machine=np.where(np.isin(data.item_id, wrong[:12]), data.truth, data.machine))
    project.load("predictions", synthetic.predictions(tuned, prompt_version="v2")).build()
    assert (project.certificate("accuracy")["status"], project.certificate("accuracy")["labels_used"]) == (
        "insufficient",
        0,
    )
    assert "reuse_sample" in project.certificate("accuracy")["reason"]


def test_split_tests_only_at_its_checkpoints_and_pays_for_each(project):
    data = synthetic.labelled(4000, error=lambda confidence: 0.13)
    project.load("predictions", synthetic.predictions(data)).add_answers(synthetic.answers(data))
    project.set(contracts=[ACCURACY | {"method": "split", "sample_size": 200}], budget=200).build()
    project.set(budget=900).build()
    looks = [(row["look"], row["sample_size"]) for row in project.table("ledger_looks")]
    assert sorted(looks) == [(1, 200), (2, 400), (3, 800)][: len(looks)]
    assert project.certificate("accuracy")["look"] == len(looks)
    assert len(looks) == 3 or project.certificate("accuracy")["status"] == "infeasible"
