"""MAPIE's Learn-then-Test. The share of kept labels that are right is the precision of the decision to keep them."""

import warnings
from functools import partial

import numpy as np
from mapie.risk_control import BinaryClassificationController, FWERFixedSequenceTesting

from benchmarks.peers import LEVEL
from benchmarks.peers.learn_then_test import Grid, Start, by_coverage, by_sample_size
from labelcert.stats.frame import Bools, Ints


def certify(
    procedure: str | FWERFixedSequenceTesting, start: Start, grid: Grid, wrong: Bools, error: float, sample: Ints
) -> float:
    """The most coverage among the thresholds that MAPIE finds valid on a uniform sample."""
    scores = 1 - grid.coverage
    controller = BinaryClassificationController(
        lambda items: np.column_stack([1 - scores[grid.band[items]], scores[grid.band[items]]]),
        "precision",
        1 - error,
        confidence_level=1 - LEVEL,
        list_predict_params=scores[start(grid, sample, error) :],
        fwer_method=procedure,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # one for each sample that certifies nothing
        controller.calibrate(sample, ~wrong[sample])
    return 1 - float(min(controller.valid_predict_params, default=1))


SETTINGS = {
    "Bonferroni-Holm": partial(certify, "bonferroni_holm", partial(by_sample_size, 1)),
    "fixed sequence, 3 starts": partial(certify, FWERFixedSequenceTesting(3), partial(by_sample_size, 2)),
    **{
        f"fixed sequence, start at {multiple} × a flawless sample": partial(
            certify, "fixed_sequence", partial(by_sample_size, multiple)
        )
        for multiple in (3, 4, 6)
    },
    "fixed sequence, start at coverage 0.3": partial(certify, "fixed_sequence", partial(by_coverage, 0.3)),
}
