"""The test of one threshold that spends its level near the planned sample size.

A boundary lists, for each count of errors, the least sample that passes with so many. There is one for each of
_STRICTNESS, and the p-value is the exact chance that a false threshold crosses the strictest one that the sample has.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri

from labelcert.stats.frame import Floats, Ints
from labelcert.stats.risk.likelihood import least_mean, log_choose

Margins = tuple[tuple[float, float], ...]
"""Pairs of a sample size and the standard deviations that a boundary asks for there, beyond its strictness."""

_STRICTNESS = np.arange(16, 114) / 32
"""In standard deviations. Like _GAP, this is part of every stored design."""

_GAP = 25
"""Each count of errors up to this has a point on the boundary, and from there on one for each 1 / _GAP more."""

_TYPICAL = 2.0
"""The strictness at which a count of errors is matched with its sample size, and so with its margin."""

_FORECAST_STEP = 12
"""Forecasts compute every so-manyth boundary, and interpolate between them."""


@dataclass(frozen=True)
class Boundaries:
    """They end at the last size in `margins`."""

    error: float
    margins: Margins

    @cached_property
    def errors(self) -> Ints:
        counts, most = [0], self.margins[-1][0]
        while self._size(count := counts[-1] + 1 + counts[-1] // _GAP, _TYPICAL) <= most:
            counts.append(count)
        return np.array(counts)

    @cached_property
    def sizes(self) -> Ints:
        """By strictness and entry of `errors`."""
        at, margin = np.array(self.margins).T
        own = np.interp(np.log(self._size(self.errors, _TYPICAL)), np.log(at), margin)
        sizes = np.ceil(self._size(self.errors, _STRICTNESS[:, None] + own).round(6)).astype(np.int64)
        return np.maximum.accumulate(np.maximum(sizes, self.errors + 1), axis=1)

    def _size(self, errors: int | Ints, deviations: float | Floats) -> Floats:
        return least_mean(errors, deviations * np.sqrt(1 - self.error)) / self.error

    def crossed(self, sample_size: Ints, errors: Ints) -> Ints:
        """How many of the boundaries each sample has crossed."""
        point, count = np.searchsorted(self.errors, errors), len(_STRICTNESS)
        apart = int(self.sizes.max()) + 1
        in_turn = (self.sizes + apart * np.arange(len(self.errors))).T.ravel()
        found = np.searchsorted(in_turn, point * apart + np.minimum(sample_size, apart - 1), side="right")
        return np.asarray(np.where(point < len(self.errors), found - point * count, 0))

    def p_values(self, crossed: Ints, items: Ints, null: Floats) -> Floats:
        """For each threshold, the chance to cross as many boundaries where `null` of its `items` are errors."""
        own = np.flatnonzero(crossed)
        p_value = np.ones(len(crossed))
        if len(own):
            size, is_first = np.stack([_first_crossings(self, rank - 1) for rank in crossed[own].tolist()], axis=1)
            errors, total, wrong = np.arange(size.shape[1]), items[own, None], null[own, None]
            ways = log_choose(wrong, errors) + log_choose(total - wrong, size - errors)
            chance = np.exp(ways - log_choose(total, np.minimum(size, total)))
            p_value[own] = (chance * is_first).sum(axis=1)
        return p_value

    def error_rates(self, sample_size: Floats, level: float) -> Floats:
        """About the error rates at which samples of an infinite frame pass at `level`. For forecasts only."""
        ranks = np.arange(0, len(_STRICTNESS), _FORECAST_STEP)
        levels = []
        for rank in ranks.tolist():
            size, is_first = _first_crossings(self, rank)
            levels.append(_binomial(np.arange(len(size)), size, self.error) @ is_first)
        sizes = self.sizes[round(np.interp(-ndtri(level), -ndtri(levels), ranks))]
        return np.asarray(np.interp(sample_size, np.r_[0, sizes], np.r_[-1, self.errors]) / sample_size)


@lru_cache(maxsize=256)
def boundaries(error: float, margins: Margins) -> Boundaries:
    return Boundaries(error, margins)


@lru_cache(maxsize=4096)
def _first_crossings(family: Boundaries, rank: int) -> Floats:
    """For each count of errors: the size at which it crosses, and the share of such samples that did not cross before.

    Given its size and its errors, every order of a sample is equally likely, whatever the frame holds. So the shares
    that follow from independent draws serve every frame.
    """
    error, sizes = family.error, family.sizes[rank]
    alive = np.zeros(family.errors[-1] + 1)
    alive[0], size_of, first = 1.0, np.zeros(len(alive)), np.zeros(len(alive))
    low = 0
    for most, size, step in zip(
        family.errors.tolist(), sizes.tolist(), np.diff(sizes, prepend=0).tolist(), strict=True
    ):
        new = _binomial(np.arange(min(step + 1, len(alive) - low)), step, error)
        alive[low:] = np.convolve(alive[low:], new)[: len(alive) - low]
        size_of[low : most + 1], first[low : most + 1] = size, alive[low : most + 1]
        low = most + 1
    return np.stack([size_of, first / np.maximum(_binomial(np.arange(len(alive)), size_of, error), 1e-300)])


def _binomial(errors: Ints, size: int | Floats, error: float) -> Floats:
    return np.asarray(np.exp(log_choose(size, errors) + errors * np.log(error) + (size - errors) * np.log1p(-error)))
