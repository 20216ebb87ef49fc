"""The test of one threshold, by exact calculation."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from unit.risk.frames import FIRST_LOOK

from labelcert.stats.risk.e_process import ALTERNATIVES, MIXTURE_WEIGHTS, EProcess
from labelcert.stats.risk.likelihood import CERTAIN, max_errors
from labelcert.stats.risk.violation import log_evidence_against


def chance_of_crossing(passes, steps, wrong, items=None):
    """The exact chance that a sample ever passes. `wrong` is a count among `items`, or else a rate."""
    alive = np.ones(1)
    for drawn in range(steps):
        rate = wrong if items is None else np.clip((wrong - np.arange(drawn + 1)) / (items - drawn), 0, 1)
        alive = np.r_[alive * (1 - rate), 0] + np.r_[0, alive * rate]
        errors = np.flatnonzero(alive > 1e-18)
        alive[errors[passes(drawn + 1, errors)]] = 0
    return 1 - alive.sum()


def evidence_passes(e_process, items):
    return lambda size, errors: e_process.log_evidence(size, errors, items) >= -np.log(e_process.level)


@pytest.mark.parametrize(("error", "items"), [(0.1, 60), (0.1, 481), (0.1, 1999), (0.05, 1500), (0.3, 700)])
def test_false_pass_rate_without_replacement(error, items):
    passes = evidence_passes(EProcess(error, FIRST_LOOK), items)
    just_over = int(max_errors(error, items)) + 1
    rate = chance_of_crossing(passes, items, just_over, items)
    assert 0.6 * FIRST_LOOK < rate <= FIRST_LOOK
    assert chance_of_crossing(passes, items, just_over + 3, items) < rate


@pytest.mark.parametrize(
    "e_process", [EProcess(0.1, FIRST_LOOK), EProcess(0.2, 0.01), EProcess(0.1, FIRST_LOOK).after(300, 19)]
)
def test_false_pass_rate_with_replacement(e_process):
    rate = chance_of_crossing(evidence_passes(e_process, 10**8), 2000, e_process.error)
    assert 0.8 * e_process.level < rate <= e_process.level


@pytest.mark.parametrize("items", [300, 1500])
def test_false_violation_rate_at_the_target(items):
    def passes(size, errors):
        return log_evidence_against(size, errors, items, 0.1) >= np.log(10)

    assert 0.06 < chance_of_crossing(passes, items, items // 10, items) <= 0.1


@pytest.mark.parametrize(("size", "errors", "items"), [(43, 0, 10**6), (100, 3, 500), (400, 25, 1000), (50, 9, 20000)])
def test_evidence_is_a_ratio_of_hypergeometric_chances(size, errors, items):
    null = items // 10 + 1
    chances = stats.hypergeom.pmf(errors, items, np.floor(ALTERNATIVES * null), size)
    expected = np.log(chances @ MIXTURE_WEIGHTS / stats.hypergeom.pmf(errors, items, null, size))
    assert EProcess(0.1, 0.1).log_evidence(size, errors, items) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("items", [1, 7, 90, 10**8])
def test_one_more_error_never_raises_the_evidence(items):
    for size in range(1, min(items, 120) + 1):
        evidence = EProcess(0.1, 0.1).log_evidence(size, np.arange(size + 1), items)
        assert np.isfinite(evidence).all()
        assert (np.diff(evidence) <= 0).all()


def test_a_census_is_certain_exactly_up_to_the_target():
    assert EProcess(0.29, 0.1).log_evidence(100, 29, 100) == CERTAIN
    assert EProcess(0.29, 0.1).log_evidence(100, 30, 100) < 0


def test_max_errors_is_not_misled_by_rounding():
    items = np.r_[np.arange(1, 1001), 10**8 - np.arange(200)]
    for percent in range(1, 100):
        expected = [int(Fraction(percent, 100) * count) for count in items.tolist()]
        assert max_errors(percent / 100, items).tolist() == expected


@pytest.mark.parametrize(("size", "items"), [(40, 100), (200, 481), (400, 3000)])
def test_the_spare_limit_solves_the_inequality_on_all_items(size, items):
    process = EProcess(0.1, FIRST_LOOK)
    limit, too_many = process.spare_limit(size, items), max_errors(0.1, items - size) + 1
    assert process._improbably_few(limit + too_many, size / items) == pytest.approx(limit)
