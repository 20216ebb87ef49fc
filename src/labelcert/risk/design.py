"""What the sequential test fixes before it reads an answer: its wager, and where its sequences start."""

from dataclasses import dataclass

import numpy as np

from labelcert.frame import Floats
from labelcert.risk.ladder import Ladder
from labelcert.risk.precedent import Precedent
from labelcert.risk.wager import Wager

STARTS = {0.06: 0.04, 0.2: 0.33, 0.5: 0.45, 1.0: 0.18}
"""The share of the level that starts at the first threshold with each coverage."""

ANCHORED_STARTS = {0.25: 0.1, 0.75: 0.75, 1.0: 0.15}
"""The same in a later period, with coverage as a share of the anchor's."""

MAX_ANSWERED = 0.5
"""The planner asks for no more than this share of the order. Beyond it, `Wager.spare_limit` gets stricter."""


@dataclass(frozen=True)
class Anchor:
    """An earlier period's threshold on this ladder, and its sample there."""

    rung: int
    sample_size: int
    errors: int


@dataclass(frozen=True, eq=False)
class Design:
    """The sequential test of one ladder."""

    wager: Wager
    starts: Floats
    """The level that each threshold starts with."""
    is_testable: bool
    """Whether a flawless model would pass with items to spare."""
    anchor: Anchor | None


def design_for(ladder: Ladder, error: float, level: float, precedent: Precedent | None = None) -> Design:
    """Place the starts. One with too few items to pass moves on to the first threshold that could."""
    wager, anchor, items = Wager(error, level), None, ladder.items
    kept = precedent.of(ladder.label) if precedent else None
    if kept and (rung := ladder.rung_of(kept.threshold)) >= 0:
        wager, anchor = wager.after(kept.sample_size, kept.errors), Anchor(rung, kept.sample_size, kept.errors)
    most = np.floor(items * MAX_ANSWERED)
    flawless = wager.log_evidence(most, 0, items) * (wager.spare_limit(most, items) >= 0)
    whole = items[anchor.rung if anchor else -1]
    starts = np.zeros(len(items))
    for coverage, share in (ANCHORED_STARTS if anchor else STARTS).items():
        fits = (items >= coverage * whole) & (flawless >= -np.log(level * share))
        starts[fits.argmax() if fits.any() else -1] += level * share
    return Design(wager, starts, bool(flawless[-1] >= -np.log(level)), anchor)
