"""What every kind of contract is given and what it returns."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from labelcert.stats.frame import NO_ANSWERS, Answered, Answers, Bools, Cells, Floats, Ints, Pool, Sample, no_rows

if TYPE_CHECKING:
    from labelcert.contracts.base import Contract

Row = dict[str, Any]
"""A row of a result table."""

Status = Literal["met", "insufficient", "infeasible", "stale", "violated"]


class Meaning(NamedTuple):
    """A met contract in plain words, for a reader who knows no statistics."""

    finding: str
    limits: list[str]
    """What it does not promise."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """One frame, with the answers that a contract may see."""

    cells: Cells
    pool: Pool
    answers: Answers = NO_ANSWERS
    answered: Answered | None = None
    awaited: Bools | None = None
    """For each pool row, whether its request is open in a batch that people have begun."""
    probabilities: Floats | None = None
    """The source's own, as pool rows by labels. A row of NaN states none."""
    is_earlier: Bools | None = None
    """For each cell, whether it belongs to an earlier period of the window. None where the test reads none."""
    asked_earlier: Bools | None = None
    """For each pool row, whether the queue of such a period holds it."""

    @property
    def key(self) -> Hashable:
        """Equal for the same cells with the same answers. A random number stands for its item."""
        pool, answers = self.pool, self.answers
        arrays = [pool.random_number, pool.human, pool.closed, pool.missing, pool.inclusion_probability]
        arrays += [answers.row, answers.label, *(vars(self.answered).values() if self.answered else ())]
        others = (self.awaited, self.probabilities, self.is_earlier, self.asked_earlier)
        numbers = tuple(None if each is None else each.tobytes() for each in (*arrays, *others))
        return self.cells, pool.labels, numbers, tuple(answers.annotator), tuple(answers.group)

    def take(self, rows: Ints) -> "Evidence":
        """With only those pool rows, in that order."""
        new_row = np.full(len(self.pool), -1)
        new_row[rows] = np.arange(len(rows))
        answers = replace(self.answers, row=new_row[self.answers.row])
        return Evidence(self.cells, self.pool.take(rows), answers.take(answers.row >= 0), self.answered)


@dataclass(frozen=True)
class Parameters:
    """What the engine grants one test. Sizes count items, not answers."""

    level: float
    """The chance of a false pass that this test may spend. For rates it is 1 - confidence."""
    sample_size: int
    """The size of a fixed design. For a sequential test: the most items that one threshold's test reads."""
    budget_left: int = 0
    """How many more items people can be asked about for this contract, open requests included."""
    queue_size: int = 0
    """How many items are asked about before the next plan."""
    top_up: int | None = None
    """How much of `budget_left` a test may spend that passes on earlier answers, in a window or a grown frame."""
    look: int = 1
    subject: str = "the model"
    """The source as statements name it, such as `llm (model m1, prompt v3)`."""
    periods: tuple[str, ...] = ()
    """The periods whose items the test reads, oldest first."""
    earlier_sizes: tuple[int, ...] = ()
    """The sizes of the other samples from which this contract has had a result."""
    previous: str | None = None
    """The previous period's `Outcome.summary` as it stands now."""
    previous_at_start: str | None = None
    """The same as it stood when this look began. Only this one may steer the test."""
    design: str | None = None
    """What `Contract.design_of_look` gave when this look began."""
    budget_per_item: float = 1
    """How far the budget must rise for the test's part of it to hold one more item."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """A contract's state on one frame."""

    status: Status
    reason: str
    """What to do next. The engine adds whether that is to answer the queue or to raise the budget."""
    statement: str | None = None
    """The finding for a paper or an audit file, where the contract is met. The engine adds the user's assumptions."""
    labels_used: int = 0
    labels_needed: int | None = None
    """Further items that people must answer before the contract is met: 0 once it is, None if none will do."""
    missing: int = 0
    """How many unanswered requests the result leaves out."""
    is_guess: bool = False
    """Whether `labels_needed` rests on no answer yet."""
    wants: Ints = field(default_factory=no_rows)
    """Pool rows that are not closed and are worth an answer, the most useful first. Empty once more will not help."""
    max_requests: int | None = None
    """The most of `wants` that are worth new answers now, where that is less than the budget allows."""
    sample: Sample = field(default_factory=Sample)
    strata: tuple[str, ...] = ()
    """A name for each of the sample's strata."""
    kept: Mapping[str | None, float] = field(default_factory=dict)
    """The certified threshold by machine label, or under the key None for all. It is one of the frame's cuts, or -inf
    for every item whatever its confidence."""
    threshold: float | None = None
    """The one threshold to show. None where each label has its own, and where kept items have no confidence."""
    sampled_below: int | None = None
    """The random number below which items are people's to label, whether or not the sample has resolved them."""
    tie_pieces: int | None = None
    """How many pieces of the tie at the threshold are kept, where not all are."""
    summary: str | None = None
    """What a certificate tells the next period's test. The next look or frame stores it."""


@dataclass(frozen=True, eq=False)
class TierOutcome:
    """One labeller's share in a contract. A cascade has one for each source, and so has each version of a period."""

    source: str
    subject: str
    outcome: Outcome
    look: int | None
    threshold: float | None
    kept_items: int
    certified_items: int
    """The kept items that the test speaks for."""
    is_closed: bool
    """Whether its threshold is frozen."""
    is_handing_on: bool
    """Whether it is closed, and leaves some items to the next source."""


@dataclass(frozen=True, eq=False)
class RecordedTest:
    """A test as the ledgers record it, from which the result tables are computed."""

    contract: "Contract"
    period: str
    source: str | None
    status: Status
    cells: Cells | None
    """None where the test has no frame."""
    parameters: Parameters | None = None
    """None where nothing was tested, like `evidence`."""
    evidence: Evidence | None = None
    sample: Sample = field(default_factory=Sample)
    previous: "RecordedTest | None" = None
    """The contract's test in the period before."""
    window: tuple["RecordedTest", ...] = ()
    """The contract's tests in the earlier periods of its window, oldest first."""

    def after(self, earlier: Sequence["RecordedTest"]) -> "RecordedTest":
        """With its links to the contract's `earlier` tests, which are oldest first."""
        window = earlier[int(max(len(earlier) + 1 - self.contract.span, 0)) :]
        return replace(self, previous=earlier[-1] if earlier else None, window=tuple(window))

    @property
    def is_stale(self) -> bool:
        """Whether the period itself is, and not only another of its window."""
        return self.status == "stale" and self.evidence is None
