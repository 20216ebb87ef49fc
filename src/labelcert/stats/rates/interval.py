"""The stratified score interval, for many measures and domains at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from labelcert.stats.arrays import total
from labelcert.stats.frame import Floats, Ints

TOLERANCE = 1.2
"""Where counts are coarse, the chance of a miss swings around the level, and may reach this multiple of it."""

BLUR = 0.5
"""A normal blur would damp a lattice with 2π² here. Exact coverage on two strata needs 1 or less."""

SMALL_GROUP = 0.25
"""Tilting shrinks the variance of groups of two or three too far. It is raised by this over (size - 1)²."""

_LOG_TILTS = (-8.0, 32.0)
_HALVINGS = 32
_TINY = 1e-100


@dataclass(frozen=True, eq=False)
class GroupSamples:
    """Independent samples of groups of items. Arrays have a column per group, and may have a row per measure."""

    domain: Ints
    """The domain that each group is part of: sorted, from 0, without gaps."""
    share: Floats
    """The group's share of its domain's weight."""
    step: Floats
    """How far one answer can move the group's mean: 1 / n in a plain sample of n."""
    size: Floats
    """Kish's effective sample size."""
    unseen: Floats
    """The finite-population factor, 1 - n / N."""


def margin(samples: GroupSamples, mean: Floats, spread: Floats, level: float) -> Floats:
    """How far each domain's true mean may lie above the sample's. For the other end, pass 1 - mean.

    `spread` × step is the plug-in variance of a group's mean; in a plain sample it is the variance of the values.
    Moving a group's mean m up by d, by turning values into 1s, changes its spread s to

        v(d) = s + (1 - m - s / (1 - m)) d - d²,

    which is p (1 - p) at p = m + d for 0s and 1s. The likeliest way to raise the domain's mean has
    d = t × share × step × unseen × v(d) in every group, for one tilt t. The margin is D = Σ share × d at the tilt where

        D = max(z σ, z' σ + ρ h / 2 - (z'² - 1) k / 6).

    The first term alone is Wilson's interval, extended to strata. The second holds the chance of a miss to TOLERANCE ×
    level (the quantile z') where counts are small, with corrections for continuity and skewness (Cornish-Fisher).
    With a group's variance V = share² × step × unseen × v(d) × size / (size - 1), and its jump j = share × step,

        σ² = Σ V,   h = Σ V j / σ²,   k = Σ V j v'(d) / σ²,   ρ = exp(-BLUR Σ V min(1 / h, |1 / h - 1 / j|)²).

    ρ is 1 where all jumps are equal, so that the estimate falls on a lattice, and fades as unequal jumps blur it.
    """
    shape = (*mean.shape[:-1], int(samples.domain[-1]) + 1)
    count = int(np.prod(shape))
    owner, terms = _terms(samples, mean, spread, shape[-1])
    z, z_corrected = -ndtri(level / 2), -ndtri(min(TOLERANCE * level, 1) / 2)

    def shift_and_allowance(log_tilt: Floats) -> tuple[Floats, Floats]:
        room, slope, scatter, pull, share, jump, per_spread, blind = terms
        inverse = np.exp(-log_tilt)[owner] / pull
        half = (slope - inverse) / 2
        far = np.sqrt(half * half + scatter) + np.abs(half)
        shift = np.minimum(np.where(half > 0, far, scatter / (far + _TINY)), room)
        variances = per_spread * shift * inverse + blind
        variance = total(owner, variances, count)
        grain = total(owner, variances * jump, count) / (variance + _TINY)
        per_grain = 1 / (grain + _TINY)[owner]
        blur = total(owner, variances * np.minimum(np.abs(per_grain - 1 / jump), per_grain) ** 2, count)
        skew = total(owner, variances * jump * np.clip(slope - 2 * shift, -1, 1), count) / (variance + _TINY)
        sigma = np.sqrt(variance)
        corrected = z_corrected * sigma + np.exp(-BLUR * blur) * grain / 2 - (z_corrected**2 - 1) * skew / 6
        return total(owner, share * shift, count), np.maximum(z * sigma, corrected)

    # Bisection. The upper end of the bracket is returned, so rounding widens the interval.
    width, above = _LOG_TILTS[1] - _LOG_TILTS[0], np.full(count, _LOG_TILTS[1])
    for halving in range(_HALVINGS):
        width /= 2
        shift, allowance = shift_and_allowance(above - width)
        above -= width * (shift > allowance)
        if halving % 4 == 3:
            # A group of equal values stays put under a small tilt. With many labels, most can be dropped.
            _, slope, scatter, pull, *_, blind = terms
            counts = (scatter + blind > 0) | (slope * pull > np.exp(-above)[owner])
            owner, terms = owner[counts], terms.compress(counts, axis=1)
    return shift_and_allowance(above)[0].reshape(shape)


def skewed_margin(variance: Floats, cumulant: Floats, level: float) -> Floats:
    """The score margin of a sum whose variance grows by cumulant / variance for each unit that it rises, as a count's.

    >>> round(float(skewed_margin(np.array(10.0), np.array(10.0), level=0.05)), 1)  # Wilson's, for a count of 10
    8.4
    """
    squared = ndtri(level / 2) ** 2
    half = squared * cumulant / (variance + _TINY) / 2
    return np.asarray(half + np.sqrt(half**2 + squared * variance))


def _terms(samples: GroupSamples, mean: Floats, spread: Floats, domains: int) -> tuple[Ints, Floats]:
    """For each pair of a measure and a group that bears on its margin: which margin, and the formula's constants."""
    # A group with under two answers shows no spread, so it is given the most that there can be.
    is_lone = samples.size < 1.5
    is_open = samples.share * samples.step * samples.unseen > _TINY
    flat = np.flatnonzero(is_open & ((mean < 1) | is_lone))
    row, group = np.divmod(flat, mean.shape[-1])
    share, scatter = (np.broadcast_to(values, mean.shape).ravel()[flat] for values in (samples.share, spread))
    room, size, is_lone = np.maximum(1 - mean.ravel()[flat], 0), samples.size[group], is_lone[group]
    jump = share * samples.step[group]
    pull = jump * samples.unseen[group]
    freedom = np.maximum(size - 1, 0.5)
    per_spread = np.where(is_lone, 0, share * pull * size / freedom * (1 + SMALL_GROUP / np.maximum(freedom, 1) ** 2))
    slope = room - scatter / np.maximum(room, 1e-12)
    terms = np.stack([room, slope, scatter, pull, share, jump, per_spread, is_lone * share * pull / 4])
    return row * domains + samples.domain[group], terms
