"""BARGAIN_A, with the machine as its proxy and people as its oracle."""

import importlib
import sys
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from unittest import mock

import numpy as np

from benchmarks.peers import LEVEL
from labelcert.stats.frame import Bools, Floats, Ints

SETTINGS = {f"M = {thresholds}": thresholds for thresholds in (20, 50, 100, 200)}
"""How many thresholds it tries. Its default is 20, and it gains nothing beyond 200."""


@dataclass(frozen=True, eq=False)
class _Labels:
    """Both of BARGAIN's models, on arrays. A record is an item's index, and an output is whether the machine erred."""

    confidence: Floats
    wrong: Bools

    def reset(self) -> None:
        pass

    def get_preds_and_scores(self, indices: Ints, items: Ints) -> tuple[Bools, Floats]:
        return np.zeros(len(items), dtype=bool), self.confidence[items]

    def is_answer_correct(self, indices: Ints, items: Ints, outputs: Bools) -> Bools:
        return ~self.wrong[items]

    def get_pred(self, items: Ints, indices: Ints) -> Bools:
        return self.wrong[items]


@cache
def _package() -> ModuleType:
    sys.modules.setdefault("openai", mock.Mock())  # only its OpenAI models need it
    return importlib.import_module("BARGAIN")


def left_to_the_machine(confidence: Floats, wrong: Bools, error: float, thresholds: int, seed: int) -> Ints:
    """The items that no person sees."""
    items, labels = np.random.default_rng(seed).permutation(len(wrong)), _Labels(confidence, wrong)
    cascade = _package().BARGAIN_A(labels, labels, 1 - error, LEVEL, M=thresholds, verbose=False, seed=seed)
    with np.errstate(divide="ignore"):
        _, answered = cascade.process(items, return_oracle_usage=True)
    return items[~np.array(answered)]
