"""A rates contract's state on one frame."""

from dataclasses import dataclass

import numpy as np

from labelcert.contract import Contract
from labelcert.errors import InputError
from labelcert.frame import Cells, Pool
from labelcert.outcome import Outcome, Row, Terms
from labelcert.rates import wording
from labelcert.rates.arrays import total
from labelcert.rates.comparison import estimate_rows
from labelcert.rates.design import design_for
from labelcert.rates.forecast import forecast_rows
from labelcert.rates.means import MIN_REPORTED
from labelcert.rates.precision_recall import precision_recall_rows
from labelcert.rates.prevalence import (
    OVERALL,
    Rates,
    overall_rates,
    prevalence_row,
    prevalence_rows,
    segment_name,
    segment_rates,
)
from labelcert.rates.sampling import draw
from labelcert.rates.scale import Scale, scale_of

MAX_ROWS = 1_000_000


@dataclass(frozen=True, eq=False)
class RateOutcome(Outcome):
    rates: tuple[Rates, ...] = ()
    """The overall rates, then the segments', as `changes` needs them."""


def evaluate(contract: Contract, cells: Cells, pool: Pool, terms: Terms) -> RateOutcome:
    """Estimate every label's rate from the design's items in the pool."""
    scale = scale_of(contract, cells, pool)
    if len(cells.segments) * len(scale.names) > MAX_ROWS:
        raise InputError(
            f"contract '{contract.id}': {len(cells.segments):,} segments and {len(scale.names):,} labels make over "
            f"{MAX_ROWS:,} rates a period; give segment_by fewer or coarser columns"
        )
    design = design_for(contract, cells, terms.sample_size)
    drawn = draw(contract, design, pool)
    tables: dict[str, list[Row]] = {"prevalence": [], "estimates": [], "precision_recall": []}
    if terms.forecast:
        tables["forecast"] = []
    if not design.cells.size:
        tables["prevalence"] = [prevalence_row(OVERALL, label, 0) for label in scale.names]
        return RateOutcome("infeasible", wording.no_weight(contract), tables=tables)

    overall = overall_rates(contract, drawn, scale, terms.level)
    is_segmented = cells.segments != (OVERALL,)
    rates = (overall, segment_rates(contract, drawn, scale, terms.level)) if is_segmented else (overall,)
    for part in rates:
        tables["prevalence"] += prevalence_rows(part, design.cells)
        tables["estimates"] += estimate_rows(drawn, part, terms.level)
    tables["prevalence"] += _weightless_rows(cells, scale)
    if not contract.score_range:
        tables["precision_recall"] = precision_recall_rows(drawn, overall, terms.level)
    if terms.forecast:
        tables["forecast"] = forecast_rows(contract, cells, drawn, overall, terms)

    used, is_met = int(overall.progress.used[0]), bool(overall.progress.is_met[0])
    open_rows = drawn.sample.rows[~drawn.closed]
    needed = max(len(open_rows), min(MIN_REPORTED, design.cells.size) - used)
    return RateOutcome(
        status="met" if is_met else "insufficient",
        reason=wording.reason(contract, pool, drawn, rates),
        statement=wording.statement(contract, cells, drawn, overall, terms) if is_met else None,
        labels_used=used,
        labels_needed=None if contract.is_external and not len(drawn.cell) else needed,
        wants=open_rows[:0] if contract.is_external else open_rows,
        sample=drawn.sample,
        tables=tables,
        rates=rates,
    )


def _weightless_rows(cells: Cells, scale: Scale) -> list[Row]:
    """A segment whose weights are all 0 has no rate, but keeps its rows."""
    weightless = np.flatnonzero(total(cells.segment, cells.weight) == 0)
    return [
        prevalence_row(segment_name(cells.segments[code]), label, 0) for code in weightless for label in scale.names
    ]
