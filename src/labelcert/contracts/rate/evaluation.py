"""A rates contract's state on one frame."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.outcome import Evidence, Outcome, Parameters, RecordedTest
from labelcert.contracts.rate import wording
from labelcert.contracts.rate.design import named_design
from labelcert.contracts.rate.estimation import estimation_of
from labelcert.contracts.rate.labels import scale_of
from labelcert.contracts.rate.learning import summary
from labelcert.contracts.rate.width import Grown, grown_sample
from labelcert.errors import InputError
from labelcert.stats.frame import Pool, no_rows
from labelcert.stats.rates.means import MIN_REPORTED, progress
from labelcert.stats.rates.prevalence import Rates, estimate_rates
from labelcert.stats.rates.sampling import Drawn, draw

if TYPE_CHECKING:
    from labelcert.contracts.rate import Rate

MAX_ROWS = 1_000_000


def evaluate(contract: "Rate", evidence: Evidence, parameters: Parameters) -> Outcome:
    """The contract is met once every item of the design's sample is closed, and enough of them are resolved."""
    cells, pool = evidence.cells, evidence.pool
    if contract.is_first_stage(cells):
        sample = draw(contract.design_for(cells, parameters.sample_size), pool).sample
        return Outcome("insufficient", wording.first_stage(contract), sample=sample)
    scale = scale_of(contract, cells, pool)
    if len(cells.segments) * len(scale.names) > MAX_ROWS:
        raise InputError(
            f"contract '{contract.id}': {len(cells.segments):,} segments and {len(scale.names):,} labels make over "
            f"{MAX_ROWS:,} rates a period; give segment_by fewer or coarser columns"
        )
    if contract.is_external:
        _check_probabilities(contract, pool)
    design, strata = named_design(contract, cells, parameters.sample_size)
    if not design.cells.size:
        return Outcome("infeasible", wording.no_weight(contract))

    def rates(sample: Drawn) -> Rates:
        return estimate_rates(sample.responding(), scale, parameters.level)

    if contract.max_width:
        whole, too_wide, lacking = grown_sample(contract, design, pool, parameters.sample_size, rates)
    else:
        whole, too_wide, lacking = Grown(draw(design, pool, is_external=contract.is_external))
    drawn = whole.responding()
    state = progress(drawn, np.zeros_like(design.stratum))
    used, is_complete = int(state.used[0]), bool(state.is_met[0])
    is_met = is_complete and not too_wide
    open_rows = drawn.sample.rows[~drawn.closed]
    needed = max(len(open_rows), min(MIN_REPORTED, design.cells.size) - used, lacking)
    reason = wording.reason(contract, pool, drawn, is_met=is_complete)
    return Outcome(
        status="met" if is_met else "insufficient",
        reason=f"{wording.too_wide(contract, too_wide, lacking, parameters)} {reason}" if too_wide else reason,
        statement=wording.statement(contract, cells, whole, rates(whole), parameters) if is_met else None,
        labels_used=used,
        labels_needed=None if contract.is_external and not len(drawn.cell) else needed,
        wants=no_rows() if contract.is_external else open_rows,
        sample=whole.sample,
        strata=strata,
        summary=summary(drawn, pool.labels) if is_met else None,
    )


def over_window(contract: "Rate", test: RecordedTest, outcome: Outcome) -> Outcome:
    """The rate is met once the sample of every period in the window is complete."""
    if stale := next((each.period for each in test.window if each.is_stale), None):
        return replace(outcome, status="stale", reason=wording.stale_window(stale), labels_needed=None)
    found = estimation_of(test)
    if not found or not found.parts or not test.parameters or len(found.periods) < 2:
        return outcome
    (_, overall), *_ = found.parts
    used = int(overall.progress.used[0])
    if found.open_periods or not overall.progress.is_met[0]:
        reason = (
            wording.open_window(contract, found.open_periods) if outcome.status != "insufficient" else outcome.reason
        )
        needed = max(int((~found.drawn.closed).sum()), MIN_REPORTED - used, 1)
        return replace(outcome, status="insufficient", reason=reason, labels_used=used, labels_needed=needed)
    parameters = replace(test.parameters, subject=str(test.source), periods=found.periods)
    return replace(
        outcome,
        status="met",
        reason=wording.reason(contract, found.evidence.pool, found.drawn, is_met=True),
        statement=wording.statement(contract, found.evidence.cells, found.whole, overall, parameters),
        labels_used=used,
        labels_needed=0,
    )


def _check_probabilities(contract: "Rate", pool: Pool) -> None:
    stated = pool.inclusion_probability
    if np.isnan(stated).all():
        return
    for row in np.flatnonzero(~((stated > 0) & (stated <= 1)))[:1]:
        raise InputError(
            f"contract '{contract.id}': the inclusion_probability of item '{pool.item_id[row]}' is "
            f"{'NULL' if np.isnan(stated[row]) else stated[row]}; give every answer one above 0 and at most 1, "
            "or give none"
        )
