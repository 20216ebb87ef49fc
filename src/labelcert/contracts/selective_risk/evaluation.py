"""One selective-risk contract on one frame: test, plan and report."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.outcome import Evidence, Outcome, Parameters
from labelcert.contracts.selective_risk import reasons, window
from labelcert.contracts.selective_risk.certificate import answers_used, certify
from labelcert.stats.frame import Ints, Sample, no_rows
from labelcert.stats.levels import next_level
from labelcert.stats.risk.design import SequentialDesign, design_for
from labelcert.stats.risk.ordered_sample import OrderedSample, ordered_samples, passed_over
from labelcert.stats.risk.planner import advise, first_then
from labelcert.stats.risk.previous import PreviousCertificate
from labelcert.stats.risk.results import Advice, GridResult
from labelcert.stats.risk.sample import Stratum, stratified_sample, uniform_sample
from labelcert.stats.risk.sequential import run_sequential
from labelcert.stats.risk.spending import Spending
from labelcert.stats.risk.split import advise_after_split, planned_rows, run_split
from labelcert.stats.risk.violation import ViolationTest, violation_tests

if TYPE_CHECKING:
    from labelcert.contracts.selective_risk import SelectiveRisk


def evaluate(contract: "SelectiveRisk", evidence: Evidence, parameters: Parameters) -> Outcome:
    """`parameters.previous` can only make the contract `violated`, and `evidence.answered` only makes it stricter."""
    samples = samples_for(contract, evidence, parameters)
    if not samples:
        return Outcome("infeasible", reasons.NO_LABELS)
    results, designs = run_tests(contract, samples, evidence, parameters)
    previous = PreviousCertificate.from_json(parameters.previous) if parameters.previous else None
    tests, check, allowed = list[ViolationTest](), None, _answers_allowed(evidence, parameters, results)
    if evidence.is_earlier is None:
        tests = violation_tests(results, previous, contract.error, 1 - contract.confidence)
    else:
        check = window.check_newest(contract, evidence, parameters, results, previous)
    if contract.is_sequential:
        advice = _sequential_advice(results, designs, evidence, replace(parameters, budget_left=allowed))
        advice = _with_violation_requests(advice, tests)
    else:
        advice = _split_advice(results, contract.error, evidence, parameters)

    is_unanswered = not any(sample.closed.any() for sample in samples)
    if broken := [test for test in tests if test.is_violated]:
        outcome = Outcome("violated", reasons.violated(contract, evidence.cells, parameters, broken[0]))
    elif check and check.is_violated:
        carried = replace(previous or PreviousCertificate(()), is_violated=True).to_json()
        outcome = Outcome("violated", reasons.newest_violated(contract, parameters, check), summary=carried)
    elif any(result.passed.any() for result in results):
        if check and len(check.wants):
            outcome = Outcome("insufficient", reasons.unchecked(check), labels_needed=len(check.wants))
        else:
            missing = int(passed_over(evidence.cells, evidence.pool).sum())
            saving = None if check else advice.saving  # a window's forecast counts other periods' items too
            reason = reasons.KEEP + reasons.worth_more(contract, saving, parameters)
            outcome = certify(contract, evidence.cells, parameters, results, reason, missing)
    elif advice.labels_needed is None and not len(advice.wants):
        outcome = Outcome("infeasible", reasons.infeasible(contract, samples, lacks_items=advice.lacks_items))
    else:
        reason = reasons.insufficient(contract, samples, advice.labels_needed, is_unanswered=is_unanswered)
        outcome = Outcome("insufficient", reason, labels_needed=advice.labels_needed)

    # A rejection rests on every answer, even those that come after an open request.
    is_rejected = outcome.status in ("violated", "infeasible")
    drawn, strata = _sample(contract, samples, evidence, parameters)
    wants = first_then(check.wants, advice.wants) if check else advice.wants
    return replace(
        outcome,
        labels_used=sum(int(sample.resolved.sum()) for sample in samples) if is_rejected else answers_used(results),
        is_guess=contract.is_sequential and is_unanswered,
        wants=no_rows() if is_rejected or contract.is_external else wants,
        max_requests=max(allowed, len(check.wants) if check else 0, *(len(t.wants) for t in tests if t.is_suspect)),
        sample=drawn,
        strata=strata,
    )


def samples_for(contract: "SelectiveRisk", evidence: Evidence, parameters: Parameters) -> list[OrderedSample]:
    cells, pool = evidence.cells, evidence.pool
    grids = contract.grids(cells, parameters.sample_size)
    return ordered_samples(grids, cells, pool, contract.error, evidence.answered, is_external=contract.is_external)


def previous_at_start(evidence: Evidence, parameters: Parameters) -> PreviousCertificate | None:
    """The previous certificate that may steer the test, without any threshold that is not a cut of this frame.

    None may steer a window, which holds the items that it rests on.
    """
    if not parameters.previous_at_start or evidence.is_earlier is not None:
        return None
    cells, certified = evidence.cells, PreviousCertificate.from_json(parameters.previous_at_start).kept
    return PreviousCertificate(tuple(kept for kept in certified if kept.threshold in (*cells.cuts, -np.inf)))


def run_tests(
    contract: "SelectiveRisk", samples: list[OrderedSample], evidence: Evidence, parameters: Parameters
) -> tuple[list[GridResult], list[SequentialDesign]]:
    """Test each grid at an equal part of the level. Only the sequential method has designs."""
    level = parameters.level / len(samples)
    if contract.is_sequential:
        previous, spending = previous_at_start(evidence, parameters), Spending.from_json(parameters.design)
        designs = [design_for(sample.grid, contract.error, level, spending, previous) for sample in samples]
        return [run_sequential(sample, design) for sample, design in zip(samples, designs, strict=True)], designs
    # Nothing is tested, and no answer counts as used, until every row of the checkpoint is closed.
    rows, missing = _checkpoint(samples, evidence, parameters)
    end = 0 if missing else rows[-1] + 1
    return [run_split(sample, sample.rows < end, contract.error, level) for sample in samples], []


def _answers_allowed(evidence: Evidence, parameters: Parameters, results: list[GridResult]) -> int:
    """The top-up. The whole budget is open only to a test that fails with that and the earlier periods' requests in."""
    is_waiting = evidence.asked_earlier is not None and evidence.asked_earlier.any()
    is_short = not (parameters.top_up or is_waiting or any(result.passed.any() for result in results))
    return parameters.budget_left if is_short or parameters.top_up is None else parameters.top_up


