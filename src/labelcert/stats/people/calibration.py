"""Stated confidence against measured accuracy, weighted for the sampling design."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from labelcert.stats.arrays import total
from labelcert.stats.frame import NO_LABEL, Bools, Cells, Floats, Ints, Pool, Sample
from labelcert.stats.people.intervals import (
    Interval,
    Undefined,
    design_weights,
    kish_size,
    measured_interval,
    weighted_mean,
    weighted_share,
)

BANDS = 5
"""Bands hold about equal shares of the machine's labels. Equal confidences stay together."""

BIAS_FACTOR = 1.7
"""Taking off this multiple of a gap's estimated bias leaves at most a quarter of a standard error, either way."""


@dataclass(frozen=True)
class BandAccuracy:
    frame_share: float
    lowest: float
    """The least confidence in the band, or NaN for the band without one."""
    highest: float
    items_used: int
    accuracy: Interval | None
    stated_probability: float | None


@dataclass(frozen=True)
class Calibration:
    bands: list[BandAccuracy]
    error: Interval | Undefined
    """The expected calibration error."""
    auroc: Interval | Undefined
    items_with_confidence: int
    items_used: int


@dataclass(frozen=True)
class _Gap:
    """A band's mean stated probability less its accuracy."""

    frame_share: float
    estimate: float
    error: float
    """The standard error as measured, which is near 0 where no answer differs."""
    half_width: float
    """How far the interval of the band's accuracy extends, on its longer side."""


def calibration(cells: Cells, pool: Pool, sample: Sample, confidence: float) -> Calibration:
    """The accuracy in each band of confidence, the expected calibration error and the AUROC.

    Abstentions, ties and skips are left out, as they are neither right nor wrong.
    """
    machine, human = cells.label[pool.cell[sample.rows]], pool.human[sample.rows]
    used = (machine != NO_LABEL) & (human != NO_LABEL)
    weight = design_weights(sample, pool.closed[sample.rows] | (human != NO_LABEL))[used]
    right, score = (machine == human)[used], pool.confidence[sample.rows][used]
    cell_band = _bands(cells)
    band = cell_band[pool.cell[sample.rows][used]]
    labelled = cells.label != NO_LABEL
    has_confidence = labelled & ~np.isnan(cells.lowest)
    stated = _as_probability(score, cells.lowest[has_confidence], cells.highest[has_confidence])

    bands, gaps = [], []
    for index in np.unique(cell_band[labelled]):
        members, inside = labelled & (cell_band == index), band == index
        accuracy = weighted_share(right[inside] * 1.0, weight[inside], confidence) if inside.any() else None
        share = float(cells.items[members].sum() / cells.items[labelled].sum())
        probability = None
        if index < BANDS and accuracy and stated is not None:
            probability = weighted_mean(stated[inside], weight[inside])[0]
            gap, variance = weighted_mean(stated[inside] - right[inside], weight[inside])
            half_width = max(accuracy.upper - accuracy.estimate, accuracy.estimate - accuracy.lower)
            gaps.append(_Gap(share, gap, math.sqrt(variance), half_width))
        lowest, highest = float(cells.lowest[members].min()), float(cells.highest[members].max())
        bands.append(BandAccuracy(share, lowest, highest, int(inside.sum()), accuracy, probability))

    error: Interval | Undefined = Undefined.NO_CONFIDENCE
    auroc: Interval | Undefined = Undefined.NO_CONFIDENCE
    if has_confidence.any():
        auroc = _auroc(np.where(np.isnan(score), -np.inf, score), right, weight, confidence)
        if stated is None:
            error = Undefined.UNKNOWN_SCALE
        elif len(gaps) < len(np.unique(cell_band[has_confidence])):
            error = Undefined.UNANSWERED_BANDS
        else:
            error = _calibration_error(gaps, confidence)
    return Calibration(bands, error, auroc, int(np.sum(band < BANDS)), len(band))


def _bands(cells: Cells) -> Ints:
    """Each cell's band, from 0 for the surest, or BANDS where it has no confidence."""
    items = total(cells.band, cells.items * (cells.label != NO_LABEL), len(cells.cuts) + 2)[:-1]
    middle = (np.cumsum(items) - items / 2) / max(items.sum(), 1)
    return np.append(np.minimum(middle * BANDS, BANDS - 1).astype(np.int64), BANDS)[cells.band]


def _as_probability(score: Floats, lowest: Floats, highest: Floats) -> Floats | None:
    """The probability that each score states, judged by the range of the frame's scores, or None for another scale.

    Percentages must reach above 50, which tells them from ratings out of 5 or 10.
    """
    least, most = lowest.min(initial=np.inf), highest.max(initial=-np.inf)
    rounding = 1e-6
    if least >= 0 and most <= 1 + rounding:
        return np.minimum(score, 1)
    if least >= 0 and 50 < most <= 100:
        return score / 100
    return np.exp(np.minimum(score, 0)) if most <= rounding else None


def unsigned_gap(gap: Floats, error: Floats) -> Floats:
    """An estimate of |true gap| from a normal one with this standard error, less most of the bias of |gap|.

    At a true gap of t standard errors, |gap| is too large by 2 (φ(t) - t Φ(-t)) of them on average: 0.8 at t = 0.
    """
    t = np.abs(gap) / np.maximum(error, 1e-12)
    bias = 2 * error * (np.exp(-(t**2) / 2) / math.sqrt(2 * math.pi) - t * ndtr(-t))
    return np.asarray(np.abs(gap) - BIAS_FACTOR * bias)


def _calibration_error(gaps: list[_Gap], confidence: float) -> Interval:
    """Σ share × |gap| over the bands.

    The plain sum can only be too large on average, so the upper end starts from it, and the lower end first takes
    off the most that its bias can be.
    """
    share, gap, error, half_width = np.array([(g.frame_share, g.estimate, g.error, g.half_width) for g in gaps]).T
    share = share / share.sum()
    plain, noise = float(share @ np.abs(gap)), math.hypot(*(share * half_width))
    greatest_bias = math.sqrt(2 / math.pi) * float(share @ half_width) / ndtri((1 + confidence) / 2)
    estimate = max(float(share @ unsigned_gap(gap, error)), 0.0)
    return Interval(estimate, min(max(plain - greatest_bias - noise, 0.0), estimate), min(plain + noise, 1.0))


def _auroc(score: Floats, right: Bools, weight: Floats, confidence: float) -> Interval | Undefined:
    """The chance that a right label has a higher confidence than a wrong one, with ties counting half.

    The variance is DeLong's, weighted: that of each item's place among the items of the other kind.
    """
    if not len(right):
        return Undefined.NO_ANSWERS
    if right.all() or not right.any():
        return Undefined.ALL_RIGHT if right.all() else Undefined.ALL_WRONG
    rank = np.unique(score, return_inverse=True)[1]
    area, variance = weighted_mean(_share_below(rank, weight * ~right)[right], weight[right])
    variance += weighted_mean(_share_below(rank, weight * right)[~right], weight[~right])[1]
    return measured_interval(area, variance, min(kish_size(weight[right]), kish_size(weight[~right])), confidence)


def _share_below(rank: Ints, weight: Floats) -> Floats:
    """For each item, the share of the weight that ranks lower, plus half of the share that ties."""
    summed = total(rank, weight)
    return np.asarray(((np.cumsum(summed) - summed / 2) / summed.sum())[rank])
