"""How much more often the source agrees with people than each of its rivals, whose labels are the cells' votes.

An item adds 1, 0 or -1, and 0 for certain where the two say the same. So only the others are sampled.
"""

from dataclasses import dataclass, replace

import numpy as np

from labelcert.stats.arrays import crossed
from labelcert.stats.frame import NO_LABEL, OTHER_LABEL, Bools, Cells, Floats, Ints
from labelcert.stats.rates.allocation_weights import Expectation
from labelcert.stats.rates.design import RateDesign, stratified_design
from labelcert.stats.rates.groups import group
from labelcert.stats.rates.means import means
from labelcert.stats.rates.sampling import Drawn
from labelcert.stats.rates.scale import Scale

_LEAD = Scale(("lead",), np.zeros(3, dtype=np.int64), np.array([0.0, 0.5, 1.0]))


@dataclass(frozen=True)
class Lead:
    """The source's agreement with people less one rival's, on the items that both have labelled or abstained on."""

    items: int
    differing: int
    answers: int
    """The drawn items on which the two differ, and that people have resolved."""
    estimate: float
    lower: float
    upper: float


def leads(first: Ints, other: Ints, human: Ints) -> Ints:
    """What each resolved item adds.

    >>> leads(first=np.array([0, 0, 0, NO_LABEL]), other=np.array([1, 1, 1, 1]), human=np.array([0, 1, 2, 1])).tolist()
    [1, -1, 0, -1]
    """
    return np.asarray((first == human).astype(np.int64) - (other == human))


def differs(cells: Cells) -> Bools:
    """By cell and rival. A rival's vote is NO_LABEL where it has no row, and OTHER_LABEL where it abstains."""
    own = np.where(cells.label == NO_LABEL, OTHER_LABEL, cells.label)
    return np.asarray((cells.votes != NO_LABEL) & (cells.votes != own[:, None]))


def paired_design(frame: Cells, size: int, is_known: Bools) -> RateDesign:
    """A proportional sample of the items on which some rival differs, in strata by what was said and by confidence."""

    def evenly(cells: Cells, _: Ints, __: int) -> Expectation:
        who = np.unique(differs(cells), axis=0, return_inverse=True)[1].ravel()
        said = np.unique(np.c_[cells.label, cells.votes], axis=0, return_inverse=True)[1].ravel()
        return Expectation(cells.weight, who, said, -cells.band)

    sampled = replace(frame, weight=(frame.items * differs(frame).any(axis=1)).astype(float))
    return stratified_design(sampled, size, is_known, expect=evenly)


def lead_over(rival: int, frame: Cells, is_exposed: Bools, drawn: Drawn, level: float) -> Lead:
    """The lead on all shared items, with an interval that also holds the lead on those that are not exposed.

    Either alone can mislead. A labeller may have been tuned on the exposed items. And where an earlier comparison
    chose them, they hold most of its labellers' errors, so the rest flatter those labellers.
    """
    whole = _lead_among(np.ones_like(is_exposed), rival, frame, drawn, level)
    rest = _lead_among(~is_exposed, rival, frame, drawn, level) if is_exposed.any() else whole
    return (
        replace(whole, lower=min(whole.lower, rest.lower), upper=max(whole.upper, rest.upper)) if rest.items else rest
    )


def _lead_among(is_counted: Bools, rival: int, frame: Cells, drawn: Drawn, level: float) -> Lead:
    """The mean over the items where the two differ, by the score interval of a rate, times those items' share."""
    items = int(frame.items[(frame.votes[:, rival] != NO_LABEL) & is_counted].sum())
    cells = drawn.design.cells
    is_different = differs(cells)[:, rival] & is_counted[drawn.design.place >= 0]
    if not (differing := int(cells.items @ is_different)):
        return Lead(items, 0, 0, 0.0, 0.0, 0.0)
    value = leads(drawn.machine, cells.votes[drawn.cell, rival], drawn.human) + 1
    found = means(drawn, group(drawn, crossed(1 - is_different)), _LEAD, value, np.full(1, 0.5), level)[0, 0]
    ends: Floats = (2 * np.array([found.estimate, found.lower, found.upper]) - 1) * differing / items
    return Lead(
        items, differing, int((drawn.resolved & ~drawn.is_known & is_different[drawn.cell]).sum()), *ends.tolist()
    )
