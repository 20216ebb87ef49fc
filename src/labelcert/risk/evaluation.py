"""One selective-risk contract on one frame: test, plan and report."""

from dataclasses import replace

import numpy as np

from labelcert.contract import Contract
from labelcert.frame import Answered, Bools, Cells, Ints, Pool
from labelcert.outcome import Terms
from labelcert.risk import reasons
from labelcert.risk.certificate import RiskOutcome, answers_used, certify, threshold_rows
from labelcert.risk.design import design_for
from labelcert.risk.forecast import forecast_rows
from labelcert.risk.ladder import Walk, walks_of
from labelcert.risk.planner import advise, first_then
from labelcert.risk.precedent import Precedent
from labelcert.risk.sample import stratified_sample, uniform_sample
from labelcert.risk.sequential import run_sequential
from labelcert.risk.split import advise_after_split, planned_rows, run_split
from labelcert.risk.verdict import Advice, Verdict
from labelcert.risk.violation import Challenge, challenges


def evaluate(
    contract: Contract,
    cells: Cells,
    pool: Pool,
    terms: Terms,
    *,
    anchor: Precedent | None = None,
    previous: Precedent | None = None,
    answered: Answered | None = None,
    awaited: Bools | None = None,
) -> RiskOutcome:
    """The contract's state on this frame.

    `anchor` steers the sequential test, so it must be fixed before the frame's first answer is read. `previous` is the
    earlier period's certificate as it stands now, and can only make the contract `violated`. `answered`
    can only make the test stricter.
    """
    walks = walks_of(contract, cells, pool, terms, answered)
    if not walks:
        return RiskOutcome("infeasible", reasons.NO_LABELS)
    if anchor:
        anchor = Precedent(tuple(kept for kept in anchor.kept if kept.threshold in (*cells.cuts, -np.inf)))
    if contract.is_sequential:
        designs = [design_for(walk.ladder, contract.error, terms.level / len(walks), anchor) for walk in walks]
        verdicts = [run_sequential(walk, design) for walk, design in zip(walks, designs, strict=True)]
        advice = advise(verdicts, designs, terms, np.zeros(len(pool), bool) if awaited is None else awaited)
        rows = planned_rows(walks, len(pool))
        sample = uniform_sample(walks, rows) if contract.is_external else stratified_sample(cells, pool, walks)
    else:
        rows = planned_rows(walks, terms.sample_size)
        verdicts, advice = _split(contract, walks, rows, pool, terms)
        sample = uniform_sample(walks, rows)

    tests = challenges(verdicts, previous, contract.error, 1 - contract.confidence)
    if contract.is_sequential:
        advice = _with_challenges(advice, tests)
    outcome = _outcome(contract, cells, terms, verdicts, advice, [test for test in tests if test.is_violated])
    tables = {"thresholds": threshold_rows(cells, verdicts, is_void=outcome.status == "violated")}
    if terms.forecast and outcome.status != "violated":
        tables["forecast"] = forecast_rows(contract, walks, terms, anchor, cells.size)
    is_rejected = outcome.status in ("violated", "infeasible")  # those rest on every answer, past open requests too
    return replace(
        outcome,
        labels_used=sum(int(walk.resolved.sum()) for walk in walks) if is_rejected else answers_used(verdicts),
        wants=outcome.wants[:0] if contract.is_external else outcome.wants,
        sample=sample,
        tables=tables,
    )


def _split(contract: Contract, walks: list[Walk], rows: Ints, pool: Pool, terms: Terms) -> tuple[list[Verdict], Advice]:
    """Nothing is tested, and no answer counts as used, until every row of the checkpoint is closed."""
    missing = min(terms.sample_size, sum(walk.ladder.size for walk in walks)) - int(pool.closed[rows].sum())
    end = 0 if missing else rows[-1] + 1
    verdicts = [run_split(walk, walk.rows < end, contract.error, terms.level / len(walks)) for walk in walks]
    if missing or any(verdict.passed.any() for verdict in verdicts):
        return verdicts, Advice(rows[~pool.closed[rows]], missing)
    return verdicts, advise_after_split(walks, terms, contract.error)


def _with_challenges(advice: Advice, tests: list[Challenge]) -> Advice:
    wants = advice.wants
    for test in tests:
        wants = first_then(test.wants, wants) if test.is_suspect else first_then(wants, test.wants)
    return replace(advice, wants=wants)


def _outcome(
    contract: Contract, cells: Cells, terms: Terms, verdicts: list[Verdict], advice: Advice, broken: list[Challenge]
) -> RiskOutcome:
    walks = [verdict.walk for verdict in verdicts]
    if broken:
        return RiskOutcome("violated", reasons.violated(contract, cells, terms, broken[0]))
    if any(verdict.passed.any() for verdict in verdicts):
        return replace(
            certify(contract, cells, terms, verdicts, reasons.met(len(advice.wants) > 0)), wants=advice.wants
        )
    if advice.labels_needed is None and not len(advice.wants):
        return RiskOutcome("infeasible", reasons.infeasible(contract, walks, lacks_items=advice.lacks_items))
    reason = reasons.insufficient(contract, walks, advice.labels_needed)
    return RiskOutcome("insufficient", reason, labels_needed=advice.labels_needed, wants=advice.wants)
