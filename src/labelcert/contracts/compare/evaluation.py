"""A comparison's state on one frame, and its rows in labelcert_comparisons."""

from typing import TYPE_CHECKING, cast

from labelcert.contracts.compare import wording
from labelcert.contracts.outcome import Evidence, Outcome, Parameters, RecordedTest, Row
from labelcert.stats.frame import Cells, no_rows
from labelcert.stats.rates.means import MIN_REPORTED
from labelcert.stats.rates.paired import Lead, lead_over
from labelcert.stats.rates.sampling import Drawn, draw

if TYPE_CHECKING:
    from labelcert.contracts.compare import Compare


def evaluate(contract: "Compare", evidence: Evidence, parameters: Parameters) -> Outcome:
    """The contract is met once every item of the sample is closed, and enough of them are resolved."""
    cells = evidence.cells
    design = contract.design_for(cells, parameters.sample_size)
    whole, known = draw(design, evidence.pool, is_external=contract.is_external), design.stratum[design.is_known]
    drawn = whole.responding()
    found, open_rows = _leads(contract, cells, drawn, parameters.level), drawn.sample.rows[~drawn.closed]
    if not any(lead.items for lead in found):
        return Outcome("infeasible", wording.nothing_shared(contract, cells))
    needed = max(len(open_rows), _lacking(drawn))
    return Outcome(
        status="insufficient" if needed else "met",
        reason=wording.reason(contract, cells, drawn, found, is_met=not needed),
        statement=None if needed else wording.statement(contract, cells, whole, found, parameters),
        labels_used=int((drawn.resolved & ~drawn.is_known).sum()),
        labels_needed=needed,
        wants=no_rows() if contract.is_external else open_rows,
        sample=whole.sample,
        strata=tuple(
            "known" if each in known else f"{each + 1}: the labels differ" for each in range(len(design.items))
        ),
    )


def _leads(contract: "Compare", cells: Cells, drawn: Drawn, level: float) -> list[Lead]:
    count = len(contract.rivals)
    return [lead_over(rival, cells, contract.exposed_cells(cells), drawn, level / count) for rival in range(count)]


def _lacking(drawn: Drawn) -> int:
    """The resolved items that a number still needs. Where there are fewer to ask about, it needs no more."""
    design = drawn.design
    if design.cells.size == len(drawn.cell) and drawn.closed.all():
        return 0
    unknown = int(design.cells.items @ ~design.is_known)
    return max(min(MIN_REPORTED, unknown) - int((drawn.resolved & ~drawn.is_known).sum()), 0)


def comparison_rows(test: RecordedTest) -> list[Row]:
    """A row for each rival. It has numbers only once the sample is complete, so that nobody stops at a lead."""
    contract = cast("Compare", test.contract)
    first, *others = wording.names(contract)
    rows: list[Row] = [
        {"source": first, "other_source": name, "labels_used": 0, "status": test.status} for name in others
    ]
    if test.evidence is None or test.parameters is None:
        return rows
    evidence, whole = contract.recorded_sample(test.evidence, test.sample, test.parameters.sample_size)
    for row, lead in zip(
        rows, _leads(contract, evidence.cells, whole.responding(), test.parameters.level), strict=True
    ):
        row |= {"items": lead.items, "items_differing": lead.differing, "labels_used": lead.answers}
        if test.status == "met" and lead.items:
            row |= {"estimate": lead.estimate, "lower_bound": lead.lower, "upper_bound": lead.upper}
            row |= {"is_clear": lead.lower > 0 or lead.upper < 0}
    return rows
