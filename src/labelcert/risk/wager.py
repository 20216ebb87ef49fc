"""The anytime-valid test of one threshold: a bet that its error rate lies below the target."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from labelcert.frame import Bools, Floats, Ints
from labelcert.risk.evidence import log_ratio, most_errors

BETS = np.array([0.2, 0.45, 0.65, 0.82])
"""The error rates that the test bets on, as shares of the target."""

STAKES = (0.2, 0.3, 0.35, 0.15)

SLACK = 1.5
"""Half an error for continuity, and one more for small frames, where many thresholds try their luck on few errors."""

_SIZES = np.geomspace(1, 1e7, 120)

Room = float | Floats
"""The share of the target that a threshold is held to."""


@dataclass(frozen=True)
class Wager:
    """`level` is the ladder's whole level, and `stakes` has a share for each of BETS."""

    error: float
    level: float
    stakes: tuple[float, ...] = STAKES

    def log_evidence(self, sample_size: ArrayLike, errors: ArrayLike, items: ArrayLike, room: Room = 1) -> Floats:
        """The log evidence that at most the share `room` × `error` of `items` labels is wrong."""
        right, null = np.asarray(sample_size) - np.asarray(errors), most_errors(room * self.error, items) + 1
        return log_ratio(errors, right, items, null, BETS, np.array(self.stakes))

    def spare_limit(self, sample_size: ArrayLike, items: ArrayLike, room: Room = 1) -> Floats:
        """The most errors with which a sample speaks for the items outside it, which are the ones that are kept.

        Those miss the target if they hold m errors, one more than it allows. With k in a sample of the share f, that
        makes t = k + m in all, and k must be improbably few of them: k + c <= f t - z sqrt(t f (1 - f) (1 - error)),
        where z is the normal quantile of the level and c is SLACK. A sample of every item leaves none to speak for.
        """
        size, total = np.asarray(sample_size), np.asarray(items)
        left = np.maximum(total - size, 1) / total
        too_many = most_errors(self.error, np.maximum(left - (1 - room), 0) * total) + 1
        margin = -ndtri(self.level) * np.sqrt(left * (1 - left) * (1 - self.error))
        root = (np.sqrt(margin**2 + 4 * left * np.maximum(too_many - SLACK, 0)) - margin) / (2 * left)
        return np.where(size < total, root**2 - too_many, most_errors(self.error, total))

    def speaks_for_the_rest(self, sample_size: Ints, errors: Ints, items: Ints, most: Floats) -> Bools:
        """Whether a sample is within `spare_limit`, and meets its inequality for t = `most` + 1 too."""
        share, too_many = sample_size / items, np.minimum(most, items) + 1
        spread = np.sqrt(too_many * share * (1 - share) * (1 - self.error))
        is_few = errors + SLACK <= share * too_many + ndtri(self.level) * spread
        return np.asarray((errors <= self.spare_limit(sample_size, items)) & (is_few | np.isinf(most) | (share == 1)))

    def allowed_errors(self, sample_size: Floats, items: ArrayLike, level: float, room: Room = 1) -> Floats:
        """About the most errors with which a sample passes at `level`. For forecasts only.

        A sample of n out of N items weighs about as much as n / (1 - n / N) draws with replacement, and a test at a
        share of the target needs about as many more draws.
        """
        draws = sample_size / np.maximum(1 - sample_size / np.asarray(items), 1e-3)
        allowed = room * sample_size * np.interp(room * draws, _SIZES, _boundary(self, level))
        return np.asarray(np.minimum(allowed, self.spare_limit(sample_size, items, room)))

    def after(self, sample_size: int, errors: int) -> "Wager":
        """The wager for a later period, with most of the stakes moved to the bets that an earlier sample favours."""
        rates = BETS * self.error
        fit = errors * np.log(rates) + (sample_size - errors) * np.log1p(-rates)
        favoured = self.stakes * np.exp(fit - fit.max())
        stakes = 0.8 * favoured / favoured.sum() + 0.2 * np.array(self.stakes)
        return Wager(self.error, self.level, tuple(stakes.tolist()))


@lru_cache(maxsize=1024)
def _boundary(wager: Wager, level: float) -> Floats:
    """The share of errors at which endless items give the evidence 1 / level, by Newton's method on its convex log."""
    gain = np.log((1 - BETS * wager.error) / (1 - wager.error))
    loss = gain - np.log(BETS)
    flawless = _SIZES[:, None] * gain + np.log(np.array(wager.stakes) * level)
    errors = (flawless / loss).max(axis=1)
    for _ in range(3):
        parts = np.exp(flawless - errors[:, None] * loss)
        errors += np.log(parts.sum(axis=1)) * parts.sum(axis=1) / (parts @ loss)
    return np.asarray(errors / _SIZES)
