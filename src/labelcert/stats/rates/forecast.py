"""The widths that larger samples should give."""

import numpy as np
from scipy.special import ndtri

from labelcert.stats.arrays import crossed, ratio, total
from labelcert.stats.frame import Floats, Ints
from labelcert.stats.rates.design import RateDesign
from labelcert.stats.rates.interval import GroupSamples, margin
from labelcert.stats.rates.prevalence import Rates, machine_means
from labelcert.stats.rates.sampling import Drawn

ASSUMED_ERROR = 0.2
"""Before any answer, the share of machine labels taken to be no better than a draw at the machine's own rates."""


def expected_widths(
    drawn: Drawn, overall: Rates, chosen: Ints, designs: list[RateDesign], level: float
) -> list[Floats]:
    """For each design, the width of each `chosen` measure's overall interval, if answers go on as they have."""
    first, second = (_expected(drawn, overall, chosen, power) for power in (1, 2))
    return [_width(design, first, second, level) * (overall.scale.high - overall.scale.low) for design in designs]


def _expected(drawn: Drawn, overall: Rates, chosen: Ints, power: int) -> Floats:
    """The mean of value ** power in each cell: that of its group's answers, with one answer spread over all groups."""
    cells, scale, groups, known = drawn.design.cells, overall.scale, overall.groups, drawn.resolved
    machine = (scale.measure[cells.label] == chosen[:, None]) * scale.value[cells.label] ** power
    assumed = (1 - ASSUMED_ERROR) * machine + ASSUMED_ERROR * machine_means(cells, scale, overall.domain, power)[chosen]
    index, ones = groups.of_item[known], np.ones(int(known.sum()))
    seen = scale.sums(index, len(groups), drawn.human[known], ones, power)[chosen][:, groups.of_cell]
    trust = 1 / len(groups) if known.sum() >= 10 * len(groups) else 1.0
    return np.asarray((seen + trust * assumed) / (total(index, ones, len(groups))[groups.of_cell] + trust))


def _width(design: RateDesign, first: Floats, second: Floats, level: float) -> Floats:
    """The width of the interval if every group's sample came out as expected."""
    cells = design.cells
    answers = cells.items * (design.sample_size / design.items)[design.stratum]
    by_label = crossed(design.stratum, design.weight_group, design.machine_class)
    group = crossed(
        design.stratum,
        design.weight_group,
        np.where(total(by_label, answers)[by_label] >= design.least_apart, design.machine_class, -2),
    )
    weight, size = total(group, cells.weight), np.maximum(total(group, answers), 1)
    mean, square = (
        np.array([total(group, row * cells.weight) / weight for row in moment]) for moment in (first, second)
    )
    unseen = np.maximum(1 - ratio(total(group, answers), total(group, cells.items)), 0)
    unseen = np.maximum(unseen, design.is_second_stage)
    share = weight / weight.sum() * (unseen > 1e-9)
    samples = GroupSamples(np.zeros(len(size), dtype=np.int64), share, 1 / size, size, unseen)
    spread = np.maximum(square - mean**2, 0) * (1 - 1 / size)
    width = margin(samples, np.stack([1 - mean, mean]), spread, level).sum(axis=0)[:, 0]
    squares = total(group, cells.weight**2 / cells.items) / weight.sum() ** 2 * design.is_second_stage
    first_stage = (mean - (mean @ share)[:, None]) ** 2 @ squares
    return np.asarray(np.hypot(width, -2 * ndtri(level / 2) * np.sqrt(first_stage)))
