"""The outcome of a test that passed, with its statement."""

from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.outcome import Meaning, Outcome, Parameters
from labelcert.stats.frame import Cells
from labelcert.stats.risk.previous import CertifiedThreshold, PreviousCertificate
from labelcert.stats.risk.results import GridResult
from labelcert.stats.risk.thresholds import ThresholdGrid
from labelcert.words import counted, in_periods, percent

if TYPE_CHECKING:
    from labelcert.contracts.selective_risk import SelectiveRisk

MAX_LABELS_NAMED = 5
"""A statement lists the thresholds of at most this many labels, so that it stays one readable sentence."""

WITHOUT_KNOWN = " with no earlier answer"
NOT_EACH_PERIOD = " That holds for those periods together: a single one may have more errors."


def certify(
    contract: "SelectiveRisk",
    cells: Cells,
    parameters: Parameters,
    results: list[GridResult],
    reason: str,
    missing: int,
) -> Outcome:
    """The certificate of the grids that passed."""
    passed = [result for result in results if result.passed.any()]
    kept = tuple(_kept(result) for result in passed)
    tested, covered = sum(each.kept_items for each in passed), sum(each.covered_items for each in passed)
    shown = {each.sample.grid.label: shown_threshold(cells, each.sample.grid, each.index) for each in passed}
    statement = (
        f"Of the {counted(tested, 'item')}{WITHOUT_KNOWN * (tested < covered)} that {parameters.subject} labelled"
        f"{scope(shown)}{in_periods(parameters.periods)}, "
        f"at most {percent(contract.error)}{' under each label' if contract.per_class else ''} carry a label that the "
        f"annotators would not give, with {percent(contract.confidence)} confidence "
        f"({counted(answers_used(results), 'blind answer')}, look {parameters.look})."
        f"{NOT_EACH_PERIOD * (len(parameters.periods) > 1)}{contract.missing_assumption(missing)}"
    )
    thresholds, summary = {each.label: each.threshold for each in kept}, PreviousCertificate(kept).to_json()
    return Outcome(
        "met",
        reason,
        statement,
        labels_needed=0,
        missing=missing,
        kept=thresholds,
        threshold=shown.get(None),
        summary=summary,
    )


def meaning(contract: "SelectiveRisk") -> Meaning:
    error, part = percent(contract.error), "one segment" if contract.per_class else "one label, one segment"
    finding = (
        f"At most {error} of the machine labels that are kept are wrong{', under each label' * contract.per_class}"
    )
    if contract.scope == "dataset":
        finding = f"Once people have labelled the items left to review, at most {error} of all the labels are wrong"
    limits = [
        f"It is not a promise for {part} or any other part of the items: there, more than {error} may be wrong.",
        f"A sample can mislead: the chance of a false promise is at most {percent(1 - contract.confidence)}.",
    ]
    return Meaning(f"{finding}, with {percent(contract.confidence)} confidence.", limits)


def _kept(result: GridResult) -> CertifiedThreshold:
    grid, index = result.sample.grid, result.index
    return CertifiedThreshold(
        grid.label, float(grid.thresholds[index]), int(result.sample_size[index]), int(result.errors[index])
    )


def answers_used(results: list[GridResult]) -> int:
    return sum(int(result.used.sum()) for result in results)


def shown_threshold(cells: Cells, grid: ThresholdGrid, index: int) -> float | None:
    """The threshold as users see it. For the one that keeps every item, that is the least confidence, or None."""
    value = grid.thresholds[index]
    least = cells.lowest[grid.cells].min() if value == -np.inf else value
    return float(least) if np.isfinite(least) else None


def scope(shown: dict[str | None, float | None]) -> str:
    """The words that follow `labelled` in a statement, for thresholds by machine label."""
    if len(shown) > MAX_LABELS_NAMED:
        return f" with one of {len(shown):,} labels at or above that label's certified threshold"
    return " or".join(
        ("" if label is None else f" '{label}'")
        + ("" if value is None else f" with confidence of at least {repr(value).removesuffix('.0')}")
        for label, value in shown.items()
    )
