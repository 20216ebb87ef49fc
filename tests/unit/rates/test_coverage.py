"""Seeded simulations of the whole method on frames built to break it."""

from dataclasses import replace

import numpy as np
import pytest
from harness.population import Population
from scipy import special, stats
from unit.rates.frames import (
    answered_pool,
    assert_coverage,
    classifier,
    contract,
    covers,
    evaluate,
    evaluate_external,
    external_pool,
    parameters,
    play,
    rate,
    row,
    width,
)

from labelcert.stats.frame import NO_LABEL

SIZE = 20_000
RUNS = range(300)
RANK = (np.arange(SIZE) + 0.5) / SIZE


def binary(flagged, positive, **more):
    return Population.of(np.where(flagged, "yes", "no"), np.where(positive, "yes", "no"), RANK, **more)


def chance(probability, seed):
    return np.random.default_rng(seed).random(SIZE) < probability


@pytest.mark.parametrize("design", ["stratified", "uniform"])
def test_a_model_that_is_wrong_only_where_it_is_surest(design):
    flagged = chance(0.3, 1)
    positive = flagged | (RANK > 0.95)
    population = binary(flagged, positive)
    assert_coverage([covers(rate(play(population, 150, seed, design=design), "yes"), positive.mean()) for seed in RUNS])


def test_a_rare_label_that_hides_among_the_sure_negatives():
    flagged = RANK < 0.02
    positive = (flagged & chance(0.5, 1)) | (chance(0.015, 2) & (RANK > 0.5))
    population = binary(flagged, positive)
    assert_coverage(
        [covers(rate(play(population, 300, seed, labels=("yes",)), "yes"), positive.mean()) for seed in RUNS]
    )


def test_people_who_skip_exactly_the_machines_errors():
    machine, truth, confidence = classifier(SIZE)
    population = Population.of(machine, np.where(machine == truth, truth, ""), confidence)
    assert_coverage([covers(rate(play(population, 200, seed), "1"), np.mean(truth == "1")) for seed in range(60)])


def test_unresolved_items_count_against_each_end():
    population = Population.of(*classifier(SIZE))
    pool = answered_pool(population, 200)
    is_open = np.arange(len(pool)) % 7 == 0

    def with_answer(code):
        changed = replace(pool, human=np.where(is_open, code, pool.human))
        return rate(evaluate(contract(), population.cells, changed, parameters(200)), "1")

    unresolved = with_answer(NO_LABEL)
    assert unresolved["upper_bound"] == pytest.approx(with_answer(pool.labels.index("1"))["upper_bound"])
    assert unresolved["lower_bound"] == pytest.approx(with_answer(pool.labels.index("2"))["lower_bound"])


@pytest.mark.parametrize("lean", [1, -1])
def test_pareto_weights_with_heavy_items_more_or_less_often_positive(lean):
    weight = np.random.default_rng(0).pareto(1.2, SIZE) + 1
    positive = chance(special.expit(lean * np.log(weight) - 1), 1)
    population = binary(positive ^ chance(0.3 * (1 - RANK), 2), positive, weight=weight)
    truth = np.average(positive, weights=weight)
    assert_coverage([covers(rate(play(population, 200, seed, weight="views"), "yes"), truth) for seed in RUNS])


def test_a_viral_item_that_a_uniform_sample_misses_counts_against_each_end():
    weight = np.r_[SIZE, np.ones(SIZE - 1)]
    outcome = play(binary(RANK < 0, weight > 1, weight=weight), 200, design="uniform", weight="views")
    assert rate(outcome, "yes")["upper_bound"] > 0.5


def test_segments_precision_and_recall():
    machine, truth, confidence = classifier(SIZE)
    segment = np.searchsorted([0.8, 0.98], np.random.default_rng(1).random(SIZE) ** np.where(truth == "3", 0.3, 1))
    population = Population.of(machine, truth, confidence, segment=segment)
    outcomes = [play(population, 300, seed, segment_by=("country",)) for seed in RUNS]
    for code in range(3):
        assert_coverage([covers(rate(o, "3", str(code)), np.mean(truth[segment == code] == "3")) for o in outcomes])
    assert rate(outcomes[0], "3", "2")["labels_used"] >= 50
    for label in "13":
        rows = [row(outcome.table("precision_recall"), label=label) for outcome in outcomes]
        for prefix, given in (("precision_", machine), ("recall_", truth)):
            true = np.mean((machine == truth)[given == label])
            assert_coverage([covers(entry, true, prefix) for entry in rows])
            assert np.mean([entry[f"{prefix}estimate"] for entry in rows]) == pytest.approx(true, abs=0.015)
            assert np.mean([entry[f"{prefix}upper_bound"] - entry[f"{prefix}lower_bound"] for entry in rows]) < 0.3


def test_changes_between_periods():
    frames = [classifier(SIZE, shares, seed) for seed, shares in enumerate([(0.97, 0.03), (0.85, 0.15)])]
    true = np.mean(frames[1][1] == "2") - np.mean(frames[0][1] == "2")
    before, after = (Population.of(*frame) for frame in frames)
    pairs = [(play(before, 200, seed), play(after, 200, 1000 + seed)) for seed in RUNS]
    rows = [row(new.changes_since(old), label="2") for old, new in pairs]
    assert_coverage([covers(entry, true) for entry in rows])
    assert np.mean([entry["is_clear"] for entry in rows]) > 0.95


@pytest.mark.parametrize("outliers", [0.01, 0.03])
def test_scores_that_barely_vary_but_for_rare_outliers(outliers):
    score = np.where(chance(outliers, 1), 0, 9 + chance(0.5, 2))
    population = Population.of(np.full(SIZE, 9), score, RANK)
    assert_coverage(
        [covers(rate(play(population, 100, seed, score_range=(0, 10)), "mean"), score.mean()) for seed in RUNS]
    )


@pytest.mark.parametrize("thin_rate", [0.1, 0.5])
def test_an_external_sample_whose_thin_part_holds_the_positives(thin_rate):
    """Kish's effective size alone would take the many light answers for evidence about the few heavy ones."""
    is_thin = RANK > 0.8
    positive = is_thin & chance(thin_rate, 1)
    population = binary(RANK < 0, positive)
    pools = (external_pool(population, np.where(is_thin, 0.004, 0.04), seed) for seed in RUNS)
    assert_coverage([covers(rate(evaluate_external(population, pool), "yes"), positive.mean()) for pool in pools])


def test_a_coin_flip_model_costs_at_most_five_percent_of_width():
    population = binary(chance(0.5, 1), chance(0.5, 2))
    human = stats.binomtest(200, 400).proportion_ci(0.9, "wilson")
    assert np.mean([width(rate(play(population, 400, seed), "yes")) for seed in range(30)]) < 1.05 * np.ptp(human)


def test_a_good_model_needs_under_half_the_answers():
    positive = chance(0.5, 1)
    population = binary(positive ^ chance(0.5 * np.exp(-5 * RANK), 2), positive)
    human = stats.binomtest(400, 800).proportion_ci(0.9, "wilson")
    assert np.mean([width(rate(play(population, 400, seed), "yes")) for seed in range(30)]) < 0.8 * np.ptp(human)
