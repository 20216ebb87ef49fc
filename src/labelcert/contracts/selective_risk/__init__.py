"""`kind: selective_risk`: which machine labels may be kept. docs/methods/selective-risk.md gives the method."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

import numpy as np

from labelcert.checks import Flag, Share, share
from labelcert.contracts.base import TableRows
from labelcert.contracts.census import Measures, PlayedTest
from labelcert.contracts.ongoing import OngoingContract
from labelcert.contracts.outcome import Evidence, Outcome, Parameters, Row, TierOutcome
from labelcert.contracts.selective_risk import evaluation, reasons
from labelcert.contracts.selective_risk.cascade import cascade_outcome
from labelcert.contracts.selective_risk.measures import measures
from labelcert.contracts.selective_risk.tables import forecast_rows, threshold_rows
from labelcert.contracts.selective_risk.versions import versions_outcome
from labelcert.stats.frame import NO_LABEL, NOT_ANSWERED, Bools, Cells, Floats, Sample
from labelcert.stats.people.agreement import pairwise_disagreement, shared_items
from labelcert.stats.risk.thresholds import ThresholdGrid, threshold_grids
from labelcert.words import percent


class SelectiveRisk(OngoingContract):
    kind: str = "selective_risk"
    error: Share = share(example=0.1)
    method: Literal["sequential", "split"] = "sequential"
    per_class: Flag = False

    question = "Which machine labels may be kept"
    tables: ClassVar[Mapping[str, TableRows]] = {"thresholds": threshold_rows, "forecast": forecast_rows}
    targets = ("error",)
    keeps_labels = True
    reads_single_answers = False

    def conflict(self) -> str | None:
        if len(self.source) > 1 and self.is_external:
            return "a cascade draws a fresh sample for each tier; remove `sample: external` or give one source"
        if len(self.source) > 1 and (self.model_version or self.prompt_version):
            return "a cascade cannot pin versions; keep one version of each source in the predictions"
        if self.span > 1 and not (self.grows and self.is_sequential):
            return (
                "window needs one source, the queue's own sample and the sequential method; remove it, or change those"
            )
        if self.max_missing and not self.is_sequential:
            return "max_missing needs the sequential method; remove it, or remove `method: split`"
        return super().conflict()

    @property
    def is_sequential(self) -> bool:
        return self.method == "sequential"

    @property
    def pools_window(self) -> bool:
        return self.span > 1

    def planned_size(self, part: int, affordable: int, begun: int, *, is_purged: bool) -> int:
        """The split method's pool must hold its later checkpoints too."""
        return max(self.sample_size or 0, part, begun)

    def grids(self, cells: Cells, sample_size: int) -> list[ThresholdGrid]:
        return threshold_grids(
            cells,
            self.known_cells(cells),
            sample_size,
            error=self.error,
            confidence=self.confidence,
            per_class=self.per_class,
            is_sequential=self.is_sequential,
            samples_all_labels=self.pools_window,  # a label's rank in one period is not its rank in the window
        )

    def sampling_fractions(self, cells: Cells, sample_size: int) -> Floats:
        fractions = np.zeros(len(cells.items))
        for grid in self.grids(cells, sample_size):
            fractions[grid.cells] = grid.fractions[grid.cell_index]
        return fractions

    def known_cells(self, cells: Cells) -> Bools:
        """Items with earlier answers stay out of the test, since the model may have been fitted to them.

        If they are the whole frame, no machine label is handed over, and the test says how the machine did on them.
        """
        is_earlier = cells.earlier_answers != NOT_ANSWERED
        return np.asarray(is_earlier & (not self.is_external) & ~is_earlier[cells.label != NO_LABEL].all())

    def eligible_cells(self, cells: Cells) -> Bools:
        return np.asarray(cells.label != NO_LABEL)

    def can_start(self, evidence: Evidence) -> bool:
        return self.is_sequential or super().can_start(evidence)

    def checkpoint(self, evidence: Evidence, planned: int, begun: int) -> int:
        if self.is_sequential:
            return 0
        return begun or (len(evidence.pool) if self.is_external else self.sample_size or planned)

    def next_checkpoint(self, evidence: Evidence, outcome: Outcome, checkpoint: int, planned: int) -> int | None:
        """A split test that failed moves on to twice the size, where the budget allows it."""
        has_room = 2 * checkpoint <= (len(evidence.pool) if self.is_external else planned)
        has_failed = not self.is_sequential and not len(outcome.wants) and checkpoint < evidence.cells.size
        return 2 * checkpoint if has_failed and has_room else None

    def tested_size(self, evidence: Evidence, checkpoint: int, planned: int) -> int:
        return len(evidence.pool) if self.is_external and self.is_sequential else checkpoint or planned

    def evaluate(self, evidence: Evidence, parameters: Parameters) -> Outcome:
        return evaluation.evaluate(self, evidence, parameters)

    def combine(self, tiers: Sequence[TierOutcome]) -> Outcome:
        if len(self.source) > 1:
            return cascade_outcome(self, tiers)
        return versions_outcome(tiers) if len(tiers) > 1 else tiers[0].outcome

    def measures(self, played: PlayedTest) -> Measures:
        return measures(self, played)

    def notes(self, evidence: Evidence, sample: Sample) -> list[str]:
        """A note where people clearly disagree with each other more often than the target lets the model err."""
        if np.bincount(evidence.answers.row).max(initial=0) < 2:
            return []
        found = pairwise_disagreement(shared_items(evidence.pool, evidence.answers, sample), self.confidence)
        return [reasons.people_disagree(self, found.estimate)] if found and found.lower > self.error else []

    def awaited_budget(self, outcome: Outcome, checkpoint: int, budget: int) -> str | None:
        if self.is_sequential:
            return None
        size = 2 * checkpoint
        return f"Its next checkpoint is {size:,} items, which its part of labelcert_budget ({budget:,}) must cover."

    def certificate_columns(self) -> Row:
        return {"error": self.error, "method": self.method}

    def method_in_words(self) -> str:
        how = (
            ", with an anytime-valid sequential test of each threshold (Ville's inequality), in fixed sequence with "
            "fallback"
            if self.is_sequential
            else ": one half of the sample ordered them, and the other tested them in that order with the exact "
            "one-sided binomial test"
        )
        return (
            "Confidence thresholds were fixed without sight of any answer, and tested against an error rate above "
            f"{percent(self.error)} by Learn-then-Test{how}. Sampled items that were skipped, tied or left open "
            f"counted against the machine{', beyond those that the statement leaves out' * bool(self.max_missing)}."
        )
