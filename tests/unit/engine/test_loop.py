"""The engine's loop in memory: looks, the budget, and the guarantees under many builds."""

import math
from dataclasses import replace

import numpy as np
import pytest
from harness import synthetic
from harness.simulated import Run, dataset, settings_for
from harness.synthetic import ACCURACY, RATES
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from labelcert.engine.looks import share_of_look
from labelcert.simulation.summary import simulate

FIRST_LOOK = 0.6 / math.pi**2
DATA = synthetic.labelled(3000)
DATASET = dataset(llm=DATA)


def just_over(size, error, seed):
    """Exactly one error more than the target allows, spread evenly over the confidences."""
    data = synthetic.labelled(size, error=lambda confidence: 0, seed=seed, truth=np.full(size, "pos"))
    wrong = np.argsort(-data.confidence)[np.linspace(0, size - 1, int(error * size) + 1).astype(int)]
    return replace(data, machine=np.where(np.isin(np.arange(size), wrong), "neg", "pos"))


def is_within(failures, runs, level):
    return stats.binomtest(failures, runs, level, alternative="greater").pvalue > 0.01


def test_the_looks_share_the_error_budget():
    assert round(0.1 * share_of_look(1), 4) == 0.0608
    assert 0.9999 < sum(map(share_of_look, range(1, 10_000))) < 1


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 300), st.integers(20, 150), st.sampled_from([0, 0.3, 1]), st.integers(1, 3), st.floats(0, 1))
def test_the_budget_holds_and_building_again_changes_nothing(budget, queue_size, overlap, panel, diligence):
    contracts = [ACCURACY | {"annotators_per_item": panel}, RATES, ACCURACY | {"id": "strict", "error": 0.05}]
    rng = np.random.default_rng(budget)
    replay = Run(settings_for(*contracts, budget=budget, queue_size=queue_size, overlap_share=overlap), DATASET, rng)
    while queue := replay.build():
        assert set(replay.build()) == set(queue) and not replay.decisions.requests and not replay.decisions.looks
        assert len(queue) <= queue_size
        assert len(replay.answers) + sum(row.answers_needed for row in queue) <= budget
        replay.answer([queue[0], *(row for row in queue if rng.random() < 0.3 + diligence)])
    assert budget < 100 or replay.outcomes[1].status == "met", "the rate's design is paid for first"


def test_contracts_share_their_answers():
    together = Run(settings_for(ACCURACY, RATES, budget=600), DATASET).play()
    assert [outcome.status for outcome in together.outcomes] == ["met", "met"]
    assert sum(outcome.labels_used for outcome in together.outcomes) > 1.15 * len(together.answers)


@pytest.mark.slow
def test_a_model_just_over_the_target_rarely_passes_with_a_build_after_every_answer():
    data, runs, failures = dataset(llm=just_over(2000, 0.2, 0)), 60, 0
    for run in range(runs):
        replay = Run(
            settings_for(ACCURACY | {"error": 0.2}, budget=60, queue_size=60), data, np.random.default_rng(run)
        )
        is_false = False
        for request in replay.build():
            replay.answer([request])
            replay.build()
            is_false |= replay.status == "met" and replay.measures()["false_certificate_rate"]
        failures += is_false
    assert is_within(failures, runs, FIRST_LOOK)


@pytest.mark.slow
def test_a_cascade_of_two_models_just_over_the_target_rarely_passes():
    data = dataset(cheap=just_over(3000, 0.2, 1), strong=just_over(3000, 0.2, 2))
    settings = settings_for(ACCURACY | {"error": 0.2, "source": ["cheap", "strong"]}, queue_size=100)
    summary = simulate(settings, data, runs=200)
    assert is_within(round(200 * summary["results"][0]["false_certificate_rate"]), 200, FIRST_LOOK)
    assert summary["mean_labels"] > 150


def test_the_summary_counts_false_certificates():
    """A target that the run was not held to shows that the measure can fail."""
    replay = Run(settings_for(ACCURACY | {"error": 0.3}), DATASET).play()
    ((test, played),) = replay.played()
    for error, misses in ((0.3, False), (0.01, True)):
        found = test.contract.changed(error=error).measures(played)
        assert found == {"mean_coverage": 1, "false_certificate_rate": misses, "unanswered_miss_rate": misses}


@pytest.mark.slow
def test_the_summary_of_a_rate():
    settings = settings_for(RATES, budget=200)
    summary = simulate(settings, DATASET, runs=200)
    positive = summary["results"][0]["labels"]["pos"]
    assert positive["truth"] == pytest.approx((DATA.truth == "pos").mean())
    assert 0.85 < positive["coverage"] < 1 and 0.03 < positive["mean_width"] < 0.1 and summary["mean_labels"] == 200


def test_cascades_with_one_first_tier_still_share_one_look():
    sources = {name: synthetic.labelled(3000, error=lambda confidence: 0.5, seed=n) for n, name in enumerate("abcd")}
    contracts = [ACCURACY | {"id": later, "source": ["a", later]} for later in "bcd"]
    looks = Run(settings_for(*contracts, budget=2000), dataset(**sources)).play().last_build.ledgers.looks
    assert len(looks) == 6 and sum(look.level for look in looks) == pytest.approx(FIRST_LOOK)
