from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from harness.evaluated import Evaluated
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import jensenshannon
from unit.people.studies import FIRST_LEVEL, MISSING, assert_fits, contract, parameters, study

from labelcert.stats.people.bounded_mean import lower_bound, upper_bound


def run(data, probabilities=None, max_distance=0.3, size=None, level=FIRST_LEVEL, **options):
    agreed = contract("distributional", max_distance=max_distance, **options)
    outcome = Evaluated(
        agreed, replace(data.evidence, probabilities=probabilities), parameters(size or len(data.pool), level)
    )
    assert_fits("distributional", outcome.table("distributional"))
    return outcome


def overall(outcome):
    return outcome.table("distributional")[0]


def test_distances_match_scipy_for_everyone_and_by_group():
    rng = np.random.default_rng(0)
    stated, votes = rng.dirichlet([0.5] * 4, 50), rng.integers(4, size=(50, 5))
    machine, model = stated.argmax(axis=1), stated.copy()
    stated[:10], model[:10] = np.nan, np.eye(4)[machine[:10]]
    data = study(machine, votes, labels="abcd", groups=["all", "all", "lay", "lay", None])
    rows = run(data, stated, annotators_per_item=5).table("distributional")
    assert [row["annotator_group"] for row in rows] == ["all", "all (group)", "lay"]
    for row, given_votes in zip(rows, (votes, votes[:, :2], votes[:, 2:4]), strict=True):
        expected = jensenshannon(model, np.eye(4)[given_votes].mean(axis=1), base=2, axis=1).mean()
        assert row["lower_bound"] < row["mean_distance"] == pytest.approx(expected)
        assert row["answers_per_item"] == given_votes.shape[1]


def test_the_ceiling_is_the_mean_over_splits():
    """Of the three ways to halve a, a, b, b, one separates the labels and two match them."""
    row = overall(run(study([0] * 300, [[0, 0, 1, 1]] * 300), annotators_per_item=4))
    assert row["split_half_ceiling"] == pytest.approx(1 / 3, abs=0.02)


@pytest.mark.parametrize("size", [1, 5, 30, 100])
@pytest.mark.parametrize(("low", "high"), [(0, 1), (0.2, 1), (0.1, 0.4)])
def test_bounds_hold_exactly_on_skewed_two_point_distances(size, low, high):
    samples = [np.where(np.arange(size) < count, high, float(low)) for count in range(size + 1)]
    chance = np.linspace(0.001, 0.999, 500)[:, None]
    mass, mean = stats.binom.pmf(np.arange(size + 1), size, chance), low + (high - low) * chance
    assert (mass * ([upper_bound(x, FIRST_LEVEL) for x in samples] < mean)).sum(axis=1).max() <= FIRST_LEVEL
    assert (mass * ([lower_bound(x, FIRST_LEVEL) for x in samples] > mean)).sum(axis=1).max() <= FIRST_LEVEL


@pytest.mark.parametrize(("size", "target"), [(20, 0.15), (40, 0.1), (100, 0.2)])
def test_a_model_that_is_just_too_far_passes_within_the_level(size, target):
    """It is exactly right on most items and wholly wrong on the rest: the greatest variance that its mean allows."""
    cases = {wrong: study((np.arange(size) < wrong) * 1, [[0, 0, 0]] * size) for wrong in range(size // 4)}
    passes = [wrong for wrong, data in cases.items() if run(data, max_distance=target).status == "met"]
    assert 0 < stats.binom.pmf(passes, size, target).sum() <= FIRST_LEVEL


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from(["queue", "external"]))
def test_withholding_answers_never_lowers_the_upper_bound(seed, sample):
    rng = np.random.default_rng(seed)
    stated, votes = rng.dirichlet([1] * 3, 30), rng.integers(3, size=(30, 4))
    withheld = np.where(np.take_along_axis(stated, votes, axis=1) < rng.random() / 5, MISSING, votes)
    full, short = (
        overall(run(study(stated.argmax(axis=1), each, labels="abc"), stated, annotators_per_item=4, sample=sample))
        for each in (votes, withheld)
    )
    assert short["upper_bound"] >= full["upper_bound"] - 1e-9
    assert short["lower_bound"] <= full["lower_bound"] + 1e-9


def test_a_pass_states_what_was_measured():
    outcome = run(study([0] * 30, [[0, 0, 0]] * 30))
    assert (outcome.status, overall(outcome)["mean_distance"]) == ("met", 0)
    assert 0.05 < overall(outcome)["upper_bound"] < 0.15
    assert "90% confidence" in outcome.statement and "3 people per item is at most 0.3" in outcome.statement
    assert outcome.contract.facts(outcome.tables)[1:] == [("Distance allowed", "0.3"), ("Split-half ceiling", "0")]


def test_abstentions_are_at_the_greatest_distance():
    outcome = run(study([MISSING] * 20, [[0, 0, 1]] * 20))
    assert (outcome.status, overall(outcome)["mean_distance"]) == ("infeasible", 1)


def test_skips_do_not_make_a_good_model_infeasible():
    outcome = run(study([0] * 40, [[0, 0, 0]] * 20 + [[MISSING] * 3] * 20))
    assert (outcome.status, outcome.labels_needed, overall(outcome)["short_items"]) == ("insufficient", 20, 20)
    assert "counts against the model" in outcome.reason


def test_two_annotators_get_a_reason():
    outcome = run(study([0] * 40, [[0, 0]] * 40))
    assert (outcome.status, overall(outcome)["mean_distance"]) == ("insufficient", None)
    assert "has 3 answers" in outcome.reason


def test_it_waits_for_the_whole_sample():
    outcome = run(study([0] * 40, [[0, 0, 0]] * 40, closed=np.arange(40) != 7))
    assert (outcome.status, list(outcome.wants), overall(outcome)["upper_bound"]) == ("insufficient", [7], None)


def test_only_the_first_items_and_their_first_answers_count():
    rng = np.random.default_rng(1)
    stated, votes = rng.dirichlet([1] * 6, 60), rng.integers(6, size=(60, 5))
    machine = stated.argmax(axis=1)
    further = run(study(machine, votes), stated, size=40)
    assert further.tables == run(study(machine[:40], votes[:40, :3]), stated[:40]).tables


def test_the_forecast_is_a_sample_that_passes_the_next_look():
    def fifth_wrong(size):
        return study((np.arange(size) < size // 5) * 1, [[0, 0, 0]] * size)

    size = 30 + run(fifth_wrong(30)).labels_needed
    assert run(fifth_wrong(size), level=FIRST_LEVEL / 4).status == "met"
    assert run(fifth_wrong(size // 2), level=FIRST_LEVEL / 4).status == "insufficient"


@pytest.mark.parametrize(("answers", "expected"), [(3, 0.25), (5, 0.17), (10, 0.11)])
def test_the_true_probabilities_are_still_some_way_from_a_few_answers(answers, expected):
    votes = np.array(list(product((0, 1), repeat=answers)))
    data = study([0] * len(votes), votes, labels="ab")
    row = overall(run(data, np.full((len(votes), 2), 0.5), annotators_per_item=answers))
    reference = np.mean([jensenshannon([0.5, 0.5], [share, 1 - share], base=2) for share in votes.mean(axis=1)])
    assert row["mean_distance"] == pytest.approx(reference)
    assert round(reference, 2) == expected
