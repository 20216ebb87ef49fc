"""The sample of both contracts against people: the first items of the frame's order, tested once all are closed."""

import math
from dataclasses import dataclass

import numpy as np

from labelcert.contract import MAX_ANSWERS, Contract
from labelcert.frame import Answers, Cells, Floats, Ints, Pool, reach_for
from labelcert.outcome import Outcome, Row, Sample, Status, Terms
from labelcert.people.tallies import take


def reach(contract: Contract, cells: Cells, terms: Terms) -> Floats:
    """The share of the order that the pool must hold, for each cell."""
    return np.full(len(cells.items), 1.0 if contract.is_external else reach_for(terms.sample_size, cells.size))


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str
    labels_needed: int | None = None
    statement: str | None = None


@dataclass(frozen=True, eq=False)
class FixedSample:
    """The first `size` rows of a pool."""

    contract: Contract
    frame_size: int
    machine: Ints
    """The machine's label for each row."""
    answers: Answers
    """The answers that count, sorted by row."""
    open_rows: Ints

    @classmethod
    def of(cls, contract: Contract, cells: Cells, pool: Pool, answers: Answers, sample_size: int) -> "FixedSample":
        answers = take(answers, np.argsort(answers.row, kind="stable"))
        if contract.is_external:
            return cls(contract, cells.size, cells.label[pool.cell], answers, np.zeros(0, dtype=np.int64))
        turn = np.arange(len(answers.row)) - np.searchsorted(answers.row, answers.row)
        counted = take(answers, (answers.row < sample_size) & (turn < contract.annotators_per_item))
        machine = cells.label[pool.cell[:sample_size]]
        return cls(contract, cells.size, machine, counted, np.flatnonzero(~pool.closed[:sample_size]))

    @property
    def size(self) -> int:
        return len(self.machine)

    @property
    def answers_per_row(self) -> Ints:
        return np.bincount(self.answers.row, minlength=self.size)

    @property
    def room(self) -> int:
        """The size of the largest sample that could be drawn."""
        return max(self.size, min(self.frame_size, MAX_ANSWERS))

    def waiting(self) -> Verdict:
        reason = (
            f"{len(self.open_rows):,} of the {self.size:,} sampled items still need answers, from "
            f"{self.contract.annotators_per_item} different people each. The test runs when all are in."
        )
        return Verdict("insufficient", reason, len(self.open_rows))

    def how_to_grow(self, size: int) -> str:
        if self.contract.is_external:
            return f"load answers to about {size - self.size:,} more random items"
        return f"set sample_size to about {size:,}"

    def undecided(self, finding: str, size_needed: int | None) -> Verdict:
        """The verdict where the test failed, but the answers do not rule a pass out."""
        if self.size >= self.frame_size:
            return Verdict(
                "infeasible", f"{finding} The sample already holds every item; use a larger frame or a better model."
            )
        if size_needed is None:
            return Verdict(
                "insufficient",
                f"{finding} The answers do not rule a pass out, but if further ones look like them, no sample of "
                "this frame will pass; improve the model.",
            )
        reason = f"{finding} To settle it, {self.how_to_grow(size_needed)}, which is a new look."
        return Verdict("insufficient", reason, size_needed - self.size)

    def larger_sizes(self) -> list[int]:
        """The sample sizes that a forecast tries, each about a tenth above the last."""
        steps = math.ceil(math.log(self.room / self.size, 1.1))
        return sorted({min(math.ceil(self.size * 1.1**step), self.room) for step in range(1, steps + 1)})

    def outcome(self, verdict: Verdict, tables: dict[str, list[Row]]) -> Outcome:
        probability = np.full(self.size, self.size / max(self.frame_size, 1))
        return Outcome(
            status=verdict.status,
            reason=verdict.reason,
            statement=verdict.statement,
            labels_used=int(np.count_nonzero(self.answers_per_row)),
            labels_needed=verdict.labels_needed,
            wants=self.open_rows,
            sample=Sample(np.arange(self.size), np.zeros(self.size, dtype=np.int64), ("all",), probability),
            tables=tables,
        )


def next_level(terms: Terms) -> float:
    """The level of the look after this one, as look k gets a share in proportion to 1 / k²."""
    return terms.level * (terms.look / (terms.look + 1)) ** 2
