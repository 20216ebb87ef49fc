"""The confusion table's intervals."""

import numpy as np
import pytest
from harness.population import Population
from scipy import stats

from labelcert.contracts.diagnostics import confusion_rows
from labelcert.stats.frame import NO_LABEL, Sample


def errors_row(population, probability, rng):
    pool, items = population.draw(rng, np.ones(len(population.cells.items)))
    pool, rows = (
        population.answer(pool, items, np.arange(len(pool))),
        np.flatnonzero(rng.random(len(pool)) < probability[items]),
    )
    sample = Sample(rows, np.zeros(len(rows), int), probability[items][rows])
    return next((row for row in confusion_rows(population.cells, pool, sample, 0.9) if row["human_label"] == "b"), None)


def frame(wrong):
    return Population.of(np.full(len(wrong), "a"), np.where(wrong, "b", "a"), np.full(len(wrong), np.nan))


def test_intervals_cover_where_the_errors_are_sampled_thinly():
    rng, is_doubtful = np.random.default_rng(0), np.arange(3000) >= 2000
    wrong = rng.random(3000) < np.where(is_doubtful, 0.3, 0.03)
    rows = [errors_row(frame(wrong), np.where(is_doubtful, 0.008, 0.1), rng) for _ in range(300)]
    assert np.mean([row["lower_bound"] <= wrong.sum() <= row["upper_bound"] for row in rows]) >= 0.9


def test_equal_weights_give_nearly_the_exact_poisson_interval_and_a_census_none():
    population, rng = frame(np.arange(4000) < 400), np.random.default_rng(0)
    row = errors_row(population, np.full(4000, 0.05), rng)
    count = row["raw_count"]
    ends = stats.chi2.ppf([0.05, 0.95], [2 * count, 2 * count + 2]) / 2
    assert [row["lower_bound"], row["upper_bound"]] == pytest.approx(count + 19 * ends, rel=2e-4)
    byar = [
        n * (1 - 1 / (9 * n) + z / (3 * n**0.5)) ** 3
        for n, z in zip((count, count + 1), stats.norm.ppf([0.05, 0.95]), strict=True)
    ]
    assert [row["lower_bound"], row["upper_bound"]] == pytest.approx(count + 19 * np.array(byar))
    census = errors_row(population, np.ones(4000), rng)
    assert census["lower_bound"] == census["weighted_count"] == census["upper_bound"] == 400


def test_an_unresolved_item_counts_towards_the_upper_end():
    population = frame(np.arange(100) < 10)
    pool, items = population.pool(np.arange(100), np.ones(1))
    pool = population.answer(pool, items, np.arange(100))
    pool.human[5:12] = NO_LABEL
    rows = confusion_rows(population.cells, pool, Sample(np.arange(100), np.zeros(100, int), np.ones(100)), 0.9)
    assert [(row["lower_bound"], row["upper_bound"]) for row in rows] == [(88, 95), (5, 12)]
