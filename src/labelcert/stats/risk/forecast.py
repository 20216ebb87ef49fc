"""The coverage that further answers should buy."""

import numpy as np

from labelcert.stats.frame import Floats, Ints
from labelcert.stats.risk.design import design_for
from labelcert.stats.risk.ordered_sample import OrderedSample
from labelcert.stats.risk.planner import share_budget
from labelcert.stats.risk.previous import PreviousCertificate
from labelcert.stats.risk.prospects import prospects_of
from labelcert.stats.risk.sequential import run_sequential
from labelcert.stats.risk.spending import Spending


def sequential_items(
    samples: list[OrderedSample],
    budgets: Ints,
    error: float,
    level: float,
    spending: Spending,
    previous: PreviousCertificate | None,
) -> Floats:
    """For each budget of further answers: how many items the sequential method should then certify."""
    covered, prospects = np.zeros(len(budgets)), []
    for sample in samples:
        if not sample.grid.is_planned and not sample.closed.any():
            continue
        design = design_for(sample.grid, error, level, spending, previous)
        result = run_sequential(sample, design)
        if design.is_testable and sample.grid.is_planned:
            prospects.append(prospects_of(sample, result, design))
        else:
            covered += result.covered_items
    shares = np.array([share_budget(prospects, budget) for budget in budgets]).T if prospects else ()
    for each, share in zip(prospects, shares, strict=True):
        grid = each.sample.grid
        covered += np.interp(each.kept_items + each.gain(share), np.r_[0, grid.items], np.r_[0, grid.covered])
    return covered
