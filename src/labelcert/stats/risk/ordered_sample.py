"""The pool rows that each threshold is tested on, in the frame's random order."""

from dataclasses import dataclass, replace

import numpy as np

from labelcert.stats.frame import (
    NO_LABEL,
    NOT_ANSWERED,
    ORDER_SIZE,
    Answered,
    Bools,
    Cells,
    Floats,
    Ints,
    Pool,
)
from labelcert.stats.risk.likelihood import max_errors
from labelcert.stats.risk.thresholds import ThresholdGrid


@dataclass(frozen=True, eq=False)
class OrderedSample:
    """A threshold grid's pool rows, in the frame's random order, with what people have said of them."""

    grid: ThresholdGrid
    rows: Ints
    index: Ints
    """For each row, the index of the strictest threshold that keeps it."""
    place: Floats
    """The share of the order that comes before each row."""
    closed: Bools
    right: Bools
    """People gave the machine's label."""
    wrong: Bools
    """People gave another label. An unresolved row is neither right nor wrong."""
    fractions: Floats
    """For each band, the share of the order that the rows cover."""
    target_share: Floats
    """For each threshold, the share of the error target that it is held to. This is below 1 where answers from outside
    the sample have taken mostly right labels out of those that would be kept."""
    error_limit: Floats
    """For each threshold, the most errors among all its items that still let the unanswered ones meet the target."""

    def above(self, end: int) -> Bools:
        """For each threshold, which of the first `end` rows it is tested on."""
        member = self.index[:end] <= np.arange(len(self.grid))[:, None]
        member &= self.place[:end] < self.fractions[:, None]
        if end > self.grid.max_size:
            member &= member.cumsum(axis=1, dtype=np.int32) <= self.grid.max_size
        return member

    @property
    def resolved(self) -> Bools:
        return self.right | self.wrong

    def as_tested(self) -> "OrderedSample":
        """The sample in which skips and ties are errors."""
        return replace(self, wrong=self.closed & ~self.right)

    def as_resolved(self) -> "OrderedSample":
        """The sample in which skips and ties are still to be answered."""
        return replace(self, closed=self.resolved)

    def tally(self, rows: Bools) -> Ints:
        """How many of `rows` lie at or above each threshold."""
        return np.bincount(self.index[rows], minlength=len(self.grid)).cumsum()

    @property
    def end(self) -> int:
        """How many rows it takes to hold every closed one."""
        return int(np.flatnonzero(self.closed).max(initial=-1)) + 1


def ordered_samples(
    grids: list[ThresholdGrid],
    cells: Cells,
    pool: Pool,
    error: float,
    answered: Answered | None = None,
    *,
    is_external: bool = False,
) -> list[OrderedSample]:
    """Each grid with its rows. Rows beyond their band's sampling fraction are dropped.

    So are missing rows. One that is answered after all comes back only as an error, so that it is no second chance.
    """
    owner, index = np.full((2, len(cells.items)), -1)
    for number, grid in enumerate(grids):
        owner[grid.cells], index[grid.cells] = number, grid.cell_index
    row_owner = np.where(passed_over(cells, pool), -1, owner[pool.cell])
    by_owner = np.argsort(row_owner, kind="stable")
    edges = np.searchsorted(row_owner[by_owner], np.arange(len(grids) + 1))
    samples = []
    for number, grid in enumerate(grids):
        rows = by_owner[edges[number] : edges[number + 1]]
        if is_external:
            place, shares = np.arange(len(rows)) / grid.size, np.full(len(grid), len(rows) / grid.size)
        else:
            rows = rows[pool.random_number[rows] < grid.fractions[index[pool.cell[rows]]] * ORDER_SIZE]
            place, shares = pool.random_number[rows] / ORDER_SIZE, grid.fractions
        cell, human = pool.cell[rows], pool.human[rows]
        right = human == cells.label[cell]
        wrong = ~right & (human != NO_LABEL)
        limits = _limits(grid, cells, error, answered)
        samples.append(OrderedSample(grid, rows, index[cell], place, pool.closed[rows], right, wrong, shares, *limits))
    return samples


def passed_over(cells: Cells, pool: Pool) -> Bools:
    """The pool rows that no test reads."""
    return np.asarray(pool.missing & ((pool.human == NO_LABEL) | (pool.human == cells.label[pool.cell])))


def _limits(grid: ThresholdGrid, cells: Cells, error: float, answered: Answered | None) -> tuple[Floats, Floats]:
    """A sample's `target_share` and `error_limit`.

    An item that people have labelled no longer keeps its machine label. If u of a threshold's N items are taken out,
    with e errors, the rest meet the target where all N hold at most e + error × (N - u) errors.
    """
    if answered is None:
        return np.ones(len(grid)), np.full(len(grid), np.inf)

    def above(per_cell: Floats) -> Floats:
        return np.bincount(grid.cell_index, per_cell[grid.cells]).cumsum()

    handed_over = above((cells.items - answered.items) * (cells.earlier_answers == NOT_ANSWERED))
    taken = np.maximum(above(error * answered.unasked - answered.unasked_errors), 0)
    return (
        np.where(handed_over > 0, 1 - taken / (error * grid.items), 1),
        np.where(handed_over > 0, above(answered.errors) + max_errors(error, handed_over), np.inf),
    )
