"""The rows of labelcert_thresholds and labelcert_forecast. Both are computed from the whole pool."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.outcome import Evidence, Parameters, RecordedTest, Row
from labelcert.contracts.rows import as_rows, when_tested
from labelcert.contracts.selective_risk import dataset
from labelcert.contracts.selective_risk.certificate import shown_threshold
from labelcert.contracts.selective_risk.evaluation import previous_at_start, run_tests, samples_for
from labelcert.stats.levels import next_level
from labelcert.stats.risk.forecast import sequential_items
from labelcert.stats.risk.spending import Spending
from labelcert.stats.risk.split import split_items

if TYPE_CHECKING:
    from labelcert.contracts.selective_risk import SelectiveRisk

FURTHER_ANSWERS = np.array([100, 200, 400, 800, 1600])
"""The numbers of further answers that are forecast."""

TARGETS = (0.5, 1.0, 1.5, 2.0)
"""The error targets that are forecast, as multiples of the contract's."""


@when_tested
def threshold_rows(
    test: RecordedTest, contract: "SelectiveRisk", evidence: Evidence, parameters: Parameters
) -> list[Row]:
    """A row for each threshold. Under `per_class`, only the labels with a sampled item are listed."""
    if contract.scope == "dataset":
        return dataset.threshold_rows(contract, evidence, parameters, test.status)
    samples = samples_for(contract, evidence, parameters)
    if not samples:
        return []
    results, _ = run_tests(contract, samples, evidence, parameters)
    rows, cells, size, worst_cases = [], evidence.cells, evidence.cells.size, results
    if evidence.pool.missing.any():
        whole = replace(evidence, pool=replace(evidence.pool, missing=np.zeros_like(evidence.pool.missing)))
        worst_cases, _ = run_tests(contract, samples_for(contract, whole, parameters), whole, parameters)
    for result, worst_case in zip(results, worst_cases, strict=True):
        grid = result.sample.grid
        if grid.label is not None and not result.sample_size.any():
            continue
        columns = {
            "label": [grid.label] * len(grid),
            "threshold": [*grid.thresholds[:-1].tolist(), shown_threshold(cells, grid, len(grid) - 1)],
            "coverage": (grid.covered / size).tolist(),
            "n": result.sample_size.tolist(),
            "errors": result.errors.tolist(),
            "p_value": result.p_value.tolist(),
            "level": result.level.tolist(),
            "certified": (result.passed & (test.status == "met")).tolist(),
            "worst_case_p_value": worst_case.p_value.tolist(),
        }
        rows += as_rows(columns)
    return rows


@when_tested
def forecast_rows(
    test: RecordedTest, contract: "SelectiveRisk", evidence: Evidence, parameters: Parameters
) -> list[Row]:
    """The coverage that further answers should buy. Another target, or a later checkpoint, would be a new look."""
    if contract.scope == "dataset":
        return dataset.forecast_rows(contract, evidence, parameters)
    as_tested = samples_for(contract, evidence, parameters)
    samples = [sample.as_resolved() for sample in as_tested]
    if not samples or test.status == "violated":
        return []
    answers, size = sum(int(sample.closed.sum()) for sample in samples), evidence.cells.size
    previous, spending = previous_at_start(evidence, parameters), Spending.from_json(parameters.design)
    results, _ = run_tests(contract, as_tested, evidence, parameters)
    rows, now = [], sum(result.covered_items for result in results)
    for multiple in TARGETS:
        error = contract.error if multiple == 1 else float(f"{multiple * contract.error:.6g}")
        if error >= 1:
            continue
        is_this_look = not answers or (multiple == 1 and (contract.is_sequential or answers < parameters.sample_size))
        level = (parameters.level if is_this_look else next_level(parameters.level, parameters.look)) / len(samples)
        if contract.is_sequential:
            own = spending if multiple == 1 else Spending.planned(spending.size, error)
            kept = sequential_items(samples, FURTHER_ANSWERS, error, level, own, previous)
        else:
            kept = split_items(samples, answers + FURTHER_ANSWERS, error, level).mean(axis=1)
        rows += [
            {
                "further_answers": further,
                "error": error,
                "expected_coverage": items / size,
                "expected_saving": max(items - now, 0) - further if multiple == 1 and contract.span == 1 else None,
                "is_forecast": True,
            }
            for further, items in zip(FURTHER_ANSWERS.tolist(), np.maximum.accumulate(kept).tolist(), strict=True)
        ]
    return rows
