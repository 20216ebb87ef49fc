"""Which items are sampled."""

from dataclasses import replace

import numpy as np
import pytest
from harness.population import Population
from hypothesis import given, settings
from hypothesis import strategies as st
from unit.rates.frames import answered_pool, classifier, contract, evaluate, order, parameters, play, rate, width

from labelcert.stats.rates.allocation import apportion

MACHINE, TRUTH, CONFIDENCE = classifier(20_000)
POPULATION = Population.of(MACHINE, TRUTH, CONFIDENCE)


def sampled(population, size=400, **settings):
    pool = answered_pool(population, size, **settings)
    return pool.item_id[evaluate(contract(**settings), population.cells, pool, parameters(size)).sample.rows].astype(
        int
    )


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.tuples(st.floats(1e-6, 1e6), st.integers(1, 50)), min_size=1, max_size=12), st.integers(0, 300))
def test_apportion_uses_the_whole_size_within_bounds(strata, size):
    allocation_weight, items = (np.array(column) for column in zip(*strata, strict=True))
    given_out, floor = apportion(allocation_weight, items, size, 2), np.minimum(items, 2)
    assert given_out.sum() == min(size, items.sum())
    assert (given_out <= items).all()
    assert (given_out >= (floor if floor.sum() <= size else 0)).all()


def test_the_sample_ignores_answers_and_a_longer_pool():
    number = order().integers(2**52, size=len(MACHINE))
    fractions = contract().sampling_fractions(POPULATION.cells, 400)
    outcomes = []
    for share in (fractions, np.ones_like(fractions)):
        pool, items = POPULATION.pool(number, share)
        blank = evaluate(contract(), POPULATION.cells, pool, parameters(400))
        full = evaluate(contract(), POPULATION.cells, POPULATION.answer(pool, items, slice(None)), parameters(400))
        assert blank.wants.tolist() == full.sample.rows.tolist()
        outcomes.append((items[blank.wants].tolist(), full.tables))
    assert outcomes[0] == outcomes[1]


def test_inclusion_probabilities_expand_the_sample_to_the_frame_and_give_the_estimate():
    pool = answered_pool(POPULATION, 400)
    outcome = evaluate(contract(), POPULATION.cells, pool, parameters(400))
    expansion = 1 / outcome.sample.inclusion_probability
    assert expansion.sum() == pytest.approx(len(MACHINE))
    is_first = pool.human[outcome.sample.rows] == pool.labels.index("1")
    assert rate(outcome, "1")["estimate"] == pytest.approx(expansion @ is_first / len(MACHINE))
    assert len(set(outcome.strata)) == len(outcome.strata) > 3


def test_every_prefix_of_the_requests_is_balanced():
    stratum = play(POPULATION, 400).sample.stratum
    for length in (40, 100, 250):
        counts = np.bincount(stratum[:length], minlength=stratum.max() + 1)
        assert np.abs(counts - np.bincount(stratum) * length / 400).max() < 1.5


@pytest.mark.parametrize("rescale", [lambda c: 100 * c, np.log, lambda c: np.where(c == c.min(), -9999, np.log(c))])
def test_the_scale_of_confidence_does_not_matter(rescale):
    assert sampled(Population.of(MACHINE, TRUTH, rescale(CONFIDENCE))).tolist() == sampled(POPULATION).tolist()


def test_doubtful_items_are_favoured_but_sure_ones_are_not_starved():
    rank = np.argsort(np.argsort(CONFIDENCE))[sampled(POPULATION, 1600)] / len(CONFIDENCE)
    assert np.mean(rank < 0.1) > 0.15
    assert np.mean(rank > 0.9) > 0.05


def test_abstentions_are_a_stratum_of_their_own():
    population = Population.of(np.where(np.arange(len(MACHINE)) < 40, "", MACHINE), TRUTH, CONFIDENCE)
    assert sum("abstentions" in name for name in play(population, 200).strata) == 1
    assert (sampled(population, 200) < 40).sum() >= 2


def test_labels_aims_the_design_whatever_its_spelling():
    population = Population.of(*classifier(20_000, [0.05] * 20))
    assert sampled(population, labels=(" 7.0 ",)).tolist() == sampled(population, labels=("7",)).tolist()
    aimed, spread = (
        np.mean([width(rate(play(population, 800, seed, labels=labels), "7")) for seed in range(10)])
        for labels in (("7",), ())
    )
    assert aimed < 0.95 * spread


def test_heavy_items_are_all_taken_and_weightless_ones_never():
    weight = np.r_[np.full(3, 1e5), np.zeros(5000), np.ones(len(MACHINE) - 5003)]
    items = sampled(Population.of(MACHINE, TRUTH, CONFIDENCE, weight=weight), weight="views")
    assert len(items) == 400
    assert sorted(items[items < 5003]) == [0, 1, 2]


@pytest.mark.parametrize("count", [4, 15, 25])
def test_small_segments_get_a_number_while_the_sample_can_afford_it(count):
    place = np.arange(len(MACHINE))
    population = Population.of(MACHINE, TRUTH, CONFIDENCE, segment=np.where(place < 2000, place % count, 0))
    assert {entry["status"] for entry in play(population, 400, segment_by=("shop",)).table("prevalence")} == {"met"}


def test_a_frame_of_a_hundred_million_needs_a_small_pool():
    cells = replace(POPULATION.cells, items=POPULATION.cells.items * 5000, weight=POPULATION.cells.weight * 5000)
    assert 400 < contract().sampling_fractions(cells, 400) @ cells.items < 3000
