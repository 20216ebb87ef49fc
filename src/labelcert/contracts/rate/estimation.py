"""The rates of a recorded test, computed once for all the tables that read them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast
from weakref import WeakKeyDictionary

import numpy as np

from labelcert.contracts.outcome import RecordedTest
from labelcert.contracts.rate.design import design_for
from labelcert.contracts.rate.labels import scale_of
from labelcert.contracts.rate.wording import OVERALL
from labelcert.stats.arrays import crossed, total
from labelcert.stats.frame import Cells, Ints
from labelcert.stats.rates.prevalence import Rates, estimate_rates
from labelcert.stats.rates.sampling import Drawn

if TYPE_CHECKING:
    from labelcert.contracts.rate import Rate


@dataclass(frozen=True, eq=False)
class Estimation:
    labels: tuple[str, ...]
    drawn: Drawn
    level: float
    parts: list[tuple[list[str], Rates]]
    """The overall rates and then the segments', each with the names of its domains. Empty if no item has weight."""
    weightless: list[str]
    """The segments whose weights are all 0. They have no rate, but keep their rows."""


_estimations: WeakKeyDictionary[RecordedTest, Estimation] = WeakKeyDictionary()


def estimation_of(test: RecordedTest) -> Estimation | None:
    """None for a test that did not run. The rates use the recorded sample's inclusion probabilities."""
    if test.evidence is None or test.parameters is None:
        return None
    if test not in _estimations:
        contract, level = cast("Rate", test.contract), test.parameters.level
        cells, pool = test.evidence.cells, test.evidence.pool
        scale, design = scale_of(contract, cells, pool), design_for(contract, cells, test.parameters.sample_size).design
        drawn, parts, weightless = Drawn.of(design, pool, test.sample), [], [OVERALL]
        if design.cells.size:
            parts.append(([OVERALL], estimate_rates(drawn, scale, level)))
            weightless = _segment_names(cells, np.flatnonzero(total(cells.segment, cells.weight) == 0))
        if design.cells.size and cells.segments != (OVERALL,):
            names = _segment_names(cells, np.unique(design.cells.segment))
            parts.append((names, estimate_rates(drawn, scale, level, crossed(design.cells.segment))))
        _estimations[test] = Estimation(scale.names, drawn, level, parts, weightless)
    return _estimations[test]


def _segment_names(cells: Cells, codes: Ints) -> list[str]:
    """A segment that is called `all` is kept apart from the overall row."""
    return [f"{OVERALL} (segment)" if cells.segments[code] == OVERALL else cells.segments[code] for code in codes]
