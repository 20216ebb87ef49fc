"""Potato's own selective-risk contract, run on arrays."""

import functools
import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

import numpy as np

from benchmarks.peers import LEVEL
from labelcert.stats.frame import Bools, Floats

_CONTRACTS = "potato.labeling_engine.contracts"


class Potato:
    def __init__(self) -> None:
        if not (installed := importlib.util.find_spec("potato")):
            raise ModuleNotFoundError("Potato is not on PYTHONPATH; `make benchmark-labels` installs it")
        folder = Path(str(installed.origin)).parents[1]
        # Bare packages in place of Potato's own, whose imports would start its web application.
        parts = _CONTRACTS.split(".")
        for depth in range(1, len(parts) + 1):
            package = ModuleType(".".join(parts[:depth]))
            package.__path__ = [str(folder.joinpath(*parts[:depth]))]
            sys.modules[package.__name__] = package
        self._base, self._risk, helpers = (
            importlib.import_module(f"{_CONTRACTS}.{name}") for name in ("base", "selective_risk", "stats")
        )
        helpers.n_needed = functools.cache(helpers.n_needed)  # a pure function that takes most of the time

    def coverage(self, confidence: Floats, wrong: Bools, error: float, budgets: list[int], seed: int) -> Floats:
        """Certified coverage at each budget: as its only look, and as the best of a look at every budget so far."""
        rng, base = np.random.default_rng(seed), self._base
        sample = [
            base.CalItem(
                item_id=str(item),
                human=bool(wrong[item]),
                split=("dev", "cert")[rng.integers(2)],
                pi=budgets[-1] / len(wrong),
                tiers=[base.TierPred(value=False, conf=float(confidence[item]))],
            )
            for item in rng.choice(len(wrong), budgets[-1], replace=False)
        ]
        contract = self._risk.SelectiveRisk(SimpleNamespace(error=error, delta=LEVEL, per_class=False))

        def test(budget: int, look: int) -> tuple[float, bool]:
            result = contract.evaluate(base.CalibrationView("task", [False, True], ["model"], sample[:budget]), look)
            threshold = result.acceptance["model"]["*"]
            return 0.0 if threshold is None else float(np.mean(confidence >= threshold - 1e-9)), result.ran

        alone, in_turn, look = [test(budget, 1)[0] for budget in budgets], [], 1
        for budget in budgets:
            coverage, has_run = test(budget, look)
            in_turn.append(coverage)
            look += has_run
        return np.array([alone, np.maximum.accumulate(in_turn)])
