"""What the sequential test fixes before it reads an answer: where its sequences start, and with what level."""

from dataclasses import dataclass

import numpy as np

from labelcert.frame import Floats
from labelcert.risk.evidence import log_evidence
from labelcert.risk.ladder import Walk
from labelcert.risk.precedent import Kept

STARTS = {0.06: 0.1, 0.25: 0.4, 0.55: 0.45, 1.0: 0.05}
"""The share of the level that starts at the first threshold with each coverage."""

MOST_ANSWERED = 0.5
"""The planner asks for no more than this share of any rung, since the labels left over are the ones that are kept."""


@dataclass(frozen=True, eq=False)
class Design:
    """The sequential test of one ladder."""

    error: float
    level: float
    starts: Floats
    """The level that each threshold starts with."""
    is_testable: bool
    """Whether a flawless model would pass with items to spare."""


def design_for(walk: Walk, error: float, level: float, anchor: Kept | None = None) -> Design:
    """Place the starts. One that holds too few items to pass moves on to the first threshold that could."""
    items = walk.ladder.items
    flawless = log_evidence(np.floor(items * MOST_ANSWERED), 0, items, error)
    starts = np.zeros(len(items))
    for coverage, share in STARTS.items():
        fits = (items >= (coverage - 0.005) * items[-1]) & (flawless >= -np.log(level * share))
        starts[fits.argmax() if fits.any() and coverage < 1 else -1] += level * share
    return Design(error, level, starts, bool(flawless[-1] >= -np.log(level)))
