"""A planned test as a build leaves it."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from labelcert.contracts.outcome import Outcome, TierOutcome
from labelcert.engine.frames import Frame
from labelcert.engine.period import Evaluation
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.rules import Rules, cells_kept_by


@dataclass(frozen=True, eq=False)
class Tier:
    """A contract has one on a period, unless it is a cascade or tests several versions."""

    test: PlannedTest
    outcome: Outcome
    frame: Frame | None = None
    evaluation: Evaluation | None = None
    rules: Rules = field(default_factory=dict)
    """The thresholds in force."""
    frozen_rules: Rules | None = None
    """In a closed tier of a cascade, the thresholds below which the next tier labels."""
    notes: tuple[str, ...] = ()
    """Sentences that end the contract's reason."""
    is_waiting: bool = False
    """Whether answers are on their way that may change its result."""
    refuses_late_items: bool = False
    """Whether it stands for the earlier items alone, since the test with the late ones ended worse."""
    window: tuple[str, int] | None = None
    """For a contract with a window: the first period that the result covers, and the items of all."""

    @classmethod
    def untested(cls, test: PlannedTest, frame: Frame | None, stale_reason: str | None) -> "Tier":
        if stale_reason:
            return cls(test, Outcome("stale", stale_reason), frame)
        escalations = f"{test.source} must first label every item that labelcert_escalations lists for it."
        return cls(test, Outcome("insufficient", test.waiting_reason or escalations), frame)

    @property
    def stands_for_frame(self) -> bool:
        """Whether its sample, by its inclusion probabilities, stands for all the source's items."""
        return self.test.contract.samples_whole_frame and not (self.frame and self.frame.cells.drawn_from)

    @property
    def known_items(self) -> int | None:
        return (
            int(self.frame.cells.items[self.test.contract.known_cells(self.frame.cells)].sum()) if self.frame else None
        )

    @cached_property
    def summary(self) -> TierOutcome:
        kept = certified = 0
        if self.frame and self.rules:
            items = self.frame.cells.items * cells_kept_by(self.frame, self.rules, self.outcome.tie_pieces)
            kept, certified = int(items.sum()), int(items[~self.test.contract.known_cells(self.frame.cells)].sum())
        return TierOutcome(
            source=self.test.source_name,
            subject=self.test.subject,
            outcome=self.outcome,
            look=self.evaluation.look.look if self.evaluation else None,
            threshold=self._threshold(),
            kept_items=kept,
            certified_items=certified,
            is_closed=self.frozen_rules is not None,
            is_handing_on=self.frozen_rules is not None and set(self.frozen_rules.values()) != {-math.inf},
        )

    def _threshold(self) -> float | None:
        if self.frozen_rules is None:
            return self.outcome.threshold
        least = min((rule for rule in self.rules.values() if rule is not None), default=-math.inf)
        return least if None in self.outcome.kept and math.isfinite(least) else None
