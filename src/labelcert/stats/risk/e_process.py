"""The anytime-valid test of one threshold.

An e-process is a running measure of evidence. If the threshold is false, the chance that it ever reaches 1 / level is
at most the level, so it may be read after every answer.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from labelcert.stats.frame import Bools, Floats, Ints
from labelcert.stats.risk.likelihood import log_ratio, max_errors

ALTERNATIVES = np.array([0.2, 0.45, 0.65, 0.82])
"""The error rates that the test weighs against the target, as shares of it."""

MIXTURE_WEIGHTS = (0.2, 0.3, 0.35, 0.15)
"""The weight of each alternative. Any alternatives below 1 and any weights that sum to 1 give a valid test, if they are
fixed before an answer is read. These were chosen by simulation, and bear on cost only."""

PREVIOUS_FIT_SHARE, DEFAULT_SHARE = 0.8, 0.2
"""In a later period, the shares of the weight that follow the previous sample and that stay as in a first period, in
case the model has changed. They bear on cost only."""

SLACK = 1.5
"""Errors added to the sample's count in the check on the unsampled items: half an error as a continuity correction, and
one more for small frames, where many thresholds could each pass by luck on few errors. That check is approximate, and
simulations test it with this value."""

FULL_SLACK_SHARE = 0.2
"""A sample of less than this share of the items gets less slack in proportion, since the rest then differ little from
the whole, which the test itself covers."""

_NEWTON_STEPS = 3

TargetShare = float | Floats
"""The share of the error target that a threshold is held to."""


@dataclass(frozen=True)
class EProcess:
    """A mixture of likelihood ratios against the hypothesis that more than the share `error` of the labels is wrong.

    `level` is that of the whole threshold grid, and `weights` has an entry for each of ALTERNATIVES.

    >>> evidence = EProcess(error=0.1, level=0.06).log_evidence(sample_size=100, errors=[3, 4], items=10_000)
    >>> (evidence >= np.log(1 / 0.06)).tolist()
    [True, False]
    """

    error: float
    level: float
    weights: tuple[float, ...] = MIXTURE_WEIGHTS

    def log_evidence(
        self, sample_size: ArrayLike, errors: ArrayLike, items: ArrayLike, target_share: TargetShare = 1
    ) -> Floats:
        """The log evidence that at most the share `target_share` × `error` of `items` labels is wrong."""
        right, null = np.asarray(sample_size) - np.asarray(errors), max_errors(target_share * self.error, items) + 1
        return log_ratio(errors, right, items, null, ALTERNATIVES, np.array(self.weights))

    def spare_limit(self, sample_size: ArrayLike, items: ArrayLike, target_share: TargetShare = 1) -> Floats:
        """The most errors that a sample may hold and still show that the unsampled items meet the target.

        Those items, which are the ones that are kept, miss the target if they hold m errors, one more than it allows.
        This is the greatest k with k <= `_improbably_few`(k + m), which is a quadratic in √(k + m). A sample of every
        item leaves none unsampled, and only has to meet the target itself.
        """
        size, total = np.asarray(sample_size), np.asarray(items)
        left = np.maximum(total - size, 1) / total
        too_many = max_errors(self.error, np.maximum(left - (1 - target_share), 0) * total) + 1
        margin = self._margin(left)
        root = (np.sqrt(margin**2 + 4 * left * np.maximum(too_many - _slack(1 - left), 0)) - margin) / (2 * left)
        return np.where(size < total, root**2 - too_many, max_errors(self.error, total))

    def speaks_for_the_rest(self, sample_size: Ints, errors: Ints, items: Ints, error_limit: Floats) -> Bools:
        """Whether a sample is within `spare_limit`, and also shows that all items hold at most `error_limit` errors."""
        share = sample_size / items
        is_few = errors <= self._improbably_few(np.minimum(error_limit, items) + 1, share)
        is_exempt = np.isinf(error_limit) | (share == 1)
        return np.asarray((errors <= self.spare_limit(sample_size, items)) & (is_few | is_exempt))

    def _improbably_few(self, total: Floats, share: Floats) -> Floats:
        """The count of errors at or below which a sample of `share` of the items rules out `total` errors in all.

        By the normal approximation to the hypergeometric tail, it is f t - z √(t f (1 - f) (1 - error)) - SLACK for
        the share f, the total t and the normal quantile z of the level.
        """
        return np.asarray(share * total - self._margin(share) * np.sqrt(total) - _slack(share))

    def _margin(self, share: Floats) -> Floats:
        return np.asarray(-ndtri(self.level) * np.sqrt(share * (1 - share) * (1 - self.error)))

    def error_rates(self, sample_size: Floats, level: float) -> Floats:
        """The error rates at which samples of an infinite frame give the evidence 1 / level. For forecasts only.

        The log evidence is convex in the errors, so Newton's method finds them.
        """
        gain = np.log((1 - ALTERNATIVES * self.error) / (1 - self.error))
        loss = gain - np.log(ALTERNATIVES)
        flawless = sample_size[:, None] * gain + np.log(np.array(self.weights) * level)
        errors = (flawless / loss).max(axis=1)
        for _ in range(_NEWTON_STEPS):
            parts = np.exp(flawless - errors[:, None] * loss)
            errors += np.log(parts.sum(axis=1)) * parts.sum(axis=1) / (parts @ loss)
        return np.asarray(errors / sample_size)

    def after(self, sample_size: int, errors: int) -> "EProcess":
        """The test for a later period, with most of the weight on the alternatives that fit the previous sample."""
        rates = ALTERNATIVES * self.error
        fit = errors * np.log(rates) + (sample_size - errors) * np.log1p(-rates)
        favoured = self.weights * np.exp(fit - fit.max())
        weights = PREVIOUS_FIT_SHARE * favoured / favoured.sum() + DEFAULT_SHARE * np.array(self.weights)
        return EProcess(self.error, self.level, tuple(weights.tolist()))


def _slack(share: Floats) -> Floats:
    return np.asarray(SLACK * np.minimum(share / FULL_SLACK_SHARE, 1))
