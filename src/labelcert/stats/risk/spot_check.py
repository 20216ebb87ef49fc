"""Whether a window's newest period has far more errors than the target, which the other periods would hide."""

import math
from dataclasses import dataclass

import numpy as np

from labelcert.stats.frame import Bools, Ints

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


def spot_check(right: Bools, wrong: Bools, closed: Bools, error: float, level: float, *, is_suspect: bool) -> SpotCheck:
    """Wald's sequential test of the model's error rate, on a period's kept labels in their order.

    It is binomial, so that a steady model's one error among three labels shows nothing. An unresolved item counts as
    right towards a violation, and not at all towards clearing the period. One that `is_suspect` needs as much evidence
    to be cleared as to be violated.
    """
    enough, per_answer = -np.log(level * LEVEL_SHARE), np.log(1 - error + error * ODDS_RATIO)
    per_error, errors, answers = np.log(ODDS_RATIO), int(wrong.sum()), int((right | wrong).sum())
    is_violated = bool(np.cumsum(per_error * wrong - per_answer).max(initial=0) >= enough)
    to_clear = (per_error * errors - (-enough if is_suspect else CLEARED)) / per_answer - answers
    return SpotCheck(answers, errors, is_violated, np.flatnonzero(~closed)[: max(math.ceil(to_clear), 0)])
