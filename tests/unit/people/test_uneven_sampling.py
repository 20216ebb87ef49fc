"""Agreement and calibration from samples that take doubtful items far more often than sure ones."""

from dataclasses import replace
from functools import cache

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score
from unit.people.studies import contract, diagnostic, noisy, study

from labelcert.contracts.outcome import Evidence
from labelcert.stats.frame import NO_LABEL, Answers, Sample

SIZE, RUNS = 30_000, 300
ASKED = np.array([150, 100, 200])
ANSWERED = np.array([1.0, 0.8, 0.5])
"""The share of each stratum's requests that are closed."""


@cache
def simulate(overconfidence):
    """The frame's true measures, and their rows in each run."""
    rng = np.random.default_rng(0)
    ease = 1 - 0.6 * rng.beta(1, 3, SIZE)
    truth = rng.choice(3, SIZE, p=[0.6, 0.3, 0.1])
    votes = noisy(rng, truth[:, None], np.tile(ease[:, None], 2))
    machine, stated = noisy(rng, votes[:, 0], ease - overconfidence), ease
    frame = study(machine, votes, confidence=stated, frame_times=1)
    right = machine == votes[:, 0]
    true = {
        "krippendorff_alpha": krippendorff.alpha(votes.T, level_of_measurement="nominal"),
        "cohen_kappa": cohen_kappa_score(machine, votes[:, 0]),
        "pairwise_disagreement": np.mean(votes[:, 0] != votes[:, 1]),
        "expected_calibration_error": overconfidence,
        "auroc": roc_auc_score(right, stated),
    }
    strata = [np.flatnonzero(np.digitize(-stated, np.quantile(-stated, [0.6, 0.9])) == index) for index in range(3)]
    stratum = np.repeat(np.arange(3), ASKED)
    closed = np.concatenate([np.arange(n) < n * share for n, share in zip(ASKED, ANSWERED, strict=True)])
    probability = (ASKED / [len(items) for items in strata])[stratum]
    sample = Sample(np.arange(len(stratum)), stratum, probability)
    row, agreed, runs = np.repeat(np.flatnonzero(closed), 2), contract("ppi"), []
    for _ in range(RUNS):
        items = np.concatenate([rng.choice(each, n, replace=False) for each, n in zip(strata, ASKED, strict=True)])
        pool = replace(frame.pool.take(items), human=np.where(closed, votes[items, 0], NO_LABEL), closed=closed)
        answers = Answers(row, np.resize(["a", "b"], len(row)), np.full(len(row), None), votes[items[closed]].ravel())
        evidence = Evidence(frame.cells, pool, answers)
        rows = diagnostic("agreement", agreed, evidence, sample) + diagnostic("calibration", agreed, evidence, sample)
        runs.append({each["measure"]: each for each in rows})
    return true, runs


def bias_and_coverage(measure, overconfidence):
    true, runs = simulate(overconfidence)
    estimate, lower, upper = (
        np.array([run[measure][key] for run in runs]) for key in ("estimate", "lower_bound", "upper_bound")
    )
    return estimate.mean() - true[measure], np.mean((lower <= true[measure]) & (true[measure] <= upper))


@pytest.mark.parametrize(
    "measure", ["krippendorff_alpha", "cohen_kappa", "pairwise_disagreement", "expected_calibration_error", "auroc"]
)
def test_weighted_measures_are_unbiased_and_covered(measure):
    bias, coverage = bias_and_coverage(measure, 0.15)
    assert abs(bias) < 0.007
    assert coverage >= 0.88


def test_a_calibrated_model_shows_little_calibration_error():
    """The plain sum of gaps is about 0.03 here."""
    bias, coverage = bias_and_coverage("expected_calibration_error", 0)
    assert bias < 0.016
    assert coverage >= 0.88
