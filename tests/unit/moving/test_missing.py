"""Requests that never come back."""

from dataclasses import replace

import numpy as np
import pytest
from harness import synthetic
from harness.moving import Stream
from harness.synthetic import ACCURACY, RATES
from hypothesis import given, settings
from hypothesis import strategies as st

from labelcert.stats.missing import written_off

DATA = synthetic.labelled(10_000)


def played(contract, missing, data=DATA, seed=0, **variables):
    run = Stream([contract], np.random.default_rng(seed), missing, **variables)
    run.add(data).play()
    return run


def test_a_rate_is_met_near_its_full_width_with_the_worst_case_beside_it():
    runs = [played(RATES | own, share) for own, share in (({}, 0), ({}, 0.03), ({"max_missing": 0.05}, 0.03))]
    full, strict, allowed = (run.table("prevalence", label="pos")[0] for run in runs)
    assert (strict["status"], allowed["status"]) == ("insufficient", "met") and not runs[2].study.table("queue")
    assert allowed["upper_bound"] - allowed["lower_bound"] < 1.15 * (full["upper_bound"] - full["lower_bound"])
    for end in ("lower_bound", "upper_bound"):
        assert allowed[f"worst_case_{end}"] == strict[end] == strict[f"worst_case_{end}"] != allowed[end]
    missing = runs[2].table("sample", answer_state="missing")
    assert "up to 5% of the requests" in (statement := runs[2].certificate()["statement"])
    assert f"leaves out {len(missing)} unanswered" in statement

    runs[2].answer(missing)
    assert runs[2].table("prevalence", label="pos") == [full]


def test_more_than_the_stated_share_is_not_excused():
    assert played(RATES | {"max_missing": 0.05}, 0.15).certificate()["status"] == "insufficient"


def test_a_top_up_that_nobody_has_begun_is_not_missing():
    run = played(RATES | {"max_missing": 0.2}, 0)
    run.add(synthetic.labelled(300, prefix="late")).study.update()
    assert run.certificate()["status"] == "insufficient" and run.queue()


def test_a_certificate_passes_over_missing_items_and_takes_them_back_only_as_errors():
    strict, run = played(ACCURACY, 0.06), played(ACCURACY | {"max_missing": 0.1}, 0.06)
    assert run.certificate()["coverage"] > strict.certificate()["coverage"] + 0.2
    before = run.table("thresholds")
    assert all(row["p_value"] <= row["worst_case_p_value"] for row in before if row["certified"])
    assert any(row["p_value"] < row["level"] < row["worst_case_p_value"] for row in before)

    said = {row["item_id"]: row["label"] for row in run.rows}
    asked = {each.item_id for each in run.study._build.ledgers.requests} & run.lost
    late = [{"item_id": item, "annotator_id": "b", "is_blind": True, "label": said[item]} for item in sorted(asked)]
    given = list(run.answers)
    run.study.update(human_labels=given + late[::2])
    assert [(row["n"], row["errors"]) for row in run.table("thresholds")] == [(r["n"], r["errors"]) for r in before]
    run.study.add_answers([row | {"label": "pos" if row["label"] == "neg" else "neg"} for row in late[1::2]])
    assert sum(row["errors"] for row in run.table("thresholds")) > sum(row["errors"] for row in before)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from([1, 2, 3, np.inf]), min_size=1), min_size=1, max_size=5), st.floats(0, 0.5))
def test_what_is_written_off_stays_so_and_within_its_share(batches, share):
    batch, load = np.repeat(np.arange(len(batches)), list(map(len, batches))), np.concatenate(batches)
    found = written_off(batch, load, share)
    assert (found & np.isinf(load)).sum() <= share * len(load) + 1e-6
    for now in (1, 2):
        assert (found >= written_off(batch, np.where(load <= now, load, np.inf), share)).all()


@pytest.mark.slow
def test_missing_and_slow_answers_make_no_false_certificate():
    """Just over the target. A tenth of the requests are slow, and half of those never come."""
    data = synthetic.labelled(2000, error=lambda confidence: 0)
    other = np.where(data.machine == "pos", "neg", "pos")
    data = replace(data, truth=np.where(np.arange(2000) <= 200, other, data.machine), confidence=np.ones(2000))
    false = []
    for seed in range(300):
        run = played(ACCURACY | {"max_missing": 0.15}, 0.1, data, seed, queue_size=100)
        slow = sorted(run.lost & {each.item_id for each in run.study._build.ledgers.requests})[::2]
        run.answer([{"task": "default", "item_id": item} for item in slow]).play()
        false.append(bool(run.table("certificate_history", status="met")))
    assert np.mean(false) <= 0.0608 + 2 * np.sqrt(0.0608 / 300), "the first look's level, and two standard errors"


def test_requests_of_an_earlier_order_are_not_missing():
    run = Stream([RATES | {"max_missing": 0.05}], np.random.default_rng(0), 0.02, budget=1000, queue_size=1000)
    run.contracts[0]["sample_size"] = 400
    run.answer(run.add(DATA, prompt_version="v1").queue()[:240])
    run.study.update(predictions=synthetic.predictions(DATA, prompt_version="v2"))
    run.play()
    assert run.certificate()["status"] == "met" and run.table("sample", answer_state="missing")
