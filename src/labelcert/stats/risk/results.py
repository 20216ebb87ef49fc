"""What either method returns: the tests of one threshold grid, and advice on further answers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from labelcert.stats.frame import Bools, Floats, Ints
from labelcert.stats.risk.ordered_sample import OrderedSample


@dataclass(frozen=True, eq=False)
class GridResult:
    """Each array has one entry per threshold."""

    sample: OrderedSample
    sample_size: Ints
    errors: Ints
    p_value: Floats
    level: Floats
    """The level that each threshold was tested at: 0 where the sequence never reached it."""
    passed: Bools
    used: Bools
    """For each row of the ordered sample, whether the tests read an answer there."""

    @property
    def index(self) -> int:
        """The index of the most liberal threshold that passed, or -1."""
        return int(np.flatnonzero(self.passed).max(initial=-1))

    @property
    def kept_items(self) -> int:
        return int(self.sample.grid.items[self.index]) if self.passed.any() else 0

    @property
    def covered_items(self) -> int:
        return int(self.sample.grid.covered[self.index]) if self.passed.any() else 0


class Saving(NamedTuple):
    """The further answers that should save the most work, and the reviews that they should save."""

    answers: int
    reviews: int


@dataclass(frozen=True, eq=False)
class Advice:
    """What more answers should do for a contract."""

    wants: Ints
    """Pool rows, the most useful first."""
    labels_needed: int | None
    """The forecast of further answers until some threshold passes, or None if none will."""
    lacks_items: bool = False
    """Whether every grid is too small to be worth testing, whatever the answers."""
    saving: Saving | None = None
    """None where no more answers should pay for themselves."""
