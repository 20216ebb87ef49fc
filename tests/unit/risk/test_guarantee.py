"""The sequential method's promises, in seeded simulations at the worst cases."""

from dataclasses import replace

import numpy as np
import pytest
from unit.risk.frames import (
    CONTRACT,
    FIRST_LOOK,
    evaluate,
    first_answered,
    frame,
    is_false,
    kept_by_label,
    parameters_for,
    play,
    rising,
    skipping,
)

from labelcert.contracts.outcome import Evidence
from labelcert.contracts.selective_risk.evaluation import samples_for
from labelcert.stats.risk.design import design_for
from labelcert.stats.risk.previous import CertifiedThreshold, PreviousCertificate
from labelcert.stats.risk.sequential import fallback_levels, run_sequential
from labelcert.stats.risk.spending import Spending

WORST = {
    "flat just over": lambda _: 0.1001,
    "rises and falls": lambda position: 0.1001 + 0.04 * np.sin(6 * np.pi * position),
    "confidently wrong": lambda position: np.where(position < 0.1, 0.3, 0.078),
    "clean, then just over": lambda position: np.where(position < 0.3, 0, np.where(position < 0.34, 0.86, 0.1001)),
}


def results_of(population, pool, parameters, contract=CONTRACT, previous=None):
    samples = samples_for(contract, Evidence(population.cells, pool), parameters)
    level, spending = parameters.level / len(samples), Spending.from_json(parameters.design)
    return [run_sequential(each, design_for(each.grid, 0.1, level, spending, previous)) for each in samples]


def false_pass_rate(population, contract, runs, previous=None):
    """With every item of the pool answered, which no planner and no way of skipping can beat."""
    parameters, false = parameters_for(400), 0
    for seed in range(runs):
        pool = first_answered(population, contract, parameters, population.cells.size, seed)
        for result in results_of(population, pool, parameters, contract, previous):
            grid = result.sample.grid
            errors = np.bincount(grid.cell_index, np.bincount(population.cell, population.wrong)[grid.cells])
            if (result.passed & (errors.cumsum() > 0.1 * grid.items)).any():
                false += 1
                break
    return false / runs


def within_level(rate, runs):
    return rate <= FIRST_LOOK + 2 * np.sqrt(FIRST_LOOK / runs)


@pytest.mark.parametrize("name", WORST)
def test_false_certificates_at_the_worst_cases(name):
    rate = false_pass_rate(frame(10_000, WORST[name], levels=25), CONTRACT, 600)
    assert rate > 0
    assert within_level(rate, 600)


def test_false_certificates_per_class():
    population = frame(12_000, WORST["flat just over"], classes=4, levels=3)
    assert within_level(false_pass_rate(population, CONTRACT.changed(per_class=True), 400), 400)


def test_false_certificates_from_a_misleading_previous_certificate():
    population = frame(10_000, WORST["flat just over"], levels=10)
    previous = PreviousCertificate((CertifiedThreshold(None, float(population.cells.cuts[6]), 200, 10),))
    assert within_level(false_pass_rate(population, CONTRACT, 600, previous), 600)


@pytest.mark.parametrize("name", WORST)
def test_false_certificates_in_any_build_of_the_loop(name):
    population = frame(5000, WORST[name], levels=12)
    runs = [play(population, parameters_for(600, queue_size=200), seed) for seed in range(80)]
    assert np.mean([any(is_false(population, outcome) for outcome in run.outcomes) for run in runs]) <= 0.1


@pytest.mark.slow
def test_a_build_after_every_answer_passes_nothing_that_the_last_build_does_not():
    """So the rates above hold however often people build. The seeds hold both lucky and unlucky samples."""
    population, parameters = frame(5000, WORST["flat just over"], levels=1), parameters_for(150, queue_size=1)
    finals = [
        results_of(population, first_answered(population, CONTRACT, parameters, 150, s), parameters)[0]
        for s in range(400)
    ]
    passed = np.array([result.passed.any() for result in finals])
    assert within_level(passed.mean(), 400)
    for seed in [*np.flatnonzero(passed)[:3], *np.flatnonzero(~passed)[:3]]:
        run = play(population, parameters, seed)
        p_values = [outcome.table("thresholds")[0]["p_value"] for outcome in run.outcomes]
        assert (np.diff(p_values) <= 1e-12).all()
        assert p_values[-1] >= finals[seed].p_value[0] - 1e-12
        assert any(outcome.kept for outcome in run.outcomes) == passed[seed]


