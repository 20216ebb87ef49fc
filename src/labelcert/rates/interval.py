"""The stratified score interval, for many measures and domains at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from labelcert.frame import Floats, Ints
from labelcert.rates.arrays import total

TOLERANCE = 1.2
"""Where counts are coarse, the chance of a miss swings around the level, and may reach this multiple of it."""

BLUR = 5.0
"""A normal blur damps a lattice with 2π² here. A quarter of that keeps more of the correction."""

SMALL_GROUP = 0.25
"""Tilting shrinks the variance of groups of two or three too far. It is raised by this over (size - 1)²."""

_LOG_TILTS = (-8.0, 32.0)
_HALVINGS = 32
_TINY = 1e-100


@dataclass(frozen=True, eq=False)
class Evidence:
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


def margin(evidence: Evidence, mean: Floats, spread: Floats, level: float) -> Floats:
    """How far each domain's true mean may lie above the sample's. For the other end, pass 1 - mean.

    `spread` × step is the plug-in variance of a group's mean; in a plain sample it is the variance of the values.
    Moving a group's mean m up by d, by turning values into 1s, changes its spread s to

        v(d) = s + (1 - m - s / (1 - m)) d - d²,

    which is p (1 - p) at p = m + d for 0s and 1s. The likeliest way to raise the domain's mean has
    d = t × share × step × unseen × v(d) in every group, for one tilt t. The margin is D = Σ share × d at the tilt where

        D = max(z(level) σ, z(TOLERANCE × level) σ + ρ h / 2),

    σ² = Σ share² × step × unseen × v(d) × size / (size - 1) being the variance there, and h the variance-weighted mean
    of share × step. The first term alone is Wilson's interval, extended to strata; the second corrects for continuity.
    That is needed only where the estimate falls on a lattice, and unequal steps blur it: ρ = exp(-BLUR Σ σ_g² (1 / h -
    1 / h_g)²) over the groups g, which is 1 where all steps are equal.
    """
    shape = (*mean.shape[:-1], int(evidence.domain[-1]) + 1)
    count = int(np.prod(shape))
    owner, terms = _terms(evidence, mean, spread, shape[-1])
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
        blur = total(owner, variances * (1 / (grain + _TINY)[owner] - 1 / jump) ** 2, count)
        sigma = np.sqrt(variance)
        allowance = np.maximum(z * sigma, z_corrected * sigma + np.exp(-BLUR * blur) * grain / 2)
        return total(owner, share * shift, count), allowance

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


def _terms(evidence: Evidence, mean: Floats, spread: Floats, domains: int) -> tuple[Ints, Floats]:
    """For each pair of a measure and a group that bears on its margin: which margin, and the formula's constants."""
    # A group with under two answers shows no spread, so it is given the most that there can be.
    is_lone = evidence.size < 1.5
    is_open = evidence.share * evidence.step * evidence.unseen > _TINY
    flat = np.flatnonzero(is_open & ((mean < 1) | is_lone))
    row, group = np.divmod(flat, mean.shape[-1])
    share, scatter = (np.broadcast_to(values, mean.shape).ravel()[flat] for values in (evidence.share, spread))
    room, size, is_lone = np.maximum(1 - mean.ravel()[flat], 0), evidence.size[group], is_lone[group]
    jump = share * evidence.step[group]
    pull = jump * evidence.unseen[group]
    freedom = np.maximum(size - 1, 0.5)
    per_spread = np.where(is_lone, 0, share * pull * size / freedom * (1 + SMALL_GROUP / np.maximum(freedom, 1) ** 2))
    slope = room - scatter / np.maximum(room, 1e-12)
    terms = np.stack([room, slope, scatter, pull, share, jump, per_spread, is_lone * share * pull / 4])
    return row * domains + evidence.domain[group], terms
