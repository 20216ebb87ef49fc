"""The usual estimates, against ppi_py and plain arithmetic."""

import numpy as np
import pytest
from harness.population import Population
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from unit.rates.frames import answered_pool, classifier, contract, evaluate, parameters, play, rate, row, width

MACHINE, TRUTH, CONFIDENCE = classifier(5000, (0.45, 0.3, 0.25))
POPULATION = Population.of(MACHINE, TRUTH, CONFIDENCE)


def evaluated(population=POPULATION, **settings):
    pool = answered_pool(population, 400, **settings)
    outcome = evaluate(contract(**settings), population.cells, pool, parameters(400))
    return outcome, pool.item_id[outcome.sample.rows].astype(int)


@pytest.mark.parametrize("label", ["1", "2", "3", "mean"])
@pytest.mark.parametrize(("method", "tuning"), [("ppi++", None), ("human_only", 0)])
def test_uniform_samples_agree_with_ppi_py(label, method, tuning):
    outcome, items = evaluated(design="uniform", score_range=(1, 3) if label == "mean" else None)
    human, machine = ((values if label == "mean" else values == label).astype(float) for values in (TRUTH, MACHINE))
    data = (human[items], machine[items], machine)
    expected = np.r_[
        np.ravel(ppi_mean_pointestimate(*data, lam=tuning)), np.ravel(ppi_mean_ci(*data, alpha=0.1, lam=tuning))
    ]
    found = row(outcome.table("estimates"), label=label, method=method)
    assert [found["estimate"], found["lower_bound"], found["upper_bound"]] == pytest.approx(expected, abs=1e-9)


def test_the_difference_estimate_is_horvitz_thompsons():
    weight = np.random.default_rng(0).lognormal(size=len(TRUTH))
    outcome, items = evaluated(Population.of(MACHINE, TRUTH, CONFIDENCE, weight=weight), weight="views")
    difference = weight * ((TRUTH == "3") * 1.0 - (MACHINE == "3"))
    machine = np.average(MACHINE == "3", weights=weight)
    expected = machine + np.sum(difference[items] / outcome.sample.inclusion_probability) / weight.sum()
    assert row(outcome.table("estimates"), label="3", method="ht_difference")["estimate"] == pytest.approx(expected)
    assert row(outcome.table("estimates"), label="3", method="machine_only")["estimate"] == pytest.approx(machine)


def test_a_uniform_sample_is_post_stratified_by_machine_label():
    outcome, items = evaluated(design="uniform")
    expected = sum(np.mean(said == MACHINE) * np.mean(TRUTH[items][MACHINE[items] == said] == "3") for said in "123")
    assert rate(outcome, "3")["estimate"] == pytest.approx(expected)


def test_normal_bounds_are_withheld_with_few_disagreements():
    outcome = play(Population.of(MACHINE, MACHINE, CONFIDENCE), 400)
    assert all(entry["estimate"] > 0 and entry["lower_bound"] is None for entry in outcome.table("estimates"))


def test_every_method_widens_with_confidence():
    widths = []
    for level in (0.2, 0.1, 0.01):
        tables = play(POPULATION, 400, level=level).tables
        rows = tables["prevalence"] + [entry for entry in tables["estimates"] if entry["method"] != "machine_only"]
        widths.append([width(entry) for entry in rows])
    assert (np.diff(widths, axis=0) > 0).all()
