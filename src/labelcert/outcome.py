"""What every kind of contract is given and what it returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from labelcert.frame import Floats, Ints

Row = dict[str, Any]
Status = Literal["met", "insufficient", "infeasible", "stale", "violated"]


def _no_rows() -> Ints:
    return np.zeros(0, dtype=np.int64)


@dataclass(frozen=True)
class Terms:
    """The terms on which a contract is tested on one frame. Sizes count items, not answers."""

    level: float
    """The chance of a false pass that this test may spend. For rates it is 1 - confidence."""
    sample_size: int
    """The size of a fixed design. For the sequential method: how far the pool reaches above each threshold."""
    budget_left: int
    """How many more items people can be asked about for this contract, open requests included."""
    queue_size: int
    """How many items are asked about before the next plan."""
    look: int = 1
    subject: str = "the model"
    """The source as statements name it, such as `llm (model m1, prompt v3)`."""
    earlier_sizes: tuple[int, ...] = ()
    """The sizes of the other samples from which this contract has had a result."""
    forecast: bool = False
    """Whether to fill `labelcert_forecast`, which simulations skip."""


@dataclass(frozen=True, eq=False)
class Sample:
    """The pool rows that a contract has sampled, answered or not."""

    rows: Ints = field(default_factory=_no_rows)
    stratum: Ints = field(default_factory=_no_rows)
    """For each row, an index into `strata`."""
    strata: tuple[str, ...] = ()
    """Names that a reader understands."""
    inclusion_probability: Floats = field(default_factory=lambda: np.zeros(0))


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
    wants: Ints = field(default_factory=_no_rows)
    """Pool rows that are not closed and are worth an answer, the most useful first. Empty once more will not help."""
    lacks_budget: bool = False
    """Whether the engine cut all of `wants`, since the budget has nothing left for them."""
    sample: Sample = field(default_factory=Sample)
    tables: dict[str, list[Row]] = field(default_factory=dict)
    """Rows by table name, without the `labelcert_` prefix. The engine adds contract_id, task, period and source."""
