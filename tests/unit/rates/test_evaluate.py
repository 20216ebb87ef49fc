"""Statuses, tables and bad input."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from harness.population import Population
from hypothesis import given, settings
from hypothesis import strategies as st
from unit.rates.frames import (
    classifier,
    constant,
    contract,
    evaluate,
    evaluate_external,
    external_pool,
    order,
    parameters,
    play,
    rate,
    row,
    width,
)

from labelcert.contracts import diagnostics, parse_contract
from labelcert.contracts.outcome import RecordedTest
from labelcert.errors import InputError

MACHINE, TRUTH, CONFIDENCE = classifier(20_000)
POPULATION = Population.of(MACHINE, TRUTH, CONFIDENCE)
RESULTS = Path(__file__).parents[3] / "python_models" / "results"
TYPES = {"string": str, "bigint": int, "double": float, "boolean": bool}


def test_no_positives_in_fifty_is_not_a_rate_of_zero():
    found = rate(play(constant(200_000), 50, level=0.05, labels=("yes",)), "yes")
    assert found["lower_bound"] == found["estimate"] == 0
    assert 0.058 <= found["upper_bound"] <= 0.09


def test_ten_agreeing_answers_give_a_real_width():
    assert width(rate(play(Population.of(MACHINE, MACHINE, CONFIDENCE), 10), "1")) > 0.2


def test_five_answers_give_no_number():
    outcome = play(POPULATION, 5)
    assert (outcome.status, outcome.labels_needed, rate(outcome, "1")["estimate"]) == ("insufficient", 5, None)
    assert "sample_size" in outcome.reason


def test_met_only_when_every_item_of_the_design_is_closed():
    pool, items = POPULATION.draw(order(), contract().sampling_fractions(POPULATION.cells, 100))
    wants = evaluate(contract(), POPULATION.cells, pool, parameters(100)).wants
    pool = POPULATION.answer(pool, items, wants[:-1])
    waiting = evaluate(contract(), POPULATION.cells, pool, parameters(100))
    assert (waiting.status, waiting.labels_needed, waiting.statement) == ("insufficient", 1, None)
    assert waiting.wants.tolist() == [wants[-1]]
    skipped = evaluate(contract(), POPULATION.cells, replace(pool, closed=np.ones(len(pool), bool)), parameters(100))
    assert (skipped.status, skipped.labels_used, skipped.labels_needed, len(skipped.wants)) == ("met", 99, 0, 0)
    assert "90% confidence" in skipped.statement
    assert "99 blind answers" in skipped.statement


@pytest.mark.parametrize("size", [1, 7, 300])
def test_a_fully_answered_frame_is_exact(size):
    machine, truth, confidence = classifier(size)
    weight = np.random.default_rng(0).lognormal(0, 2, size)
    outcome = play(Population.of(machine, truth, confidence, weight=weight), 400, weight="views")
    assert outcome.status == "met"
    for entry in outcome.table("prevalence"):
        true = np.average(truth == entry["label"], weights=weight)
        assert [entry["lower_bound"], entry["estimate"], entry["upper_bound"]] == pytest.approx([true] * 3, abs=1e-12)
    for entry in outcome.table("precision_recall"):
        true = np.average(machine == truth, weights=weight * (machine == entry["label"]))
        assert [entry["precision_lower_bound"], entry["precision_upper_bound"]] == pytest.approx([true] * 2, abs=1e-12)


def test_labels_that_only_people_give_and_that_nobody_gives_have_rows():
    outcome = play(constant(5000, positives=1000), 200, labels=("YES", "maybe"))
    assert [entry["label"] for entry in outcome.table("prevalence")] == ["no", "yes", "maybe"]
    assert rate(outcome, "yes")["machine_rate"] == 0 < rate(outcome, "yes")["lower_bound"]
    assert "'maybe'" in outcome.reason
    assert "YES" not in outcome.reason


def test_a_thousand_labels_sum_to_one():
    rows = play(Population.of(*classifier(50_000, [0.001] * 1000)), 1600).table("prevalence")
    assert len(rows) == 1000
    assert sum(entry["estimate"] for entry in rows) == pytest.approx(1)


def test_of_five_thousand_segments_only_the_large_get_a_number():
    segment = np.where(
        np.arange(len(MACHINE)) < 10_002, np.arange(len(MACHINE)) % 2, np.arange(len(MACHINE)) % 4998 + 2
    )
    outcome = play(Population.of(MACHINE, TRUTH, CONFIDENCE, segment=segment), 400, segment_by=("shop",))
    rows = [entry for entry in outcome.table("prevalence") if entry["label"] == "1"]
    assert len(rows) == 5001
    sampled = [entry for entry in rows if entry["status"] == "met" and entry["labels_used"] < entry["items"]]
    assert [entry["segment"] for entry in sampled] == ["all", "0", "1"]
    assert all(entry["estimate"] is entry["upper_bound"] is None for entry in rows if entry["status"] != "met")
    assert width(rows[0]) < 0.07
    assert "of 5,000" in outcome.reason


def test_too_many_rates_are_an_error():
    population = Population.of(*classifier(20_000, [0.001] * 1000), segment=np.arange(20_000) % 2000)
    with pytest.raises(InputError, match="2,000 segments and 1,000 labels"):
        play(population, 100, segment_by=("shop",))


def test_a_segment_called_all_and_one_without_weight_keep_their_rows():
    segment = np.resize(["all", "quiet"], len(MACHINE))
    population = Population.of(MACHINE, TRUTH, CONFIDENCE, segment=segment, weight=segment == "all")
    outcome = play(population, 100, segment_by=("shop",), weight="views")
    assert rate(outcome, "1", "all (segment)")["estimate"] == rate(outcome, "1")["estimate"]
    assert (rate(outcome, "1", "quiet")["status"], rate(outcome, "1", "quiet")["estimate"]) == ("insufficient", None)


def test_a_frame_without_weight_is_infeasible():
    outcome = play(Population.of(["a"], ["a"], [1], weight=[0]), 100, weight="views")
    assert (outcome.status, outcome.labels_needed) == ("infeasible", None)
    assert "views" in outcome.reason


def test_the_machines_mean_score_leaves_out_abstentions():
    found = rate(play(Population.of(["5", "4", ""], ["5", "3", "1"], [1, 1, 1]), 10, score_range=(1, 5)), "mean")
    assert (found["machine_rate"], found["estimate"]) == pytest.approx((4.5, 3))


@pytest.mark.parametrize(
    ("machine", "human", "message"),
    [
        ("good", "3", "machine score 'good' of item 'b' is not a number"),
        ("3", "6", "human score '6' of item 'b' is out of bounds"),
        ("3", "nan", "human score 'nan' of item 'b' is not a number"),
    ],
)
def test_a_bad_score_is_named(machine, human, message):
    with pytest.raises(InputError, match=message):
        play(Population.of(["3", machine], ["3", human], [1, 1], item_id=["a", "b"]), 10, score_range=(1, 5))


@pytest.mark.parametrize("probability", [0, -0.1, 1.5, math.nan])
def test_a_bad_inclusion_probability_is_named(probability):
    pool = external_pool(POPULATION, 0.01)
    pool.inclusion_probability[3] = probability
    with pytest.raises(InputError, match=f"item '{pool.item_id[3]}'"):
        evaluate_external(POPULATION, pool)


def test_equal_stated_probabilities_are_the_same_as_none():
    stated, unstated = (evaluate_external(POPULATION, external_pool(POPULATION, 0.01, stated=s)) for s in (True, False))
    assert rate(stated, "2") == pytest.approx(rate(unstated, "2"))
    assert (unstated.status, len(unstated.wants)) == ("met", 0)


def test_the_forecast_is_near_what_a_larger_sample_gives():
    rows = [entry for entry in play(POPULATION, 400).table("forecast") if entry["label"] == "2"]
    assert [entry["further_answers"] for entry in rows] == [0, 400, 1200, 2800]
    assert rows[2]["expected_width"] == pytest.approx(width(rate(play(POPULATION, 1600), "2")), rel=0.2)


def test_changes_match_labels_by_key_and_allow_for_missing_ones():
    size = 2000
    before = Population.of(["OK"] * size, ["OK"] * size, np.ones(size), segment=np.resize(["eu", "us"], size))
    after = Population.of(["ok"] * size, np.resize(["ok", "spam"], size), np.ones(size), segment=["eu"] * size)
    old, new = (play(frame, 200, segment_by=("region",)) for frame in (before, after))
    rows = new.changes_since(old)
    assert [(entry["segment"], entry["label"]) for entry in rows] == [
        ("all", "ok"), ("all", "spam"), ("eu", "ok"), ("eu", "spam"), ("us", "OK"),
    ]  # fmt: skip
    new_label, lost_segment = row(rows, segment="eu", label="spam"), row(rows, segment="us")
    assert (new_label["previous_estimate"], new_label["is_clear"], new_label["status"]) == (0, True, "met")
    assert (lost_segment["change"], lost_segment["is_clear"], lost_segment["status"]) == (None, None, "insufficient")


def test_changes_pass_over_a_period_that_was_not_tested():
    first, last = replace(play(POPULATION, 100).recorded, period="1"), play(POPULATION, 100, seed=1).recorded
    stale = RecordedTest(contract(), "2", None, "stale", POPULATION.cells, previous=first)
    assert {entry["previous_period"] for entry in contract().tables["changes"](replace(last, previous=stale))} == {"1"}


def test_the_tables_use_the_recorded_inclusion_probabilities():
    test, prevalence = play(constant(5000, positives=2500), 200).recorded, contract().tables["prevalence"]
    is_yes = test.evidence.pool.human == 1
    sample = replace(test.sample, inclusion_probability=np.where(is_yes, 0.02, 0.04))
    expected = 2 * is_yes.sum() / (200 + is_yes.sum())
    assert row(prevalence(replace(test, sample=sample)), label="yes")["estimate"] == pytest.approx(expected)


@pytest.mark.parametrize("status", ["stale", "insufficient"])
@pytest.mark.parametrize(
    "entry",
    [
        {"kind": "ppi"},
        {"kind": "selective_risk", "error": 0.1},
        {"kind": "alt_test"},
        {"kind": "distributional", "max_distance": 0.2},
    ],
)
def test_a_test_that_did_not_run_has_no_rows_but_a_stale_rates_gaps(entry, status):
    rules = parse_contract({"id": "c", **entry})
    test = RecordedTest(rules, "all", None, status, POPULATION.cells)
    rows = [each for table in {**rules.tables, **diagnostics.TABLES}.values() for each in table(test)]
    gaps = [{"segment": "all", "label": label, "labels_used": 0, "status": "stale"} for label in "123"]
    assert rows == (gaps if (rules.kind, status) == ("ppi", "stale") else [])


COLUMNS = {
    name: {
        column["name"]: TYPES[column["data_type"]]
        for column in yaml.safe_load((RESULTS / f"labelcert_{name}.yml").read_text())["models"][0]["columns"]
        if column["name"] not in ("contract_id", "task", "period", "source")
    }
    for name in ("prevalence", "estimates", "precision_recall", "changes", "differences")
} | {"forecast": {"further_answers": int, "label": str, "expected_width": float, "is_forecast": bool}}
LABEL = st.sampled_from(["", "1", "2", "5"])
ITEM = st.tuples(
    LABEL,
    LABEL,
    st.sampled_from([math.nan, -9999, 0.5, 1]),
    st.sampled_from("ab"),
    st.sampled_from([0, 1e-9, 1, 3, 1e9]),
)
SETTINGS = [{}, {"design": "uniform"}, {"sample": "external"}, {"labels": ("5",)}, {"score_range": (1, 5)}]


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None, max_examples=250)
@given(st.lists(ITEM, min_size=1, max_size=12), st.sampled_from([1, 4, 30]), st.integers(0, 80),
       st.sampled_from(SETTINGS), st.sampled_from([0, 0.5, 1]))  # fmt: skip
def test_any_frame_gives_finite_ordered_rows_of_the_declared_types(items, copies, size, chosen, answered):
    machine, truth, confidence, segment, weight = zip(*items * copies, strict=True)
    population = Population.of(machine, truth, confidence, segment=segment, weight=weight)
    rules, rng = contract(segment_by=("s",), weight="w", **chosen), np.random.default_rng(size)
    pool, drawn = population.draw(rng, np.ones(len(population.cells.items)))
    pool = population.answer(pool, drawn, rng.random(len(pool)) < answered)
    pool = pool.take(pool.closed) if rules.is_external else pool
    outcome = evaluate(rules, population.cells, pool, parameters(size))
    if not rules.is_external:
        assert len(set(outcome.sample.rows)) == min(size, np.count_nonzero(weight))
    for name, rows in (outcome.tables | {"changes": outcome.changes_since(outcome)}).items():
        for entry in rows:
            assert entry.keys() == COLUMNS[name].keys()
            assert all(value is None or type(value) is COLUMNS[name][key] for key, value in entry.items())
            assert all(math.isfinite(value) for value in entry.values() if isinstance(value, float))
    for name, prefix in (("prevalence", ""), ("precision_recall", "precision_"), ("precision_recall", "recall_")):
        for entry in (entry for entry in outcome.table(name) if entry[f"{prefix}estimate"] is not None):
            low, high = rules.score_range or (0, 1)
            assert low <= entry[f"{prefix}lower_bound"] <= entry[f"{prefix}estimate"]
            assert entry[f"{prefix}estimate"] <= entry[f"{prefix}upper_bound"] <= high
