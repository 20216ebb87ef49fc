"""A sample that was drawn elsewhere, held against its frame."""

import numpy as np
import pytest
from harness.population import Population
from scipy import stats

from labelcert.contracts.external import not_random
from labelcert.contracts.rate import Rate
from labelcert.stats.mismatch import LEVEL, mismatch

SIZE = 20_000
RNG = np.random.default_rng(0)
LABEL, CONFIDENCE = RNG.choice(["a", "b", "rare", ""], SIZE, p=[0.6, 0.35, 0.01, 0.04]), RNG.random(SIZE)
SEGMENT = RNG.choice(["DE", "FR"], SIZE)
FRAME = Population.of(LABEL, LABEL, CONFIDENCE, segment=SEGMENT)


def found(items, probability=np.nan, population=FRAME):
    cells = population.cells
    return mismatch(cells, cells.items > 0, population.cell[items], np.broadcast_to(probability, len(items)))


@pytest.mark.parametrize("size", [30, 100, 500])
@pytest.mark.parametrize("rare", [20, 1000, 10_000])
def test_a_random_sample_is_refused_less_often_than_the_level(size, rare):
    """Exact, on a frame of two labels."""
    labels = np.where(np.arange(SIZE) < rare, "rare", "other")
    frame, counts = Population.of(labels, labels, np.full(SIZE, np.nan)), np.arange(min(size, rare) + 1)
    refused = [bool(found(np.r_[:count, SIZE - size + count : SIZE], population=frame)) for count in counts]
    assert 0 < stats.hypergeom.pmf(counts, SIZE, rare, size) @ refused < LEVEL


def test_a_random_sample_with_stated_probabilities_is_not_refused():
    rng, chance = np.random.default_rng(1), np.where(CONFIDENCE < 0.2, 0.1, 0.005)
    samples = [np.flatnonzero(rng.random(SIZE) < chance) for _ in range(300)]
    assert not any(found(items, chance[items]) for items in samples)
    assert all(found(items) for items in samples[:10])


@pytest.mark.parametrize(
    ("eligible", "words"),
    [(CONFIDENCE < 0.2, "with confidence of at least"), (LABEL == "a", "label 'a'"), (SEGMENT == "DE", "segment")],
)
def test_a_sample_from_a_part_of_the_frame_is_refused(eligible, words):
    pool, _ = FRAME.pool(np.arange(SIZE), np.ones(len(FRAME.cells.items)))
    pool = pool.take(np.flatnonzero(eligible)[:100])
    assert words in not_random(Rate(id="c", sample="external"), FRAME.cells, pool)
    assert not_random(Rate(id="c"), FRAME.cells, pool) is None


def test_a_census_and_an_empty_sample_pass():
    assert found(np.arange(SIZE)) is None and found(np.arange(0)) is None
