"""The test that spends its level near the planned size, against an exact calculation of its own."""

import numpy as np
import pytest
from harness import synthetic
from harness.simulated import Run, dataset, settings_for
from harness.synthetic import ACCURACY
from scipy import stats
from unit.risk.frames import FIRST_LOOK
from unit.risk.test_e_process import chance_of_crossing

from labelcert.stats.risk.boundary import boundaries
from labelcert.stats.risk.design import SequentialDesign
from labelcert.stats.risk.e_process import EProcess
from labelcert.stats.risk.likelihood import max_errors
from labelcert.stats.risk.spending import Spending


def p_values(error, spending, items, size, errors):
    """Those of the points with these errors at one sample size."""
    frame = np.full(len(errors), items)
    p_value = np.exp(-EProcess(error, FIRST_LOOK).log_evidence(size, errors, frame)) / spending.anytime_share
    if not spending.margins:
        return p_value
    family = boundaries(error, spending.margins)
    exact = family.p_values(family.crossed(np.full(len(errors), size), errors), frame, max_errors(error, frame) + 1)
    return np.minimum(p_value, exact / (1 - spending.anytime_share))


@pytest.mark.parametrize(("error", "size", "items"), [(0.1, 60, 150), (0.1, 100, 10**6), (0.3, 150, 900)])
@pytest.mark.parametrize("rank", [5, 45, 80])
def test_a_p_value_is_the_chance_of_crossing_its_boundary(error, size, items, rank):
    family, null = boundaries(error, Spending.planned(size, error).margins), max_errors(error, items) + 1

    def passes(drawn, errors):
        return family.crossed(np.full(len(errors), drawn), errors) >= rank

    (found,) = family.p_values(np.array([rank]), np.array([items]), np.array([null]))
    assert found == pytest.approx(chance_of_crossing(passes, min(items, family.sizes.max()), null, items), rel=1e-6)


@pytest.mark.parametrize(("error", "size", "items"), [(0.1, 50, 10**6), (0.05, 100, 1200), (0.2, 40, 300)])
def test_a_false_threshold_passes_at_most_at_the_level_however_far_the_sample_goes(error, size, items):
    spending = Spending.planned(size, error)

    def passes(drawn, errors):
        return p_values(error, spending, items, drawn, errors) <= FIRST_LOOK

    chance = chance_of_crossing(passes, min(items, 20 * size), max_errors(error, items) + 1, items)
    assert 0.7 * FIRST_LOOK < chance <= FIRST_LOOK


@pytest.mark.parametrize("size", [100, 400, 1600])
def test_near_the_planned_size_it_lies_between_the_e_process_and_a_single_exact_test(size):
    errors, sizes = np.arange(size // 5), np.linspace(0.75 * size, size, 10).astype(int)
    planned, anytime = (
        sum((p_values(0.1, spending, 10**6, each, errors) <= FIRST_LOOK).sum() for each in sizes)
        for spending in (Spending.planned(size, 0.1), Spending())
    )
    assert anytime < planned <= (stats.binom.cdf(errors, sizes[:, None], 0.1) <= FIRST_LOOK).sum()


@pytest.mark.parametrize(("size", "items"), [(100, 10**6), (400, 10**6), (400, 3000), (3000, 50000)])
@pytest.mark.parametrize("is_planned", [False, True])
def test_the_planner_knows_the_real_limit(size, items, is_planned):
    e_process, errors = EProcess(0.1, FIRST_LOOK), np.arange(size // 5)
    spending = Spending.planned(size, 0.1) if is_planned else Spending()
    passes = p_values(0.1, spending, items, size, errors) <= FIRST_LOOK
    most = errors[passes & (errors <= e_process.spare_limit(size, items))].max()
    forecast = SequentialDesign(e_process, spending, np.ones(1), True, None).allowed_errors(size, items, FIRST_LOOK)
    assert forecast == pytest.approx(most + 0.5, abs=0.5 + 0.06 * np.sqrt(size))


def test_a_test_that_is_under_way_keeps_its_design():
    data = dataset(synthetic.labelled(20_000))
    run = Run(settings_for(ACCURACY, budget=100), data).play()
    run.settings = run.settings.model_copy(update={"budget": 400})
    (look,) = run.play().last_build.ledgers.looks
    assert Spending.from_json(look.design) == Spending.planned(100, 0.1) and len(run.answers) == 400
    assert run.decisions.tiers[0].evaluation.parameters.design == look.design

    run.settings = run.dataset.checked(settings_for(ACCURACY | {"error": 0.15}, budget=800))
    later = run.play().last_build.ledgers.looks[-1]
    assert (later.look, Spending.from_json(later.design).size) == (2, 100), "the answers may have moved the budget"


def test_a_look_with_no_design_has_the_e_process_alone():
    assert Spending.from_json(None) == Spending(0, (), 1.0, ((0.06, 0.04), (0.2, 0.33), (0.5, 0.45), (1.0, 0.18)))
