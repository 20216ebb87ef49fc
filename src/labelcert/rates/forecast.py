"""The widths that larger samples should give."""

from dataclasses import replace

import numpy as np

from labelcert.contract import MAX_ANSWERS, Contract
from labelcert.frame import NOT_ANSWERED, Cells, Floats, Ints
from labelcert.outcome import Row, Terms
from labelcert.rates.arrays import crossed, ratio, total
from labelcert.rates.design import Design, design_for
from labelcert.rates.interval import Evidence, margin
from labelcert.rates.prevalence import Rates, leading_measures, machine_means
from labelcert.rates.sampling import Drawn

MULTIPLES = (1, 2, 4, 8)
MAX_LABELS = 5
ASSUMED_ERROR = 0.2
"""Before any answer, the share of machine labels taken to be no better than a draw at the machine's own rates."""


def forecast_rows(contract: Contract, cells: Cells, drawn: Drawn, overall: Rates, terms: Terms) -> list[Row]:
    """The overall interval's width at the planned sample size and its multiples, if answers go on as they have."""
    scale, chosen = overall.scale, leading_measures(contract, overall)[:MAX_LABELS]
    if not len(chosen):
        return []
    first, second = (_expected(drawn, overall, chosen, power) for power in (1, 2))
    closed = drawn.closed[~drawn.is_known]
    most = min(int(drawn.design.cells.items[~drawn.design.is_known].sum()), MAX_ANSWERS)
    planned = len(closed) or terms.sample_size
    uniform = Contract(contract.id, contract.kind, design="uniform", score_range=contract.score_range)
    unanswered = replace(cells, earlier_answers=np.full_like(cells.earlier_answers, NOT_ANSWERED))
    rows = []
    for size in sorted({min(max(planned, 1) * multiple, most) for multiple in MULTIPLES}):
        design = design_for(uniform, unanswered, size) if contract.is_external else design_for(contract, cells, size)
        widths = _width(design, first, second, terms.level) * (scale.high - scale.low)
        further = max(size - int(closed.sum()), 0)
        rows += [
            {"further_answers": further, "label": scale.names[measure], "expected_width": float(width)}
            for measure, width in zip(chosen, widths, strict=True)
        ]
    return rows


def _expected(drawn: Drawn, overall: Rates, chosen: Ints, power: int) -> Floats:
    """The mean of value ** power in each cell: that of its group's answers, with one answer spread over all groups."""
    cells, scale, groups, known = drawn.design.cells, overall.scale, overall.groups, drawn.resolved
    machine = (scale.measure[cells.label] == chosen[:, None]) * scale.value[cells.label] ** power
    assumed = (1 - ASSUMED_ERROR) * machine + ASSUMED_ERROR * machine_means(cells, scale, overall.domain, power)[chosen]
    index, ones = groups.of_item[known], np.ones(int(known.sum()))
    seen = scale.sums(index, len(groups), drawn.human[known], ones, power)[chosen][:, groups.of_cell]
    trust = 1 / len(groups) if known.sum() >= 10 * len(groups) else 1.0
    return np.asarray((seen + trust * assumed) / (total(index, ones, len(groups))[groups.of_cell] + trust))


def _width(design: Design, first: Floats, second: Floats, level: float) -> Floats:
    """The width of the interval if every group's sample came out as expected."""
    cells = design.cells
    answers = cells.items * (design.sample_size / design.items)[design.stratum]
    by_label = crossed(design.stratum, design.tier, design.verdict)
    group = crossed(
        design.stratum,
        design.tier,
        np.where(total(by_label, answers)[by_label] >= design.least_apart, design.verdict, -2),
    )
    weight, size = total(group, cells.weight), np.maximum(total(group, answers), 1)
    mean, square = (
        np.array([total(group, row * cells.weight) / weight for row in moment]) for moment in (first, second)
    )
    unseen = np.maximum(1 - ratio(total(group, answers), total(group, cells.items)), 0)
    share = weight / weight.sum() * (unseen > 1e-9)
    evidence = Evidence(np.zeros(len(size), dtype=np.int64), share, 1 / size, size, unseen)
    spread = np.maximum(square - mean**2, 0) * (1 - 1 / size)
    return np.asarray(margin(evidence, np.stack([1 - mean, mean]), spread, level).sum(axis=0)[:, 0])
