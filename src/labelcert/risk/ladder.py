"""A frame's thresholds from strict to liberal, and the pool rows that each of them is tested on."""

from dataclasses import dataclass, replace

import numpy as np

from labelcert.contract import Contract
from labelcert.frame import NO_LABEL, NOT_ANSWERED, ORDER_SIZE, Answered, Bools, Cells, Floats, Ints, Pool, reach_for
from labelcert.outcome import Terms
from labelcert.risk.evidence import most_errors

CLASSES_AT_FULL_DEPTH = 8
"""With `per_class`, the pool reaches this / r as far for the r-th largest label as for the largest."""


@dataclass(frozen=True, eq=False)
class Ladder:
    """The thresholds of all machine labels together, or of one under `per_class`. No answer bears on them.

    A rung is an index into `thresholds`. An item's rung is the strictest threshold that it reaches.
    """

    label: str | None
    cells: Ints
    cell_rung: Ints
    thresholds: Floats
    items: Ints
    """How many tested items lie at or above each threshold."""
    covered: Ints
    """The same with the known items, which count towards coverage."""
    depth: int
    """How many items of the order are walked above each threshold."""
    reach: Floats
    """The share of the order that is read on each rung."""
    is_pursued: bool
    """Whether the planner may ask for more than a uniform sample."""

    def __len__(self) -> int:
        return len(self.items)

    @property
    def size(self) -> int:
        return int(self.items[-1])

    @property
    def rung_items(self) -> Ints:
        return np.diff(self.items, prepend=0)

    def rung_of(self, threshold: float) -> int:
        """The most liberal rung that keeps nothing below `threshold`, or -1."""
        return int(np.count_nonzero(self.thresholds >= threshold)) - 1


@dataclass(frozen=True, eq=False)
class Walk:
    """A ladder's pool rows, in the frame's order."""

    ladder: Ladder
    rows: Ints
    rung: Ints
    place: Floats
    """The share of the order that comes before each row."""
    closed: Bools
    right: Bools
    """People gave the machine's label."""
    wrong: Bools
    """People gave another label. An unresolved row is neither right nor wrong."""
    reach: Floats
    """The share of the order that the rows cover on each rung."""
    room: Floats
    """For each threshold, the share of the error target that unasked answers leave it. It is at most 1."""
    most_errors: Floats
    """The most errors that its items may hold in all if those without people's label are to meet the target."""

    def above(self, end: int) -> Bools:
        """For each threshold, which of the first `end` rows it is tested on."""
        member = self.rung[:end] <= np.arange(len(self.ladder))[:, None]
        member &= self.place[:end] < self.reach[:, None]
        if end > self.ladder.depth:
            member &= member.cumsum(axis=1, dtype=np.int32) <= self.ladder.depth
        return member

    @property
    def resolved(self) -> Bools:
        return self.right | self.wrong

    def as_tested(self) -> "Walk":
        """The walk in which skips and ties are errors."""
        return replace(self, wrong=self.closed & ~self.right)

    def as_resolved(self) -> "Walk":
        """The walk in which skips and ties are still to be answered."""
        return replace(self, closed=self.resolved)

    def tally(self, rows: Bools) -> Ints:
        """How many of `rows` lie at or above each threshold."""
        return np.bincount(self.rung[rows], minlength=len(self.ladder)).cumsum()

    @property
    def end(self) -> int:
        """How many rows it takes to hold every closed one."""
        return int(np.flatnonzero(self.closed).max(initial=-1)) + 1


def known_cells(contract: Contract, cells: Cells) -> Bools:
    """The cells that stay out of the test, since people's labels for them predate the sample.

    The model may have been fitted to those. If they are the whole frame, no machine label is handed over, and the test
    says how the machine did on them.
    """
    is_earlier = cells.earlier_answers != NOT_ANSWERED
    return np.asarray(is_earlier & (not contract.is_external) & ~is_earlier[cells.label != NO_LABEL].all())


