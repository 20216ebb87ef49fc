"""How a sequential test spends its level. A look stores this, so a test that is under way keeps its own."""

import json
from dataclasses import asdict, dataclass

from labelcert.stats.risk.boundary import Margins

Starts = tuple[tuple[float, float], ...]
"""Pairs of a coverage and the share of the level that starts at the first threshold with that coverage."""

MARGINS = ((0.125, 0.55), (0.3, 0.3), (0.75, 0.0), (1.02, 0.0), (1.1, 0.6), (8, 0.85))
"""Those of a new test's boundaries, at multiples of its planned size. Any are valid, and these bear on cost only."""

ANYTIME_SHARE = 0.06
"""The share of a new test's level that is kept for samples beyond its boundaries."""

MAIN_START_ERRORS, MAIN_START_COVERAGE = 10.0, (0.25, 0.5)
"""Most of the level starts where a uniform sample of the planned size would hold so many errors at the target rate,
within these coverages."""

SIDE_SHARES = (0.02, 0.06, 0.07, 0.03)
"""The shares of the level that start at the surest 6%, at 0.4 of the main start's coverage, halfway from it to every
item, and at every item."""

PLANNED_ERRORS = (2, 500)
"""A planned sample should hold between these numbers of errors at the target rate. A smaller one can show nothing, and
for a larger one the boundaries take long to compute and gain little coverage."""


@dataclass(frozen=True)
class Spending:
    """The defaults are those of a test with no planned size, and of the looks from before they stored a design."""

    size: int = 0
    """The planned sample size."""
    margins: Margins = ()
    anytime_share: float = 1.0
    """The share of the level that goes to the e-process. The boundaries have the rest."""
    starts: Starts = ((0.06, 0.04), (0.2, 0.33), (0.5, 0.45), (1.0, 0.18))
    """Any shares that sum to 1 are valid."""
    later_starts: Starts = ((0.25, 0.1), (0.75, 0.75), (1.0, 0.15))
    """Those of a later period, with coverage as a share of the previous certificate's."""

    @classmethod
    def planned(cls, size: int, error: float) -> "Spending":
        if not PLANNED_ERRORS[0] <= size * error <= PLANNED_ERRORS[1]:
            return cls(size)
        margins = tuple((multiple * size, margin) for multiple, margin in MARGINS)
        main = min(max(MAIN_START_ERRORS / (size * error), MAIN_START_COVERAGE[0]), MAIN_START_COVERAGE[1])
        sides = tuple(zip((0.06, main / 2.5, (1 + main) / 2, 1.0), SIDE_SHARES, strict=True))
        return cls(size, margins, ANYTIME_SHARE, tuple(sorted([*sides, (main, 1 - sum(SIDE_SHARES))])))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | None) -> "Spending":
        fields = json.loads(text or "{}").items()
        return cls(**{name: tuple(map(tuple, own)) if isinstance(own, list) else own for name, own in fields})  # type: ignore[arg-type]
