"""The check of a sample that was drawn elsewhere (`sample: external`)."""

from labelcert.contracts.base import Contract
from labelcert.stats.frame import NOT_ANSWERED, Cells, Pool
from labelcert.stats.mismatch import Trait, mismatch

_TRAITS = {
    Trait.ABSTENTION: "without a machine label",
    Trait.LABEL: "with the machine label '{}'",
    Trait.SEGMENT: "in the segment '{}'",
    Trait.MIN_CONFIDENCE: "with confidence of at least {:.4g}",
    Trait.NO_CONFIDENCE: "without a confidence",
    Trait.MIN_WEIGHT: "with a weight of about {:.2g} or more",
}


def not_random(contract: Contract, cells: Cells, pool: Pool) -> str | None:
    """Why an external sample cannot be a random sample of its frame, if that is plain from the items that it holds."""
    if not contract.is_external:
        return None
    found = mismatch(cells, contract.eligible_cells(cells), pool.cell, pool.inclusion_probability)
    if not found:
        return None
    are_known = (cells.earlier_answers[pool.cell] != NOT_ANSWERED).all()
    return (
        f"The answers are no random sample of the frame: items {_TRAITS[found.trait].format(found.value)} are "
        f"{found.sample_share:.1%} of the sample, and {found.frame_share:.1%} of the frame. Remove `sample: external`"
        f"{'' if are_known else ' and give labelcert_seed a new value'}: these answers then count as known, and the "
        "queue samples the other items. If the sample was drawn unevenly on purpose, a rate can take each item's "
        "inclusion_probability, under a new `frame` value."
    )
