"""What a window adds to a selective-risk test: the check of its newest period."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.outcome import Evidence, Parameters
from labelcert.stats.frame import NO_LABEL, ORDER_SIZE, sampling_fraction
from labelcert.stats.risk.ordered_sample import passed_over
from labelcert.stats.risk.previous import PreviousCertificate
from labelcert.stats.risk.results import GridResult
from labelcert.stats.risk.spot_check import SpotCheck, spot_check

if TYPE_CHECKING:
    from labelcert.contracts.selective_risk import SelectiveRisk


def check_newest(
    contract: "SelectiveRisk",
    evidence: Evidence,
    parameters: Parameters,
    results: list[GridResult],
    previous: PreviousCertificate | None,
) -> SpotCheck:
    """The check of the period's own labels that this certificate or the previous one keeps. It wants pool rows."""
    assert evidence.is_earlier is not None
    cells, pool = evidence.cells, evidence.pool
    is_tested, is_kept = np.zeros((2, len(cells.items)), dtype=bool)
    for result in results:
        grid, before = result.sample.grid, previous.of(result.sample.grid.label) if previous else None
        is_tested[grid.cells] = ~evidence.is_earlier[grid.cells]
        is_kept[grid.cells] = grid.cell_index <= max(result.index, grid.index_of(before.threshold) if before else -1)
    is_kept &= is_tested
    fetched = sampling_fraction(parameters.sample_size, cells.items[is_tested].sum()) * ORDER_SIZE
    rows = np.flatnonzero(is_kept[pool.cell] & (pool.random_number < fetched) & ~passed_over(cells, pool))
    right = pool.human[rows] == cells.label[pool.cell[rows]]
    check = spot_check(
        right,
        ~right & (pool.human[rows] != NO_LABEL),
        pool.closed[rows],
        contract.error,
        1 - contract.confidence,
        is_suspect=bool(previous and previous.is_violated),
    )
    return replace(check, wants=rows[check.wants])
