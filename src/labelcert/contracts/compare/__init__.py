"""`kind: compare`: which source or version agrees with people more. docs/methods/comparisons.md has the method."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
from pydantic import model_validator

from labelcert.checks import text
from labelcert.contracts.base import Contract, TableRows
from labelcert.contracts.census import Measures, PlayedTest, interval_measures
from labelcert.contracts.compare import evaluation, wording
from labelcert.contracts.labeller import Labeller
from labelcert.contracts.outcome import Evidence, Meaning, Outcome, Parameters, Row
from labelcert.contracts.stratified import StratifiedContract
from labelcert.errors import InputError
from labelcert.stats.frame import NO_LABEL, NOT_ANSWERED, Bools, Cells
from labelcert.stats.rates.design import RateDesign
from labelcert.stats.rates.paired import leads, paired_design
from labelcert.words import percent

MAX_RIVALS = 8

_NAMES = ("source", "model_version", "prompt_version")


class Compare(StratifiedContract):
    """`source` and the two versions are those of the first labeller, and the others are its `rivals`."""

    kind: str = "compare"
    rivals: tuple[Labeller, ...] = ()

    question = "Which agrees with people more often"
    tables: ClassVar[Mapping[str, TableRows]] = {"comparisons": evaluation.comparison_rows}
    targets = ("max_missing",)
    samples_whole_frame = False

    @model_validator(mode="before")
    @classmethod
    def _set_apart_the_rivals(cls, entry: dict[str, Any]) -> dict[str, Any]:
        """A list has an entry for each labeller, and a single name stands for all."""
        given = (entry.get(name) for name in _NAMES)
        lists = [own if isinstance(own, list | tuple) else [own] for own in given]
        sizes = {len(own) for own in lists} - {1}
        if "rivals" in entry or len(sizes) != 1 or not 2 <= min(sizes) <= MAX_RIVALS + 1:
            raise InputError(
                f"compare takes a list of 2 to {MAX_RIVALS + 1}, as in `source: [a, b]` or `prompt_version: [v1, v2]`; "
                "give one, or several of the same length"
            )
        columns = ([each if each is None else text(each) for each in own] for own in lists)
        first, *others = labellers = list(zip(*(own * (min(sizes) // len(own)) for own in columns), strict=True))
        if len(set(labellers)) < len(labellers):
            raise InputError("it compares a labeller with itself; give each source or version once")
        rest = {name: value for name, value in entry.items() if name not in _NAMES}
        named = {name: value for name, value in zip(_NAMES, first, strict=True) if value is not None}
        return rest | named | {"rivals": [Labeller(*each) for each in others]}

    def conflict(self) -> str | None:
        if self.span > 1:
            return "a comparison takes no window; remove it, or give the periods that you mean one name"
        return super().conflict()

    def resolved(self, task: str, source: tuple[str, ...], rename: Callable[[str], str]) -> Contract:
        rivals = tuple(each._replace(source=each.source or "".join(source) or None) for each in self.compared_with)
        return self.changed(task=task, source=source, rivals=rivals)

    @property
    def compared_with(self) -> tuple[Labeller, ...]:
        return tuple(map(Labeller._make, self.rivals))

    def design_for(self, cells: Cells, sample_size: int) -> RateDesign:
        return paired_design(cells, 0 if self.is_external else sample_size, self.known_cells(cells))

    def exposed_cells(self, cells: Cells) -> Bools:
        """Those with earlier answers, to which a labeller may have been fitted."""
        return np.asarray((cells.earlier_answers != NOT_ANSWERED) & (not (self.is_external or self.reuse_sample)))

    def evaluate(self, evidence: Evidence, parameters: Parameters) -> Outcome:
        return evaluation.evaluate(self, evidence, parameters)

    def measures(self, played: PlayedTest) -> Measures:
        """Whether all the intervals cover together, and each one's figures. A missing interval rules nothing out."""
        (tier,), found = played.tiers, {}
        census, rows = tier.census, {row["other_source"]: row for row in played.rows("comparisons")}
        for name, said in zip(wording.names(self)[1:], tier.votes.T, strict=True):
            counts = (said != NO_LABEL) & (census.truth != NO_LABEL)
            truth = float(leads(census.machine, said, census.truth)[counts].sum() / max(counts.sum(), 1))
            row = rows.get(name, {})
            lower, upper = (-1, 1) if row.get("lower_bound") is None else (row["lower_bound"], row["upper_bound"])
            found[name] = interval_measures(truth, lower, upper) | {"clear_rate": bool(row.get("is_clear"))}
        return {"coverage": all(each["coverage"] for each in found.values()), "comparisons": found}

    def certificate_columns(self) -> Row:
        return {"error": None, "method": "external" if self.is_external else "paired"}

    def method_in_words(self) -> str:
        together = ", which hold together by Bonferroni's inequality" * (len(self.rivals) > 1)
        return (
            "Items on which two labellers agree add nothing to the difference in their agreement with people, so only "
            f"the others were used, in strata by their labels. Differences are given with {percent(self.confidence)} "
            f"score intervals{together}. An abstention counted as a disagreement, and sampled items without a "
            "reference label counted against each end of an interval"
            f"{', beyond those that the statement leaves out' * bool(self.max_missing)}."
        )

    def meaning(self, certificate: Row) -> Meaning:
        return wording.meaning(self, certificate["comparisons"])
