"""The split method, against its published figures."""

import numpy as np
import pytest
from scipy import stats
from unit.risk.frames import (
    CONTRACT,
    FIRST_LOOK,
    evaluate,
    first_answered,
    frame,
    is_false,
    parameters_for,
    rising,
    skipping,
)

SPLIT = CONTRACT.changed(method="split")
FLAWLESS = frame(20_000, lambda _: 0, levels=1)


def with_cert_errors(error, cert_size, errors):
    contract, parameters = SPLIT.changed(error=error), parameters_for(2 * cert_size)
    pool = first_answered(FLAWLESS, contract, parameters, 2 * cert_size)
    pool.human[: 2 * errors : 2] = 1
    return evaluate(contract, FLAWLESS.cells, pool, parameters)


def limit(error, cert_size):
    return next(errors for errors in range(cert_size) if not with_cert_errors(error, cert_size, errors).kept) - 1


@pytest.mark.parametrize(("error", "cert_size", "errors"), [(0.1, 100, 5), (0.05, 100, 1), (0.05, 200, 4)])
def test_limits_at_the_first_look(error, cert_size, errors):
    assert round(FIRST_LOOK, 4) == 0.0608
    assert limit(error, cert_size) == errors


@pytest.mark.parametrize(("cert_size", "rate"), [(100, 0.29), (300, 0.56)])
def test_pass_rates_of_a_model_with_seven_percent_error(cert_size, rate):
    assert round(stats.binom.cdf(limit(0.1, cert_size), cert_size, 0.07), 2) == rate


def test_a_sample_of_most_of_the_frame_must_speak_for_the_rest():
    """Its cert half passes with 5 errors in 100, which says little of 20 other items."""
    small, parameters = frame(220, lambda _: 0, levels=1), parameters_for(200)
    pool = first_answered(small, SPLIT, parameters, 200)
    pool.human[:10] = 1
    outcome = evaluate(SPLIT, small.cells, pool, parameters)
    assert outcome.table("thresholds")[0]["p_value"] < FIRST_LOOK and not outcome.kept


def test_one_error_in_a_hundred():
    (row,) = with_cert_errors(0.05, 100, 1).table("thresholds")
    assert (row["n"], row["errors"], round(row["p_value"], 4), row["certified"]) == (100, 1, 0.0371, True)


def test_nothing_is_tested_until_the_checkpoint_is_closed():
    parameters = parameters_for(200)
    outcome = evaluate(SPLIT, FLAWLESS.cells, first_answered(FLAWLESS, SPLIT, parameters, 197), parameters)
    assert (outcome.status, outcome.labels_needed, outcome.wants.tolist()) == ("insufficient", 3, [197, 198, 199])
    assert outcome.table("thresholds")[0]["n"] == 0


def test_answers_beyond_the_checkpoint_are_not_read():
    parameters = parameters_for(200)
    pool = first_answered(FLAWLESS, SPLIT, parameters, 260)
    pool.human[200:260] = 1
    outcome = evaluate(SPLIT, FLAWLESS.cells, pool, parameters)
    assert (outcome.status, outcome.labels_used, len(outcome.wants)) == ("met", 200, 0)


def test_a_near_miss_needs_more_and_a_poor_model_is_infeasible():
    near, poor = with_cert_errors(0.1, 100, 8), with_cert_errors(0.1, 100, 60)
    assert (near.status, poor.status, poor.labels_needed) == ("insufficient", "infeasible", None)
    assert near.labels_needed > 0


@pytest.mark.parametrize("rate", [lambda _: 0.1001, rising(0.1, 0.3)])
def test_false_certificates(rate):
    population, parameters = frame(10_000, rate), parameters_for(600)
    pools = (first_answered(population, SPLIT, parameters, 600, seed) for seed in range(200))
    assert np.mean([is_false(population, evaluate(SPLIT, population.cells, p, parameters)) for p in pools]) <= 0.1


def test_no_choice_of_skips_passes_a_threshold_that_full_answers_would_not():
    population, parameters, passes = frame(5000, rising(0.06, 0.5)), parameters_for(600), 0
    for seed in range(60):
        pool = first_answered(population, SPLIT, parameters, 600, seed)
        skipped = skipping(pool, np.random.default_rng(seed).choice(np.arange(1, 600, 2), 6))
        full, partial = (
            np.array([row["certified"] for row in evaluate(SPLIT, population.cells, p, parameters).table("thresholds")])
            for p in (pool, skipped)
        )
        assert not (partial & ~full).any()
        passes += partial.any()
    assert passes > 10
