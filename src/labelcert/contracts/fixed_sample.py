"""The sample of both contracts against people: the first items of the frame's order, tested once all are closed."""

import math
from dataclasses import dataclass, replace

import numpy as np

from labelcert.contracts.base import Contract
from labelcert.contracts.outcome import Evidence, Outcome
from labelcert.stats.frame import MAX_ANSWERS, Answers, Ints, Sample, no_rows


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
    def of(cls, contract: Contract, evidence: Evidence, sample_size: int) -> "FixedSample":
        cells, pool = evidence.cells, evidence.pool
        answers = evidence.answers.take(np.argsort(evidence.answers.row, kind="stable"))
        if contract.is_external:
            return cls(contract, cells.size, cells.label[pool.cell], answers, no_rows())
        turn = np.arange(len(answers.row)) - np.searchsorted(answers.row, answers.row)
        counted = answers.take((answers.row < sample_size) & (turn < contract.annotators_per_item))
        machine = cells.label[pool.cell[:sample_size]]
        return cls(contract, cells.size, machine, counted, np.flatnonzero(~pool.closed[:sample_size]))

    @property
    def size(self) -> int:
        return len(self.machine)

    @property
    def answers_per_row(self) -> Ints:
        return np.bincount(self.answers.row, minlength=self.size)

    @property
    def max_size(self) -> int:
        """The size of the largest sample that could be drawn."""
        return max(self.size, min(self.frame_size, MAX_ANSWERS))

    def waiting(self) -> Outcome:
        reason = (
            f"{len(self.open_rows):,} of the {self.size:,} sampled items still need answers, from "
            f"{self.contract.annotators_per_item} different people each. The test runs when all are in."
        )
        return Outcome("insufficient", reason, labels_needed=len(self.open_rows))

    def how_to_grow(self, size: int) -> str:
        if self.contract.is_external:
            return f"load answers to about {size - self.size:,} more random items"
        return f"set sample_size to about {size:,}"

    def undecided(self, finding: str, size_needed: int | None) -> Outcome:
        """The outcome where the test failed, but the answers do not rule a pass out."""
        if self.size >= self.frame_size:
            return Outcome(
                "infeasible", f"{finding} The sample already holds every item; use a larger frame or a better model."
            )
        if size_needed is None:
            return Outcome(
                "insufficient",
                f"{finding} The answers do not rule a pass out, but if further ones look like them, no sample of "
                "this frame will pass; improve the model.",
            )
        reason = f"{finding} To settle it, {self.how_to_grow(size_needed)}, which is a new look."
        return Outcome("insufficient", reason, labels_needed=size_needed - self.size)

    def larger_sizes(self) -> list[int]:
        """The sample sizes that a forecast tries, each about a tenth above the last."""
        steps = math.ceil(math.log(self.max_size / self.size, 1.1))
        return sorted({min(math.ceil(self.size * 1.1**step), self.max_size) for step in range(1, steps + 1)})

    def attached_to(self, outcome: Outcome) -> Outcome:
        """The outcome with this sample and its open rows filled in."""
        probability = np.full(self.size, self.size / max(self.frame_size, 1))
        return replace(
            outcome,
            labels_used=int(np.count_nonzero(self.answers_per_row)),
            wants=self.open_rows,
            sample=Sample(np.arange(self.size), np.zeros(self.size, dtype=np.int64), probability),
            strata=("all",),
        )


def figure(value: float | None, form: str = ".3g") -> str:
    """A number for the certificate page."""
    return "-" if value is None else format(value, form)