@pytest.mark.parametrize("leave_open", [False, True])
def test_avoiding_exactly_the_wrong_items_gains_nothing(leave_open):
    population, parameters = frame(5000, rising(0.12)), parameters_for(400)
    for seed in range(15):
        pool = first_answered(population, CONTRACT, parameters, 5000, seed)
        wrong = pool.human != population.cells.label[pool.cell]
        avoided = replace(skipping(pool, wrong), closed=~wrong | (not leave_open))
        full, partial = results_of(population, pool, parameters)[0], results_of(population, avoided, parameters)[0]
        assert full.passed.any()
        assert partial.p_value == pytest.approx(full.p_value)


def test_any_part_of_the_answers_gives_no_smaller_p_value():
    population, parameters, rng = frame(3000, rising(0.05)), parameters_for(300), np.random.default_rng(1)
    for seed in range(30):
        pool = first_answered(population, CONTRACT, parameters, 3000, seed)
        missing = (rng.random(len(pool)) < 0.02) | (np.arange(len(pool)) > rng.integers(len(pool)))
        partial = replace(skipping(pool, missing), closed=~missing | (rng.random(len(pool)) < 0.5))
        assert (
            results_of(population, partial, parameters)[0].p_value
            >= results_of(population, pool, parameters)[0].p_value - 1e-12
        ).all()


def test_a_larger_budget_changes_no_test():
    population = frame(20_000, rising(0.05))
    pool = first_answered(population, CONTRACT, parameters_for(3000), 300)
    started = parameters_for(300).design
    small, large = (results_of(population, pool, parameters_for(size, design=started))[0] for size in (300, 3000))
    assert small.passed.any()
    assert (small.p_value.tolist(), small.level.tolist()) == (large.p_value.tolist(), large.level.tolist())


def test_a_threshold_hands_its_level_on_only_if_it_passes():
    levels = fallback_levels(np.array([0.01, 0.02, 0.5, 0.001, 0.03, 0.04]), np.array([0.01, 0.04, 0, 0, 0.03, 0.02]))
    assert levels == pytest.approx([0.01, 0.05, 0.05, 0, 0.03, 0.05])


@pytest.mark.parametrize("size", [1, 40, 300, 10_000])
def test_the_starts_share_out_the_level(size):
    population = frame(size, rising(0.05))
    (sample,) = samples_for(
        CONTRACT,
        Evidence(population.cells, first_answered(population, CONTRACT, parameters_for(50), 0)),
        parameters_for(50),
    )
    for previous in (None, PreviousCertificate((CertifiedThreshold(None, 0.4, 100, 3),))):
        design = design_for(sample.grid, 0.1, FIRST_LOOK, Spending.planned(50, 0.1), previous)
        assert (design.starts.sum(), sum(design.e_process.weights)) == pytest.approx((FIRST_LOOK, 1))


def misses(population, outcome, answered):
    """Whether the kept labels that nobody answered hold too many errors."""
    for rest in kept_by_label(population, outcome):
        rest[answered] = False
        return population.wrong[rest].sum() > 0.1 * rest.sum()
    return False


@pytest.mark.parametrize(("size", "budget"), [(300, 165), (481, 400), (700, 400)])
def test_the_unanswered_labels_of_a_small_frame_meet_the_target(size, budget):
    population = frame(size, rising(0.04), levels=20)
    runs = [play(population, parameters_for(budget), seed) for seed in range(100)]
    assert np.mean([run.last.coverage for run in runs]) > 0.2
    assert np.mean([misses(population, run.last, run.items[run.pool.closed]) for run in runs]) <= 0.1


def test_they_meet_it_too_when_most_of_the_frame_was_answered_in_advance():
    population, parameters, missed = frame(481, lambda _: 0.09, levels=1), parameters_for(440), []
    for seed in range(200):
        pool, items = population.draw(np.random.default_rng(seed), np.ones(len(population.cells.items)))
        outcome = evaluate(CONTRACT, population.cells, population.answer(pool, items, np.arange(440)), parameters)
        missed.append(misses(population, outcome, items[:440]))
    assert np.mean(missed) <= 0.1
