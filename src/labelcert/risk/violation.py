"""Whether this frame breaks the threshold that an earlier period certified."""

from dataclasses import dataclass

import numpy as np

from labelcert.frame import Bools
from labelcert.risk.evidence import log_ratio, most_errors
from labelcert.risk.ladder import Walk
from labelcert.risk.precedent import Precedent

EXCESS = np.array([1.3, 1.6, 2.2])
"""The error rates that the test bets on, as multiples of the odds of the target."""

STAKES = np.array([0.4, 0.4, 0.2])


@dataclass(frozen=True, eq=False)
class Challenge:
    """The test of one earlier threshold."""

    walk: Walk
    rung: int
    member: Bools
    """The rows of the walk that it is tested on."""
    answers: int
    errors: int
    is_violated: bool
    is_suspect: bool
    """Whether the answers point to a violation that more of them could show."""


def challenges(walks: list[Walk], previous: Precedent | None, error: float, level: float) -> list[Challenge]:
    """Test each earlier threshold at an equal part of `level`. An unresolved item counts for the machine."""
    found = []
    for walk in walks if previous else []:
        kept = previous.of(walk.ladder.label) if previous else None
        if previous and kept and (rung := walk.ladder.rung_of(kept.threshold)) >= 0:
            found.append(_challenge(walk, rung, error, level / len(previous.kept)))
    return found


def _challenge(walk: Walk, rung: int, error: float, level: float) -> Challenge:
    member = walk.above(len(walk.rows))[rung]
    items = walk.ladder.items[rung]
    sample_size = np.flatnonzero(walk.wrong[member]) + 1
    errors = np.arange(1, len(sample_size) + 1)
    bets = 1 / (1 - error + error * EXCESS)
    evidence = log_ratio(sample_size - errors, errors, items, items - most_errors(error, items), bets, STAKES)
    answers = int(np.count_nonzero((walk.right | walk.wrong)[member]))
    is_violated = bool(evidence.max(initial=0) >= -np.log(level))
    return Challenge(walk, rung, member, answers, len(errors), is_violated, len(errors) > error * answers)
