"""`kind: ppi`: how common each label is. docs/methods/rates.md gives the method."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field, field_validator

from labelcert.checks import Number, Text, Texts
from labelcert.contracts.base import Contract, TableRows
from labelcert.contracts.census import Measures, PlayedTest
from labelcert.contracts.ongoing import OngoingContract
from labelcert.contracts.outcome import Evidence, Outcome, Parameters, RecordedTest, Row
from labelcert.contracts.rate import evaluation
from labelcert.contracts.rate.changes import change_rows
from labelcert.contracts.rate.design import design_for
from labelcert.contracts.rate.measures import measures
from labelcert.contracts.rate.tables import estimate_rows, forecast_rows, precision_recall_rows, prevalence_rows
from labelcert.errors import InputError
from labelcert.stats.frame import Bools, Cells, Floats, Ints
from labelcert.stats.rates.sampling import draw
from labelcert.words import percent

LOST_IN_GROWTH = 0.15
"""A larger design has other strata. This share of the smaller one is allowed for the answers that it drops."""

_GIVE_A_RANGE = "give the least and the greatest score, such as [1, 5]"


class Rate(OngoingContract):
    kind: str = "ppi"
    design: Literal["stratified", "uniform"] = "stratified"
    labels: Texts = ()
    segment_by: Texts = ()
    weight: Text | None = None
    score_range: tuple[Number, Number] | None = Field(None, description=_GIVE_A_RANGE)

    question = "How common each label is"
    tables: ClassVar[Mapping[str, TableRows]] = {
        "prevalence": prevalence_rows,
        "estimates": estimate_rows,
        "changes": change_rows,
        "precision_recall": precision_recall_rows,
        "forecast": forecast_rows,
    }
    targets = ("window", "max_missing")
    pays_for_looks = False  # each interval is promised taken alone
    reads_single_answers = False
    takes_unequal_probabilities = True
    counts_known_items = True
    speaks_for_period = True

    @field_validator("score_range")
    @classmethod
    def _rises(cls, ends: tuple[float, float] | None) -> tuple[float, float] | None:
        if ends and ends[0] >= ends[1]:
            raise InputError(_GIVE_A_RANGE)
        return ends

    def conflict(self) -> str | None:
        if self.score_range and self.labels:
            return "score_range reports one mean, so labels has no effect; remove one of the two"
        return super().conflict()

    def resolved(self, task: str, source: tuple[str, ...], rename: Callable[[str], str]) -> Contract:
        return self.changed(task=task, source=source, labels=tuple(map(rename, self.labels)))

    @property
    def named_labels(self) -> tuple[str, ...]:
        return self.labels

    @property
    def scores(self) -> tuple[float, float] | None:
        return self.score_range

    @property
    def item_columns(self) -> tuple[tuple[str, ...], str | None]:
        return self.segment_by, self.weight

    def test_settings(self) -> dict[str, Any]:
        """Contracts that draw one sample are one test, and so keep the same size."""
        return {name: value for name, value in super().test_settings().items() if name not in self.targets}

    def planned_size(self, part: int, affordable: int, begun: int, *, is_purged: bool) -> int:
        """The sample grows with the budget, and does not shrink when another contract joins it."""
        if self.sample_size or (begun and is_purged):
            return self.sample_size or begun
        return max(part - math.ceil(LOST_IN_GROWTH * begun), min(begun, affordable), 1)

    def sampling_fractions(self, cells: Cells, sample_size: int) -> Floats:
        return design_for(self, cells, sample_size).design.sampling_fractions

    def sampled_rows(self, evidence: Evidence, sample_size: int) -> Ints:
        return draw(design_for(self, evidence.cells, sample_size).design, evidence.pool).sample.rows

    def known_cells(self, cells: Cells) -> Bools:
        """Items whose reference labels predate the sample are known exactly, however they were chosen."""
        return np.asarray((cells.earlier_answers >= self.annotators_per_item) & (not self.is_external))

    def can_start(self, evidence: Evidence) -> bool:
        return True

    def checkpoint(self, evidence: Evidence, planned: int, begun: int) -> int:
        return len(evidence.pool) if self.is_external else planned

    def evaluate(self, evidence: Evidence, parameters: Parameters) -> Outcome:
        return evaluation.evaluate(self, evidence, parameters)

    def over_window(self, test: RecordedTest, outcome: Outcome) -> Outcome:
        return evaluation.over_window(self, test, outcome)

    def measures(self, played: PlayedTest) -> Measures:
        return measures(self, played)

    def budget_hint(self, checkpoint: int) -> str:
        return (
            ""
            if self.sample_size
            else f", and set `sample_size: {checkpoint}` so that the sample does not grow with it"
        )

    def certificate_columns(self) -> Row:
        return {"error": None, "method": "external" if self.is_external else self.design}

    def method_in_words(self) -> str:
        how = (
            "with a stratified estimator whose strata use the machine's labels"
            if self.design == "stratified" and not self.is_external
            else "by weighting the sample to the frame's shares of the machine's labels"
        )
        return (
            f"Rates were corrected {how}, a form of prediction-powered inference, and are given with "
            f"{percent(self.confidence)} score intervals, each taken alone. Sampled items without a reference label "
            "counted against each end of an interval"
            f"{', beyond those that the statement leaves out' * bool(self.max_missing)}."
        )
