"""Whether a sample that was drawn elsewhere plainly differs from its frame. No answer is read."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from scipy.special import betaln

from labelcert.stats.frame import NO_LABEL, Bools, Cells, Floats, Ints

LEVEL = 0.001
"""The most that a random sample risks being refused."""

PRIOR_ITEMS = 4
"""How closely the alternative keeps to the frame's share. It bears on power, not on the level."""

MAX_NAMES = 20
"""The largest labels and segments that are compared."""

SURER_SHARES = (0.05, 0.2, 0.4, 0.6, 0.8, 0.95)


class Trait(Enum):
    """What the items in a part of the frame have in common."""

    ABSTENTION = auto()
    LABEL = auto()
    SEGMENT = auto()
    MIN_CONFIDENCE = auto()
    NO_CONFIDENCE = auto()
    MIN_WEIGHT = auto()


@dataclass(frozen=True)
class Mismatch:
    """The part of the frame in which the sample differs from it most."""

    trait: Trait
    value: str | float | None
    """The label, segment, confidence or weight, where the trait has one."""
    sample_share: float
    frame_share: float


def mismatch(cells: Cells, eligible: Bools, cell: Ints, inclusion_probability: Floats) -> Mismatch | None:
    """Compare the sampled items, each given by its cell, with the frame's `eligible` cells.

    For a part of the frame with the share p, and x of the sample's n items, the evidence against a random sample is the
    Bayes factor B(a + x, b + n - x) / (B(a, b) p^x (1 - p)^(n - x)). Under a random sample the mean of these over the
    parts has expectation at most 1, so it reaches 1 / LEVEL with chance at most LEVEL. With unequal probabilities, an
    item counts by the least probability over its own.
    """
    probability = np.nan_to_num(inclusion_probability[eligible[cell]], nan=1)
    if not len(probability):
        return None
    items = cells.items * eligible
    sampled = np.bincount(cell[eligible[cell]], probability.min() / probability, len(items))
    parts = {key: part for key, part in _parts(cells, items) if 0 < items[part].sum() < items.sum()}
    if not parts:
        return None
    share = np.array([items[part].sum() for part in parts.values()]) / items.sum()
    inside = np.array([sampled[part].sum() for part in parts.values()])
    outside, prior = sampled.sum() - inside, PRIOR_ITEMS * np.array([share, 1 - share])
    evidence = betaln(prior[0] + inside, prior[1] + outside) - betaln(*prior)
    evidence -= inside * np.log(share) + outside * np.log1p(-share)
    if np.logaddexp.reduce(evidence) - np.log(len(parts)) < -np.log(LEVEL):
        return None
    worst = int(evidence.argmax())
    return Mismatch(*list(parts)[worst], float(inside[worst] / sampled.sum()), float(share[worst]))


def _parts(cells: Cells, items: Ints) -> Iterator[tuple[tuple[Trait, str | float | None], Bools]]:
    """The parts that are compared. Cuts that round to the same value count as one part."""
    yield (Trait.ABSTENTION, None), cells.label == NO_LABEL
    for code in _largest(cells.label[cells.label != NO_LABEL], items[cells.label != NO_LABEL]):
        yield (Trait.LABEL, cells.labels[code]), cells.label == code
    for code in _largest(cells.segment, items):
        yield (Trait.SEGMENT, cells.segments[code]), cells.segment == code
    for band in _splits(cells.band, items):
        if band < len(cells.cuts):
            yield (Trait.MIN_CONFIDENCE, float(f"{cells.cuts[band]:.4g}")), cells.band <= band
    yield (Trait.NO_CONFIDENCE, None), cells.band > len(cells.cuts)
    for weight_class in _splits(cells.weight_class, items):
        heavier = cells.weight_class <= weight_class
        yield (Trait.MIN_WEIGHT, float(f"{(cells.weight / cells.items)[heavier].min():.2g}")), heavier


def _largest(code: Ints, items: Ints) -> list[int]:
    return [int(each) for each in np.argsort(-np.bincount(code, items), kind="stable")[:MAX_NAMES]]


def _splits(rank: Ints, items: Ints) -> list[int]:
    """The ranks that hold each of SURER_SHARES of the items."""
    held = np.bincount(rank, items).cumsum()
    return sorted({int(np.searchsorted(held, share * held[-1])) for share in SURER_SHARES})
