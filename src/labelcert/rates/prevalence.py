"""The rates of a frame, overall and by segment."""

from dataclasses import dataclass, replace

import numpy as np

from labelcert.contract import Contract
from labelcert.frame import NO_LABEL, Cells, Floats, Ints
from labelcert.outcome import Row
from labelcert.rates.arrays import crossed, parent_of, ratio, total
from labelcert.rates.groups import Groups, group
from labelcert.rates.means import Means, Progress, means, progress
from labelcert.rates.sampling import Drawn
from labelcert.rates.scale import Scale, named_labels

OVERALL = "all"


@dataclass(frozen=True, eq=False)
class Rates:
    """Every measure in every domain of one partition of the frame: the whole, or its segments."""

    segments: tuple[str, ...]
    domain: Ints
    """For each cell of the design, an index into `segments`."""
    scale: Scale
    groups: Groups
    means: Means
    """Without meaning for a domain that has too few answers."""
    progress: Progress
    absent: Means
    """The same for a label that nobody gave, which another period may have."""
    machine_rate: Floats
    """NaN for the mean score of a domain that holds only abstentions."""


def overall_rates(contract: Contract, drawn: Drawn, scale: Scale, level: float) -> Rates:
    return _rates(contract, drawn, scale, level, np.zeros_like(drawn.design.stratum), (OVERALL,))


def segment_rates(contract: Contract, drawn: Drawn, scale: Scale, level: float) -> Rates:
    cells = drawn.design.cells
    domain = crossed(cells.segment)
    names = tuple(segment_name(cells.segments[code]) for code in parent_of(domain, cells.segment))
    return _rates(contract, drawn, scale, level, domain, names)


def segment_name(name: str) -> str:
    """A segment's name, kept apart from that of the overall row."""
    return f"{name} (segment)" if name == OVERALL else name


def leading_measures(contract: Contract, overall: Rates) -> Ints:
    """The measures to put forward: those that the contract names, or else the machine's commonest.

    No answer may choose them. The largest of many estimates is likely to be too large, and its interval to miss.
    """
    named = named_labels(contract, overall.scale.names)
    if len(named) or contract.score_range:
        return named if len(named) else np.zeros(1, dtype=np.int64)
    rate = overall.machine_rate[:, 0]
    return np.argsort(-rate, kind="stable")[: np.count_nonzero(rate)]


def machine_means(cells: Cells, scale: Scale, index: Ints, power: int = 1) -> Floats:
    """The weighted mean of the machine's values, per measure and per set of cells."""
    weight = total(index, cells.weight)
    return scale.sums(index, len(weight), cells.label, cells.weight, power) / weight


def prevalence_rows(rates: Rates, cells: Cells) -> list[Row]:
    state, shown = rates.progress, rates.scale.shown
    items = total(rates.domain, cells.items)
    found = (rates.means.estimate, rates.means.lower, rates.means.upper)
    numbers = (rates.machine_rate, *(np.where(state.has_enough, values, np.nan) for values in found))
    machine, estimate, lower, upper = (plain(shown(values).T) for values in numbers)
    return [
        prevalence_row(segment, label, int(items[at]), int(state.used[at]), bool(state.is_met[at]), numbers)
        for at, segment in enumerate(rates.segments)
        for label, *numbers in zip(rates.scale.names, machine[at], estimate[at], lower[at], upper[at], strict=True)
    ]


def prevalence_row(
    segment: str, label: str, items: int, used: int = 0, is_met: bool = False, numbers: list[float | None] | None = None
) -> Row:
    machine, estimate, lower, upper = numbers or (None,) * 4
    return {
        "segment": segment,
        "label": label,
        "items": items,
        "machine_rate": machine,
        "estimate": estimate,
        "lower_bound": lower,
        "upper_bound": upper,
        "labels_used": used,
        "status": "met" if is_met else "insufficient",
    }


def plain(values: Floats) -> list[list[float | None]]:
    """A matrix as Python floats, with None for NaN."""
    rows: list[list[float | None]] = np.where(np.isnan(values), np.array(None), values).tolist()
    return rows


def _rates(contract: Contract, drawn: Drawn, scale: Scale, level: float, domain: Ints, names: tuple[str, ...]) -> Rates:
    cells = drawn.design.cells
    state = progress(drawn, domain)
    # Domains that get no number are merged, as thousands of them would take long.
    merged = crossed(np.where(state.has_enough[domain], domain, -1))
    groups = group(drawn, merged)
    with_spare = replace(scale, names=(*scale.names, ""))
    both = means(drawn, groups, with_spare, drawn.human, machine_means(cells, with_spare, groups.of_cell), level)
    both = both[:, parent_of(domain, merged)]
    counted = cells.weight * (cells.label != NO_LABEL) if contract.score_range else cells.weight
    machine = ratio(scale.sums(domain, len(names), cells.label, counted), total(domain, counted), np.nan)
    return Rates(names, domain, scale, groups, both[:-1], state, both[-1:], machine)
