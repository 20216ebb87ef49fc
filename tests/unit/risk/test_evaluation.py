"""What `evaluate` reports, on ordinary and on odd frames."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from harness.population import Population
from hypothesis import given, settings
from hypothesis import strategies as st
from unit.risk.frames import CONTRACT, evaluate, first_answered, frame, parameters_for, play, rising, skipping

from labelcert.stats.frame import NO_LABEL

PER_CLASS = CONTRACT.changed(per_class=True)


def test_the_statement():
    confidence = np.repeat([0.93, 0.5], [4210, 790])
    population = Population.of(["a"] * 5000, np.where(confidence > 0.9, "a", "b"), confidence)
    parameters = parameters_for(400, subject="llm (model m1, prompt v3)")
    outcome = evaluate(CONTRACT, population.cells, first_answered(population, CONTRACT, parameters, 265), parameters)
    assert outcome.statement == (
        "Of the 4,210 items that llm (model m1, prompt v3) labelled with confidence of at least 0.93, at most 10% "
        "carry a label that the annotators would not give, with 90% confidence (265 blind answers, look 1)."
    )
    assert (outcome.kept, outcome.threshold, outcome.kept_items, outcome.coverage) == ({None: 0.93}, 0.93, 4210, 0.842)


def test_threshold_rows_have_the_declared_columns():
    (model,) = yaml.safe_load(
        (Path(__file__).parents[3] / "python_models/results/labelcert_thresholds.yml").read_text()
    )["models"]
    row = play(frame(2000, rising(0.03)), parameters_for(100), 0).last.table("thresholds")[0]
    assert ["contract_id", "task", "period", "source", *row] == [column["name"] for column in model["columns"]]


@pytest.mark.parametrize(("missing", "shown"), [(0, 0.0), (10, None), (3000, None)])
def test_a_good_model_keeps_everything_but_its_abstentions(missing, shown):
    confidence = np.linspace(1, 0, 3000)
    confidence[:missing] = np.nan
    population = Population.of(np.where(np.arange(3000) % 3, "a", ""), ["a"] * 3000, confidence)
    run = play(population, parameters_for(400), 0)
    assert (run.last.kept, run.last.kept_items, run.last.threshold) == ({None: -np.inf}, 2000, shown)
    assert (population.cells.label[run.pool.cell] != NO_LABEL).all()


def test_a_frame_of_abstentions_is_infeasible():
    population = Population.of([""] * 9, ["a"] * 9, np.ones(9))
    assert play(population, parameters_for(400), 0).last.status == "infeasible"


@pytest.mark.parametrize(("size", "rate", "status"), [(1, 0, "met"), (30, 0.1, "met"), (30, 0.5, "infeasible")])
def test_a_tiny_frame_is_answered_whole(size, rate, status):
    run = play(frame(size, lambda _: rate, levels=1), parameters_for(400), 0)
    assert (run.outcomes[0].labels_needed, run.spent[-1], run.last.status) == (size, size, status)


def test_a_hundred_million_items():
    population = frame(20_000, rising(0.03))
    run = play(population, parameters_for(400), 0)
    cells = replace(population.cells, items=population.cells.items * 5000)
    outcome = evaluate(
        CONTRACT, cells, replace(run.pool, random_number=run.pool.random_number // 5000), parameters_for(400)
    )
    assert outcome.coverage == pytest.approx(run.last.coverage, abs=0.05)


def test_each_label_gets_its_own_threshold():
    machine = np.array(["good", "bad"] * 3000)
    population = Population.of(machine, ["good"] * 6000, np.ones(6000))
    outcome = play(population, parameters_for(400), 0, PER_CLASS).last
    assert (outcome.kept, outcome.threshold, outcome.coverage) == ({"good": 1.0}, None, 0.5)
    assert sum(row["level"] for row in outcome.table("thresholds")) == pytest.approx(parameters_for(400).level)


def test_labels_too_small_to_certify_are_named_as_the_cause():
    population, parameters = frame(3000, lambda _: 0.3, classes=100, levels=2), parameters_for(400)
    outcome = evaluate(PER_CLASS, population.cells, first_answered(population, PER_CLASS, parameters, 100), parameters)
    assert outcome.status == "infeasible"
    assert "Remove per_class" in outcome.reason


def test_the_pool_stays_small_with_a_thousand_labels():
    population = frame(200_000, lambda _: 0, classes=1000, levels=4)
    cells = replace(population.cells, items=population.cells.items * 500)
    assert PER_CLASS.sampling_fractions(cells, 400) @ cells.items < 50_000


@pytest.mark.parametrize("contract", [CONTRACT, PER_CLASS, CONTRACT.changed(method="split")])
def test_a_larger_pool_changes_nothing(contract):
    population, parameters = frame(9000, rising(0.04), classes=2), parameters_for(200)
    order = np.random.default_rng(0).integers(2**52, size=9000)
    results = []
    for fractions in (
        contract.sampling_fractions(population.cells, parameters.sample_size),
        np.ones(len(population.cells.items)),
    ):
        pool, items = population.pool(order, fractions)
        pool = population.answer(pool, items, (pool.random_number < 2**52 // 60) | (items % 7 == 0))
        outcome = evaluate(contract, population.cells, pool, parameters)
        results.append(
            (outcome.reason, outcome.tables, items[outcome.wants].tolist(), items[outcome.sample.rows].tolist())
        )
    assert results[0] == results[1]


def test_an_external_sample_is_read_in_the_order_of_its_loads():
    population, external = frame(5000, lambda _: 0.2, levels=1), CONTRACT.changed(sample="external")
    pool = first_answered(population, CONTRACT, parameters_for(400), 300).take(np.arange(300))
    right_first = pool.take(np.argsort(pool.human, kind="stable"))
    plain, loaded = (evaluate(external, population.cells, each, parameters_for(400)) for each in (pool, right_first))
    assert (plain.status, loaded.status, len(loaded.wants)) == ("infeasible", "met", 0)
    assert plain.sample.inclusion_probability.tolist() == [0.06] * 300


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(
    size=st.sampled_from([1, 2, 9, 130, 700]),
    contract=st.builds(
        CONTRACT.changed,
        error=st.sampled_from([0.001, 0.1, 0.6, 0.99]),
        method=st.sampled_from(["sequential", "split"]),
        per_class=st.booleans(),
        sample=st.sampled_from(["queue", "external"]),
    ),
    level=st.sampled_from([1e-6, 0.06, 0.55]),
    budget=st.sampled_from([1, 30, 900]),
    shares=st.tuples(*[st.sampled_from([0, 0.05, 0.7, 1])] * 5),
)
def test_any_frame_gives_a_consistent_outcome(size, contract, level, budget, shares):
    rng = np.random.default_rng(size)
    abstains, wrong, unsure, answered, skipped = rng.random((5, size)) < np.array(shares)[:, None]
    machine = np.where(abstains, "", rng.choice(["a", "b", "c"], size))
    population = Population.of(
        machine, np.where(wrong, "z", machine), np.where(unsure, np.nan, rng.random(size).round(1))
    )
    parameters = parameters_for(budget, level=level)
    pool, items = population.draw(rng, contract.sampling_fractions(population.cells, parameters.sample_size))
    pool = skipping(population.answer(pool, items, answered[items]), (answered & skipped)[items])
    pool = pool.take(pool.closed) if contract.is_external else pool
    first = evaluate(contract, population.cells, pool, parameters)
    again = evaluate(
        contract, population.cells, pool, parameters, previous_at_start=first.summary, previous=first.summary
    )
    for outcome in (first, again):
        json.dumps([outcome.tables, outcome.threshold, outcome.labels_needed, outcome.labels_used], allow_nan=False)
        assert (
            (outcome.status == "met") == bool(outcome.kept) == bool(outcome.statement) == (outcome.labels_needed == 0)
        )
        assert outcome.status != "insufficient" or outcome.labels_needed or len(outcome.wants)
        assert outcome.kept_items <= (~abstains).sum()
        assert not pool.closed[outcome.wants].any()
        assert len(set(outcome.wants)) == len(outcome.wants)
        assert ((outcome.sample.inclusion_probability > 0) & (outcome.sample.inclusion_probability <= 1)).all()


@pytest.mark.parametrize(
    ("method", "answers", "is_guess"), [("sequential", 0, True), ("sequential", 1, False), ("split", 0, False)]
)
def test_labels_needed_is_a_guess_until_a_sequential_test_has_an_answer(method, answers, is_guess):
    population, contract, parameters = frame(5000, rising(0.04)), CONTRACT.changed(method=method), parameters_for(400)
    outcome = evaluate(
        contract, population.cells, first_answered(population, contract, parameters, answers), parameters
    )
    assert outcome.is_guess == is_guess
    assert ("depends on what the first ones say" in outcome.reason) == (not answers)
