"""What a simulation knows and a real test does not: people's answers to every item."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from labelcert.contracts.outcome import Row
from labelcert.stats.frame import Answers, Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Census:
    """One source's labels for a period, beside people's. Each array has an entry for each item."""

    labels: tuple[str, ...]
    """In the form in which they are compared."""
    machine: Ints
    """Index into `labels`, or NO_LABEL."""
    truth: Ints
    """The reference label, or NO_LABEL."""
    weight: Floats
    answers: Answers
    """Those that the queue would get for each item."""
    probabilities: Floats | None


@dataclass(frozen=True, eq=False)
class PlayedTier:
    """Each array has an entry for each item of the census."""

    census: Census
    kept: Bools
    known: Bools
    """The items that the test does not speak for."""
    answered: Bools
    votes: Ints
    """By item and voter, as in `Cells.votes` but in the census's codes."""


@dataclass(frozen=True, eq=False)
class PlayedTest:
    """A contract on one period, at the end of a simulated run."""

    status: str
    items: int
    """Those that the result covers, which under a window are those of all its periods."""
    tiers: list[PlayedTier]
    rows: Callable[[str], list[Row]]
    """Its rows in a result table."""


Measures = Mapping[str, "float | Measures"]
"""Named figures of one run. A simulation reports the mean of each."""

_ROUNDING = 1e-12


def interval_measures(truth: float, lower: float, upper: float) -> dict[str, float]:
    return {"truth": truth, "coverage": lower - _ROUNDING <= truth <= upper + _ROUNDING, "mean_width": upper - lower}