def ladders_of(contract: Contract, cells: Cells, terms: Terms) -> list[Ladder]:
    """One ladder, or one per machine label with the largest first. Abstentions and known items are on none."""
    is_known = known_cells(contract, cells)
    labelled = np.flatnonzero((cells.label != NO_LABEL) & ~is_known)
    if not len(labelled):
        return []
    codes, first = np.unique(cells.label[labelled], return_index=True)
    groups = np.split(labelled, first[1:]) if contract.per_class else [labelled]
    names = [cells.labels[code] for code in codes] if contract.per_class else [None]
    sizes = np.array([cells.items[group].sum() for group in groups])
    uniform = float(reach_for(terms.sample_size, sizes.sum()))
    least_to_pass = np.log((1 - contract.confidence) / len(groups)) / np.log1p(-contract.error)
    values = np.r_[cells.cuts, -np.inf]
    ladders = []
    for rank, index in enumerate(np.argsort(-sizes, kind="stable"), start=1):
        group = groups[index]
        bands, rung = np.unique(np.minimum(cells.band[group], len(cells.cuts)), return_inverse=True)
        items = np.bincount(rung, cells.items[group]).astype(np.int64).cumsum()
        depth = min(terms.sample_size, terms.sample_size * CLASSES_AT_FULL_DEPTH // rank)
        is_pursued = contract.is_sequential and (rank <= CLASSES_AT_FULL_DEPTH or depth >= least_to_pass)
        shares = np.maximum(reach_for(depth * is_pursued, items), uniform)
        known = is_known & (cells.label == codes[index] if contract.per_class else cells.label != NO_LABEL)
        known_by_band = np.bincount(np.minimum(cells.band[known], len(cells.cuts)), cells.items[known], len(values))
        covered = items + known_by_band.cumsum().astype(np.int64)[bands]
        ladders.append(
            Ladder(names[index], group, rung, values[bands], items, covered, terms.sample_size, shares, is_pursued)
        )
    return ladders


def reach(contract: Contract, cells: Cells, terms: Terms) -> Floats:
    """The share of the order that the pool must hold of each cell. Of `terms`, only the sample size counts."""
    shares = np.zeros(len(cells.items))
    for ladder in ladders_of(contract, cells, terms):
        shares[ladder.cells] = ladder.reach[ladder.cell_rung]
    return shares


def walks_of(
    contract: Contract, cells: Cells, pool: Pool, terms: Terms, answered: Answered | None = None
) -> list[Walk]:
    """Each ladder with its rows. Rows beyond the reach that was asked for are dropped."""
    ladders = ladders_of(contract, cells, terms)
    owner, rung = np.full((2, len(cells.items)), -1)
    for index, ladder in enumerate(ladders):
        owner[ladder.cells], rung[ladder.cells] = index, ladder.cell_rung
    by_owner = np.argsort(owner[pool.cell], kind="stable")
    edges = np.searchsorted(owner[pool.cell[by_owner]], np.arange(len(ladders) + 1))
    walks = []
    for index, ladder in enumerate(ladders):
        rows = by_owner[edges[index] : edges[index + 1]]
        if contract.is_external:
            place, shares = np.arange(len(rows)) / ladder.size, np.full(len(ladder), len(rows) / ladder.size)
        else:
            rows = rows[pool.random_number[rows] < ladder.reach[rung[pool.cell[rows]]] * ORDER_SIZE]
            place, shares = pool.random_number[rows] / ORDER_SIZE, ladder.reach
        cell, human = pool.cell[rows], pool.human[rows]
        right = human == cells.label[cell]
        wrong = ~right & (human != NO_LABEL)
        limits = _limits(ladder, cells, contract.error, answered)
        walks.append(Walk(ladder, rows, rung[cell], place, pool.closed[rows], right, wrong, shares, *limits))
    return walks


def _limits(ladder: Ladder, cells: Cells, error: float, answered: Answered | None) -> tuple[Floats, Floats]:
    """A walk's `room` and `most_errors`.

    People's labels take their items out of the rows that are handed over. If u of a threshold's N items are taken out,
    with e errors, the rest meet the target where all N hold at most e + error × (N - u) errors.
    """
    if answered is None:
        return np.ones(len(ladder)), np.full(len(ladder), np.inf)

    def above(per_cell: Floats) -> Floats:
        return np.bincount(ladder.cell_rung, per_cell[ladder.cells]).cumsum()

    handed_over = above((cells.items - answered.items) * (cells.earlier_answers == NOT_ANSWERED))
    taken = np.maximum(above(error * answered.unasked - answered.unasked_errors), 0)
    return (
        np.where(handed_over > 0, 1 - taken / (error * ladder.items), 1),
        np.where(handed_over > 0, above(answered.errors) + most_errors(error, handed_over), np.inf),
    )
