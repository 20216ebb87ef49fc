"""The result of testing one ladder, by either method."""

from dataclasses import dataclass

import numpy as np

from labelcert.frame import Bools, Floats, Ints
from labelcert.risk.ladder import Walk


@dataclass(frozen=True, eq=False)
class Verdict:
    """Each array has one entry per threshold."""

    walk: Walk
    sample_size: Ints
    errors: Ints
    p_value: Floats
    level: Floats
    """The level that each threshold was tested at: 0 where the sequence never reached it."""
    passed: Bools
    used: Bools
    """For each row of the walk, whether the tests read an answer there."""

    @property
    def rung(self) -> int:
        """The most liberal threshold that passed, or -1."""
        return int(np.flatnonzero(self.passed).max(initial=-1))

    @property
    def kept_items(self) -> int:
        return int(self.walk.ladder.items[self.rung]) if self.passed.any() else 0

    @property
    def covered_items(self) -> int:
        return int(self.walk.ladder.covered[self.rung]) if self.passed.any() else 0


@dataclass(frozen=True, eq=False)
class Advice:
    """What more answers should do for a contract."""

    wants: Ints
    """Pool rows, the most useful first."""
    labels_needed: int | None
    """The forecast of further answers until some threshold passes, or None if none will."""
    lacks_items: bool = False
    """Whether every ladder is too small to be worth testing, whatever the answers."""
