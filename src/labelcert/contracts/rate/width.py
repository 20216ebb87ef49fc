"""`max_width`: the sample grows in steps, within the strata of its first step, until it is narrow enough."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from labelcert.contracts.rate.labels import named_labels
from labelcert.stats.frame import Pool
from labelcert.stats.rates.design import RateDesign
from labelcert.stats.rates.means import MIN_REPORTED
from labelcert.stats.rates.prevalence import Rates
from labelcert.stats.rates.sampling import Drawn, draw

if TYPE_CHECKING:
    from labelcert.contracts.rate import Rate

FIRST_STEP = 6.0
"""The first sample has this many answers over `max_width`, which even a model without errors nearly needs."""

SPARE = 1.1
"""Where the budget ends too soon, the advice is for this multiple of the size that should do."""

GROWTH = (1.15, 2.0)
"""The least and the most by which a step multiplies the sample."""


class Grown(NamedTuple):
    drawn: Drawn
    too_wide: float = 0.0
    """The width at the largest sample that is allowed, where that is over `max_width`."""
    lacking: int = 0
    """The further items that it should then take."""


def first_size(contract: "Rate", most: int) -> int:
    if not contract.max_width:
        return most
    return min(max(math.ceil(FIRST_STEP / contract.max_width * _span(contract)), 2 * MIN_REPORTED), most)


def grown_sample(contract: "Rate", first: RateDesign, pool: Pool, most: int, rates: Callable[[Drawn], Rates]) -> Grown:
    """The first step that is still open, or narrow enough, or as large as `most`. Each build retraces the steps."""
    assert contract.max_width
    items, size = int(first.cells.items[~first.is_known].sum()), first_size(contract, most)
    while True:
        drawn = draw(first.of_size(size), pool)
        if not (drawn.closed | drawn.missing).all():
            return Grown(drawn)
        found = rates(drawn)
        named, widths = named_labels(contract, found.scale.names), (found.means.upper - found.means.lower)[:, 0]
        width = float(widths[named if len(named) else slice(None)].max()) * _span(contract)
        needed = size * (width / contract.max_width) ** 2
        if needed <= size and (found.progress.has_enough[0] or size >= min(most, items)):
            return Grown(drawn)
        if size >= min(most, items):
            is_hopeless = first.is_second_stage and needed > items
            return Grown(drawn, width, 0 if is_hopeless else max(min(math.ceil(SPARE * needed), items) - size, 0))
        size = min(math.ceil(min(max(needed, GROWTH[0] * size), GROWTH[1] * size)), most)


def _span(contract: "Rate") -> float:
    return contract.score_range[1] - contract.score_range[0] if contract.score_range else 1
