"""The rates of a frame, overall and by segment."""

from dataclasses import dataclass, replace

import numpy as np

from labelcert.stats.arrays import crossed, parent_of, ratio, total
from labelcert.stats.frame import NO_LABEL, Cells, Floats, Ints
from labelcert.stats.rates.groups import Groups, group
from labelcert.stats.rates.means import Means, Progress, means, progress
from labelcert.stats.rates.sampling import Drawn
from labelcert.stats.rates.scale import Scale


@dataclass(frozen=True, eq=False)
class Rates:
    """Every measure in every domain of one partition of the frame: the whole, or its segments."""

    domain: Ints
    """For each cell of the design, its domain: a code from 0, without gaps."""
    merged: Ints
    """The same among the domains of `groups`, in which all that have too few answers are one."""
    scale: Scale
    groups: Groups
    means: Means
    """Without meaning for a domain that has too few answers."""
    progress: Progress
    absent: Means
    """The same for a label that nobody gave, which another period may have."""
    machine_rate: Floats
    """NaN for the mean score of a domain that holds only abstentions."""


def machine_means(cells: Cells, scale: Scale, index: Ints, power: int = 1) -> Floats:
    """The weighted mean of the machine's values, per measure and per set of cells."""
    weight = total(index, cells.weight)
    return scale.sums(index, len(weight), cells.label, cells.weight, power) / weight


def estimate_rates(drawn: Drawn, scale: Scale, level: float, domain: Ints | None = None) -> Rates:
    """Each measure's post-stratified mean in each domain, with the score interval of `interval.margin` at `level`.

    `domain` has a code for each cell of the design. Without it, the whole frame is one domain.
    """
    cells = drawn.design.cells
    domain = np.zeros_like(drawn.design.stratum) if domain is None else domain
    state = progress(drawn, domain)
    # Domains that get no number are merged, as thousands of them would take long.
    merged = crossed(np.where(state.has_enough[domain], domain, -1))
    groups = group(drawn, merged)
    with_spare = replace(scale, names=(*scale.names, ""))
    both = means(drawn, groups, with_spare, drawn.human, machine_means(cells, with_spare, groups.of_cell), level)
    both = both[:, parent_of(domain, merged)]
    counted = cells.weight * (cells.label != NO_LABEL) if scale.is_score else cells.weight
    machine = ratio(scale.sums(domain, len(state.used), cells.label, counted), total(domain, counted), np.nan)
    return Rates(domain, merged, scale, groups, both[:-1], state, both[-1:], machine)
