"""External samples that are loaded a little at a time, with a build after each load."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from labelcert.contract import parse_contract
from labelcert.engine.period import run_period
from labelcert.engine.settings import Settings
from labelcert.engine.slot import Slot
from labelcert.engine.trial import Trial
from labelcert.frame import Answers
from labelcert.simulation.population import Population

SIZE = 4000
CONTRACTS = {
    # Error is just over 0.2; each annotator leads by just over the margin; the mean distance is just over 0.2.
    "sequential": {"kind": "selective_risk", "error": 0.2},
    "split": {"kind": "selective_risk", "error": 0.2, "method": "split"},
    "alt_test": {"kind": "alt_test", "margin": 0.2},
    "distributional": {"kind": "distributional", "max_distance": 0.2},
}


def passes(contract, errors, rng):
    """Whether any of the builds ends in `met`, and the looks that they spend. Three people always give the truth."""
    machine = np.where(np.arange(SIZE) < errors, "b", "a")
    population = Population.of(machine, np.full(SIZE, "a"), np.ones(SIZE))
    pool, items = population.draw(rng, np.full(len(population.cells.items), 0.15))
    pool = population.answer(pool, items, np.ones(len(pool), bool))
    slot, looks, is_met = Slot(contract, "all", frame_id=1, test_key="test", sample_size=SIZE), [], False
    for loaded in range(30, 400, 30):
        row = np.repeat(np.arange(loaded), 3)
        answers = Answers(row, np.tile(np.array(list("xyz"), object), loaded), np.full(len(row), None), pool.human[row])
        trial = Trial(slot, population.cells, pool.take(np.arange(loaded)), answers)
        result = run_period([trial], Settings(), looks, [], {})
        looks += result.spent_looks
        is_met |= result.outcomes[trial].status == "met"
    return is_met, looks


@pytest.mark.parametrize("name", CONTRACTS)
def test_many_loads_are_not_many_free_chances(name):
    contract = replace(parse_contract({"id": name, "sample": "external"} | CONTRACTS[name]), source=("llm",))
    runs = [passes(contract, 801, np.random.default_rng(seed)) for seed in range(100)]
    failures = sum(is_met for is_met, _ in runs)
    assert stats.binomtest(failures, 100, 0.1, alternative="greater").pvalue > 0.05
    assert max(len(looks) for _, looks in runs) == {"sequential": 1, "split": 4}.get(name, 13)
    assert all(sum(look["level"] for look in looks) < 0.1 for _, looks in runs)
    assert passes(contract, 40, np.random.default_rng(0))[0], "a good model does pass"
