import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from unit.people.studies import MISSING, assert_fits, contract, diagnostic, noisy, study

from labelcert.stats.frame import Sample

RISK = contract("selective_risk", error=0.1)


def measures(data, agreed=RISK, sample=None):
    rows = diagnostic("agreement", agreed, data.evidence, sample or data.everything)
    assert_fits("agreement", rows)
    return {row["measure"]: row for row in rows}


def patchy(seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(4, size=60, p=[0.5, 0.3, 0.1, 0.1])
    votes = noisy(rng, truth[:, None], np.full(4, 0.75), 4)
    machine = np.where(rng.random(60) < 0.1, MISSING, noisy(rng, truth, 0.8, 4))
    return machine, np.where(rng.random(votes.shape) < 0.4, MISSING, votes)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("agreed", "metric"),
    [
        (RISK, "nominal"),
        (contract("alt_test", scoring="rmse"), "interval"),
        (contract("ppi", score_range=[-1, 10]), "interval"),
    ],
)
def test_alpha_matches_the_krippendorff_package(seed, agreed, metric):
    machine, votes = patchy(seed)
    values = np.array([-1, 0.5, 2, 10, np.nan])
    row = measures(study(machine, votes, labels=("-1", "0.5", "2", "10")), agreed)["krippendorff_alpha"]
    assert row["metric"] == metric
    assert row["estimate"] == pytest.approx(krippendorff.alpha(values[votes].T, level_of_measurement=metric))


@pytest.mark.parametrize("seed", range(3))
def test_kappa_matches_scikit_learn(seed):
    machine, votes = patchy(seed)
    data = study(machine, votes)
    resolved = data.pool.human != MISSING
    expected = cohen_kappa_score(machine[resolved], data.pool.human[resolved])
    assert measures(data)["cohen_kappa"]["estimate"] == pytest.approx(expected)


def test_disagreement_is_the_share_of_differing_pairs_per_item():
    data = study([0] * 4, [[0, 0, 1], [0, 1, MISSING], [2, 2, 2], [1, MISSING, MISSING]])
    assert measures(data)["pairwise_disagreement"]["estimate"] == pytest.approx((2 / 3 + 1 + 0) / 3)


def test_one_label_value_leaves_alpha_and_kappa_undefined():
    rows = measures(study([1] * 10, [[1, 1, 1]] * 10))
    for name in ("krippendorff_alpha", "cohen_kappa"):
        assert rows[name]["estimate"] is None and "same label" in rows[name]["reason"]
    assert rows["pairwise_disagreement"]["upper_bound"] > 0.2


def test_full_agreement_on_ten_items_has_an_interval_of_real_width():
    rows = measures(study([0, 1] * 5, [[0, 0], [1, 1]] * 5))
    for name in ("krippendorff_alpha", "cohen_kappa"):
        assert rows[name]["estimate"] == 1 and rows[name]["lower_bound"] < 0.6


def test_no_overlap_leaves_only_kappa():
    rows = measures(study([0, 1], [[0, MISSING], [MISSING, 1]]))
    assert "two people" in rows["krippendorff_alpha"]["reason"] and rows["pairwise_disagreement"]["estimate"] is None
    assert rows["cohen_kappa"]["estimate"] == 1


def test_answers_outside_the_sample_are_not_used():
    rows = measures(study(*patchy(0)), sample=Sample())
    assert all(row["estimate"] is None and row["reason"] for row in rows.values())


def test_text_answers_on_a_numeric_scale_get_a_reason():
    rows = measures(study([0], [[0, 1]], labels=("1", "good")), contract("alt_test", scoring="rmse"))
    assert "'good'" in rows["krippendorff_alpha"]["reason"]


def test_intervals_widen_with_the_confidence():
    data = study(*patchy(1))
    widths = [
        [row["upper_bound"] - row["lower_bound"] for row in measures(data, contract("ppi", confidence=c)).values()]
        for c in (0.8, 0.9, 0.99)
    ]
    assert (np.diff(widths, axis=0) > 0).all()


def test_the_note_needs_disagreement_clearly_above_the_target():
    def note(differing, agreed=RISK):
        data = study([0] * 100, [[0, 1]] * differing + [[0, 0]] * (100 - differing))
        return " ".join(agreed.notes(data.evidence, data.everything))

    assert "30%" in note(30) and "alt_test" in note(30)
    assert not note(11) and not note(30, contract("ppi"))
