"""Requests, forecasts and the sample that they leave."""

import numpy as np
import pytest
from unit.risk.frames import CONTRACT, evaluate, first_answered, frame, parameters_for, play, rising, skipping

INFORMATIVE = frame(20_000, rising(0.12, 1.5), levels=25)


@pytest.fixture(scope="module")
def runs():
    return [play(INFORMATIVE, parameters_for(400), seed) for seed in range(120)]


def test_the_first_requests_are_uniform(runs):
    assert runs[0].outcomes[0].wants[:67].tolist() == list(range(67))


def test_the_planner_beats_a_uniform_sample(runs):
    pools = (first_answered(INFORMATIVE, CONTRACT, parameters_for(400), 400, seed) for seed in range(120))
    uniform = [evaluate(CONTRACT, INFORMATIVE.cells, pool, parameters_for(400)).coverage for pool in pools]
    assert np.mean([run.last.coverage for run in runs]) > 1.1 * np.mean(uniform)


def test_a_good_model_is_not_given_up(runs):
    assert sum(run.last.status == "infeasible" for run in runs) <= 1


def test_labels_needed_is_near_what_it_takes():
    population, ratios = frame(20_000, rising(0.1, 0.7), levels=25), []
    for seed in range(40):
        run = play(population, parameters_for(600, queue_size=50), seed)
        if needed := run.outcomes[2].labels_needed:
            met = [spent for spent, outcome in zip(run.spent, run.outcomes, strict=True) if outcome.kept]
            ratios.append((met[0] - 100) / needed if met else np.inf)
    assert 1 / 1.5 <= np.median(ratios) <= 1.5


def test_the_forecast_is_near_what_the_answers_buy(runs):
    parameters, forecasts = parameters_for(400, budget_left=200), []
    for seed in range(12):
        pool = play(INFORMATIVE, parameters_for(400, budget_left=200), seed).pool
        rows = evaluate(CONTRACT, INFORMATIVE.cells, pool, parameters).table("forecast")
        assert [row["error"] for row in rows[::5]] == [0.05, 0.1, 0.15, 0.2]
        forecasts.append(np.reshape([row["expected_coverage"] for row in rows], (4, 5)))
    mean = np.mean(forecasts, axis=0)
    assert (np.diff(mean, axis=0) > 0).all()
    assert (np.diff(mean, axis=1) > 0).all()
    assert mean[1, 1] == pytest.approx(np.mean([run.last.coverage for run in runs]), abs=0.06)


def assert_weights_are_nearly_unbiased(population, runs):
    totals = []
    for run in runs:
        sample = run.last.sample
        items, weight = run.items[sample.rows], 1 / sample.inclusion_probability
        assert run.pool.closed[sample.rows].all()
        assert weight.sum() == pytest.approx(population.cells.size)
        assert len(set(run.last.strata)) == len(run.last.strata) == len(set(sample.stratum))
        totals.append(weight @ np.c_[population.wrong[items], population.confidence[items]] / weight.sum())
    truth = [population.wrong.mean(), population.confidence.mean()]
    assert np.mean(totals, axis=0) == pytest.approx(truth, abs=0.012)
    unweighted = np.mean([population.wrong[run.items[run.last.sample.rows]].mean() for run in runs])
    assert unweighted < truth[0] - 0.04


def test_weights_undo_the_uneven_sampling(runs):
    assert_weights_are_nearly_unbiased(INFORMATIVE, runs)


def test_weights_undo_it_per_class_too():
    population, contract = frame(9000, rising(0.1, 1.5), classes=3, levels=10), CONTRACT.changed(per_class=True)
    runs = [play(population, parameters_for(450, queue_size=150), seed, contract) for seed in range(50)]
    assert_weights_are_nearly_unbiased(population, runs)


def test_it_stops_once_every_label_is_kept():
    run = play(frame(20_000, lambda _: 0.01), parameters_for(400), 0)
    assert (run.last.coverage, run.last.labels_needed) == (1, 0)
    assert run.spent[-1] <= 201


def test_it_stops_when_an_answer_buys_less_than_one_label():
    run = play(frame(3000, rising(0.1)), parameters_for(3000, queue_size=100), 0)
    assert run.last.status == "met"
    assert run.spent[-1] < run.last.kept_items / 2


@pytest.mark.parametrize(("levels", "words"), [(1, "separates nothing"), (0, "no threshold is likely")])
def test_a_poor_model_is_infeasible_within_the_budget(levels, words):
    population = frame(20_000, lambda _: 0.2, levels=levels)
    outcomes = [play(population, parameters_for(400), seed).last for seed in range(12)]
    infeasible = [outcome for outcome in outcomes if outcome.status == "infeasible"]
    assert len(infeasible) >= 10
    assert all(words in outcome.reason and outcome.labels_needed is None for outcome in infeasible)


def test_skips_are_no_sign_of_a_poor_model():
    pool = first_answered(INFORMATIVE, CONTRACT, parameters_for(400), 0)
    fresh, skipped = (
        evaluate(CONTRACT, INFORMATIVE.cells, each, parameters_for(400))
        for each in (pool, skipping(pool, np.arange(150)))
    )
    assert (skipped.status, skipped.labels_needed) == ("insufficient", fresh.labels_needed)
    assert "150 so far" in skipped.reason
    assert len(skipped.wants)
    assert skipped.wants.min() >= 150
