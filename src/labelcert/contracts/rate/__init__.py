"""`kind: ppi`: how common each label is. docs/methods/rates.md gives the method."""

from collections.abc import Callable, Mapping
from typing import ClassVar, Literal

from pydantic import Field, field_validator

from labelcert.checks import Number, Text, Texts, Whole, whole
from labelcert.contracts.base import Contract, TableRows
from labelcert.contracts.census import Measures, PlayedTest
from labelcert.contracts.outcome import Evidence, Meaning, Outcome, Parameters, RecordedTest, Row
from labelcert.contracts.rate import evaluation, wording
from labelcert.contracts.rate.changes import change_rows, difference_rows
from labelcert.contracts.rate.design import named_design
from labelcert.contracts.rate.measures import measures
from labelcert.contracts.rate.tables import estimate_rows, forecast_rows, precision_recall_rows, prevalence_rows
from labelcert.contracts.rate.width import first_size
from labelcert.contracts.stratified import StratifiedContract
from labelcert.errors import InputError
from labelcert.stats.frame import MAX_ANSWERS, Bools, Cells
from labelcert.stats.rates.design import RateDesign
from labelcert.stats.rates.means import MIN_REPORTED
from labelcert.words import percent

MAX_HELPERS = 8

_GIVE_A_RANGE = "give the least and the greatest score, such as [1, 5]"


class Rate(StratifiedContract):
    kind: str = "ppi"
    design: Literal["stratified", "uniform"] = "stratified"
    labels: Texts = ()
    segment_by: Texts = ()
    weight: Text | None = None
    score_range: tuple[Number, Number] | None = Field(None, description=_GIVE_A_RANGE)
    helpers: Texts = ()
    machine_budget: Whole | None = whole(None, MIN_REPORTED, MAX_ANSWERS)
    max_width: Number | None = Field(None, gt=0, description="give the widest interval that will do, such as 0.05")

    question = "How common each label is"
    tables: ClassVar[Mapping[str, TableRows]] = {
        "prevalence": prevalence_rows,
        "estimates": estimate_rows,
        "changes": change_rows,
        "differences": difference_rows,
        "precision_recall": precision_recall_rows,
        "forecast": forecast_rows,
    }
    targets = ("window", "max_missing")
    takes_unequal_probabilities = True
    counts_known_items = True

    @field_validator("score_range")
    @classmethod
    def _rises(cls, ends: tuple[float, float] | None) -> tuple[float, float] | None:
        if ends and ends[0] >= ends[1]:
            raise InputError(_GIVE_A_RANGE)
        return ends

    def conflict(self) -> str | None:
        if self.score_range and self.labels:
            return "score_range reports one mean, so labels has no effect; remove one of the two"
        if (len(self.source) == 2) != bool(self.machine_budget) or len(self.source) > 2:
            return (
                "a rate in two stages takes `source: [cheap, costly]` and a machine_budget, such as 20000; give both, "
                "or give one source"
            )
        if len({*self.helpers, *self.source}) < len(self.helpers) + len(self.source):
            return "helpers repeats a name, or names the source itself; list each other source once"
        if len(self.helpers) > MAX_HELPERS:
            return f"helpers names {len(self.helpers)} sources; keep the best {MAX_HELPERS} or fewer"
        if self.helpers and (self.is_external or self.design == "uniform"):
            return "helpers only shape a stratified sample; remove them, or remove `sample` and `design`"
        if self.max_width and (self.is_external or self.span > 1):
            return "max_width grows one period's own sample; remove it, or remove `sample: external` and window"
        if self.max_width and not self.score_range and self.max_width >= 1:
            return f"max_width is {self.max_width:g}; give a share such as 0.05"
        if self.machine_budget and self.span > 1:
            return "a window takes one source; remove it, or remove the first source and machine_budget"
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

    @property
    def other_sources(self) -> tuple[str, ...]:
        return self.helpers

    def as_first_stage(self) -> Contract:
        return self.changed(confidence=None, sample_size=None, max_width=None, annotators_per_item=None)

    @property
    def first_stage_size(self) -> int:
        return self.machine_budget or 0

    def is_first_stage(self, cells: Cells) -> bool:
        return bool(self.machine_budget) and not cells.drawn_from

    def design_for(self, cells: Cells, sample_size: int) -> RateDesign:
        return named_design(self, cells, sample_size).design

    def keeps_strata(self, begun: int) -> bool:
        return first_size(self, begun + 1) <= begun

    def known_cells(self, cells: Cells) -> Bools:
        return super().known_cells(cells) & (not self.is_first_stage(cells))

    def evaluate(self, evidence: Evidence, parameters: Parameters) -> Outcome:
        return evaluation.evaluate(self, evidence, parameters)

    def over_window(self, test: RecordedTest, outcome: Outcome) -> Outcome:
        return evaluation.over_window(self, test, outcome)

    def measures(self, played: PlayedTest) -> Measures:
        return measures(self, played)

    def budget_hint(self, checkpoint: int) -> str:
        return (
            ""
            if self.sample_size or self.max_width
            else f", and set `sample_size: {checkpoint}` so that the sample does not grow with it"
        )

    def certificate_columns(self) -> Row:
        return {"error": None, "method": "external" if self.is_external else self.design}

    def meaning(self, certificate: Row) -> Meaning:
        return wording.meaning(self, certificate)

    def method_in_words(self) -> str:
        how = (
            "with a stratified estimator whose strata use the machine's labels"
            if self.design == "stratified" and not self.is_external
            else "by weighting the sample to the frame's shares of the machine's labels"
        )
        stages = (
            f"{self.source[-1]} labelled a stratified random sample of the items, and people answered a sample of "
            "that. The intervals allow for both stages. "
            if self.machine_budget
            else ""
        )
        return (
            f"{stages}Rates were corrected {how}, a form of prediction-powered inference, and are given with "
            f"{percent(self.confidence)} score intervals, each taken alone. Sampled items without a reference label "
            "counted against each end of an interval"
            f"{', beyond those that the statement leaves out' * bool(self.max_missing)}."
        )
