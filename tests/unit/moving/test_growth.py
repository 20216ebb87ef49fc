"""Late rows, half loads, growing tables and changes of version."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
import yaml
from harness import synthetic
from harness.moving import Stream, renamed
from harness.synthetic import ACCURACY, RATES


def batch(size, name, error=None, seed=0):
    own = {} if error is None else {"error": lambda confidence: error}
    return renamed(synthetic.labelled(size, seed=[seed, *str(name).encode()], **own), name)


def stream(*contracts, seed=0, **settings):
    return Stream(list(contracts), np.random.default_rng(seed), **settings)


def of_period(run, period):
    return [run.table(name, period=period) for name in ("certificate_history", "prevalence", "labels", "thresholds")]


@pytest.mark.parametrize("contract", [ACCURACY, RATES])
def test_late_rows_are_topped_up_in_their_period_alone(contract):
    run = stream(contract, seed=1)
    first = run.add(batch(5000, "a"), period="1").play()
    run.add(batch(5000, "b"), period="2").play()
    other = [
        {**row, "age": None}
        for rows in of_period(run, "2")
        for row in rows
        if "recorded_at" in row or "decision" in row
    ]

    run.add(batch(400, "late"), period="1")
    assert {row["period"] for row in run.queue()} == {"1"}
    assert 0 < run.play() <= 0.2 * first
    late = run.certificate(period="1")
    assert (late["status"], late["items_in_frame"], late["items_outside_frame"]) == ("met", 5400, 0)
    assert late["look"] == (2 if contract is ACCURACY else 1)
    assert [
        {**row, "age": None}
        for rows in of_period(run, "2")
        for row in rows
        if "recorded_at" in row or "decision" in row
    ] == other


def test_a_half_load_that_nobody_has_answered_costs_no_look_and_no_answer():
    run = stream(ACCURACY, RATES).add(batch(3, "a"), period="1").add(batch(5000, "b"), period="1")
    assert run.play() <= 403
    found = run.certificate(contract_id="accuracy")
    assert (found["status"], found["look"], found["items_in_frame"]) == ("met", 1, 5003) and found["coverage"] > 0.5
    assert len(run.table("thresholds")) > 40, "three rows do not choose the thresholds"


def test_a_rate_takes_in_late_rows_that_differ():
    run = stream(RATES, queue_size=400)
    run.add(batch(4000, "a"), period="1").play()
    vendor = batch(4000, "vendor")
    run.add(replace(vendor, truth=np.full(4000, "neg")), period="1")
    assert run.certificate()["status"] == "insufficient"
    run.play()
    (rate,) = run.table("prevalence", label="pos")
    assert rate["items"] == 8000 and rate["lower_bound"] < 0.3 < rate["upper_bound"] < 0.36


def test_a_certificate_stands_for_its_own_items_until_the_top_up_is_in():
    run = stream(ACCURACY)
    run.add(batch(4000, "a")).play()
    before, labels = run.certificate(), run.table("labels", decision="machine")
    run.add(batch(4000, "bad", error=0.6))
    waiting = run.certificate()
    assert (waiting["statement"], waiting["items_outside_frame"]) == (before["statement"], 4000)
    assert run.table("labels", decision="machine") == labels and run.table("labels", decision="provisional")
    run.play()
    assert "does not cover 4,000 late items" in run.certificate()["reason"]
    assert not any(row["item_id"].startswith("bad") for row in run.table("labels", decision="machine"))


def test_a_trickle_of_rows_takes_few_looks():
    run = stream(ACCURACY)
    run.add(batch(4000, "a")).play()
    for number in range(20):
        run.add(batch(16, number)).play()
    assert 1 < max(row["look"] for row in run.table("certificate_history")) <= 4


def test_a_version_change_leaves_a_rate_whole_and_tests_each_version():
    run = stream(ACCURACY, RATES, budget=600)
    run.add(batch(3000, "a"), period="1", model_version="m1").play()
    earlier = run.table("certificate_history", period="1")
    run.add(batch(3000, "b", error=0.01), period="2", model_version="m1").play()
    run.add(batch(2000, "c", error=0.5), period="2", model_version="m2").play()

    rate, risk = (run.certificate(contract_id=name) for name in ("rates", "accuracy"))
    assert (rate["status"], rate["items_in_frame"]) == ("met", 5000) and "model m1; model m2" in rate["statement"]
    assert risk["status"] == "met" and "llm (model m2), infeasible" in risk["reason"] and risk["coverage"] == 0.6
    assert {row["item_id"][0] for row in run.table("labels", period="2", decision="machine")} == {"b"}
    assert {row["source"] for row in run.table("thresholds", period="2")} == {"llm (model m1)", "llm (model m2)"}
    assert run.table("certificate_history", period="1") == earlier

    run.study.update(closed_before="3")
    assert [run.certificate(contract_id=name) for name in ("rates", "accuracy")] == [rate, risk]


def test_rounding_loses_no_answer_and_a_real_change_has_a_cure_for_its_period():
    run = stream(ACCURACY | {"frame": 5}, queue_size=100)
    for period in "12":
        run.add(batch(3000, period), period=period).play()
    before = run.table("certificates")
    rows = [row | {"confidence": float(np.float32(row["confidence"]))} for row in run.rows]
    run.study.update(predictions=rows)
    assert run.table("certificates") == before

    run.study.update(predictions=[*rows[:-1], rows[-1] | {"confidence": 0.1}])
    assert run.certificate()["status"] == "stale"
    cure = yaml.safe_load(run.certificate()["reason"].split("`")[1])
    assert cure == {"frame": {"all": "5", "2": 2}}
    run.study.update(contracts=[ACCURACY | cure])
    run.play()
    assert run.certificate()["status"] == "met" and run.certificate(period="1") == before[0]


def test_a_budget_and_a_seed_can_be_set_for_one_period():
    run = stream(RATES, budget=100, queue_size=400)
    for period in "12":
        run.add(batch(3000, period), period=period).play()
    first = run.table("prevalence", period="1")
    for change in ({"budget": {"all": 100, 2: 300}}, {"seed": {"all": run.settings["seed"], "2": "new"}}):
        run.study.update(**change)
        assert {row["period"] for row in run.queue()} == {"2"} and run.play() > 100
        assert run.certificate()["status"] == "met" and run.table("prevalence", period="1") == first
    with pytest.warns(UserWarning, match="labelcert_budget names the period '2026-01-05'"):
        run.study.update(budget={"all": 100, date(2026, 1, 5): 300})


def test_tasks_on_the_same_items_share_their_sample():
    run = stream(*(RATES | {"id": task, "task": task} for task in "ab"), queue_size=400)
    tasks = [(replace(batch(10_000, task), item_id=np.arange(10_000).astype(str)), {"task": task}) for task in "ab"]
    queue = run.add_together(tasks).queue()
    assert len(queue) == 800 and len({row["item_id"] for row in queue}) <= 0.7 * 800


@pytest.mark.slow
def test_late_rows_are_no_free_retry():
    """The table doubles five times, and is always just over the target."""
    false = []
    for seed in range(60):
        run, total = stream(ACCURACY | {"error": 0.3, "confidence": 0.7}, seed=seed, budget=60, queue_size=60), 0
        run.settings["tasks"] = {"default": {"labels": ["pos", "neg", "other"]}}
        for number in range(6):
            size = total or 300
            data, total = batch(size, number, error=0), total + size
            truth = np.where(np.arange(size) < 3 * size // 10 + (number == 0), "other", data.machine)
            run.add(replace(data, truth=truth, confidence=np.ones(size))).play()
        false.append(bool(run.table("certificate_history", status="met")))
    assert np.mean(false) <= 0.3


@pytest.mark.parametrize("seed", range(3))
def test_a_part_may_be_too_small_for_the_sample_to_reach(seed):
    run = stream(RATES | {"sample_size": 30}, seed=seed)
    run.add_together([(batch(8000, "a"), {"model_version": "m1"}), (batch(2, "b"), {"model_version": "m2"})]).play()
    assert (run.certificate()["status"], run.certificate()["items_in_frame"]) == ("met", 8002)


@pytest.mark.parametrize("holds_the_old_queue", [False, True])
def test_late_rows_may_come_before_the_answers(holds_the_old_queue):
    run = stream(RATES | {"max_missing": 0.05}, budget=300, queue_size=300, missing=0.02)
    exported = run.add(batch(3000, "a")).queue()
    run.add(batch(3000, "b"))
    if holds_the_old_queue:
        run.answer(exported)
    run.play()
    assert run.certificate()["status"] == "met" and len(run.answers) <= (480 if holds_the_old_queue else 300)


def test_late_rows_do_not_look_like_changed_probabilities():
    def stated(data, chance=0.9):
        pairs = zip(data.item_id, data.truth, strict=True)
        rows = [({"item_id": item, "source": "llm"}, truth == "pos") for item, truth in pairs]
        return [
            row | {"label": label, "probability": chance if is_pos == (label == "pos") else 1 - chance}
            for row, is_pos in rows
            for label in ("pos", "neg")
        ]

    def play():
        while queue := run.queue():
            given = [{"item_id": row["item_id"], "label": run.truth["default", row["item_id"]]} for row in queue]
            run.study.add_answers([row | {"annotator_id": name, "is_blind": True} for row in given for name in "abc"])

    first, late = batch(3000, "a"), batch(1000, "b")
    contract = {"id": "spread", "kind": "distributional", "max_distance": 0.5, "sample_size": 60}
    run = stream(contract, probabilities=stated(first) + stated(late)).add(first)
    play()
    run.add(late)
    play()
    assert (run.certificate()["status"], run.certificate()["items_in_frame"]) == ("met", 4000)
    run.study.update(probabilities=stated(first) + stated(late, 0.8))
    assert "labelcert_probabilities changed" in run.certificate()["reason"]


def test_an_external_rate_recovers_once_the_late_rows_have_a_period_of_their_own():
    data = batch(3000, "a")
    answers = synthetic.answers(data, data.item_id[:200], annotator_id="a", is_blind=True)
    run = stream(synthetic.AUDIT, ACCURACY, human_labels=answers).add(data, period="1").add(batch(300, "b"), period="1")
    assert run.certificate(contract_id="audit")["status"] == "stale"
    run.study.update(predictions=run.rows[:3000] + [row | {"period": "2"} for row in run.rows[3000:]])
    assert run.certificate(contract_id="audit", period="1")["status"] == "met"
    run.study.update(contracts=[synthetic.AUDIT | {"window": 2}])
    assert run.certificate()["status"] == "insufficient" == run.table("prevalence")[-1]["status"]


def test_a_cascade_says_how_to_take_late_rows_in():
    cascade = ACCURACY | {"source": ["llm", "strong"]}
    run = stream(cascade, budget=800).add(batch(3000, "a", error=0), period="1")
    run.play()
    reason = run.add(batch(300, "b", error=0), period="1").certificate()["reason"]
    run.study.update(contracts=[cascade | yaml.safe_load(reason.split("`")[1])])
    run.play()
    assert (run.certificate()["status"], run.certificate()["items_in_frame"]) == ("met", 3300)
