"""Whether a window's newest period has far more errors than the target, which the other periods would hide."""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.frame import Bools, Ints
from labelcert.stats.risk.likelihood import log_ratio, max_errors

ODDS_RATIO = 4
"""The error rate that the check weighs against the target, as a multiple of its odds."""

LEVEL_SHARE = 0.01
"""The share of 1 - confidence that a false alarm may have. It allows for a threshold chosen among a hundred."""

CLEARED = -2.0
"""The log evidence at which a period is cleared. One with ODDS_RATIO times the odds gets there 1 time in 7 at most."""


@dataclass(frozen=True, eq=False)
class SpotCheck:
    answers: int
    errors: int
    is_violated: bool
    wants: Ints
    """The items to ask about next, by their place in the order. None are left once the period is cleared."""


def spot_check(
    right: Bools, wrong: Bools, closed: Bools, items: int, error: float, level: float, *, is_suspect: bool
) -> SpotCheck:
    """Wald's sequential test, on the first items in the order of a period's `items` kept labels.

    An unresolved item counts as right towards a violation, and not at all towards clearing the period. One that
    `is_suspect` needs as much evidence to be cleared as to be violated.
    """
    enough, right_share = -np.log(level * LEVEL_SHARE), 1 / (1 - error + error * ODDS_RATIO)

    def evidence(rights: Ints, errors: Ints | int) -> np.ndarray:
        return log_ratio(rights, errors, items, items - max_errors(error, items), np.array([right_share]), np.ones(1))

    errors, rights = int(wrong.sum()), int(right.sum())
    so_far = np.arange(1, errors + 1)
    is_violated = bool(evidence(np.flatnonzero(wrong) + 1 - so_far, so_far).max(initial=0) >= enough)
    still_open = np.flatnonzero(~closed)
    clears = evidence(rights + np.arange(len(still_open) + 1), errors) <= (-enough if is_suspect else CLEARED)
    return SpotCheck(rights + errors, errors, is_violated, still_open[: clears.argmax() if clears.any() else None])
