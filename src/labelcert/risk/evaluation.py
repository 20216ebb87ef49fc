"""One selective-risk contract on one frame: test, plan and report."""

from dataclasses import replace

import numpy as np

from labelcert.contract import Contract
from labelcert.frame import Cells, Pool
from labelcert.outcome import Terms
from labelcert.risk import certificate, planner
from labelcert.risk.certificate import RiskOutcome
from labelcert.risk.curve import error_rates
from labelcert.risk.design import design_for
from labelcert.risk.ladder import walks_of
from labelcert.risk.precedent import Precedent
from labelcert.risk.prospects import prospects_of
from labelcert.risk.sample import stratified_sample, uniform_sample
from labelcert.risk.sequential import run_sequential
from labelcert.risk.split import run_split
from labelcert.risk.violation import challenges


def evaluate(
    contract: Contract,
    cells: Cells,
    pool: Pool,
    terms: Terms,
    *,
    anchor: Precedent | None = None,
    previous: Precedent | None = None,
) -> RiskOutcome:
    """The contract's state on this frame."""
    walks = walks_of(contract, cells, pool, terms)
    if not walks:
        return RiskOutcome("infeasible", "The model gave no label in this frame, so there is nothing to keep.")
    level = terms.level / len(walks)
    rows = np.sort(np.concatenate([walk.rows for walk in walks]))
    forecast = []
    if contract.is_sequential:
        designs = [design_for(walk, contract.error, level) for walk in walks]
        verdicts = [run_sequential(walk, design) for walk, design in zip(walks, designs, strict=True)]
        prospects = [
            prospects_of(v, d, error_rates(v.walk, contract.error), 4 * terms.sample_size)
            for v, d in zip(verdicts, designs, strict=True)
        ]
        budgets = planner.share_budget(prospects, terms.budget_left)
        keys = [planner.urgency(p, planner.plan(p, b)) for p, b in zip(prospects, budgets, strict=True)]
        wants = planner.in_order([walk.rows for walk in walks], keys) if pool.closed[rows].any() else rows
        cheapest = float(np.median(np.min([p.cost.min(axis=0) for p in prospects], axis=0)))
        needed = int(cheapest) + 1 if np.isfinite(cheapest) else None
        sample = stratified_sample(cells, pool, walks)
        for more in (100, 200, 400, 800, 1600) if terms.forecast else ():
            kept = sum(p.kept_items + p.gain(np.array([more])).mean() for p in prospects)
            forecast.append(
                {"further_answers": more, "error": contract.error, "expected_coverage": float(kept / cells.size)}
            )
    else:
        rows = rows[: terms.sample_size]
        wants = rows[~pool.closed[rows]]
        needed = min(terms.sample_size, sum(w.ladder.size for w in walks)) - len(rows) + len(wants)
        verdicts = [run_split(w, np.isin(w.rows, rows) & (not needed), contract.error, level) for w in walks]
        needed = needed or terms.sample_size
        sample = uniform_sample(cells, rows)
    answers = sum(int(verdict.used.sum()) for verdict in verdicts)
    broken = [c for c in challenges(walks, previous, contract.error, 1 - contract.confidence) if c.is_violated]
    tables = {"thresholds": certificate.threshold_rows(cells, verdicts, is_void=bool(broken)), "forecast": forecast}
    if broken:
        outcome = RiskOutcome("violated", certificate.violation_reason(contract, cells, terms, broken[0]))
    elif any(verdict.passed.any() for verdict in verdicts):
        outcome = replace(certificate.certify(contract, cells, terms, verdicts, answers), wants=wants, reason="Met.")
    elif needed is None and not len(wants):
        outcome = RiskOutcome("infeasible", certificate.infeasible_reason(contract, verdicts))
    else:
        outcome = RiskOutcome("insufficient", "Have the queue answered.", labels_needed=needed, wants=wants)
    if contract.is_external:
        outcome = replace(outcome, wants=rows[:0])
    return replace(outcome, labels_used=answers, sample=sample, tables=tables)
