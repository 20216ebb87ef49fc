"""Whether this frame breaks the threshold that an earlier period certified."""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.frame import Floats, Ints
from labelcert.stats.risk.likelihood import log_ratio, max_errors
from labelcert.stats.risk.ordered_sample import OrderedSample
from labelcert.stats.risk.previous import PreviousCertificate
from labelcert.stats.risk.results import GridResult

ODDS_RATIOS = np.array([1.35, 1.7, 2.5])
"""The error rates that the test weighs against the target, as multiples of its odds."""

MIXTURE_WEIGHTS = np.array([0.4, 0.45, 0.15])
"""The weight of each. The ratios and weights bear on how soon a violation shows, never on validity."""

FUTILE = -2.5
"""The log evidence for a violation below which no more answers are asked for on its account."""

MIN_REQUESTS, ANSWERS_PER_REQUEST = 20, 4
"""While the errors are within the target, a build asks for this many items on the test's account, and one more for
every so many answers that it has. Like FUTILE, these bear on cost only."""


@dataclass(frozen=True, eq=False)
class ViolationTest:
    """The test of whether one threshold of the previous certificate now holds too many errors."""

    sample: OrderedSample
    index: int
    answers: int
    errors: int
    is_violated: bool
    is_suspect: bool
    """Whether the errors so far exceed the target, so that `wants` comes before all other requests."""
    wants: Ints


def violation_tests(
    results: list[GridResult], previous: PreviousCertificate | None, error: float, level: float
) -> list[ViolationTest]:
    """Test each earlier threshold at an equal part of `level`."""
    if previous is None:
        return []
    thresholds = {kept.label: kept.threshold for kept in previous.kept}
    indices = [result.sample.grid.index_of(thresholds.get(result.sample.grid.label, np.inf)) for result in results]
    return [
        _violation_test(result, index, error, level / len(thresholds))
        for result, index in zip(results, indices, strict=True)
        if index >= 0
    ]


def log_evidence_against(sample_size: Ints, errors: Ints, items: int, error: float) -> Floats:
    """The log evidence that more than the share `error` of `items` labels is wrong: that too few of them are right."""
    alternatives = 1 / (1 - error + error * ODDS_RATIOS)
    return log_ratio(
        sample_size - errors, errors, items, items - max_errors(error, items), alternatives, MIXTURE_WEIGHTS
    )


def _violation_test(result: GridResult, index: int, error: float, level: float) -> ViolationTest:
    """An unresolved item counts as right. Only an error raises the evidence, so its peak lies at one of them."""
    sample, items = result.sample, int(result.sample.grid.items[index])
    member = np.flatnonzero((sample.index <= index) & (sample.place < sample.fractions[index]))[: sample.grid.max_size]
    wrong_at = np.flatnonzero(sample.wrong[member]) + 1
    answers, errors = int(sample.resolved[member].sum()), len(wrong_at)
    evidence = log_evidence_against(np.r_[wrong_at, answers], np.r_[np.arange(errors) + 1, errors], items, error)
    is_violated = bool(evidence[:-1].max(initial=0) >= -np.log(level))
    is_suspect = errors > error * answers
    wants = sample.rows[member[~sample.closed[member]]][
        : None if is_suspect else MIN_REQUESTS + answers // ANSWERS_PER_REQUEST
    ]
    if result.passed[index] or evidence[-1] < FUTILE:
        wants = wants[:0]
    return ViolationTest(sample, index, answers, errors, is_violated, is_suspect, wants)
