"""The rows of labelcert_prevalence, labelcert_estimates, labelcert_precision_recall and labelcert_forecast."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.base import Contract
from labelcert.contracts.outcome import Evidence, Parameters, RecordedTest, Row
from labelcert.contracts.rate.estimation import estimation_of
from labelcert.contracts.rate.labels import leading_measures, scale_of
from labelcert.contracts.rate.wording import OVERALL
from labelcert.contracts.rows import when_tested
from labelcert.stats.arrays import parent_of, total
from labelcert.stats.frame import MAX_ANSWERS, NOT_ANSWERED, Cells, Floats, Ints
from labelcert.stats.rates.comparison import usual_estimates
from labelcert.stats.rates.forecast import expected_widths
from labelcert.stats.rates.means import standard_errors
from labelcert.stats.rates.precision_recall import precision_recall
from labelcert.stats.rates.prevalence import estimate_rates
from labelcert.stats.rates.sampling import draw

if TYPE_CHECKING:
    from labelcert.contracts.rate import Rate

FORECAST_MULTIPLES = (1, 2, 4, 8)
"""The sample sizes that are forecast, as multiples of the planned one."""

MAX_FORECAST_LABELS = 5

_ENDS = ("estimate", "lower_bound", "upper_bound")
_PREVALENCE = ("machine_rate", *_ENDS, "worst_case_lower_bound", "worst_case_upper_bound", "standard_error")
_PRECISION_RECALL = [f"{measure}_{end}" for measure in ("precision", "recall") for end in _ENDS]


def prevalence_rows(test: RecordedTest) -> list[Row]:
    """A row for each segment and label. A stale period has rows without numbers, so that it shows as a gap."""
    if test.status == "stale":
        labels = ("mean",) if test.contract.scores else test.cells.labels if test.cells else ()
        return [{"segment": OVERALL, "label": label, "labels_used": 0, "status": "stale"} for label in labels]
    if not (found := estimation_of(test)):
        return []
    rows, is_begun = [], not (test.contract.is_external and found.open_periods)
    for segments, rates in found.parts:
        state, means = rates.progress, rates.means
        items = _items(test.contract, found.drawn.design.cells, rates.domain)
        scale, worst = rates.scale, means
        if found.whole is not found.drawn:
            worst = estimate_rates(found.whole, scale, found.level, rates.domain).means
        ends = scale.shown(np.stack([means.estimate, means.lower, means.upper, worst.lower, worst.upper]))
        error = standard_errors(found.drawn, rates.groups, scale)[:, parent_of(rates.domain, rates.merged)]
        measured = np.where(state.has_enough, [*ends, error * (scale.high - scale.low)], np.nan)
        numbers = np.stack([scale.shown(rates.machine_rate), *measured]).T
        rows += [
            _prevalence_row(segment, label, items[at], int(state.used[at]), bool(state.is_met[at]) and is_begun, own)
            for at, segment in enumerate(segments)
            for label, own in zip(found.labels, _plain(numbers[at]), strict=True)
        ]
    return rows + [
        _prevalence_row(segment, label, 0, 0, False, [None] * len(_PREVALENCE))
        for segment in found.weightless
        for label in found.labels
    ]


def _items(contract: Contract, cells: Cells, domain: Ints) -> list[int | None]:
    """In a second stage, a domain's are estimated from the weights, if those stand for nothing else."""
    if not cells.drawn_from:
        return list(total(domain, cells.items).astype(int).tolist())
    if not domain.any():
        return [cells.drawn_from]
    return [None if contract.item_columns[1] else round(each) for each in total(domain, cells.weight).tolist()]


def _prevalence_row(
    segment: str, label: str, items: int | None, used: int, is_met: bool, numbers: list[float | None]
) -> Row:
    return {
        "segment": segment,
        "label": label,
        "items": items,
        **dict(zip(_PREVALENCE, numbers, strict=True)),
        "labels_used": used,
        "status": "met" if is_met else "insufficient",
    }


def estimate_rows(test: RecordedTest) -> list[Row]:
    """The usual estimates. A segment with too few answers for a number has no rows, unlike the whole frame."""
    if not (found := estimation_of(test)):
        return []
    rows = []
    for segments, rates in found.parts:
        methods = usual_estimates(found.drawn, rates, found.level)
        listed = np.flatnonzero(rates.progress.has_enough | (len(segments) == 1))
        lists = {method: [_plain(rates.scale.shown(end.T[listed])) for end in ends] for method, ends in methods.items()}
        rows += [
            {
                "segment": segments[domain],
                "label": label,
                "method": method,
                "estimate": estimate[at][measure],
                "lower_bound": lower[at][measure],
                "upper_bound": upper[at][measure],
                "labels_used": 0 if method == "machine_only" else int(rates.progress.used[domain]),
            }
            for at, domain in enumerate(listed)
            for measure, label in enumerate(found.labels)
            for method, (estimate, lower, upper) in lists.items()
        ]
    return rows


def precision_recall_rows(test: RecordedTest) -> list[Row]:
    """A row for each machine label, unless the labels are scores."""
    if test.contract.scores or not (found := estimation_of(test)) or not found.parts:
        return []
    _, overall = found.parts[0]
    if not (result := precision_recall(found.drawn, overall, found.level)):
        return []
    cells = found.drawn.design.cells
    items = _items(test.contract, cells, cells.label + 1)[1:]
    return [
        {
            "label": found.labels[result.label[at]],
            "items": items[result.label[at]],
            **dict(zip(_PRECISION_RECALL, numbers, strict=True)),
            "labels_used": int(result.used[at]),
            "status": "met" if result.is_met[at] else "insufficient",
        }
        for at, numbers in enumerate(_plain(np.r_[result.precision, result.recall].T))
    ]


@when_tested
def forecast_rows(test: RecordedTest, contract: "Rate", evidence: Evidence, parameters: Parameters) -> list[Row]:
    """The overall interval's width at the planned sample size and its multiples. This reads the whole pool.

    A window has no rows, since its width rests on several samples.
    """
    cells, pool = evidence.cells, evidence.pool
    design = contract.design_for(cells, parameters.sample_size)
    if not design.cells.size or contract.span > 1:
        return []
    drawn = draw(design, pool, is_external=contract.is_external)
    overall = estimate_rates(drawn, scale_of(contract, cells, pool), parameters.level)
    chosen = leading_measures(contract, overall)[:MAX_FORECAST_LABELS]
    if not len(chosen):
        return []
    closed = drawn.closed[~drawn.is_known]
    most = min(int(design.cells.items[~design.is_known].sum()), MAX_ANSWERS)
    planned = max(len(closed) or parameters.sample_size, 1)
    sizes = sorted({min(planned * multiple, most) for multiple in FORECAST_MULTIPLES})
    if contract.is_external:  # a larger external sample is forecast as a uniform one
        contract = contract.changed(sample="queue", design="uniform")
        cells = replace(cells, earlier_answers=np.full_like(cells.earlier_answers, NOT_ANSWERED))
    designs = [contract.design_for(cells, size) for size in sizes]
    return [
        {
            "further_answers": max(size - int(closed.sum()), 0),
            "label": overall.scale.names[measure],
            "expected_width": float(width),
            "is_forecast": True,
        }
        for size, widths in zip(sizes, expected_widths(drawn, overall, chosen, designs, parameters.level), strict=True)
        for measure, width in zip(chosen, widths, strict=True)
    ]


def _plain(values: Floats) -> list[list[float | None]]:
    """A matrix as Python floats, with None for NaN."""
    rows: list[list[float | None]] = np.where(np.isnan(values), np.array(None), values).tolist()
    return rows
