import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from unit.people.studies import MISSING, assert_fits, contract, diagnostic, study

from labelcert.stats.frame import Sample
from labelcert.stats.people.calibration import unsigned_gap

RNG = np.random.default_rng(0)
STATED = RNG.uniform(0.5, 1, 400).round(2)
RIGHT = RNG.random(400) < STATED - 0.2


def table(confidence, right=RIGHT, machine=None, sample=None):
    """The bands, the calibration error and the AUROC of a model that always says 1."""
    machine = np.ones(len(right), int) if machine is None else machine
    data = study(machine, np.asarray(right, dtype=int)[:, None], confidence=np.asarray(confidence, dtype=float))
    rows = diagnostic("calibration", contract("ppi"), data.evidence, sample or data.everything)
    assert_fits("calibration", rows)
    return rows[:-2], rows[-2], rows[-1]


def test_bands_hold_the_items_between_their_ends():
    bands, error, _ = table(STATED)
    assert [band["frame_share"] for band in bands] == pytest.approx([0.2] * 5, abs=0.04)
    for band in bands:
        inside = (band["lowest_confidence"] <= STATED) & (band["highest_confidence"] >= STATED)
        assert band["estimate"] == pytest.approx(RIGHT[inside].mean())
        assert band["stated_probability"] == pytest.approx(STATED[inside].mean())
    assert error["estimate"] == pytest.approx((STATED - RIGHT).mean(), abs=0.005)


def test_auroc_matches_scikit_learn_with_weights_ties_and_missing_confidences():
    confidence = np.where(np.arange(400) % 9, STATED, np.nan)
    stratum = (STATED < 0.7) * 1
    probability = np.array([0.01, 0.2])[stratum]
    bands, _, auroc = table(confidence, sample=Sample(np.arange(400), stratum, probability))
    assert auroc["estimate"] == pytest.approx(
        roc_auc_score(RIGHT, np.nan_to_num(confidence), sample_weight=1 / probability)
    )
    assert (len(bands), bands[-1]["lowest_confidence"], bands[-1]["labels_used"]) == (6, None, 45)


@pytest.mark.parametrize("rescale", [lambda p: 100 * p, np.log])
def test_percentages_and_log_probabilities_mean_the_same(rescale):
    assert table(rescale(STATED))[1] == pytest.approx(table(STATED)[1])


@pytest.mark.parametrize("floor", [-9999, -np.inf])
def test_a_log_probability_may_have_a_floor(floor):
    assert table(np.r_[floor, np.log(STATED[1:])])[1]["estimate"] == pytest.approx(
        table(STATED)[1]["estimate"], abs=0.01
    )


@pytest.mark.parametrize("rescale", [lambda p: 5 * p, lambda p: p - 0.7, lambda p: 1000 * p])
def test_another_scale_has_an_auroc_but_no_calibration_error(rescale):
    _, error, auroc = table(rescale(STATED))
    assert error["estimate"] is None and "rescale" in error["reason"]
    assert auroc == pytest.approx(table(STATED)[2])


def test_what_is_undefined_has_a_reason():
    assert "no confidence" in table([np.nan] * 400)[1]["reason"]
    assert "is right" in table(STATED, right=np.ones(400))[2]["reason"]
    assert "no answers" in table(STATED, sample=Sample())[1]["reason"]
    assert table(STATED, machine=np.full(400, MISSING))[0] == []


def test_constant_confidence_separates_nothing():
    bands, error, auroc = table([0.9] * 400)
    assert (len(bands), auroc["estimate"]) == (1, pytest.approx(0.5))
    assert error["estimate"] == pytest.approx(0.9 - RIGHT.mean())


def test_a_gaps_bias_is_within_a_quarter_of_a_standard_error():
    noise = stats.norm.ppf((np.arange(4000) + 0.5) / 4000)
    for gap in np.linspace(0, 5, 51):
        assert abs(unsigned_gap(gap + noise, np.ones(4000)).mean() - gap) <= 0.25
