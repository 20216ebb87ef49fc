"""External samples that are loaded a little at a time, with a build after each load."""

import numpy as np
import pytest
from scipy import stats

from labelcert import Study

SIZE = 4000
CONTRACTS = {
    # Error is just over 0.2; each annotator leads by just over the margin; the mean distance is just over 0.2.
    "sequential": {"kind": "selective_risk", "error": 0.2},
    "split": {"kind": "selective_risk", "error": 0.2, "method": "split"},
    "alt_test": {"kind": "alt_test", "margin": 0.2},
    "distributional": {"kind": "distributional", "max_distance": 0.2},
}


def passes(contract, errors, rng):
    """Whether any of the builds ends in `met`, and the level of each look. Three people always give the truth."""
    labels = np.where(np.arange(SIZE) < errors, "b", "a").tolist()
    predictions = {"item_id": range(SIZE), "source": ["llm"] * SIZE, "label": labels, "confidence": [1] * SIZE}
    study, looks, is_met = Study(predictions, [contract]), {}, False
    for load in rng.permutation(SIZE)[:390].reshape(-1, 30).tolist():
        people = [{"annotator_id": name, "label": "a", "is_blind": True} for name in "xyz"]
        study.add_answers([person | {"item_id": item} for item in load for person in people])
        (certificate,) = study.table("certificates")
        looks[certificate["look"]] = certificate["level"]
        is_met |= certificate["status"] == "met"
    return is_met, looks


@pytest.mark.parametrize("name", CONTRACTS)
@pytest.mark.slow
def test_many_loads_are_not_many_free_chances(name):
    contract = {"id": name, "sample": "external"} | CONTRACTS[name]
    runs = [passes(contract, 801, np.random.default_rng(seed)) for seed in range(100)]
    failures = sum(is_met for is_met, _ in runs)
    assert stats.binomtest(failures, 100, 0.1, alternative="greater").pvalue > 0.05
    assert max(len(looks) for _, looks in runs) == {"sequential": 1, "split": 4}.get(name, 13)
    assert all(sum(looks.values()) < 0.1 for _, looks in runs)
    assert passes(contract, 40, np.random.default_rng(0))[0], "a good model does pass"
