import numpy as np
import pytest
from scipy import stats

from labelcert.stats.people.paired_test import Contests, benjamini_yekutieli, exact_test, score, t_test


def every_outcome(items):
    wins, losses = np.mgrid[: items + 1, : items + 1].astype(float)
    possible = wins + losses <= items
    return Contests(np.full(possible.sum(), float(items)), wins[possible], losses[possible])


def worst_false_rejection(contests, rejected, margin):
    """The greatest chance of the rejected outcomes where the lead is the margin, on a finer grid than the test's."""
    items = int(contests.items[0])
    wins, losses = contests.model_alone[rejected], contests.annotator_alone[rejected]
    chance = np.linspace(0, (1 - margin) / 2, 301)[:, None]
    given_wins = stats.binom.pmf(losses, items - wins, np.minimum((chance + margin) / (1 - chance), 1))
    return (stats.binom.pmf(wins, items, chance) * given_wins).sum(axis=1).max()


@pytest.mark.parametrize(("items", "margin"), [(30, 0.0), (30, 0.1), (30, 0.2), (40, 0.05)])
def test_the_exact_test_keeps_its_level_and_uses_it(items, margin):
    contests = every_outcome(items)
    p_value = exact_test(contests, margin)
    for level in (0.0608, 0.033, 0.011, 0.002):
        rejected = p_value <= level
        size = worst_false_rejection(contests, rejected, margin)
        assert size <= level
        assert size == pytest.approx(p_value[rejected].max(), rel=0.01)


def test_the_t_test_alone_does_not_keep_its_level():
    contests = every_outcome(30)
    assert worst_false_rejection(contests, t_test(contests, 0.1) <= 0.033, 0.1) == pytest.approx(0.141, abs=0.001)


def test_the_exact_test_matches_a_full_sum_on_a_larger_sample():
    contests, one = every_outcome(200), Contests(np.array([200.0]), np.array([20.0]), np.array([28.0]))
    near = (score(contests, 0.1) <= score(one, 0.1) + 1e-9) & (score(contests, 0.1) > -6)
    assert exact_test(one, 0.1)[0] == pytest.approx(worst_false_rejection(contests, near, 0.1), rel=0.01)


@pytest.mark.parametrize("margin", [0, 0.05, 0.2, 0.9, 1])
def test_a_loss_never_lowers_the_score_and_a_win_never_raises_it(margin):
    contests = every_outcome(60)
    table = np.full((61, 61), np.nan)
    table[contests.model_alone.astype(int), contests.annotator_alone.astype(int)] = score(contests, margin)
    assert np.nanmax(np.diff(table, axis=0)) <= 1e-9
    assert np.nanmin(np.diff(table, axis=1)) >= -1e-9


def test_the_t_test_matches_scipy():
    contests = Contests(np.array([50.0]), np.array([4.0]), np.array([7.0]))
    expected = stats.ttest_1samp([-1] * 4 + [1] * 7 + [0] * 39, 0.15, alternative="less").pvalue
    assert t_test(contests, 0.15)[0] == pytest.approx(expected)


def test_items_that_all_end_alike_have_a_p_value():
    contests = Contests(np.full(3, 30.0), np.array([0.0, 30, 0]), np.array([0.0, 0, 30]))
    assert t_test(contests, 0.1) == pytest.approx([0.9**30, 0.9**30, 1])


def test_the_correction_allows_for_any_dependence():
    """The k-th least of three p-values must be at most k × 0.05 / (3 × (1 + 1/2 + 1/3)), or 0.0091 k."""
    assert benjamini_yekutieli(np.array([0.03, 0.018, 0.012]), 0.05).tolist() == [False, True, True]
