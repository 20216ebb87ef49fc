"""What Python sees of a frame: its tallies, and the first items of its order."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

NO_LABEL = -1
"""The label code of an abstention by the machine, and of an item that people have not resolved."""

OTHER_LABEL = -2
"""The code of a helper's label that is not the source's, and is not told apart from other such labels."""

NOT_ANSWERED = -1

TIE_PIECES = 32
"""Items with a tied confidence can be split into so many pieces, by the low bits of their random numbers."""

MAX_ANSWERS = 100_000
"""The largest budget or sample size."""

ORDER_SIZE = 2**52
"""Random numbers lie in [0, ORDER_SIZE)."""


@dataclass(frozen=True, eq=False)
class Cells:
    """The exact tallies of a frame, which hold no human answer.

    A cell is the items that share a machine label, confidence band, segment, weight class, number of earlier answers
    and subgroup, in one part of the frame. Each array has one entry per non-empty cell. Strata and the items above a
    threshold are unions of cells.
    """

    labels: tuple[str, ...]
    """The machine's labels in this frame, as users spell them."""
    segments: tuple[str, ...]
    """The segments' names: only `all` where the contract has no `segment_by`."""
    cuts: Floats
    """Falling confidences. Band b holds cuts[b] <= confidence < cuts[b - 1]. Band len(cuts) lies below every cut, and
    the band after it has no confidence."""
    label: Ints
    """Index into `labels`, or NO_LABEL."""
    band: Ints
    segment: Ints
    weight_class: Ints
    """Weights in one class differ by less than a factor of two. Class 0 is the heaviest possible."""
    earlier_answers: Ints
    """How many people had answered each item blind before the order was drawn. NOT_ANSWERED if nobody had at all."""
    items: Ints
    weight: Floats
    """The sum of the items' weights, which are 1 where the contract has no `weight`. A cell's sum may be 0."""
    lowest: Floats
    """The least confidence in the cell, or NaN."""
    highest: Floats
    subgroup: Ints
    """In a frame that splits ties, the cell's piece of one, from 1. With helpers, its votes as SQL holds them."""
    votes: Ints
    """By cell and helper: an index into `labels`, NO_LABEL or OTHER_LABEL."""
    drawn_from: int = 0
    """Where the items are the sample of a rate's first stage, the number of items in that stage."""
    learned: str | None = None
    """An earlier period's `Outcome.summary`, as it stood when the frame was frozen."""

    @property
    def size(self) -> int:
        return int(self.items.sum())

    def take(self, which: Bools) -> "Cells":
        per_cell = (f.name for f in fields(self) if f.name not in _OF_THE_FRAME)
        arrays: dict[str, Any] = {name: getattr(self, name)[which] for name in per_cell}
        return replace(self, **arrays)


_OF_THE_FRAME = ("labels", "segments", "cuts", "drawn_from", "learned")


@dataclass(frozen=True, eq=False)
class Pool:
    """The items that a contract may sample, in the frame's order, with what people have said of them.

    A pool holds every item whose random number lies within its cell's `sampling_fraction` of the order. The pool of an
    external sample holds the answered items instead, by load and then by random number.
    """

    labels: tuple[str, ...]
    """`Cells.labels`, followed by labels that only people gave. No design may depend on the latter."""
    item_id: NDArray[np.object_]
    random_number: Ints
    cell: Ints
    confidence: Floats
    weight: Floats
    human: Ints
    """The reference label as an index into `labels`, or NO_LABEL for a tie, a skip or a missing answer."""
    closed: Bools
    """Whether the item needs no more answers: it is resolved, tied or skipped."""
    inclusion_probability: Floats
    """As stated with an external sample, or NaN."""
    missing: Bools
    """Whether the item's request was written off under `max_missing`. It may have been answered since."""

    def __len__(self) -> int:
        return len(self.cell)

    def take(self, rows: Ints | Bools) -> "Pool":
        arrays: dict[str, Any] = {f.name: getattr(self, f.name)[rows] for f in fields(self) if f.name != "labels"}
        return replace(self, **arrays)


@dataclass(frozen=True, eq=False)
class Answers:
    """Single blind answers to the items of a pool, without skips, in the order in which they count."""

    row: Ints
    """The item's row in the pool."""
    annotator: NDArray[np.object_]
    group: NDArray[np.object_]
    """The annotator's group, or None."""
    label: Ints
    """Index into `Pool.labels`."""

    def take(self, which: Ints | Bools) -> "Answers":
        return Answers(self.row[which], self.annotator[which], self.group[which], self.label[which])


def no_rows() -> Ints:
    return np.zeros(0, dtype=np.int64)


NO_ANSWERS = Answers(no_rows(), np.zeros(0, dtype=object), np.zeros(0, dtype=object), no_rows())


@dataclass(frozen=True, eq=False)
class Sample:
    """The pool rows that a contract has sampled, answered or not."""

    rows: Ints = field(default_factory=no_rows)
    stratum: Ints = field(default_factory=no_rows)
    """For each row, a code from 0."""
    inclusion_probability: Floats = field(default_factory=lambda: np.zeros(0))

    def take(self, which: Bools) -> "Sample":
        return Sample(self.rows[which], self.stratum[which], self.inclusion_probability[which])


@dataclass(frozen=True, eq=False)
class Answered:
    """A frame's items that carry people's label, blind or not, counted by cell."""

    items: Floats
    errors: Floats
    """Those whose reference label is not the machine's. An answer that is not blind shows no error."""
    unasked: Floats
    """The items outside the sample."""
    unasked_errors: Floats


def sampling_fraction(depth: ArrayLike, population: ArrayLike) -> Floats:
    """The share of the order that holds the first `depth` of `population` items, but for a chance under 1e-9."""
    wanted = np.asarray(depth, dtype=float)
    share = np.where(wanted > 0, wanted + 6 * np.sqrt(wanted) + 20, 0) / np.maximum(population, 1)
    return np.asarray(np.minimum(share, 1.0))
