"""A frame held in memory with every true label: the stand-in for the SQL half in simulations."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labelcert.stats import grid
from labelcert.stats.frame import NO_LABEL, NOT_ANSWERED, ORDER_SIZE, Bools, Cells, Floats, Ints, Pool


@dataclass(frozen=True, eq=False)
class Population:
    """Each array has one entry per item."""

    cells: Cells
    labels: tuple[str, ...]
    item_id: NDArray[np.object_]
    cell: Ints
    confidence: Floats
    weight: Floats
    truth: Ints

    @classmethod
    def of(
        cls,
        machine: ArrayLike,
        truth: ArrayLike,
        confidence: ArrayLike,
        *,
        segment: ArrayLike | None = None,
        weight: ArrayLike | None = None,
        item_id: ArrayLike | None = None,
        random_number: Ints | None = None,
        earlier_cuts: Floats | None = None,
        earlier_answers: Ints | None = None,
    ) -> "Population":
        """Tally a frame. Labels are compared as text, and an empty one is an abstention or a skip."""
        scores = np.asarray(confidence, dtype=float)
        size = len(scores)
        said, true = np.asarray(machine).astype(str), np.asarray(truth).astype(str)
        machine_labels = tuple(str(name) for name in np.unique(said) if name)
        labels = machine_labels + tuple(str(name) for name in np.unique(true) if name and name not in machine_labels)
        segments, segment_code = np.unique(
            np.asarray(["all"] * size if segment is None else segment).astype(str), return_inverse=True
        )
        weights = np.ones(size) if weight is None else np.asarray(weight, dtype=float)
        pilot = np.random.default_rng(0).integers(ORDER_SIZE, size=size) if random_number is None else random_number
        coarse = segment is not None or weight is not None
        ranked = grid.pilot(scores, pilot)
        steps = grid.COARSE if coarse else grid.FINE
        cuts = grid.choose_cuts(ranked[grid.quantile_ranks(len(ranked)) - 1], steps, earlier_cuts)
        earlier = np.full(size, NOT_ANSWERED) if earlier_answers is None else earlier_answers
        bands = (grid.band_of(scores, cuts), segment_code, grid.band_of(weights, grid.WEIGHT_CUTS))
        keys = (_codes(said, labels), *bands, earlier)
        packed = np.ravel_multi_index(tuple(key + 1 for key in keys), [int(key.max()) + 2 for key in keys])
        _, first, cell = np.unique(packed, return_index=True, return_inverse=True)
        lowest, highest = np.full(len(first), np.nan), np.full(len(first), np.nan)
        np.fmin.at(lowest, cell, scores)
        np.fmax.at(highest, cell, scores)
        label, band, segment_code, weight_class, earlier = (key[first] for key in keys)
        cells = Cells(
            machine_labels,
            tuple(map(str, segments)),
            cuts,
            label,
            band,
            segment_code,
            weight_class,
            earlier,
            np.bincount(cell),
            np.bincount(cell, weights).astype(float),
            lowest,
            highest,
            np.zeros(len(first), dtype=np.int64),
            np.zeros((len(first), 0), dtype=np.int64),
        )
        ids = np.asarray(np.arange(size) if item_id is None else item_id).astype(object)
        return cls(cells, labels, ids, cell, scores, weights, _codes(true, labels))

    @cached_property
    def index_of(self) -> dict[str, int]:
        return dict(zip(self.item_id.tolist(), range(len(self.item_id)), strict=True))

    @property
    def wrong(self) -> Bools:
        return np.asarray(self.cells.label[self.cell] != self.truth)

    def draw(self, rng: np.random.Generator, fractions: Floats) -> tuple[Pool, Ints]:
        """The pool of a fresh random order, with no answers yet, and the item behind each of its rows."""
        return self.pool(rng.integers(ORDER_SIZE, size=len(self.cell)), fractions)

    def pool(self, random_number: Ints, fractions: Floats) -> tuple[Pool, Ints]:
        """As `draw`, for a given order. `fractions` has one share per cell."""
        items = np.flatnonzero(random_number < (fractions * ORDER_SIZE)[self.cell])
        items = items[np.argsort(random_number[items])]
        count = len(items)
        pool = Pool(
            self.labels,
            self.item_id[items],
            random_number[items],
            self.cell[items],
            self.confidence[items],
            self.weight[items],
            np.full(count, NO_LABEL),
            np.zeros(count, bool),
            np.full(count, np.nan),
            np.zeros(count, bool),
        )
        return pool, items

    def answer(self, pool: Pool, items: Ints, rows: Ints | Bools) -> Pool:
        """The pool after people have answered its `rows`."""
        human, closed = pool.human.copy(), pool.closed.copy()
        human[rows], closed[rows] = self.truth[items[rows]], True
        return replace(pool, human=human, closed=closed)


def _codes(names: NDArray[np.str_], labels: tuple[str, ...]) -> Ints:
    code = {name: index for index, name in enumerate(labels)}
    distinct, which = np.unique(names, return_inverse=True)
    return np.asarray(np.array([code.get(name, NO_LABEL) for name in distinct], dtype=np.int64)[which])
