"""Stated confidence against measured accuracy, weighted for the sampling design."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from labelcert.contract import Contract
from labelcert.frame import NO_LABEL, Bools, Cells, Floats, Ints, Pool
from labelcert.outcome import Row, Sample
from labelcert.people.intervals import (
    Interval,
    columns,
    design_weights,
    kish_size,
    measured_interval,
    weighted_mean,
    weighted_share,
)
from labelcert.people.tallies import sums

BANDS = 5
"""Bands hold about equal shares of the machine's labels. Equal confidences stay together."""

BIAS_FACTOR = 1.7
"""Taking off this multiple of a gap's estimated bias leaves at most a quarter of a standard error, either way."""

_NO_ANSWERS = "No sampled item here has both a machine label and a reference label yet."
_NO_CONFIDENCE = "The source states no confidence."
_UNKNOWN_SCALE = "The confidences are not probabilities, percentages or log probabilities; rescale them to 0 to 1."


@dataclass(frozen=True)
class _Gap:
    """A band's mean stated probability less its accuracy."""

    frame_share: float
    estimate: float
    error: float
    """The standard error as measured, which is near 0 where no answer differs."""
    reach: float
    """How far the interval of the band's accuracy extends, on its longer side."""


def calibration(contract: Contract, cells: Cells, pool: Pool, sample: Sample) -> list[Row]:
    """A row for each band's accuracy, then the expected calibration error and the AUROC.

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

    rows, gaps = [], []
    for number, index in enumerate(np.unique(cell_band[labelled]), start=1):
        members, inside = labelled & (cell_band == index), band == index
        accuracy = weighted_share(right[inside] * 1.0, weight[inside], contract.confidence) if inside.any() else None
        share = float(cells.items[members].sum() / cells.items[labelled].sum())
        row = _row("accuracy", accuracy or _NO_ANSWERS, int(inside.sum())) | {"band": number, "frame_share": share}
        if index < BANDS:
            row["lowest_confidence"] = _finite(cells.lowest[members].min())
            row["highest_confidence"] = _finite(cells.highest[members].max())
            if accuracy and stated is not None:
                row["stated_probability"] = weighted_mean(stated[inside], weight[inside])[0]
                gap, variance = weighted_mean(stated[inside] - right[inside], weight[inside])
                reach = max(accuracy.upper - accuracy.estimate, accuracy.estimate - accuracy.lower)
                gaps.append(_Gap(share, gap, math.sqrt(variance), reach))
        rows.append(row)

    error: Interval | str = _NO_CONFIDENCE
    auroc: Interval | str = _NO_CONFIDENCE
    if has_confidence.any():
        auroc = _auroc(np.where(np.isnan(score), -np.inf, score), right, weight, contract.confidence)
        if stated is None:
            error = _UNKNOWN_SCALE
        elif len(gaps) < len(np.unique(cell_band[has_confidence])):
            error = "Some bands of confidence have no answers yet."
        else:
            error = _calibration_error(gaps, contract.confidence)
    return [
        *rows,
        _row("expected_calibration_error", error, int(np.sum(band < BANDS))),
        _row("auroc", auroc, len(band)),
    ]


def _row(measure: str, result: Interval | str, items: int) -> Row:
    interval, reason = (None, result) if isinstance(result, str) else (result, None)
    band = dict.fromkeys(("band", "lowest_confidence", "highest_confidence", "frame_share", "stated_probability"))
    return {"measure": measure, **band, **columns(interval), "labels_used": items, "reason": reason}


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _bands(cells: Cells) -> Ints:
    """Each cell's band, from 0 for the surest, or BANDS where it has no confidence."""
    items = sums(cells.band, cells.items * (cells.label != NO_LABEL), len(cells.cuts) + 2)[:-1]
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
    share, gap, error, reach = np.array([(g.frame_share, g.estimate, g.error, g.reach) for g in gaps]).T
    share = share / share.sum()
    plain, noise = float(share @ np.abs(gap)), math.hypot(*(share * reach))
    greatest_bias = math.sqrt(2 / math.pi) * float(share @ reach) / ndtri((1 + confidence) / 2)
    estimate = max(float(share @ unsigned_gap(gap, error)), 0.0)
    return Interval(estimate, min(max(plain - greatest_bias - noise, 0.0), estimate), min(plain + noise, 1.0))


def _auroc(score: Floats, right: Bools, weight: Floats, confidence: float) -> Interval | str:
    """The chance that a right label has a higher confidence than a wrong one, with ties counting half.

    The variance is DeLong's, weighted: that of each item's place among the items of the other kind.
    """
    if not len(right):
        return _NO_ANSWERS
    if right.all() or not right.any():
        return f"Every answered label is {'right' if right.all() else 'wrong'}, so there is nothing to separate."
    rank = np.unique(score, return_inverse=True)[1]
    area, variance = weighted_mean(_share_below(rank, weight * ~right)[right], weight[right])
    variance += weighted_mean(_share_below(rank, weight * right)[~right], weight[~right])[1]
    return measured_interval(area, variance, min(kish_size(weight[right]), kish_size(weight[~right])), confidence)


def _share_below(rank: Ints, weight: Floats) -> Floats:
    """For each item, the share of the weight that ranks lower, plus half of the share that ties."""
    total = sums(rank, weight)
    return np.asarray(((np.cumsum(total) - total / 2) / total.sum())[rank])
