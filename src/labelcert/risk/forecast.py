"""What further answers should buy, at the contract's error target and at others near it."""

import numpy as np

from labelcert.contract import Contract
from labelcert.frame import Floats, Ints
from labelcert.outcome import Row, Terms
from labelcert.risk.design import design_for
from labelcert.risk.ladder import Walk
from labelcert.risk.planner import share_budget
from labelcert.risk.precedent import Precedent
from labelcert.risk.prospects import prospects_of
from labelcert.risk.sequential import run_sequential
from labelcert.risk.split import next_level, split_items

FURTHER_ANSWERS = np.array([100, 200, 400, 800, 1600])
TARGETS = (0.5, 1.0, 1.5, 2.0)
"""The error targets, as multiples of the contract's."""


def forecast_rows(
    contract: Contract, walks: list[Walk], terms: Terms, anchor: Precedent | None, size: int
) -> list[Row]:
    """The selective-risk rows of `labelcert_forecast`. Another target, or a later checkpoint, would be a new look."""
    walks = [walk.as_resolved() for walk in walks]
    answers = sum(int(walk.closed.sum()) for walk in walks)
    rows = []
    for multiple in TARGETS:
        error = contract.error if multiple == 1 else float(f"{multiple * contract.error:.6g}")
        if error >= 1:
            continue
        is_this_look = not answers or (multiple == 1 and (contract.is_sequential or answers < terms.sample_size))
        level = (terms.level if is_this_look else next_level(terms)) / len(walks)
        if contract.is_sequential:
            kept = _sequential_items(walks, FURTHER_ANSWERS, error, level, anchor)
        else:
            kept = split_items(walks, answers + FURTHER_ANSWERS, error, level).mean(axis=1)
        rows += [
            {"further_answers": further, "error": error, "expected_coverage": items / size}
            for further, items in zip(FURTHER_ANSWERS.tolist(), np.maximum.accumulate(kept).tolist(), strict=True)
        ]
    return rows


def _sequential_items(walks: list[Walk], budgets: Ints, error: float, level: float, anchor: Precedent | None) -> Floats:
    covered, prospects = np.zeros(len(budgets)), []
    for walk in walks:
        if not walk.ladder.is_pursued and not walk.closed.any():
            continue
        design = design_for(walk.ladder, error, level, anchor)
        verdict = run_sequential(walk, design)
        if design.is_testable and walk.ladder.is_pursued:
            prospects.append(prospects_of(walk, verdict, design))
        else:
            covered += verdict.covered_items
    shares = np.array([share_budget(prospects, budget) for budget in budgets]).T if prospects else ()
    for each, share in zip(prospects, shares, strict=True):
        ladder = each.walk.ladder
        covered += np.interp(each.kept_items + each.gain(share), np.r_[0, ladder.items], np.r_[0, ladder.covered])
    return covered
