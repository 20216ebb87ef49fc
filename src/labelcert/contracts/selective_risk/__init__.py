"""`kind: selective_risk`: which machine labels may be kept. docs/methods/selective-risk.md gives the method."""

import json
from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

import numpy as np

from labelcert.checks import Flag, Share, share
from labelcert.contracts.base import TableRows
from labelcert.contracts.census import Measures, PlayedTest
from labelcert.contracts.ongoing import OngoingContract
from labelcert.contracts.outcome import Evidence, Meaning, Outcome, Parameters, Row, TierOutcome
from labelcert.contracts.selective_risk import dataset, evaluation, reasons
from labelcert.contracts.selective_risk.cascade import cascade_outcome
from labelcert.contracts.selective_risk.certificate import meaning
from labelcert.contracts.selective_risk.measures import measures
from labelcert.contracts.selective_risk.tables import forecast_rows, threshold_rows
from labelcert.contracts.selective_risk.versions import versions_outcome
from labelcert.stats.frame import NO_LABEL, NOT_ANSWERED, Bools, Cells, Floats, Sample
from labelcert.stats.people.agreement import pairwise_disagreement, shared_items
from labelcert.stats.risk.spending import Spending
from labelcert.stats.risk.thresholds import ThresholdGrid, threshold_grids
from labelcert.words import percent

MIN_LOADED_ERRORS = 8
"""An external test plans for the size of its first load, if that would hold so many errors at the target rate."""


class SelectiveRisk(OngoingContract):
    kind: str = "selective_risk"
    error: Share = share(example=0.1)
    method: Literal["sequential", "split"] = "sequential"
    per_class: Flag = False
    scope: Literal["kept", "dataset"] = "kept"

    question = "Which machine labels may be kept"
    tables: ClassVar[Mapping[str, TableRows]] = {"thresholds": threshold_rows, "forecast": forecast_rows}
    targets = ("error",)
    keeps_labels = True
    reads_single_answers = False

    def conflict(self) -> str | None:
        is_plain = len(self.source) <= 1 and not self.per_class and self.span == 1 and self.is_sequential
        if self.scope == "dataset" and not is_plain:
            return (
                "`scope: dataset` finishes one period with one source and one threshold; give one source, and remove "
                "per_class, window and method"
            )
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
    def splits_ties(self) -> bool:
        return self.scope == "dataset"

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
            is_planned=self.is_sequential and self.scope == "kept",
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

    def design_of_look(self, evidence: Evidence, planned: int, earlier: str | None) -> str | None:
        """Answers may have moved the budget, so a test that reads earlier looks' answers does not plan for it anew."""
        if not self.is_sequential or self.per_class or self.pools_window:
            return None
        loaded = int(self.eligible_cells(evidence.cells)[evidence.pool.cell].sum()) * self.is_external
        size = loaded if loaded * self.error >= MIN_LOADED_ERRORS else planned
        size = json.loads(earlier)["size"] if earlier else size
        if self.scope == "dataset":
            return dataset.checkpoints_for(self, evidence, size).to_json()
        return Spending.planned(size, self.error).to_json()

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
        return (dataset.evaluate if self.scope == "dataset" else evaluation.evaluate)(self, evidence, parameters)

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

    def awaited_budget(self, checkpoint: int, budget: int) -> str | None:
        if self.is_sequential:
            return None
        size = 2 * checkpoint
        return f"Its next checkpoint is {size:,} items, which its part of labelcert_budget ({budget:,}) must cover."

    def certificate_columns(self) -> Row:
        return {"error": self.error, "method": self.method if self.scope == "kept" else self.scope}

    def meaning(self, certificate: Row) -> Meaning:
        return meaning(self)

    def method_in_words(self) -> str:
        if self.scope == "dataset":
            return dataset.method_in_words(self)
        how = (
            ", with an anytime-valid sequential test of each threshold, in fixed sequence with fallback"
            if self.is_sequential
            else ": one half of the sample ordered them, and the other tested them in that order with the exact "
            "one-sided binomial test"
        )
        return (
            "Confidence thresholds were fixed without sight of any answer, and tested against an error rate above "
            f"{percent(self.error)} by Learn-then-Test{how}. Sampled items that were skipped, tied or left open "
            f"counted against the machine{', beyond those that the statement leaves out' * bool(self.max_missing)}."
        )
