"""The stratified score interval, for many measures and domains at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from labelcert.frame import Floats, Ints

TOLERANCE = 1.2
"""Where counts are coarse, the chance of a miss swings around the level, and may reach this multiple of it."""

BLUR = 5.0
"""A normal blur damps a lattice with 2π² here. A quarter of that keeps more of the correction."""

_LOG_TILTS = (-8.0, 32.0)
_HALVINGS = 32
_TINY = 1e-300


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
    domain, share = evidence.domain, evidence.share
    starts = np.flatnonzero(np.diff(domain, prepend=-1))
    room = np.maximum(1 - mean, 0)
    slope = room - spread / np.maximum(room, 1e-12)
    jump = share * evidence.step
    per_jump = 1 / (jump + 1e-100)
    pull = np.maximum(jump * evidence.unseen, 1e-30)
    # A group with under two answers shows no spread, so it is given the most that there can be.
    is_lone = evidence.size < 1.5
    per_spread = np.where(is_lone, 0, share * pull * evidence.size / np.maximum(evidence.size - 1, 0.5))
    blind = np.where(is_lone, share * pull / 4, 0)
    z, z_corrected = -ndtri(level / 2), -ndtri(min(TOLERANCE * level, 1) / 2)

    def shift_and_allowance(log_tilt: Floats) -> tuple[Floats, Floats]:
        inverse = np.exp(-log_tilt)[..., domain] / pull
        half = (slope - inverse) / 2
        far = np.sqrt(half * half + spread) + np.abs(half)
        shift = np.minimum(np.where(half > 0, far, spread / (far + _TINY)), room)
        variances = per_spread * shift * inverse + blind
        variance = np.add.reduceat(variances, starts, axis=-1)
        grain = np.add.reduceat(variances * jump, starts, axis=-1) / (variance + _TINY)
        blur = np.add.reduceat(variances * (1 / (grain[..., domain] + 1e-100) - per_jump) ** 2, starts, axis=-1)
        sigma = np.sqrt(variance)
        allowance = np.maximum(z * sigma, z_corrected * sigma + np.exp(-BLUR * blur) * grain / 2)
        return np.add.reduceat(share * shift, starts, axis=-1), allowance

    # Bisection. The upper end of the bracket is returned, so rounding widens the interval.
    width = _LOG_TILTS[1] - _LOG_TILTS[0]
    above = np.full((*mean.shape[:-1], len(starts)), _LOG_TILTS[1])
    for _ in range(_HALVINGS):
        width /= 2
        shift, allowance = shift_and_allowance(above - width)
        above -= width * (shift > allowance)
    return shift_and_allowance(above)[0]
