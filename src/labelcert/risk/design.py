"""What the sequential test fixes before it reads an answer: where its sequences start, and how it spends its level."""

from dataclasses import dataclass

import numpy as np

from labelcert.frame import Floats
from labelcert.risk.evidence import log_evidence
from labelcert.risk.ladder import Walk
from labelcert.risk.precedent import Precedent

STARTS = {0.06: 0.05, 0.2: 0.6, 0.4: 0.3, 1.0: 0.05}
"""The share of the level that starts at the first threshold with each coverage."""

ANCHORED_STARTS = {0.25: 0.15, 0.7: 0.8, 1.0: 0.05}
"""The same in a later period, with coverage as a share of the anchor's."""

CHECKPOINTS = {1.0: 0.65, 2.0: 0.2}
"""In a later period: the share of the level spent on one binomial test at each multiple of the anchor's checkpoint."""

MOST_ANSWERED = 0.5
"""The planner asks for no more than this share of the order, since the labels left over are the ones that are kept."""


@dataclass(frozen=True)
class Anchor:
    """An earlier period's threshold on this ladder."""

    rung: int
    checkpoint: int


@dataclass(frozen=True, eq=False)
class Design:
    """The sequential test of one ladder."""

    error: float
    starts: Floats
    """The level that each threshold starts with."""
    is_testable: bool
    """Whether a flawless model would pass with items to spare."""
    anchor: Anchor | None = None
    checkpoints: tuple[tuple[float, float], ...] = ()
    """The place in the order and the share of the level of each binomial test that lies within the pool."""

    @property
    def anytime_share(self) -> float:
        """The share of the level that is left to the anytime-valid test."""
        return 1 - sum(CHECKPOINTS.values()) if self.anchor else 1.0


def design_for(walk: Walk, error: float, level: float, precedent: Precedent | None = None) -> Design:
    """Place the starts and checkpoints. A start with too few items to pass moves on to the first that could."""
    items = walk.ladder.items
    flawless = log_evidence(np.floor(items * MOST_ANSWERED), 0, items, error)
    is_testable = bool(flawless[-1] >= -np.log(level))
    anchor = _anchor(walk, precedent) if is_testable else None
    starts = np.zeros(len(items))
    for coverage, share in (ANCHORED_STARTS if anchor else STARTS).items():
        fits = (items >= (coverage - 0.005) * items[anchor.rung if anchor else -1]) & (
            flawless >= -np.log(level * share)
        )
        starts[fits.argmax() if fits.any() else -1] += level * share
    if not anchor:
        return Design(error, starts, is_testable)
    places = walk.place[(walk.rung <= anchor.rung) & (walk.place < walk.reach[anchor.rung])]
    sizes = {round(multiple * anchor.checkpoint): share for multiple, share in CHECKPOINTS.items()}
    checkpoints = [
        (float(np.nextafter(places[size - 1], 2)), share) for size, share in sizes.items() if size <= len(places)
    ]
    return Design(error, starts, is_testable, anchor, tuple(checkpoints))


def _anchor(walk: Walk, precedent: Precedent | None) -> Anchor | None:
    ladder = walk.ladder
    kept = precedent.of(ladder.label) if precedent else None
    if not kept or (rung := ladder.rung_of(kept.threshold)) < 0:
        return None
    return Anchor(rung, kept.checkpoint) if 0 < kept.checkpoint <= MOST_ANSWERED * ladder.items[rung] else None