def _checkpoint(samples: list[OrderedSample], evidence: Evidence, parameters: Parameters) -> tuple[Ints, int]:
    """The pool rows of the split method's sample, and how many of its items are not closed."""
    rows = planned_rows(samples, parameters.sample_size)
    size = min(parameters.sample_size, sum(sample.grid.size for sample in samples))
    return rows, size - int(evidence.pool.closed[rows].sum())


def _split_advice(results: list[GridResult], error: float, evidence: Evidence, parameters: Parameters) -> Advice:
    samples = [result.sample for result in results]
    rows, missing = _checkpoint(samples, evidence, parameters)
    if missing or any(result.passed.any() for result in results):
        return Advice(rows[~evidence.pool.closed[rows]], missing)
    level = next_level(parameters.level, parameters.look) / len(samples)
    return advise_after_split(samples, parameters.sample_size, error, level)


def _sequential_advice(
    results: list[GridResult], designs: list[SequentialDesign], evidence: Evidence, parameters: Parameters
) -> Advice:
    return advise(
        results,
        designs,
        np.zeros(len(evidence.pool), bool) if evidence.awaited is None else evidence.awaited,
        sample_size=parameters.sample_size,
        budget_left=parameters.budget_left,
        queue_size=parameters.queue_size,
    )


def _with_violation_requests(advice: Advice, tests: list[ViolationTest]) -> Advice:
    wants = advice.wants
    for test in tests:
        wants = first_then(test.wants, wants) if test.is_suspect else first_then(wants, test.wants)
    return replace(advice, wants=wants)


def _sample(
    contract: "SelectiveRisk", samples: list[OrderedSample], evidence: Evidence, parameters: Parameters
) -> tuple[Sample, tuple[str, ...]]:
    """The sample, and the names of its strata. Of a window's sample, a period lists its own items."""
    if contract.is_sequential and not contract.is_external:
        drawn, strata = stratified_sample(evidence.cells, evidence.pool, samples)
        if evidence.is_earlier is not None:
            drawn = drawn.take(~evidence.is_earlier[evidence.pool.cell[drawn.rows]])
        others = "other labels" if any(stratum.label is not None for stratum in strata) else None
        return drawn, tuple(_stratum_name(stratum, others) for stratum in strata)
    rows = planned_rows(samples, len(evidence.pool) if contract.is_sequential else parameters.sample_size)
    return uniform_sample(samples, rows), ("all",) if len(rows) else ()


def _stratum_name(stratum: Stratum, others: str | None) -> str:
    ends = [f"{word} {cut!r}" for word, cut in (("from", stratum.low), ("below", stratum.high)) if cut is not None]
    confidence = "confidence " + " to ".join(ends) if ends else "any confidence"
    label = others if stratum.label is None else stratum.label
    return confidence if label is None else f"{label}, {confidence}"
