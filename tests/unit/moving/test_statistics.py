"""The parts that windows and growing frames add to the statistics, against exact calculations."""

from collections import Counter

import numpy as np
import pytest
from harness import synthetic
from harness.moving import Stream, renamed
from harness.synthetic import RATES
from scipy import stats

from labelcert.stats.risk.spot_check import spot_check

ITEMS = 600


def endings(errors, *, is_suspect=False, most=250):
    """The exact chances that the check ends in a violation and in a clearance, where people answer what it asks."""
    states, ended = Counter({(0, 0): 1.0}), Counter()
    for size in range(most):
        later = Counter()
        for (_, wrong), chance in states.items():
            is_wrong = np.arange(size + 1) >= size - wrong  # the errors last, which is where the evidence peaks
            closed = np.arange(size + 1) < size
            check = spot_check(closed & ~is_wrong, closed & is_wrong, closed, 0.05, 0.1, is_suspect=is_suspect)
            if check.is_violated or not len(check.wants):
                ended[check.is_violated] += chance
                continue
            rate = (errors - wrong) / (ITEMS - size)
            later.update({(size + 1, wrong + 1): chance * rate, (size + 1, wrong): chance * (1 - rate)})
        states = +later
    return ended[True], ended[False]


def test_the_check_of_the_newest_period_keeps_its_error_rates():
    assert 0 < endings(30)[0] <= 0.001, "a period at the target"
    violated, cleared = endings(120)
    assert violated > 0.9 and cleared < 1 / 7, "four times the target"
    assert endings(120, is_suspect=True)[1] < 0.001
    one_of_two = np.array([True, False])
    assert not spot_check(~one_of_two, one_of_two, np.ones(2, bool), 0.05, 0.1, is_suspect=False).is_violated


def test_the_standard_error_of_one_stratum_is_the_textbook_one():
    data = synthetic.labelled(1000)
    run = Stream([RATES | {"design": "uniform"}], np.random.default_rng(0), queue_size=400)
    run.add(synthetic.Labelled(data.item_id, np.full(1000, "pos"), data.confidence, data.truth))
    run.study.update(tasks={"default": {"labels": ["pos", "neg"]}})
    run.play()
    sampled = [row["human_label"] == "pos" for row in run.table("sample")]
    assert run.table("prevalence", label="pos")[0]["standard_error"] == pytest.approx(stats.sem(sampled) * 0.6**0.5)


@pytest.mark.slow
def test_a_window_with_late_rows_versions_and_missing_answers_covers():
    """The late rows and the second version differ from the rest, and 5% of the answers never come."""
    rng = np.random.default_rng(0)

    def part(name, size, rate, error):
        truth = np.where(rng.random(size) < rate, "pos", "neg")
        return renamed(synthetic.labelled(size, lambda confidence: error, rng, truth=truth), name)

    loads = [
        (part("a", 1500, 0.05, 0.02), {"period": "1", "model_version": "m1"}),
        (part("b", 600, 0.1, 0.02), {"period": "2", "model_version": "m1"}),
        (part("c", 400, 0.1, 0.3), {"period": "2", "model_version": "m2"}),
        (part("late", 200, 0.6, 0.5), {"period": "1", "model_version": "m1"}),
    ]
    truth, found = np.mean(np.concatenate([data.truth == "pos" for data, _ in loads])), []
    for seed in range(400):
        run = Stream(
            [RATES | {"window": 2, "max_missing": 0.15}], np.random.default_rng(seed), 0.05, budget=100, queue_size=100
        )
        run.add_together(loads[:3]).play()
        run.add_together(loads[3:]).play()
        found += run.table("prevalence", period="2", label="pos")
    assert np.mean([row["lower_bound"] <= truth <= row["upper_bound"] for row in found]) >= 0.88
    spread = np.sqrt(np.mean([(row["estimate"] - truth) ** 2 for row in found]))
    assert np.sqrt(np.mean([row["standard_error"] ** 2 for row in found])) == pytest.approx(spread, rel=0.12)
