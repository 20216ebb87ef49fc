"""The score interval alone: exact coverage, and agreement with the textbook interval."""

import numpy as np
import pytest
from scipy import special, stats

from labelcert.stats.rates.interval import GroupSamples, margin


def bounds(share, size, hits, level=0.1, items=np.inf):
    """The interval for each row of `hits`, which has a column per stratum."""
    share, size = np.asarray(share, dtype=float), np.asarray(size, dtype=float)
    samples = GroupSamples(np.zeros(len(size), dtype=int), share, 1 / size, size, 1 - size / items)
    mean = hits / size
    down, up = margin(samples, np.stack([1 - mean, mean]), mean * (1 - mean), level)[..., 0]
    return mean @ share - down, mean @ share + up


@pytest.mark.parametrize("level", [0.2, 0.1, 0.05, 0.01])
def test_one_stratum_covers_at_every_rate(level):
    """Coverage is least just outside an end of some interval, so those rates are all that need checking."""
    for size in [*range(2, 130), 200, 400, 800, 1600]:
        hits = np.arange(size + 1)
        lower, upper = bounds([1], [size], hits[:, None], level)
        rate = np.clip(np.r_[lower - 1e-9, upper + 1e-9], 0, 1)
        first, last = np.searchsorted(upper + 1e-12, rate), np.searchsorted(lower - 1e-12, rate, "right") - 1
        coverage = stats.binom.cdf(last, size, rate) - stats.binom.cdf(first - 1, size, rate)
        assert coverage.min() >= 1 - 1.2 * level, size


@pytest.mark.parametrize(
    ("items", "size"), [(11, 10), (20, 10), (50, 25), (60, 55), (200, 20), (500, 400), (1000, 100)]
)
def test_one_stratum_covers_every_count_in_a_small_frame(items, size):
    hits, positives = np.arange(size + 1), np.arange(items + 1)[:, None]
    lower, upper = bounds([1], [size], hits[:, None], items=items)
    inside = (lower - 1e-12 <= positives / items) & (positives / items <= upper + 1e-12)
    assert (stats.hypergeom.pmf(hits, items, positives, size) * inside).sum(axis=1).min() >= 0.88


@pytest.mark.parametrize(
    ("share", "size"),
    [
        ((0.99, 0.01), (70, 30)),  # A rare label can hide in the large stratum.
        ((0.9, 0.1), (20, 80)),  # The sample went where the errors are not.
        ((0.5, 0.5), (50, 50)),  # Equal steps keep the lattice.
        ((0.48, 0.52), (50, 50)),
        ((2 / 3, 1 / 3), (40, 40)),  # So does one step of twice the other.
        ((0.77, 0.23), (70, 30)),  # Steps of 3 to 2 blur it only in part.
        ((0.3, 0.7), (15, 52)),
        ((0.7, 0.3), (2, 10)),
        ((0.5, 0.5), (3, 7)),
    ],
)
def test_two_strata_cover_at_every_pair_of_rates(share, size):
    hits = np.stack(np.meshgrid(*(np.arange(n + 1) for n in size), indexing="ij"), axis=-1)
    lower, upper = bounds(share, size, hits)
    rates = np.sin(np.linspace(0, np.pi / 2, 81)) ** 2
    first, second = (stats.binom.pmf(np.arange(n + 1), n, rates[:, None]) for n in size)
    for rate, chance in zip(rates, first, strict=True):
        truth = (share[0] * rate + share[1] * rates)[:, None, None]
        inside = (lower - 1e-12 <= truth) & (truth <= upper + 1e-12)
        assert (chance @ inside * second).sum(axis=1).min() >= 0.88, rate


@pytest.mark.parametrize(
    ("size", "rate"),
    [
        ([2] * 40, [0.5] * 40),
        ([3] * 20, [0.25] * 20),
        ([15] * 12, [0.03, 0.97] * 6),
        ([15] * 12, [0.0] * 11 + [0.4]),
    ],
)
def test_many_small_strata_cover(size, rate):
    rng = np.random.default_rng(0)
    share = rng.lognormal(0, 0.15, len(size))
    share /= share.sum()
    lower, upper = bounds(share, size, rng.binomial(size, rate, (5000, len(size))))
    assert np.mean((lower <= share @ rate) & (share @ rate <= upper)) >= 0.88


@pytest.mark.parametrize("scores", [(0, 0.5, 1), (0, 0.9, 1), (0.4, 0.5, 1), (0, 0.01, 0.02), (0.25, 0.5, 0.75)])
@pytest.mark.parametrize("size", [10, 40])
def test_the_mean_of_three_scores_covers_at_every_mix(scores, size):
    def splits(whole):
        return np.array([(a, b, whole - a - b) for a in range(whole + 1) for b in range(whole + 1 - a)])

    counts, mixes, scores = splits(size), splits(45) ** 2, np.array(scores)
    mixes = mixes / mixes.sum(axis=1, keepdims=True)
    mean = counts @ scores / size
    spread = np.maximum(counts @ scores**2 / size - mean**2, 0)
    samples = GroupSamples(np.zeros(1, dtype=int), np.ones(1), np.array([1 / size]), np.array([size]), np.ones(1))
    down, up = margin(samples, np.stack([1 - mean, mean])[..., None], spread[:, None], 0.1)[..., 0]
    truth = (mixes @ scores)[:, None]
    log_chance = special.gammaln(size + 1) + (special.xlogy(counts, mixes[:, None]) - special.gammaln(counts + 1)).sum(
        2
    )
    inside = (mean - down - 1e-12 <= truth) & (truth <= mean + up + 1e-12)
    assert (np.exp(log_chance) * inside).sum(axis=1).min() >= 0.88


def test_large_counts_give_wilsons_interval():
    wilson = stats.binomtest(3000, 10_000).proportion_ci(0.9, "wilson")
    assert np.ravel(bounds([1], [10_000], np.array([[3000]]))) == pytest.approx(wilson, abs=1e-6)


def test_domains_solved_together_equal_domains_solved_apart():
    size, share, mean = np.array([20.0, 50, 30, 9]), np.array([0.3, 0.7, 0.9, 0.1]), np.array([0.1, 0, 0.5, 1])

    def solve(own, domain):
        samples = GroupSamples(np.array(domain), share[own], 1 / size[own], size[own], np.ones(4)[own])
        return margin(samples, mean[own], (mean * (1 - mean))[own], 0.1)

    assert solve(slice(4), [0, 0, 1, 1]) == pytest.approx(np.r_[solve(slice(2), [0, 0]), solve(slice(2, 4), [0, 0])])
