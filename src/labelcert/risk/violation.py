"""Whether this frame breaks the threshold that an earlier period certified."""

from dataclasses import dataclass

import numpy as np

from labelcert.frame import Floats, Ints
from labelcert.risk.evidence import log_ratio, most_errors
from labelcert.risk.ladder import Walk
from labelcert.risk.precedent import Precedent
from labelcert.risk.verdict import Verdict

EXCESS = np.array([1.35, 1.7, 2.5])
"""The error rates that the test bets on, as multiples of the odds of the target."""

STAKES = np.array([0.4, 0.45, 0.15])

FUTILE = -2.5
"""The log evidence for a violation below which no more answers are asked for on its account."""


@dataclass(frozen=True, eq=False)
class Challenge:
    """The test of one earlier threshold."""

    walk: Walk
    rung: int
    answers: int
    errors: int
    is_violated: bool
    is_suspect: bool
    """Whether the errors so far exceed the target, so that `wants` comes before all other requests."""
    wants: Ints


def challenges(verdicts: list[Verdict], previous: Precedent | None, error: float, level: float) -> list[Challenge]:
    """Test each earlier threshold at an equal part of `level`."""
    if previous is None:
        return []
    thresholds = {kept.label: kept.threshold for kept in previous.kept}
    rungs = [verdict.walk.ladder.rung_of(thresholds.get(verdict.walk.ladder.label, np.inf)) for verdict in verdicts]
    return [
        _challenge(verdict, rung, error, level / len(thresholds))
        for verdict, rung in zip(verdicts, rungs, strict=True)
        if rung >= 0
    ]


def log_evidence_against(sample_size: Ints, errors: Ints, items: int, error: float) -> Floats:
    """The log evidence that more than the share `error` of `items` labels is wrong: that too few of them are right."""
    bets = 1 / (1 - error + error * EXCESS)
    return log_ratio(sample_size - errors, errors, items, items - most_errors(error, items), bets, STAKES)


def _challenge(verdict: Verdict, rung: int, error: float, level: float) -> Challenge:
    """An unresolved item counts for the machine, so the evidence peaks at the wrong ones."""
    walk, items = verdict.walk, int(verdict.walk.ladder.items[rung])
    member = np.flatnonzero((walk.rung <= rung) & (walk.place < walk.reach[rung]))[: walk.ladder.depth]
    wrong_at = np.flatnonzero(walk.wrong[member]) + 1
    answers, errors = int(walk.resolved[member].sum()), len(wrong_at)
    evidence = log_evidence_against(np.r_[wrong_at, answers], np.r_[np.arange(errors) + 1, errors], items, error)
    is_violated = bool(evidence[:-1].max(initial=0) >= -np.log(level))
    is_suspect = errors > error * answers
    wants = walk.rows[member[~walk.closed[member]]][: None if is_suspect else 20 + answers // 4]
    if verdict.passed[rung] or evidence[-1] < FUTILE:
        wants = wants[:0]
    return Challenge(walk, rung, answers, errors, is_violated, is_suspect, wants)
