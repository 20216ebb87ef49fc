"""A rates contract's sampling design on one frame."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from labelcert.contracts.rate.labels import named_labels, scaled_scores
from labelcert.contracts.rate.learning import earlier_answers
from labelcert.contracts.rate.stratum_names import stratum_names
from labelcert.contracts.rate.width import first_size
from labelcert.stats.frame import Cells
from labelcert.stats.rates.allocation_weights import expectation
from labelcert.stats.rates.design import RateDesign, stratified_design

if TYPE_CHECKING:
    from labelcert.contracts.rate import Rate


class NamedDesign(NamedTuple):
    design: RateDesign
    strata: tuple[str, ...]


_designs: WeakKeyDictionary[Cells, dict[tuple["Rate", int], NamedDesign]] = WeakKeyDictionary()


def named_design(contract: "Rate", cells: Cells, size: int) -> NamedDesign:
    """The design of `size` answers and the names of its strata, cached for as long as `cells` lives."""
    cached = _designs.setdefault(cells, {})
    if not (found := cached.get((contract, size))):
        named = named_labels(contract, cells.labels) if contract.labels else None
        is_first_stage = contract.is_first_stage(cells)
        expect = partial(
            expectation,
            named=named,
            earlier=earlier_answers(cells),
            is_score=bool(contract.score_range),
            is_first_stage=is_first_stage,
        )
        design = stratified_design(
            cells,
            0 if contract.is_external else size if is_first_stage else first_size(contract, size),
            contract.known_cells(cells),
            expect=None if contract.design == "uniform" else expect,
            named=named,
            scores=scaled_scores(cells.labels, *contract.score_range) if contract.score_range else None,
        )
        design = design.of_size(size) if contract.max_width else design
        is_weighted = bool(contract.weight or cells.drawn_from)
        found = cached[contract, size] = NamedDesign(design, stratum_names(design, is_weighted=is_weighted))
    return found
